"""How a calibrated scenario was made, and what it leaves out or gets wrong, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from eloworld.fitting.pairing import TrialRun
from eloworld.fitting.recorded import RecordedGames, seats
from eloworld.fitting.replica import Pairing, Replica
from eloworld.history.log import Array
from eloworld.store.formats import FORMULA

FEW_GAMES = 10
FAR_APART = {"favourite_share": 0.05, "rating_sd": 0.15}  # as shares of the real values


def method(replica: Replica, games: int, half_life: int, trial: TrialRun) -> str:
    seeds = "seed 1" if trial.seeds == 1 else f"seeds 1 to {trial.seeds}"
    window, draw_rate = trial.pairing
    return (
        f"{len(replica.players):,} players of the run '{replica.run.name}'. A game's weight in "
        f"their strengths halves every {half_life:,} games. 'Real' is the last {games:,} games; "
        f"'simulated' is {seeds}, with queue.window = {window:g}, game.draw_rate = {draw_rate:g}."
    )


def omissions(
    replica: Replica, record: RecordedGames, recent: Array, advantage: float
) -> Iterator[str]:
    yield "The model leaves out:"
    if not record.games["neutral"].all():
        yield f"- home or first-move advantage, lately worth about {round(advantage):+} points"
    yield "- changing strength: each player keeps today's, and an uncertain one is nearer the mean"
    games = np.sort(np.unique(seats(recent), return_counts=True)[1])
    busy = games[len(games) - len(games) // 2 :].sum() / games.sum()
    yield f"- unequal activity: all are equally keen, but the busier half took {busy:.0%} of seats"
    yield "- schedules, regions and choice of opponent: a queue pairs by rating alone"
    yield "- newcomers and departures"
    if absent := len(record.agents) - len(replica.players):
        yield (
            f"- {absent:,} of the {len(record.agents):,} players: those who left or played none of "
            "those games, and any beyond a roster's size"
        )
    if replica.run.settings.timeline.changes():
        yield "- past changes: the last rating rules hold, and only resets that repeat go on"


def misses(rows: list[dict[str, Any]], pairing: Pairing) -> Iterator[str]:
    for row in rows:
        measure, real, simulated = row["measure"], row["real"], row["simulated"]
        if row["matched"] is False:
            cause = "no window that was tried gives it"
            if measure == "draw_share":
                cause = f"game.draw_rate is {pairing.draw_rate:g} of at most 1"
            yield f"the real {measure} of {real:.3g} was not reached, only {simulated:.3g}: {cause}"
        elif real and simulated and abs(simulated / real - 1) > FAR_APART.get(measure, np.inf):
            yield f"{measure} is not fitted, and goes from {real:.3g} to {simulated:.3g}"


def weaknesses(replica: Replica, groups: Array) -> Iterator[str]:
    if (count := len(np.unique(groups))) > 1:
        yield (
            f"the players form {count:,} groups that never met, so strengths in different groups "
            "are compared only through the prior; the scenario mixes them"
        )
    if unknown := sum(p.games - p.initial_games < FEW_GAMES for p in replica.players):
        yield (
            f"{unknown:,} of the {len(replica.players):,} players had under {FEW_GAMES} games, "
            "so their strengths are rough"
        )


def names(replica: Replica, listed: list[str], most: int | None = None) -> Iterator[str]:
    pairs = zip((player.name for player in replica.players), listed, strict=True)
    if renamed := [f"{old!r} became {new!r}" for old, new in pairs if old != new]:
        rest = len(renamed[most:]) if most else 0
        more = f"; the scenario's comments list {rest:,} more" if rest else ""
        yield f"a roster cannot hold every name: {', '.join(renamed[:most])}{more}"
    if formula := next(filter(FORMULA.match, listed), None):
        yield f"a spreadsheet that opens the roster may take a name like {formula!r} for a formula"
