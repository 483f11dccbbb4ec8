"""How one setting's rules differ from its baseline's, in words."""

from typing import Any

from eloworld.analysis.sweep_runs import ADDED_CHANGE, NO_RULES
from eloworld.scenario.ignored import why_ignored
from eloworld.scenario.limits import ticks
from eloworld.scenario.overrides import Data, differences, dotted
from eloworld.scenario.sections import Reset
from eloworld.scenario.settings import Scenario
from eloworld.scenario.timeline import Edit
from eloworld.scenario.toml_text import toml_value

LONGEST_QUESTION = 150
LIMITS = {"idle_for": "idle for", "cohort": "in cohort"}  # of whom a reset covers


def edits_between(baseline: Scenario, changed: Scenario, time: float) -> list[Edit]:
    """From this time on. A reset that happens once, at this time, has the key `reset`."""
    return list(differences(_rules_from(baseline, time), _rules_from(changed, time)))


def _rules_from(scenario: Scenario, time: float) -> Data:
    rules = scenario.timeline.rules_at(time).model_dump(exclude=NO_RULES)
    rules |= {"until": scenario.until, "changes": {}, "reset": None}
    for name, change in scenario.changes.items():
        if ADDED_CHANGE.fullmatch(name) and ticks(change.at) == ticks(time):
            rules["reset"] = change.reset or rules["reset"]
        else:
            rules["changes"][name] = change.model_dump()
    return rules


def why_idle(
    baseline: Scenario, changed: Scenario, time: float, has_scores: bool = False
) -> str | None:
    """Why the two must give the same runs, if they must."""
    edits = edits_between(baseline, changed, time)
    reasons = {dotted(key): why_ignored(changed, key, has_scores) for key, _, _ in edits}
    if not reasons:
        return "the rules are the same as now"
    if all(reasons.values()):
        return "; ".join(f"{key} has no effect when {why}" for key, why in reasons.items())
    return None


def as_question(edits: list[Edit], label: str) -> str:
    """The label stands in for edits that are too many or too long to read."""
    text = ", and ".join(_clause(*edit) for edit in edits)
    return f"What if {text if 0 < len(text) <= LONGEST_QUESTION else label}?"


def _clause(key: tuple[str, ...], old: Any, new: Any) -> str:
    if isinstance(new, Reset):
        return _reset(new, "once")
    if new is None:
        return f"there is no {dotted(key)}"
    if key[0] == "changes" and len(key) == 2:
        new = {name: value for name, value in new.items() if value not in (None, {})}
        if old is None and new.keys() == {"at", "every", "reset"}:
            return _reset(
                Reset(**new["reset"]), f"at time {new['at']:g} and then every {new['every']:g}"
            )
    was = "" if old is None else f", not {_shown(old)}"
    return f"{dotted(key)} is {_shown(new)}{was}"


def _reset(reset: Reset, when: str) -> str:
    toward = "the mean" if reset.toward == "mean" else f"{reset.toward:g}"
    only = reset.model_dump(exclude={"toward", "keep"}, exclude_none=True)
    limits = (f"{LIMITS.get(key, key)} {_shown(value)}" for key, value in only.items())
    whose = f"ratings {' and '.join(limits)}" if only else "all ratings"
    return f"{whose} are reset {when}, {100 * (1 - reset.keep):.4g}% of the way to {toward}"


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        given = (f"{key} = {_shown(each)}" for key, each in value.items() if each is not None)
        return f"{{{', '.join(given)}}}"
    if isinstance(value, float):
        return f"{value:.15g}"
    return value if isinstance(value, str) else toml_value(value)
