"""Rating a history of real games, and storing it as a finished run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import date
from itertools import groupby
from math import isnan, nan
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Protocol

from eloworld.engine.records import AgentRow, Keyframe, Log
from eloworld.engine.recount import NO_SCORES, Recount
from eloworld.engine.simulation import KEYFRAME_LEAST_ROWS, KEYFRAME_ROWS_PER_AGENT
from eloworld.errors import InputError, notices
from eloworld.imports.formats.packing import unpacked_name
from eloworld.imports.games import GameSource
from eloworld.imports.ordering.ordered_games import GivenSeat, OrderedGames, TimedGame
from eloworld.imports.settings import COHORT, check_keys, import_scenario
from eloworld.model.rating_book import Scorecard
from eloworld.model.registry import check_plugins
from eloworld.runs.plugins import load_installed_plugins
from eloworld.scenario.limits import MAX_NAME, TICK
from eloworld.scenario.overrides import nest
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs import catalog
from eloworld.store.runs.catalog import Run
from eloworld.store.writer import store_import

BATCH_EVENTS = 16_384


class History(Protocol):
    """In the order of play. A player is a place in `names`."""

    names: list[str]
    end: float

    def __iter__(self) -> Iterator[TimedGame]: ...


class CheckedImport(NamedTuple):
    """Games that have all been read, and the rules that will rate them."""

    games: OrderedGames
    scenario: Scenario
    name: str | None
    history: "RatedHistory"

    def store(self, database: Database, on_share: Callable[[float], None] = lambda _: None) -> Run:
        logs = self.history.logs(self.games, on_share)
        with database.write() as connection:
            run_id = store_import(connection, self.scenario, self.name, self.games.epoch, logs)
            return catalog.read_run(connection, run_id)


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
        yield CheckedImport(games, scenario, name, RatedHistory(scenario))


def _title(path: Path) -> str:
    stem = unpacked_name(path).stem
    return "".join(filter(str.isprintable, stem))[:MAX_NAME].strip() or "import"


def _with_times_for_dates(settings: Mapping[str, Any], epoch: date | None) -> Mapping[str, Any]:
    changes, times = nest(settings).get("changes"), {}
    for name, change in changes.items() if isinstance(changes, dict) else ():
        for key in ("at", "until") if isinstance(change, dict) else ():
            if isinstance(when := change.get(key), date):
                if epoch is None:
                    raise InputError(f"changes.{name}.{key}: the games have no dates; give a time")
                if (time := catalog.days_since(epoch, when)) < 0:
                    raise InputError(f"changes.{name}.{key}: is before the first game, on {epoch}")
                times[name, key] = time
    if not times:
        return settings
    nested = nest(settings)
    for (name, key), time in times.items():
        nested["changes"][name][key] = time
    return nested


class RatedHistory:
    def __init__(self, scenario: Scenario) -> None:
        self._recount, self._end = Recount(scenario), scenario.until
        self._usual_rating = scenario.cohorts[COHORT].rating.typical
        self._entries: list[tuple[float, float]] = []  # each player's time and rating on joining
        self._keyframe_due = KEYFRAME_LEAST_ROWS

    def logs(self, games: History, on_share: Callable[[float], None]) -> Iterator[Log]:
        """The log, a part at a time. The last part lists the players."""
        log, play, names = self._recount.log, self._recount.play, games.names
        totals, ids, now, batch_due = log.totals, [0] * len(names), 0.0, BATCH_EVENTS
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
                on_share(time / games.end)
                yield log.take()
        self._recount.reach(games.end)
        log.retired.extend(map(self._describe, self._recount.players.values()))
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
        self._entries.append((time, rating))
        self._recount.enrol(Scorecard(totals.joined, name, COHORT, rating, 0), time)
        return totals.joined

    def _add_keyframe(self, time: float) -> None:
        self._recount.reach(time - TICK / 2)
        log, players = self._recount.log, self._recount.players
        seq, nowhere = log.totals.events, [0] * len(players)
        ratings = [player.rating for player in players.values()]
        games = [player.games for player in players.values()]
        states = list(players), nowhere, nowhere, ratings, games, [nan] * len(players)
        log.keyframes.append(Keyframe(time, seq, len(players), *states, []))
        self._keyframe_due = seq + max(KEYFRAME_ROWS_PER_AGENT * len(players), KEYFRAME_LEAST_ROWS)

    def _describe(self, player: Scorecard) -> tuple[Any, ...]:
        joined_at, rating = self._entries[player.id - 1]
        entry: dict[str, float | None]
        entry = {"joined_at": joined_at, "initial_rating": rating, "initial_games": 0}
        entry["deviation"] = self._recount.deviation(player, self._end)
        return tuple(entry.get(name, getattr(player, name, None)) for name in AgentRow._fields)
