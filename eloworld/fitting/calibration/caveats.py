"""What was fitted, what a calibrated world assumes, and what it gets wrong, in words."""

from collections.abc import Iterator
from math import exp, sqrt
from typing import Any

import numpy as np

from eloworld.fitting.calibration.ladder import NEWCOMERS, PLAYERS, FittedLadder, rough
from eloworld.fitting.calibration.matching import find_matching, linked
from eloworld.fitting.calibration.names import roster_names
from eloworld.fitting.calibration.recent import YEAR
from eloworld.fitting.calibration.trials import Trial
from eloworld.scenario.settings import Scenario

FEW_GAMES = 10
Z = 1.96
# As shares of the real values.
FAR_APART = {
    "rating_gap": 0.15,
    "rating_range": 0.15,
    "favourite_share": 0.05,
    "rating_sd": 0.15,
    "log_loss": 0.05,
}


def findings(name: str, ladder: FittedLadder, trial: Trial) -> Iterator[str]:
    world, days = trial.scenario, " days" * ladder.has_dates
    kept = sum(c.starting_count for cohort, c in world.cohorts.items() if cohort != NEWCOMERS)
    yield (
        f"{kept:,} of the {len(ladder.record.agents):,} players of the run '{name}' go on from "
        f"their ratings, for {world.until:,g}{days or ' time units'}. Ranges are 95% intervals."
    )
    yield _drift(ladder, days)
    if ladder.k_factor != 1:
        yield (
            f"- simulated games have no margin, so K is multiplied by {ladder.k_factor:.3g}, "
            "which is what rating.margin did on average"
        )
    yield from _first_seat(ladder, world)
    yield from _turnover(ladder, world, days)
    yield from _matching(ladder, world)
    yield (
        f"'Real' is {ladder.is_model_game.sum():,} recent games, and 'simulated' is "
        f"{trial.games:,}, from seed 1 on."
    )


def _estimate(value: float, log_error: float, unit: str) -> str:
    middle, low, high = (f"{rough(value * exp(z * log_error)):,.12g}" for z in (0, -Z, Z))
    return f"{middle}{unit} ({low} to {high})"


def _drift(ladder: FittedLadder, days: str) -> str:
    if not (drift := ladder.strengths.drift):
        return "- no change in strength shows in these games, which favours a low K"
    if drift.half_life > ladder.record.end:  # then only its pace is known
        time = YEAR if days else rough(ladder.recent.span)
        move = _estimate(drift.move(time), drift.pace_error, " points")
        period = "a year" if days else f"{time:,g} time units"
        return f"- strengths drift, {move} in {period}, with little to pull them back"
    level = "each player's own level" if drift.has_own_levels else "a common level"
    return (
        f"- strengths drift, {_estimate(drift.sd, drift.sd_error, ' points')} around {level}, "
        f"with a half-life of {_estimate(drift.half_life, drift.half_life_error, days)}"
    )


def _first_seat(ladder: FittedLadder, world: Scenario) -> Iterator[str]:
    points, margin = ladder.strengths.advantage, Z * ladder.strengths.advantage_error
    if ladder.seats.is_winner_first:
        yield "- the first player never loses, so the seats are taken to mean nothing"
    elif round(points):
        unused = "" if world.game.advantage else ", but not in this queue: most games are neutral"
        interval = f"{points - margin:.0f} to {points + margin:.0f}"
        yield f"- the first seat is worth {points:+.0f} points ({interval}){unused}"
    elif ladder.seats.has_advantage.any():
        yield "- no advantage of the first seat shows"


def _turnover(ladder: FittedLadder, world: Scenario, days: str) -> Iterator[str]:
    newcomers, game = world.cohorts.get(NEWCOMERS), world.game
    if newcomers and newcomers.arrivals and newcomers.arrivals.rate:
        rating = game.base_rating + game.skill_scale * newcomers.skill.mean
        seen = ladder.turnover.is_recent_newcomer.sum() / newcomers.party
        gap = _estimate(1 / newcomers.arrivals.rate, 1 / sqrt(seen), days)
        stay = f", and stay for {newcomers.lifetime.mean:,g}{days}" if newcomers.lifetime else ""
        thinned = "to this thinned ladder " * (world.starting_agents < len(ladder.present))
        yield (
            f"- newcomers come {thinned}every {gap}, rated {newcomers.rating.mean:g} but truly "
            f"{rating:.0f}{stay}, on average"
        )
    elif newcomers:
        yield f"- {newcomers.starting_count:,} newcomers join, like the recent ones"
    if lifetime := world.cohorts[PLAYERS].lifetime:
        yield f"- today's players stay for {lifetime.mean:,g}{days} more, on average"
    elif not newcomers:
        yield "- nobody comes or goes"
    games = ladder.is_model_game.sum()
    if world.schedule and (missing := games - len(world.schedule.fixtures or ())):
        yield f"- {missing:,} games are not played again, as more players left than came"


def _matching(ladder: FittedLadder, world: Scenario) -> Iterator[str]:
    if world.queue and find_matching(ladder) == "at random":
        yield "- opponents are about as far apart as random ones, so the queue ignores ratings"
    elif world.queue and world.queue.wave:
        yield "- opponents are closer than random ones, so the queue pairs the closest in waves"
    if world.queue and world.match.size > 1:
        in_parties = sum(each.starting_count for each in world.cohorts.values() if each.party > 1)
        yield f"- sides are {world.queue.balance}, and {in_parties:,} players keep their partners"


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
    if world.match.size > 1:
        untested.append("A side is as strong as its players' mean, with no bonus for a party.")
    if (system := world.rating.system) != "elo":
        untested.append(
            f"Ratings go on without how sure {system} was of them, so at first they may move more "
            "than the real ones would."
        )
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


def weaknesses(ladder: FittedLadder, world: Scenario, pairing: str) -> Iterator[str]:
    seats, match, recent = ladder.seats, ladder.match, ladder.recent.games
    if (alike := ladder.is_model_game.sum()) < recent:
        shape = f"{match.size} against {match.size}"
        if match.sides > 2:
            shape = f"{match.sides} sides of {match.size}"
        yield (
            f"a world has one shape of match, so it takes the commonest: {shape}, as in {alike:,} "
            f"of the last {recent:,} games. Strengths are fitted on every game"
        )
    if pairing == "fixtures" and world.queue:
        yield "only duels can be played as fixtures, so these players meet in a queue"
    if world.queue and find_matching(ladder) == "by rating":
        yield (
            "players are matched by rating, so a rule of rating also changes who meets, and "
            "log_loss can rise as ratings get better; judge it by rating_error too"
        )
    firsts = seats.players[seats.games.searchsorted(seats.games)]
    groups = linked(firsts, seats.players, len(ladder.record.agents))[ladder.present]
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
