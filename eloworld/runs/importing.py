"""Rating a history of real games, and storing it as a finished run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from itertools import groupby
from math import isnan, nan
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Protocol

from eloworld import progress
from eloworld.engine.records import AgentRow, Keyframe, Log
from eloworld.engine.recount import NO_SCORES, Recount
from eloworld.engine.simulation import KEYFRAME_LEAST_ROWS, KEYFRAME_ROWS_PER_AGENT
from eloworld.errors import InputError, notices
from eloworld.history.log import LogReader
from eloworld.imports.formats.packing import unpacked_name
from eloworld.imports.games import GameSource
from eloworld.imports.options import UsualChoices
from eloworld.imports.ordering.ordered_games import GivenSeat, OrderedGames, TimedGame
from eloworld.imports.remembered import LASTING_OPTIONS, Remembered
from eloworld.imports.settings import COHORT, check_keys, import_scenario
from eloworld.model.rating_book import Scorecard
from eloworld.model.registry import check_plugins
from eloworld.runs.plugins import fingerprints_of, load_installed_plugins
from eloworld.scenario.limits import MAX_NAME, TICK, TICKS_PER_UNIT, ticks
from eloworld.scenario.overrides import nest
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs import catalog
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.statistics import count_runs_anew
from eloworld.store.writer import store_import, store_snapshot

BATCH_EVENTS = 16_384


class History(Protocol):
    """In the order of play. A player is a place in `names`."""

    names: list[str]
    end: float

    def __iter__(self) -> Iterator[TimedGame]: ...


class CheckedImport(NamedTuple):
    """Games that have all been read, and the rules that will rate them."""

    source: GameSource
    games: OrderedGames
    scenario: Scenario
    name: str | None
    history: "RatedHistory"

    def store(self, database: Database) -> Run:
        logs = self.history.logs(self.games)
        with progress.stage("rating"), database.write() as connection:
            run_id = store_import(connection, self.scenario, self.name, self.games.epoch, logs)
            remembered = self.history.noted_in(remember(self.source, self.games))
            store_snapshot(connection, run_id, remembered.to_bytes())
        count_runs_anew(database)
        return catalog.find_run(database, run_id)


@contextmanager
def checked_import(
    source: GameSource, settings: Mapping[str, Any], name: str | None = None
) -> Iterator[CheckedImport]:
    """Checks every row and setting, with no need of a database."""
    if name is not None:
        catalog.check_run_name(name)
    check_keys(settings)
    for line in source.describe():
        notices.info(line)
    load_installed_plugins()
    with TemporaryFile() as spool:
        games = OrderedGames(source, spool)
        scenario = import_scenario(
            _with_times_for_dates(settings, games.epoch),
            _title(source.files[0].path),
            games.players,
            games.end,
            games.is_all_neutral,
            games.has_scores,
        )
        check_plugins(scenario)
        yield CheckedImport(source, games, scenario, name, RatedHistory(scenario))


def remember(source: GameSource, games: OrderedGames) -> Remembered:
    options, clues = source.options, games.clues()
    if options.keep_repeats:
        clues.pop("id", None)
    orders = {file.dates.is_day_first for file in source.files} - {None}
    choices = UsualChoices(
        columns=dict(options.columns),
        sheets=list(options.sheets),
        is_day_first=orders.pop() if len(orders) == 1 else None,
    )
    return Remembered(
        games=games.count,
        options={name: value for name in LASTING_OPTIONS if (value := getattr(options, name))},
        choices=vars(choices),
        has_fixed_seats=all(file.has_fixed_seats for file in games.traits),
        are_newest_first=games.are_newest_first,
        digests=[file.digest for file in games.traits if file.digest],
        clues=clues,
    )


def _title(path: Path) -> str:
    stem = unpacked_name(path).stem
    return "".join(filter(str.isprintable, stem))[:MAX_NAME].strip() or "import"


def _with_times_for_dates(settings: Mapping[str, Any], epoch: date | None) -> Mapping[str, Any]:
    nested, has_dates = nest(settings), False
    changes = nested.get("changes")
    for name, change in changes.items() if isinstance(changes, dict) else ():
        for key in ("at", "until") if isinstance(change, dict) else ():
            if isinstance(when := change.get(key), date):
                if epoch is None:
                    raise InputError(f"changes.{name}.{key}: the games have no dates; give a time")
                if (time := catalog.days_since(epoch, when)) < 0:
                    raise InputError(f"changes.{name}.{key}: is before the first game, on {epoch}")
                change[key], has_dates = time, True
    return nested if has_dates else settings


class RatedHistory:
    def __init__(self, scenario: Scenario, ids: Mapping[str, int] | None = None) -> None:
        """`ids` are those that players are to keep, by name."""
        self._scenario, self._recount, self._end = scenario, Recount(scenario), scenario.until
        self._usual_rating, self._ids = scenario.cohorts[COHORT].rating.typical, dict(ids or {})
        self._entries: dict[int, tuple[float, float]] = {}  # by id, its time and rating on joining
        self._keyframe_due, self._now = KEYFRAME_LEAST_ROWS, 0.0

    def go_on(self, log: LogReader, agents: list[AgentRow], remembered: Remembered) -> None:
        """Begin where a stored run ends."""
        cards = []
        for row, (place_points, state) in zip(agents, remembered.players or (), strict=True):
            self._entries[row.id] = row.joined_at, row.initial_rating
            card = Scorecard(row.id, row.name, row.cohort, row.rating, row.games, state)
            card.wins, card.draws, card.losses = row.wins, row.draws, row.losses
            card.place_points = place_points
            cards.append(card)
        self._recount.go_on(log.run.time, cards, log.run.totals)
        self._now = ticks(log.run.time - 1) / TICKS_PER_UNIT
        if (mark := log.span_at(log.run.time).start).seq:
            self._plan_keyframe(mark.seq, mark.last_agent_id)

    def noted_in(self, remembered: Remembered) -> Remembered:
        """With what `go_on` needs, once the games have been rated."""
        players = [(each.place_points, each.rating_state) for each in self._recount.by_id()]
        plugins = list(fingerprints_of(self._scenario).values())
        return replace(remembered, players=players, plugins=plugins)

    def logs(self, games: History) -> Iterator[Log]:
        """The log, a part at a time. The last part lists the players."""
        log, play, names = self._recount.log, self._recount.play, games.names
        totals, now, batch_due = log.totals, self._now, log.totals.events + BATCH_EVENTS
        known = [self._ids.get(name, 0) for name in names]
        ids = [each if each in self._entries else 0 for each in known]  # 0 until it has joined
        for (
            time, first, second, points, neutral,
            first_rating, second_rating, first_score, second_score, seats,
        ) in games:  # fmt: skip
            if totals.events >= self._keyframe_due and time > now:
                self._add_keyframe(time)
            now = time
            if seats:
                for player, _, _, rating, _ in seats:
                    ids[player] = ids[player] or self._enrol(names[player], rating, time)
                self._play_sides(seats, ids, time, neutral)
            else:
                if not ids[first]:
                    ids[first] = self._enrol(names[first], first_rating, time)
                if not ids[second]:
                    ids[second] = self._enrol(names[second], second_rating, time)
                scores = (
                    NO_SCORES if isnan(first_score + second_score) else (first_score, second_score)
                )
                play(ids[first], ids[second], points, time, neutral, scores)
            if totals.events >= batch_due:
                batch_due = totals.events + BATCH_EVENTS
                progress.show(time, games.end)
                yield log.take()
        self._recount.reach(games.end)
        log.retired.extend(map(self._describe, self._recount.by_id()))
        yield log

    def _play_sides(
        self, seats: Sequence[GivenSeat], ids: list[int], time: float, is_neutral: bool
    ) -> None:
        sides = [list(side) for _, side in groupby(seats, itemgetter(1))]
        teams = [[ids[player] for player, *_ in side] for side in sides]
        ranks = [side[0][2] for side in sides]
        scores = [None if isnan(side[0][4]) else side[0][4] for side in sides]
        self._recount.play_sides(teams, ranks, time, is_neutral, scores)

    def _enrol(self, name: str, rating: float, time: float) -> int:
        totals = self._recount.log.totals
        rating = self._usual_rating if isnan(rating) else rating
        totals.joined += 1
        player_id = self._ids.setdefault(name, len(self._ids) + 1)
        self._entries[player_id] = time, rating
        self._recount.enrol(Scorecard(player_id, name, COHORT, rating, 0), time)
        return player_id

    def _add_keyframe(self, time: float) -> None:
        self._recount.reach(time - TICK / 2)
        log, players = self._recount.log, self._recount.by_id()
        seq, nowhere = log.totals.events, [0] * len(players)
        ids, ratings = [player.id for player in players], [player.rating for player in players]
        games = [player.games for player in players]
        states = ids, nowhere, nowhere, ratings, games, [nan] * len(players)
        log.keyframes.append(Keyframe(time, seq, len(players), *states, []))
        self._plan_keyframe(seq, len(players))

    def _plan_keyframe(self, seq: int, players: int) -> None:
        self._keyframe_due = seq + max(KEYFRAME_ROWS_PER_AGENT * players, KEYFRAME_LEAST_ROWS)

    def _describe(self, player: Scorecard) -> tuple[Any, ...]:
        joined_at, rating = self._entries[player.id]
        entry: dict[str, float | None]
        entry = {"joined_at": joined_at, "initial_rating": rating, "initial_games": 0}
        entry["deviation"] = self._recount.deviation(player, self._end)
        return tuple(entry.get(name, getattr(player, name, None)) for name in AgentRow._fields)
