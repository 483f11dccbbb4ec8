"""The command that answers a question in one go: `whatif`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from eloworld import progress
from eloworld.cli.commands import options as o
from eloworld.cli.commands.file_options import parse_reading, reading_files
from eloworld.cli.commands.many_runs import interruptible
from eloworld.cli.terminal.answer import print_answer
from eloworld.cli.terminal.output import Format
from eloworld.cli.terminal.text import note
from eloworld.scenario.overrides import parse_assignments
from eloworld.sweeps.values import USUAL_SEEDS, parse_varied

commands = typer.Typer()


@commands.command()
@reading_files
def whatif(
    subjects: Annotated[
        list[str],
        typer.Argument(
            metavar="SUBJECT", help="A file of games or several, a run, a preset or a TOML file."
        ),
    ],
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="The change, such as rating.k=40 or reset.keep=0.5."
        ),
    ] = None,
    vary: o.Vary = None,
    now: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="One of today's rules, such as rating.k=20."),
    ] = None,
    at: Annotated[
        float | None,
        typer.Option(metavar="T", help="When the change is made; by default 0, or a run's end."),
    ] = None,
    until: o.Until = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="Simulate each setting so many times.")
    ] = USUAL_SEEDS,
    by: o.By = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", metavar="NAME", help="Judge the change by this metric or family."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Also write the answer as a page.")
    ] = None,
    name: o.SweepName = None,
    agents: o.Agents = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    form: o.FormatOption = Format.table,
    plugins: o.Plugins = None,
    db: o.Db = None,
    **reading: Any,
) -> None:
    """Say who gains and who pays if a rule changes. Repeat to resume, or to add seeds."""
    from eloworld.runs.pools import head_start

    advice = "progress is saved; to resume, repeat the same whatif command"
    with interruptible(advice), head_start(jobs, seeds, scheduler):
        with progress.stage(at_once=True):
            progress.say("starting")
            from eloworld.answer.question import WhatIf
            from eloworld.api.asking import ask

        files = o.load_plugins(plugins)
        question = WhatIf(
            parse_assignments(assignments or ()), parse_varied(vary or ()),
            parse_assignments(now or ()), at, until, agents, seeds,
        )  # fmt: skip
        subject, reading = subjects if subjects[1:] else subjects[0], parse_reading(**reading)
        answer = ask(subject, question, reading, by, metrics, name, out, jobs, scheduler, db, files)
    print_answer(answer, form)
    if out is not None:
        note(f"wrote {out}")
