"""The commands that ask "what if?": `fork` and `diff`."""

from typing import Annotated, Any

import typer

import eloworld
from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints, repeated
from eloworld.cli.commands.many_runs import announce, interruptible
from eloworld.cli.terminal.output import Format
from eloworld.cli.terminal.text import note
from eloworld.errors import InputError
from eloworld.scenario.overrides import parse_assignments
from eloworld.sweeps.values import USUAL_SEEDS, parse_varied

commands = typer.Typer()


@commands.command()
def fork(
    at: Annotated[Any, o.when_option("--at", "The time up to which the past is kept.")],
    run: o.RunArgument = None,
    assignments: o.Changes = None,
    vary: o.Vary = None,
    seeds: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help=f"Make a sweep of futures, N for each setting; {USUAL_SEEDS} with --vary alone.",
        ),
    ] = None,
    until: o.Until = None,
    name: Annotated[
        str | None, typer.Option(metavar="S", help="A name for the fork or sweep.")
    ] = None,
    jobs: o.Jobs = None,
    scheduler: o.Scheduler = None,
    plugins: o.Plugins = None,
    db: o.Db = None,
) -> None:
    """Copy a run up to a time, and continue it under other rules: once, or with many seeds."""
    from eloworld.api.finding import found_run

    files, settings = o.load_plugins(plugins), parse_assignments(assignments or ())
    with found_run(run, db) as (database, parent):
        if seeds is None and not vary:
            from eloworld.cli.commands.session import Session
            from eloworld.runs.lifecycle import plan_fork

            if jobs is not None or scheduler is not None:
                raise InputError("--jobs and --scheduler are for futures; add --seeds N")
            plan = plan_fork(database, parent, at, settings, until, name)
            Session(database, Hints(db, plugins)).start(plan)
            return
        with interruptible("progress is saved; to resume, repeat the same fork command"):
            from eloworld.sweeps.completion import run_grid
            from eloworld.sweeps.futures import make_futures

            varied, seeds = parse_varied(vary or ()), USUAL_SEEDS if seeds is None else seeds
            grid = make_futures(database, parent, at, varied, seeds, settings, until)
            sweep = run_grid(grid, database, name, jobs, scheduler, files)
    announce(sweep, grid, Hints(db, plugins))


@commands.command()
def diff(
    first: Annotated[str, typer.Argument(metavar="RUN", help="The run to start from.")],
    second: Annotated[str, typer.Argument(metavar="OTHER", help="The run to set against it.")],
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Show how two runs differ: their keys, when their logs part, and who gained and lost."""
    from eloworld.cli.terminal.difference import print_difference
    from eloworld.runs.forking import added_keys
    from eloworld.store.runs.catalog import is_import

    print_difference(difference := eloworld.diff(first, second, db=db)._analysis, form)
    one, other = difference.first, difference.second
    if is_import(one) or is_import(other):
        return
    note("")
    note("These two runs are one sample: luck alone also makes runs differ. For an interval:")
    at, keys = "T", ["KEY=VALUE"]
    if other.parent_id == one.id:
        at, keys = f"{other.forked_at:.15g}", added_keys(one, other)
    change = repeated("--set", keys)
    note(f"  {Hints(db).command('fork', one.id, '--at', at, *change, '--seeds', 20)}")
