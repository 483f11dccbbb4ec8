"""Adding games to an imported run."""

import os
from collections.abc import Callable, Iterable
from datetime import date
from tempfile import TemporaryFile
from typing import Any

import numpy as np

from eloworld import progress
from eloworld.errors import InputError, notices
from eloworld.files.titles import listed
from eloworld.imports.games import GameSource, read_games
from eloworld.imports.limits import MAX_BYTES, MAX_IMPORTED_GAMES
from eloworld.imports.options import ReadingOptions
from eloworld.imports.ordering.added_games import AddedGames
from eloworld.imports.remembered import CLUES
from eloworld.imports.settings import COHORT
from eloworld.option_names import option
from eloworld.runs.earlier_games import RunAsFile
from eloworld.runs.importing import RatedHistory, remember
from eloworld.runs.plugins import load_installed_plugins
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import, read_run
from eloworld.store.runs.lease import lock_run
from eloworld.store.runs.statistics import count_runs_anew
from eloworld.store.writer import extend_import, store_snapshot
from eloworld.words import counted


def add_games(
    database: Database,
    run_id: int,
    paths: Iterable[str | os.PathLike[str]],
    options: ReadingOptions,
    most_bytes: int = MAX_BYTES,
    vet: Callable[[Scenario, int], None] = lambda scenario, games: None,
) -> Run:
    """In one transaction. Games that all come last are rated on from where the run stands.

    `vet` may refuse what the run would become.
    """
    load_installed_plugins()
    with progress.stage("rating"), database.write() as connection, TemporaryFile() as spool:
        lock_run(connection, run_id)
        if not is_import(run := read_run(connection, run_id)):
            raise InputError(f"run {run.id} is simulated; games can be added only to an import")
        stored = RunAsFile(connection, run)
        source = _source(run, stored, paths, options, most_bytes)
        games = AddedGames(source, spool, stored)
        if run.totals.games + games.added > MAX_IMPORTED_GAMES:
            raise InputError(f"run {run.id} would pass the limit of {MAX_IMPORTED_GAMES:,} games")
        if games.added:
            ids = {agent.name: agent.id for agent in stored.agents}
            scenario = _extended(run, games, len(ids.keys() | games.player_names()))
            vet(scenario, run.totals.games + games.added)
            history = RatedHistory(scenario, ids)
            if games.are_appended:
                history.go_on(stored.log, stored.agents, stored.remembered)
            logs = history.logs(games)
            extend_import(connection, run.id, scenario, games.epoch, logs, games.are_appended)
            store_snapshot(connection, run.id, _remembered(source, games, history, stored))
        run = read_run(connection, run_id)
    count_runs_anew(database)
    _tell(run, games, stored)
    return run


def foresee_newcomers(
    database: Database,
    run: Run,
    paths: Iterable[str | os.PathLike[str]],
    options: ReadingOptions,
    most_bytes: int = MAX_BYTES,
) -> list[str]:
    """The players that `add_games` would add. It warns as that would, and stores nothing."""
    with database.read() as connection, TemporaryFile() as spool:
        stored = RunAsFile(connection, read_run(connection, run.id))
        source = _source(run, stored, paths, options, most_bytes)
        return _newcomers(AddedGames(source, spool, stored), stored)


def _newcomers(games: AddedGames, stored: RunAsFile) -> list[str]:
    return sorted(games.player_names() - {agent.name for agent in stored.agents})


def _source(
    run: Run,
    stored: RunAsFile,
    paths: Iterable[str | os.PathLike[str]],
    given: ReadingOptions,
    most_bytes: int,
) -> GameSource:
    if flags := [option(*each) for each in stored.remembered.options_besides(given).items()]:
        notices.info(f"Reading as for the games before: {' '.join(flags)}.")
    source = read_games(paths, stored.remembered.completing(given), most_bytes)
    if source.is_dated and stored.last_date is None:
        raise InputError(
            f"the games of run {run.id} have no dates, but these do; to add them after those, "
            f"add {option('columns', {'date': ''})}"
        )
    source.follow(stored.last_date, [agent.name for agent in stored.agents])
    for line in source.describe():
        notices.info(line)
    return source


def _extended(run: Run, games: AddedGames, players: int) -> Scenario:
    """If time 0 moves to an earlier day, the changes keep their dates."""
    days = (date.fromisoformat(run.epoch) - games.epoch).days if run.epoch and games.epoch else 0
    changes: dict[str, Any] = {
        name: {
            key: ticks(time + days) / TICKS_PER_UNIT
            for key, time in (("at", change.at), ("until", change.until))
            if time is not None
        }
        for name, change in run.settings.changes.items()
        if days
    }
    edits = {"changes": changes, "cohorts": {COHORT: {"count": players}}}
    return build_scenario(run.settings, edits, games.end)


def _remembered(
    source: GameSource, games: AddedGames, history: RatedHistory, stored: RunAsFile
) -> bytes:
    """Options that were given only for these files do not last."""
    before, now = stored.remembered, history.noted_in(remember(source, games))
    if games.are_appended:
        names = [name for name in CLUES if name in before.clues or name in now.clues]
        now.clues = {name: np.concatenate([before.clue(name), now.clue(name)]) for name in names}
        now.games += before.games
    if before.choices:
        shown = now.choices["is_day_first"]
        now.options, now.choices = before.options, dict(before.choices)
        if now.choices["is_day_first"] is None:
            now.choices["is_day_first"] = shown
    now.digests += before.digests
    now.has_fixed_seats &= before.has_fixed_seats
    return now.to_bytes()


def _tell(run: Run, games: AddedGames, stored: RunAsFile) -> None:
    newcomers = _newcomers(games, stored)
    added = counted(games.added, "game")
    added += f" and {counted(len(newcomers), 'player')}" if newcomers else ""
    again = f"{games.repeats:,} {'was' if games.repeats == 1 else 'were'} already there"
    notices.info(f"Added {added} to run {run.id} ({run.name}); {again}.")
    if newcomers:
        notices.info(f"New: {listed(newcomers)}.")
    if games.added and games.has_scores and stored.remembered.players is None:
        notices.warning(
            f"run {run.id} is from a release that kept no scores, so only the new games have them; "
            "to rate by the margin, import all the games as a new run"
        )
    if games.added and not games.are_appended:
        notices.info("The whole run was rated again, with each game in its place.")
