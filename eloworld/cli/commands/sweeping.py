"""The commands that make many runs: `sweep` and `reproduce`."""

from contextlib import nullcontext
from typing import Annotated

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints
from eloworld.cli.commands.many_runs import announce, interruptible
from eloworld.cli.terminal.output import Format
from eloworld.cli.terminal.text import note
from eloworld.scenario.overrides import parse_assignments
from eloworld.sweeps.values import USUAL_SEEDS, parse_varied

commands = typer.Typer()


@commands.command()
def sweep(
    scenario: Annotated[str, typer.Argument(help="A preset or a TOML file.")] = "classic",
    vary: o.Vary = None,
    points: Annotated[
        str | None,
        typer.Option(metavar="FILE.csv", help="A setting for each row, with keys as titles."),
    ] = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="Run every setting with the seeds 1 to N.")
    ] = USUAL_SEEDS,
    until: o.Until = None,
    agents: o.Agents = None,
    assignments: o.Assignments = None,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", metavar="NAME", help="Store only this metric, which is quicker."),
    ] = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    name: o.SweepName = None,
    plugins: o.Plugins = None,
    db: o.Db = None,
) -> None:
    """Run every combination of values with each seed. Repeat to resume, or to add seeds."""
    from eloworld.runs.pools import head_start

    advice = "progress is saved; to resume, repeat the same sweep command"
    with interruptible(advice), head_start(jobs, seeds, scheduler):
        from eloworld.sweeps.completion import run_grid
        from eloworld.sweeps.grid import make_grid

        varied, settings = parse_varied(vary or ()), parse_assignments(assignments or ())
        files = o.load_plugins(plugins)
        grid = make_grid(scenario, varied, seeds, settings, until, agents, points, metrics or ())
        announce(run_grid(grid, db, name, jobs, scheduler, files), grid, Hints(db, plugins))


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
    jobs: o.Jobs = None,
    form: o.FormatOption = Format.table,
    keep: Annotated[
        bool, typer.Option("--keep", help="Also store the runs in the database, as a sweep.")
    ] = False,
    db: o.Db = None,
) -> None:
    """Test the claims of Peck's slides and of the BrainWorks post."""
    advice = "progress is saved; to resume, repeat the command" if keep else "nothing is stored"
    with interruptible(advice):
        from eloworld.analysis.metrics.built_in import require_analysis

        require_analysis()
        from eloworld.api.finding import opened
        from eloworld.claims.reproduction import reproduce_claims
        from eloworld.cli.terminal.findings import print_findings

        keep_in = opened(db, create=True) if keep else nullcontext()
        reproduce_claims(names or (), seeds, jobs, keep_in, lambda each: print_findings(each, form))
    if db is not None and not keep:
        note("nothing was stored; --keep stores the runs")
