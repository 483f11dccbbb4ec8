"""How an answer was reached, and what it rests on."""

from collections.abc import Iterator

from eloworld.analysis.sampling.segments import anyone_drifts, anyone_learns
from eloworld.answer.choosing import anyone_quits, is_of_rating
from eloworld.answer.effects import REAL
from eloworld.answer.measuring import Evidence, has_one_luck
from eloworld.answer.wording import length_of
from eloworld.option_names import option, unless_on_page
from eloworld.scenario.limits import TICK
from eloworld.words import counted


def warnings(evidence: Evidence) -> Iterator[str]:
    """What must be read before the answer."""
    check = evidence.comparison.runs[0].settings.calibration
    if check and check.verdict == "disagrees":
        yield check.summary
    if any(has_one_luck(each) for each in evidence.comparison.settings):
        yield (
            "A change's own seed gives all of a setting's runs the same luck, so they cannot tell "
            "the change from chance, and there are no verdicts on it."
        )
    yield from evidence.facts.get("idle", ())


def method(evidence: Evidence) -> str:
    comparison, unit = evidence.comparison, evidence.time_unit
    seeds = max(len(each.runs) for each in comparison.settings)
    (start, end), *others = {each.span for each in comparison.settings}
    span = "each setting's whole time" if others else length_of(end - start, unit)
    span += f" from time {start:,.15g}" * (start > TICK)
    is_earlier = comparison.groups.by and abs(evidence.time - start) > TICK
    groups = f" Groups are fixed at time {evidence.time:,.15g}." if is_earlier else ""
    return (
        f"Simulated: {evidence.subject}, with {counted(seeds, 'seed')}, averaged over {span}."
        f"{groups} Each ± is a 95% interval, for luck alone; a verdict or * needs more, as "
        f"{len(evidence.effects):,} figures were looked at."
    )


def reservations(evidence: Evidence) -> Iterator[str]:
    runs = [each.runs[0] for each in evidence.comparison.settings if each.runs]
    edits = [edit for each in evidence.pairs for edit in evidence.edits(each)]
    check = runs[0].settings.calibration
    if systems := {new for key, _, new in edits if key == ("rating", "system")}:
        yield "The new system is not tuned."
        if systems != {"elo"} and (check or evidence.time > TICK):
            yield (
                "In the simulation it starts out unsure of today's ratings, so its figures "
                "include the upheaval of the switch."
            )
    if guesses := evidence.facts.get("guesses"):
        remedy = unless_on_page("--now gives your own", f"give your own in {option('now', None)}")
        yield f"The fit guessed today's {' and '.join(guesses)}; {remedy}."
    if check:
        if check.verdict != "disagrees":
            yield check.summary
        scored = {each.setting for each in evidence.effects if each.source == REAL}
        if evidence.facts.get("has_real_games") and not scored:
            yield "Past games cannot test this change, so only the simulation speaks."
        yield f"It assumes, untested: {' '.join(check.untested)}"
    else:
        yield "No real games are behind this. It assumes that players do not adapt to the change."
        if any(anyone_quits(run.settings) for run in runs):
            yield "They quit by the scenario's own odds, and then count no more."
    if is_of_rating(edits) and not any(anyone_drifts(r) or anyone_learns(r) for r in runs):
        yield "Skill never changes here, which favours slow ratings."
