"""The metrics that claims need and that are not built in, registered as a user's would be."""

from collections import defaultdict
from functools import partial
from statistics import fmean
from sys import float_info
from typing import Any

from eloworld.analysis.metrics.custom import OpenRun
from eloworld.analysis.metrics.registry import register_metric
from eloworld.history.standings import read_standings
from eloworld.model.grades import GradeScale
from eloworld.model.resources import Resources
from eloworld.scenario.loading import build_scenario

CHALLENGES = """
    select run_id, challenger_id, challenger_rating as rating, target_rating, true as refused
    from rejections union all
    select run_id, challenger_id, challenger_before, opponent_before, false from game_log"""
SEATS = """
    select run_id, opponent_id, lag(opponent_id) over career as previous from rating_changes
    where reason = 'game' window career as (partition by run_id, agent_id order by seq)"""
extra = partial(register_metric, shown=False)


def aims_upward(strategy: str, run: OpenRun) -> Any:
    """Of the challenges made under a strategy, the share aimed at a higher rating."""
    theirs = f"select id from agents where run_id = {run.id} and strategy = '{strategy}'"
    return _share(run, "target_rating > rating", f"challenger_id in ({theirs})")


def refusals_from(challengers: str, run: OpenRun) -> Any:
    """The share refused of the challenges that come from a "lower" or a "higher" rating."""
    sign = "<" if challengers == "lower" else ">"
    return _share(run, "refused", f"rating {sign} target_rating")


def refusals_by(half: str, run: OpenRun) -> Any:
    """The share refused of the challenges to the "upper" or the "lower" half of the grades."""
    tops, sign = GradeScale(run.settings.grades).tops, ">" if half == "upper" else "<="
    middle = min(tops[(len(tops) - 1) // 2], float_info.max)  # SQL has no word for infinity
    return _share(run, "refused", f"target_rating {sign} {middle}")


@extra("changed_partner_share")
def changes_partner(run: OpenRun) -> Any:
    """Of the games that follow another, the share against a different opponent."""
    return _share(run, "opponent_id <> previous", "previous is not null", SEATS)


@extra("late_changed_grade_share")
def changes_grade_late(run: OpenRun) -> float | None:
    """Of the agents present at half time and at the end, the share whose grade differs."""
    then, now = (
        {row["agent_id"]: row["grade"] for row in read_standings(run.database, run, at).dicts()}
        for at in (run.time / 2, None)
    )
    changes = [then[agent] != now[agent] for agent in then if agent in now]
    return fmean(changes) if changes else None


def estimate_error(estimate: str, run: OpenRun) -> dict[str, float]:
    """How far this estimate of the spite value lies from what takers expected to gain."""
    kinds = Resources(build_scenario(run.settings, {"spite.estimate": estimate})).kinds
    values, errors = {kind.name: kind.spite_value for kind in kinds}, defaultdict(list)
    for pickup in run.query(
        "select cohort, item, own_gain from pickups p join agents a"
        f" on a.run_id = p.run_id and a.id = p.agent_id where p.run_id = {run.id}"
    ):
        errors[pickup["cohort"]].append(abs(values[pickup["item"]] - pickup["own_gain"]))
    return {cohort: fmean(each) for cohort, each in errors.items()}


def distance_from_items(worth: str, run: OpenRun) -> float | None:
    """Steps from a game to the nearest of the three "best" or "worst" items."""
    items = run.query(f"select x, y from items where run_id = {run.id} order by spite_value, id")
    cells = run.query(f"select x, y, count(*) n from games where run_id = {run.id} group by x, y")
    chosen = items[-3:] if worth == "best" else items[:3]
    steps = (min(max(abs(cell[k] - item[k]) for k in "xy") for item in chosen) for cell in cells)
    return fmean(steps, [cell["n"] for cell in cells]) if items and cells else None


for name, function, variants in (
    ("{}_upward_share", aims_upward, ("climber", "random")),
    ("refusal_share_from_{}", refusals_from, ("lower", "higher")),
    ("{}_grades_refusal_share", refusals_by, ("upper", "lower")),
    ("{}_estimate_error", estimate_error, ("max", "mean")),
    ("{}_item_steps", distance_from_items, ("best", "worst")),
):
    for variant in variants:
        extra(name.format(variant))(partial(function, variant))


def _share(run: OpenRun, condition: str, among: str, events: str = CHALLENGES) -> Any:
    share, rows = f"avg(case when {condition} then 1 else 0 end)", f"run_id = {run.id} and {among}"
    return run.query(f"select {share} as share from ({events}) as events where {rows}")[0]["share"]
