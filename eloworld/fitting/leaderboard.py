"""A ranking from all the games at once, with an interval for each rating and rank."""

from collections.abc import Iterator
from math import log
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from eloworld import progress
from eloworld.analysis.sampling.groups import number_by_size
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.errors import InputError
from eloworld.fitting.bradley_terry import Contests, fit_strengths, intervals
from eloworld.fitting.recorded import RecordedGames
from eloworld.history.career import agent_names
from eloworld.history.log import Array, open_log
from eloworld.history.seats import read_seats
from eloworld.store.database import Database
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import Run
from eloworld.words import counted

MEAN_RATING = 1000.0
DECIMALS = 4  # beyond which the fit is not exact, and equal players would differ
LISTED_GROUPS = 5


@progress.stage("ranking")
def rank_players(
    database: Database, run: Run, span: TimeSpan, min_games: int
) -> tuple[Rows, list[str]]:
    """With caveats. All who played in the span are fitted; those with enough games are listed."""
    record = _games_within(database, run, span)
    seats = record.seats
    ids, players, games = np.unique(seats["agent_id"], return_inverse=True, return_counts=True)
    if not (listed := np.flatnonzero(games >= min_games)).size:
        played = counted(max(min_games, 1), "game")
        raise InputError(f"nobody in run {run.id} played {played} or more {span.describe(run)}")
    unit = run.settings.timeline.rules_at(span.end).rating.scale / log(10)
    contests = _contests(run, record, players, unit)
    links = abs(contests.design)
    groups = number_by_size(connected_components(links.T @ links, directed=False)[1]) - 1
    strengths = fit_strengths(contests)
    listed = listed[np.argsort(-(unit * strengths[listed]).round(DECIMALS), kind="stable")]
    ratings, lows, highs = (
        (MEAN_RATING + unit * each[listed]).round(DECIMALS)
        for each in (strengths, *intervals(contests, strengths, groups))
    )
    listed_ids = ids[listed].astype(int).tolist()
    columns: dict[str, Any] = {
        "rank": 1 + np.searchsorted(-ratings, -ratings),
        "rank_low": 1 + _count_above(lows, highs, groups[listed]),
        "rank_high": len(listed) - _count_above(-highs, -lows, groups[listed]),
        "name": np.array([*map(agent_names(database, run, listed_ids).get, listed_ids)], object),
        "rating": ratings,
        "low": lows,
        "high": highs,
        "games": games[listed],
    }
    if groups.any():
        columns["group"] = 1 + groups[listed]
    rows = zip(*(each.tolist() for each in columns.values()), strict=True)
    return Rows(list(columns), rows), list(_caveats(contests, groups, listed))


def _games_within(database: Database, run: Run, span: TimeSpan) -> RecordedGames:
    with open_log(database, run) as reader:
        seats = read_seats(reader, ["agent_id", "rank", "time", "neutral"], reader.around(*span))
    is_within = (span.start <= seats["time"]) & (seats["time"] < span.end)
    return RecordedGames.of([], {name: each[is_within] for name, each in seats.items()}, span.end)


def _contests(run: Run, record: RecordedGames, players: Array, unit: float) -> Contests:
    """A side is as strong as its players' mean."""
    (_, sizes), pairs, eras = record.sides, record.pairs, run.settings.timeline.eras
    members = sparse.csr_array((1 / sizes.repeat(sizes), players, np.append(0, sizes.cumsum())))
    games = record.games[pairs.games]
    in_force = np.searchsorted([era.time for era in eras], games["ended_at"], "right") - 1
    advantages = np.array([era.rules.rating.advantage for era in eras])[in_force] / unit
    design = members[pairs.ones] - members[pairs.others]
    return Contests(design, advantages * ~games["neutral"], pairs.points, pairs.weights)


def _count_above(lows: Array, highs: Array, groups: Array) -> Array:
    """For each interval, how many of its own group lie wholly above it."""
    apart = groups * (highs.max() - lows.min() + 1)  # so that one sort keeps the groups apart
    ends = np.searchsorted(np.sort(groups), groups, "right")
    return np.asarray(ends - np.searchsorted(np.sort(lows + apart), highs + apart, "right"))


def _caveats(contests: Contests, groups: Array, listed: Array) -> Iterator[str]:
    if len(sizes := np.bincount(groups)) > 1:
        shown = ", ".join(f"{size:,}" for size in sizes[:LISTED_GROUPS])
        yield (
            f"The players form {len(sizes):,} groups that never met, of {shown}"
            f"{', ...' * (len(sizes) > LISTED_GROUPS)} players. Each group averages "
            f"{MEAN_RATING:g}, so ratings can be compared only within one."
        )
    taken = contests.design.sign().T @ (2 * contests.points - 1)
    is_perfect = np.abs(taken) == abs(contests.design.sign()).sum(axis=0)
    if count := int(is_perfect[listed].sum()):
        yield (
            f"{counted(count, 'player')} won every game or lost every game. Only a weak prior "
            "keeps such a rating finite, so go by its interval."
        )
