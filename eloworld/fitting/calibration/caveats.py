"""What was fitted, what a calibrated world assumes, and what it gets wrong, in words."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from eloworld.fitting.calibration.ladder import NEWCOMERS, PLAYERS, FittedLadder
from eloworld.fitting.calibration.names import roster_names
from eloworld.fitting.calibration.trials import Trial
from eloworld.scenario.settings import Scenario

FEW_GAMES = 10
# As shares of the real values.
FAR_APART = {"rating_gap": 0.15, "favourite_share": 0.05, "rating_sd": 0.15, "log_loss": 0.05}


def findings(name: str, ladder: FittedLadder, trial: Trial) -> Iterator[str]:
    world, days = trial.scenario, " days" * ladder.has_dates
    kept, everybody = world.cohorts[PLAYERS].starting_count, len(ladder.record.agents)
    yield (
        f"{kept:,} of the {everybody:,} players of the run "
        f"'{name}' go on from their ratings, for {world.until:,g}{days or ' time units'}:"
    )
    if drift := world.cohorts[PLAYERS].drift:
        level = "each player's own level" if drift.toward is None else "a common level"
        yield (
            f"- strengths drift, {drift.sd:g} points around {level}, with a half-life of "
            f"{drift.half_life:,g}{days}"
        )
    else:
        yield "- no change in strength shows in these games, which favours a low K"
    yield from _first_seat(ladder, world)
    yield from _turnover(ladder, world, days)
    seeds = "seed 1" if trial.seeds == 1 else f"seeds 1 to {trial.seeds}"
    yield f"'Real' is the last {ladder.recent.games:,} games, and 'simulated' is {seeds}."


def _first_seat(ladder: FittedLadder, world: Scenario) -> Iterator[str]:
    if ladder.seats.is_winner_first:
        yield "- the first player never loses, so the seats are taken to mean nothing"
    elif points := round(ladder.strengths.advantage):
        unused = "" if world.game.advantage else ", but not in this queue: most games are neutral"
        yield f"- the first seat is worth {points:+} points{unused}"
    elif ladder.seats.has_advantage.any():
        yield "- no advantage of the first seat shows"


def _turnover(ladder: FittedLadder, world: Scenario, days: str) -> Iterator[str]:
    newcomers, game = world.cohorts.get(NEWCOMERS), world.game
    if newcomers and newcomers.arrivals and newcomers.arrivals.rate:
        rating = game.base_rating + game.skill_scale * newcomers.skill.mean
        stay = f", and stay for {newcomers.lifetime.mean:,g}{days}" if newcomers.lifetime else ""
        yield (
            f"- newcomers come every {1 / newcomers.arrivals.rate:,.3g}{days}, rated "
            f"{newcomers.rating.mean:g} but truly {rating:.0f}{stay}, on average"
        )
    elif newcomers:
        yield f"- {newcomers.starting_count:,} newcomers join, like the recent ones"
    if lifetime := world.cohorts[PLAYERS].lifetime:
        yield f"- today's players stay for {lifetime.mean:,g}{days} more, on average"
    if world.schedule and (missing := ladder.recent.games - len(world.schedule.fixtures or ())):
        yield f"- {missing:,} games are not played again, as more players left than came"


def assumptions(ladder: FittedLadder, world: Scenario) -> list[str]:
    """Those that no file of games can test."""
    untested = ["Nobody joins, quits, plays more or tries harder because of a rule or a result."]
    if world.queue:
        untested.append(
            "Players meet in a queue, by rating alone. Its waits are not fitted, and there are no "
            "regions, divisions or seasons off."
        )
    else:
        untested.append("The recent schedule is played again, whatever the ratings and results.")
    if ladder.settings.timeline.changes():
        untested.append("The last rating rules hold, and only resets that repeat go on.")
    return untested


def misses(rows: list[dict[str, Any]], world: Scenario) -> Iterator[str]:
    for row in rows:
        measure, real, simulated = row["measure"], row["real"], row["simulated"]
        if measure not in (*FAR_APART, "draw_share"):
            continue
        if row["matched"] is False:
            cause = "no queue that was tried gives it"
            if measure == "draw_share":
                cause = f"game.draw_rate is {world.game.draw_rate:g} of at most 1"
            yield f"the real {measure} of {real:.3g} was not reached, only {simulated:.3g}: {cause}"
        elif real and simulated and abs(simulated / real - 1) > FAR_APART.get(measure, np.inf):
            yield f"{measure} is not fitted, and goes from {real:.3g} to {simulated:.3g}"


def weaknesses(ladder: FittedLadder, world: Scenario) -> Iterator[str]:
    size, seats = len(ladder.record.agents), ladder.seats
    others = seats.players.ravel()
    firsts = seats.players[:, 0].repeat(len(seats.shares))
    meetings = coo_array((np.ones(others.size), (firsts, others)), (size, size))
    groups = connected_components(meetings, directed=False)[1][ladder.present]
    if (count := len(np.unique(groups))) > 1 and world.queue:
        yield (
            f"the players form {count:,} groups that never met, so strengths in different groups "
            "are compared only through the prior; the scenario mixes them"
        )
    if unknown := np.count_nonzero(seats.games_from(0)[ladder.present] < FEW_GAMES):
        yield (
            f"{unknown:,} of the {len(ladder.present):,} players had under {FEW_GAMES} games, "
            "so their strengths are rough, and differ from seed to seed"
        )


def renamed(ladder: FittedLadder) -> list[str]:
    names = ladder.names(ladder.present)
    pairs = zip(names, roster_names(names), strict=True)
    return [f"{old!r} became {new!r}" for old, new in pairs if old != new]


def renamings(changes: list[str], most: int | None = None) -> Iterator[str]:
    if changes:
        rest = len(changes[most:]) if most else 0
        more = f"; the scenario's comments list {rest:,} more" if rest else ""
        yield f"a roster cannot hold every name: {', '.join(changes[:most])}{more}"
