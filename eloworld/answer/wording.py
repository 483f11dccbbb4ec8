"""The metrics that an answer looks at, and how each is put to somebody who runs a ladder."""

from collections.abc import Sequence
from typing import NamedTuple

from eloworld.analysis.intervals import Interval, show_number
from eloworld.analysis.sampling.fixed_groups import FIFTHS, TOP
from eloworld.answer.effects import Effect


class Wording(NamedTuple):
    label: str
    clause: str  # with {size}, {way} and perhaps {time}
    ways: tuple[str, str]  # for a fall, and for a rise
    scale: float = 1


YEAR = 365.25
MOST_CLAUSES = 2  # in a sentence
MORE, HIGHER = ("fewer", "more"), ("lower", "higher")
WORDINGS = {
    "log_loss": Wording(
        "forecast error (log loss)", "results are forecast {way}, by {size} in log loss",
        ("better", "worse"),
    ),
    "rating_error": Wording(
        "rating error (points)", "ratings are {size} points {way} true skill",
        ("closer to", "further from"),
    ),
    "relative_rating_error": Wording(
        "rating error, less shift (points)",
        "ratings are {size} points {way} true skill, apart from a shift of them all",
        ("closer to", "further from"),
    ),
    "skill_correlation": Wording(
        "ranking's match to skill", "the ranking follows skill {way}, by {size} in correlation",
        ("worse", "better"),
    ),
    "mean_wait": Wording("mean wait", "waits are {size} {time} {way}", ("shorter", "longer")),
    "wait_p95": Wording(
        "longest waits (1 in 20)", "the longest waits are {size} {time} {way}",
        ("shorter", "longer"),
    ),
    "true_rating_gap": Wording(
        "skill gap in games (points)", "opponents are {size} points {way} in true skill",
        ("closer", "further apart"),
    ),
    "side_gap": Wording(
        "gap between sides (points)", "the sides are {size} points {way} in true strength",
        ("closer", "further apart"),
    ),
    "side_spread": Wording(
        "gap among teammates (points)", "teammates are {size} points {way} in true skill",
        ("closer", "further apart"),
    ),
    "lopsided_share": Wording(
        "one-sided games (%)", "{size} {way} games in 100 are one-sided", MORE, 100
    ),
    "abandoned_share": Wording(
        "waits given up (%)", "{size} {way} waits in 100 are given up", MORE, 100
    ),
    "rejected_share": Wording(
        "challenges refused (%)", "{size} {way} challenges in 100 are refused", MORE, 100
    ),
    "quit_share": Wording("players who quit (%)", "{size} {way} players in 100 quit", MORE, 100),
    "games_to_settle": Wording(
        "games to settle a rating", "a newcomer's rating settles in {size} {way} games", MORE
    ),
    "settled_share": Wording(
        "newcomers settled (%)", "{size} {way} newcomers in 100 reach their level", MORE, 100
    ),
    "games_per_agent": Wording("games per player", "a player gets {size} {way} games", MORE),
    "mean_rating": Wording("mean rating", "ratings are {size} points {way}", HIGHER),
    "rating_sd": Wording(
        "spread of ratings", "the spread of ratings is {size} points {way}", ("narrower", "wider")
    ),
    "points_per_game": Wording(
        "games won (%)", "players win {size} {way} games in 100", MORE, 100
    ),
}  # fmt: skip

# More is no better for the ladder, but a group that gets more has gained.
WANTED = ("mean_rating", "points_per_game", "games_per_agent")


def wording_of(effect: Effect) -> Wording:
    title = effect.metric.title.replace("{", "{{").replace("}", "}}")
    general = Wording(effect.metric.label, f"'{title}' is {{way}} by {{size}}", ("lower", "higher"))
    return WORDINGS.get(effect.name, general)


def label(effect: Effect) -> str:
    return wording_of(effect).label


def name(effect: Effect) -> str:
    """Its label, without the unit."""
    return label(effect).partition(" (")[0]


def scaled(effect: Effect, interval: Interval) -> Interval:
    """In the units of its label."""
    scale = wording_of(effect).scale
    return Interval(interval.n, *(None if each is None else each * scale for each in interval[1:]))


def number(effect: Effect, value: float | None) -> str:
    """To as many decimals as its difference, unless that is exact."""
    if value is not None and not effect.difference.standard_error:
        return show_number(value * wording_of(effect).scale)
    decimals = len(difference(effect).partition(" ")[0].partition(".")[2])
    return "" if value is None else f"{value * wording_of(effect).scale:z,.{decimals}f}"


def difference(effect: Effect) -> str:
    return scaled(effect, effect.difference).show(signed=True)


def verdict(effect: Effect) -> str:
    return "same" if effect.is_same else effect.verdict


def clause(effect: Effect, time_unit: str) -> str:
    """What happens, with its size and interval."""
    wording, size = wording_of(effect), difference(effect).lstrip("+-")
    return wording.clause.format(size=size, way=wording.ways[effect.change > 0], time=time_unit)


def clauses(effects: Sequence[Effect], time_unit: str) -> str:
    """The first few, without saying twice whom they are about."""
    texts = [clause(each, time_unit) for each in effects[:MOST_CLAUSES]]
    if all(text.startswith(start := "ratings are ") for text in texts):
        return " and ".join([*texts[:1], *(text.removeprefix(start) for text in texts[1:])])
    return ", and ".join(texts)


def whom(effect: Effect, by: str | None) -> str:
    """Its group, in a sentence."""
    if effect.who in (*FIFTHS, TOP):
        return f"the {effect.who}" + f" by {'games played' if by == 'games' else by}" * bool(by)
    return effect.who


def length_of(time: float, unit: str) -> str:
    if unit == "days" and time >= 2 * YEAR:
        return f"{round(time / YEAR, 1):g} years"
    return f"{round(time, 2 if time >= 1 else 6):,.15g} {unit}"


def is_gain(effect: Effect) -> bool | None:
    """For a group. None if it is unclear, or neither a gain nor a loss."""
    if effect.is_clear and effect.metric.better:
        return effect.verdict == "better"
    return effect.change > 0 if effect.is_clear and effect.name in WANTED else None
