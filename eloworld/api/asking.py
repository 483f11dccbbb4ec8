"""What if a rule changed? One call that imports, calibrates, sweeps and compares."""

import hashlib
import os
import shlex
from collections.abc import Iterable, Mapping
from inspect import signature
from pathlib import Path
from typing import Any

from eloworld import progress
from eloworld.answer.question import WhatIf
from eloworld.api.analysing import scope_of
from eloworld.api.answers import Answer, answer_of
from eloworld.api.finding import Db, Names, found_run, opened
from eloworld.api.importing import import_games
from eloworld.errors import InputError, NotFoundError, notices, require_extra, suggest
from eloworld.imports.settings import STARTING_RATING
from eloworld.option_names import as_flag, naming_arguments, option
from eloworld.scenario.loading import PRESETS
from eloworld.scenario.overrides import dotted
from eloworld.scenario.settings import Scenario
from eloworld.store.runs.catalog import Run
from eloworld.sweeps.completion import check_options, run_grid
from eloworld.sweeps.values import USUAL_SEEDS, Vary

File = str | os.PathLike[str]
Subject = Run | Scenario | int | File | Iterable[File]


def whatif(
    subject: Subject,
    settings: Mapping[str, Any] | None = None,
    *,
    vary: Vary | None = None,
    now: Mapping[str, Any] | None = None,
    at: float | None = None,
    until: float | None = None,
    agents: int | None = None,
    seeds: int = USUAL_SEEDS,
    by: str | None = None,
    metric: Names = None,
    name: str | None = None,
    out: File | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    db: Db = None,
    **reading: Any,
) -> Answer:
    """Who gains and who pays if `settings`, or each combination in `vary`, replace today's rules.

    The subject is a file of games or several, a run, a preset or a scenario. `now` corrects
    today's rules, and `reading` is for `import_games`. Repeat the call to resume, or to add seeds.
    """
    question = WhatIf(settings or {}, vary or {}, now or {}, at, until, agents, seeds)
    for unknown in reading.keys() - (signature(import_games).parameters.keys() - {"files", "into"}):
        raise TypeError(f"whatif() got an unexpected keyword argument '{unknown}'")
    with naming_arguments():
        return ask(subject, question, reading, by, metric, name, out, jobs, scheduler, db)


def ask(
    subject: Subject,
    question: WhatIf,
    reading: Mapping[str, Any],
    by: str | None,
    metric: Names,
    name: str | None,
    out: File | None,
    jobs: int | None,
    scheduler: str | None,
    db: Db,
    plugins: Mapping[str, bytes] = {},
) -> Answer:
    with progress.stage(at_once=True):
        progress.say("starting")
        scope = scope_of(metric, by)
        from eloworld.answer import subjects, summary  # they need the extra that was just checked

        if out is not None:
            require_extra("analysis", "matplotlib")
            from eloworld.analysis.report.page import check_path

            check_path(out)
        found = _find(subject, db)
        if db is not None or not isinstance(found, Run):  # else it is in the run's database
            check_options(db, name, jobs, scheduler)
        reading = {key: value for key, value in reading.items() if value}
        words = [*_names(found), *question.as_options()]
        words += [word for each in reading.items() for word in shlex.split(as_flag(*each))]
        words += [word for file in plugins for word in ("--plugin", file)]
        if isinstance(found, list):
            found, question = _imported(found, question, reading, db)
        elif reading:
            given = next(iter(reading.items()))
            raise InputError(f"{option(*given)}: applies only to a file of games")
        if isinstance(found, Run):
            with found_run(found, db) as (database, run):
                plan = subjects.plan_for_run(database, run, question, words)
        else:
            plan = subjects.plan_for_scenario(found, question, words)
    if plan.grid is None:
        answer = Answer(summary.idle_summary(question, words, plan.idle))
    else:
        with opened(db, found, create=True) as database:
            with progress.stage("simulating"):
                sweep = run_grid(plan.grid, database, name, jobs, scheduler, plugins)
            answer = answer_of(database, sweep, scope)
    if out is not None:
        with progress.stage(at_once=True):
            progress.say("drawing the page")
            answer.save(out)
    return answer


def _find(subject: Subject, db: Db) -> Run | Scenario | str | list[Path]:
    """A text is a preset, else a file, else a run, else a scenario file without its ending."""
    if isinstance(subject, Run | Scenario):
        return subject
    if not isinstance(subject, int | str | os.PathLike):
        return [Path(each) for each in subject]
    text = str(subject) if isinstance(subject, int) else os.fspath(subject)
    if text in PRESETS and isinstance(subject, str):
        if run := _run_named(text, db):
            notices.warning(
                f"'{text}' is the preset; for the run of that name, give its id, {run.id}"
            )
        return text
    if os.path.isfile(text) and not isinstance(subject, int):
        return text if text.lower().endswith(".toml") else [Path(text)]
    if run := _run_named(text, db):
        return run
    if os.path.isfile(f"{text}.toml"):
        return f"{text}.toml"
    hint = "" if Path(text).suffix else f"; of the presets, {suggest(text, PRESETS)}"
    raise NotFoundError(f"there is no file, run or preset '{text}'{hint}")


def _run_named(reference: str, db: Db) -> Run | None:
    try:
        with found_run(reference, db) as (_, run):
            return run
    except NotFoundError:
        return None


def _names(found: Run | Scenario | str | list[Path]) -> list[str]:
    """The subject, as a command would have it."""
    if isinstance(found, list):
        return list(map(str, found))
    if isinstance(found, Run):
        return [str(found.id) if found.name in PRESETS else found.name]
    return ["SCENARIO.toml" if isinstance(found, Scenario) else found]


def _imported(
    files: list[Path], question: WhatIf, reading: Mapping[str, Any], db: Db
) -> tuple[Run, WhatIf]:
    """Today's rules of rating go to the import, and are left out of the question.

    The run is named after all that decides its ratings, so that a repeated question finds it.
    """
    rules, question = question.without_rating_rules(dotted(STARTING_RATING))
    digest = hashlib.sha256(repr((rules, sorted(reading.items()))).encode())
    for path in files or [Path()]:
        if not path.is_file():
            raise NotFoundError(f"there is no file '{path}'")
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    stem = "".join(filter(str.isprintable, files[0].stem))[:100].strip()
    name = f"{stem or 'games'}-{digest.hexdigest()[:8]}"
    run = _run_named(name, db) or import_games(files, db=db, name=name, settings=rules, **reading)
    return run, question
