"""Making a scenario and a roster that resemble a run, and showing how closely they do."""

import os
from collections.abc import Callable, Iterator
from math import sqrt
from pathlib import Path
from typing import Any

import numpy as np

from eloworld.errors import InputError, notices, require_extra
from eloworld.events import Game
from eloworld.fitting import caveats
from eloworld.fitting.ladder_statistics import LadderStatistics
from eloworld.fitting.pairing import GAMES_TO_JUDGE, choose_pairing
from eloworld.fitting.recorded import RecordedGames, seats
from eloworld.fitting.replica import Replica, last_rules
from eloworld.fitting.scenario_files import (
    check_destination,
    roster_names,
    roster_path,
    write_files,
)
from eloworld.history.log import Array, LogReader
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run

FEWEST_GAMES = 10
FEWEST_RECENT_GAMES = 1_000
MOST_PLAYERS = 5_000
MOST_NAMED = 10
FASTEST_PACE = 0.01  # keeps a game many ticks long
GAP_TOLERANCE = 0.05  # as a share of the real gap


def calibrate(
    database: Database,
    run: Run,
    out: str | os.PathLike[str],
    *,
    on_progress: Callable[[str], None] = lambda _: None,
) -> list[dict[str, Any]]:
    """Write `out` and a roster beside it. Give each measure, real beside simulated.

    `matched` is None for a measure that was not aimed at. What the scenario leaves out is logged,
    and heads the file.
    """
    require_extra("analysis", "scipy")
    from eloworld.fitting.strengths import fit_strengths

    check_destination(out := Path(out))
    with database.read() as connection:
        log = LogReader(connection, run)
        record = RecordedGames.read(log)
        before = log.columns(Game, ("challenger_before", "opponent_before"), log.whole)
    if len(record) < FEWEST_GAMES:
        raise InputError(
            f"calibrating needs at least {FEWEST_GAMES} games; the run has {len(record)}"
        )
    on_progress("fitting strengths")
    strengths = fit_strengths(record, last_rules(run).rating.scale)
    # The first half is left out even if strengths are steady: ratings were still spreading out.
    count = max(min(len(record) // 2, 2 * strengths.half_life), FEWEST_RECENT_GAMES)
    recent = record.games[-count:]
    replica, places = _replica(run, record, recent, strengths.ratings)
    leads = (before["challenger_before"] - before["opponent_before"])[-count:]
    real = LadderStatistics.of(
        recent["result"], leads, float(np.std([p.rating for p in replica.players]))
    )
    trial = choose_pairing(replica, real, on_progress)
    rows = list(_compare(real, trial.statistics))
    names = roster_names([player.name for player in replica.players])
    facts = [
        caveats.method(replica, len(recent), strengths.half_life, trial),
        *caveats.omissions(replica, record, recent, strengths.advantage),
    ]
    doubts = [
        *caveats.misses(rows, trial.pairing),
        *caveats.weaknesses(replica, strengths.groups[places]),
    ]
    tables = replica.tables(trial.pairing, roster_path(out).name)
    write_files(
        out, tables, replica.roster(names), [*facts, *doubts, *caveats.names(replica, names)]
    )
    for fact in facts:
        notices.info(fact)
    for doubt in [*doubts, *caveats.names(replica, names, MOST_NAMED)]:
        notices.warning(doubt)
    return rows


def _replica(
    run: Run, record: RecordedGames, recent: Array, fitted: Array
) -> tuple[Replica, Array]:
    """Of those who played lately and have not left, the best first; and their places as agents."""
    active = set(seats(recent).tolist())
    kept = [n for n, a in enumerate(record.agents) if a.id in active and a.left_at is None]
    if len(kept) < 2:
        raise InputError("calibrating needs two players who played lately and have not left")
    kept.sort(key=lambda place: -fitted[place])
    span = run.time - float(recent["ended_at"][0])
    pace = max(span * len(kept) / (2 * len(recent)), FASTEST_PACE)
    evenly = np.linspace(0, len(kept) - 1, min(len(kept), MOST_PLAYERS)).round().astype(int)
    places = np.array(kept)[evenly]
    players = [record.agents[place] for place in places]
    true_ratings = fitted[places] - fitted[places].mean() + np.mean([p.rating for p in players])
    return Replica(run, players, true_ratings, pace), places


def _compare(real: LadderStatistics, simulated: LadderStatistics) -> Iterator[dict[str, Any]]:
    noise = sqrt(real.draw_share * (1 - real.draw_share) / GAMES_TO_JUDGE)
    tolerances = {"draw_share": 3 * noise, "rating_gap": GAP_TOLERANCE * real.rating_gap}
    for measure, target, value in zip(LadderStatistics._fields, real, simulated, strict=True):
        matched = None
        if measure in tolerances:
            matched = (
                abs(getattr(simulated, measure) - getattr(real, measure)) <= tolerances[measure]
            )
        yield {"measure": measure, "real": target, "simulated": value, "matched": matched}
