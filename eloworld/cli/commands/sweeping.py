"""The commands that make many runs: `sweep` and `reproduce`."""

from contextlib import ExitStack
from typing import Annotated

import typer

from eloworld.cli.commands import options
from eloworld.cli.commands.hints import Hints
from eloworld.cli.commands.many_runs import (
    announce,
    interruptible,
    showing_sweep,
    summarise,
    with_progress,
)
from eloworld.cli.terminal.output import Format
from eloworld.cli.terminal.text import note
from eloworld.words import counted

commands = typer.Typer()


@commands.command()
def sweep(
    scenario: Annotated[str, typer.Argument(help="A preset or a TOML file.")] = "classic",
    vary: options.Vary = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="Run every setting with the seeds 1 to N.")
    ] = 10,
    until: options.Until = None,
    agents: options.Agents = None,
    assignments: options.Assignments = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    name: Annotated[str | None, typer.Option(metavar="S", help="A name for the sweep.")] = None,
    plugins: options.Plugins = None,
    db: options.Db = None,
) -> None:
    """Run every combination of values with each seed. Repeat to resume, or to add seeds."""
    with interruptible("progress is saved; to resume, repeat the same sweep command"):
        from eloworld.scenario.overrides import parse_assignments
        from eloworld.sweeps.completion import run_sweep
        from eloworld.sweeps.grid import parse_varied

        with showing_sweep() as on_progress:
            result = run_sweep(
                scenario,
                parse_varied(vary or ()),
                seeds=seeds,
                settings=parse_assignments(assignments or ()),
                until=until,
                agents=agents,
                db=db,
                name=name,
                jobs=jobs,
                scheduler=scheduler,
                plugins=plugins or (),
                on_progress=on_progress,
            )
    announce(summarise(result), Hints(result.database, db), result.sweep.id, plugins)


@commands.command()
def reproduce(
    seeds: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Run every scenario with seeds 1 to N; by default 20, or 40 for noisy claims.",
        ),
    ] = None,
    names: Annotated[
        list[str] | None, typer.Option("--claim", metavar="NAME", help="Test only this claim.")
    ] = None,
    jobs: options.Jobs = None,
    form: options.FormatOption = Format.table,
    keep: Annotated[
        bool, typer.Option("--keep", help="Also store the runs in the database, as a sweep.")
    ] = False,
    db: options.Db = None,
) -> None:
    """Test the claims of Peck's slides and of the BrainWorks post."""
    advice = "progress is saved; to resume, repeat the command" if keep else "nothing is stored"
    with interruptible(advice), ExitStack() as stack:
        from eloworld.analysis.metrics.built_in import require_analysis

        require_analysis()
        from eloworld.claims import reproduction
        from eloworld.cli.terminal.findings import print_findings
        from eloworld.runs.pools import count_jobs, open_pool
        from eloworld.store.opening import open_database

        claims = reproduction.choose_claims(names or ())
        trials = reproduction.plan_trials(claims, seeds)
        pool = stack.enter_context(open_pool(count_jobs(jobs, len(trials))))
        database = stack.enter_context(open_database(db, create=True)) if keep else None
        note(f"{counted(len(claims), 'claim')}, {len(trials):,} runs, on {pool.describe()}")
        measured = with_progress(reproduction.run_trials(pool, trials), len(trials))
        print_findings(reproduction.conclude(claims, measured, seeds), form)
        if database is not None:
            with showing_sweep() as on_progress:
                note(summarise(reproduction.keep_trials(pool, database, trials, on_progress)))
        elif db is not None:
            note("nothing was stored; --keep stores the runs")
