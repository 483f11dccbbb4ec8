"""From a question's subject, of whatever kind, to the sweep that answers it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from eloworld.answer.changes import as_question, edits_between
from eloworld.answer.margins import MARGIN, FoldedMargin
from eloworld.answer.planning import SweepPlan, plan_futures, plan_whole_runs
from eloworld.answer.question import WhatIf
from eloworld.answer.real_games import score_on_real_games
from eloworld.fitting.calibration.calibrating import fit_world
from eloworld.fitting.calibration.ladder import NEWCOMERS
from eloworld.fitting.candidates import rules_with
from eloworld.imports.settings import STARTING_RATING
from eloworld.scenario.limits import TICK
from eloworld.scenario.loading import build_scenario
from eloworld.scenario.overrides import Data, dotted, leaves, nest, value_at
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import
from eloworld.sweeps.grid import Vet, describe
from eloworld.words import counted

FITTED_TABLES = {"queue", "schedule", "game", "timing"}


def plan_for_scenario(
    source: Scenario | str, question: WhatIf, words: Sequence[str], vet: Vet = lambda _: None
) -> SweepPlan:
    """`words` ask the question in a command."""
    name = source.name if isinstance(source, Scenario) else source
    plan = plan_whole_runs(source, question, vet)
    return _remembering(plan, words, {"subject": f"the world '{name}'"})


def plan_for_run(
    database: Database,
    run: Run,
    question: WhatIf,
    words: Sequence[str],
    vet: Vet = lambda _: None,
) -> SweepPlan:
    if not is_import(run):
        plan = plan_futures(database, run, question, vet)
        return _remembering(plan, words, {"subject": f"the run '{run.name}'"})
    has_queue = any(path[0] == "queue" for path in question.paths())
    pairing, (today, question) = ("fixtures", "queue")[has_queue], question.without_rating_rules()
    made = fit_world(database, run, pairing, today)
    rules = rules_with(run.settings, today) if today else run.settings
    last, folded = rules.timeline.rules_at(run.time), FoldedMargin(question, made.k_factor)
    world = made.scenario
    if last.rating.margin:  # no run reads it, but a change to it must be told from today's
        world = build_scenario(world, {MARGIN: last.rating.margin})
    plan = plan_whole_runs(world, folded.question, vet, has_scores=True)
    plan.idle.extend([*folded.notes, *_on_starting_ratings(question, world)])
    if plan.grid is None:
        return plan
    games = counted(run.totals.games, "game")
    facts: Data = {
        "subject": f"a world fitted to the {games} of '{run.scenario}'",
        "real": score_on_real_games(database, run, rules, plan.grid, folded),
        "has_real_games": True,
        "has_dates": run.epoch is not None,
        "doubts": made.doubts,
        "guesses": _guesses(question, world),
    }
    if made.k_factor != 1:
        unchanged, *changed = plan.grid.settings
        for each in changed:
            edits = edits_between(unchanged.scenario, each.scenario, question.at or TICK)
            label = describe(each.labels)
            facts.setdefault("questions", {})[label] = as_question(
                folded.unfolded(edits, last), label
            )
    return _remembering(plan, words, facts)


def _guesses(question: WhatIf, world: Scenario) -> list[str]:
    """The keys that are changed from a value which the ladder's designer never gave."""
    known, fitted = dict(leaves(nest(question.now))), world.model_dump(include=FITTED_TABLES)
    return [
        dotted(key)
        for key in dict.fromkeys(question.paths())
        if key not in known and type(value_at(fitted, key)) is float
    ]


def _on_starting_ratings(question: WhatIf, world: Scenario) -> Iterator[str]:
    """In an import that key is everybody's start, but here those players have begun."""
    if STARTING_RATING in replace(question, now={}).paths():
        later = f"for those who join, change cohorts.{NEWCOMERS}.rating"
        yield (
            "Today's players go on from their own ratings; "
            f"{later if NEWCOMERS in world.cohorts else 'nobody joins this world'}."
        )


def _remembering(plan: SweepPlan, words: Sequence[str], facts: Data) -> SweepPlan:
    """These are stored with the sweep, so that it gives the same answer whoever asks."""
    facts = {"real": {}, "words": list(words), "idle": plan.idle} | facts
    return plan._replace(grid=plan.grid and replace(plan.grid, question=facts))
