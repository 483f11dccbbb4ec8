"""The commands that ask "what if?": `fork` and `diff`."""

from typing import Annotated, Any

import typer

from eloworld.cli.commands import options as o
from eloworld.cli.commands.hints import Hints, repeated
from eloworld.cli.commands.many_runs import announce, interruptible, showing_sweep, summarise
from eloworld.cli.terminal.output import Format
from eloworld.cli.terminal.text import note, world_time
from eloworld.cli.terminal.working import showing_time
from eloworld.errors import InputError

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
            metavar="N", help="Make a sweep of futures, N for each setting; 10 with --vary alone."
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
    from eloworld.runs.plugins import load_plugins
    from eloworld.scenario.overrides import parse_assignments
    from eloworld.store.opening import open_database
    from eloworld.store.runs.catalog import check_run_name, find_run, simulated, time_of

    sources, settings = load_plugins(plugins or ()), parse_assignments(assignments or ())
    if name is not None:
        check_run_name(name)
    with open_database(db) as database, showing_time("rebuilding the past") as on_time:
        parent = simulated(find_run(database, run), "forked")
        at = time_of(parent, at)
        if seeds is None and not vary:
            from eloworld.cli.commands.session import Session
            from eloworld.runs.lifecycle import open_run, plan_fork

            if jobs is not None or scheduler is not None:
                raise InputError("--jobs and --scheduler are for futures; add --seeds N")
            plan = plan_fork(database, parent, at, settings, until, name, on_time)
            session = Session(database, db, plugins, None)
            with session.hearing_signals():
                started, simulate = open_run(database, plan, session.control)
                note(
                    f"Run {started.id}: a fork of run {parent.id} at time "
                    f"{world_time(started.time)}, until {world_time(started.until)}"
                )
                session.follow(started, simulate)
            return
        with interruptible("progress is saved; to resume, repeat the same fork command"):
            from eloworld.sweeps.completion import run_futures
            from eloworld.sweeps.grid import USUAL_SEEDS, parse_varied

            with showing_sweep() as on_progress:
                result = run_futures(
                    database, parent, at, parse_varied(vary or ()),
                    seeds=USUAL_SEEDS if seeds is None else seeds, settings=settings, until=until,
                    name=name, jobs=jobs, scheduler=scheduler, files=sources, on_time=on_time,
                    on_progress=on_progress,
                )  # fmt: skip
    announce(summarise(result), Hints(database, db), result.sweep.id, plugins)


@commands.command()
def diff(
    first: Annotated[str, typer.Argument(metavar="RUN", help="The run to start from.")],
    second: Annotated[str, typer.Argument(metavar="OTHER", help="The run to set against it.")],
    form: o.FormatOption = Format.table,
    db: o.Db = None,
) -> None:
    """Show how two runs differ: their keys, when their logs part, and who gained and lost."""
    from eloworld.cli.terminal.difference import print_difference
    from eloworld.history.difference import compare_runs
    from eloworld.runs.forking import added_keys
    from eloworld.store.opening import open_database
    from eloworld.store.runs.catalog import find_run, is_import

    with open_database(db) as database:
        one, other = find_run(database, first), find_run(database, second)
        print_difference(compare_runs(database, one, other), one, other, form)
    if is_import(one) or is_import(other):
        return
    note("")
    note("These two runs are one sample: luck alone also makes runs differ. For an interval:")
    at, keys = "T", ["KEY=VALUE"]
    if other.parent_id == one.id:
        at, keys = f"{other.forked_at:.15g}", added_keys(one, other)
    change = repeated("--set", keys)
    note(f"  {Hints(database, db).command('fork', one.id, '--at', at, *change, '--seeds', 20)}")
