"""The commands that make many runs: `sweep` and `reproduce`."""

import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from eloworld.cli.commands import options
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.output import Format
from eloworld.cli.terminal.text import counted, is_screen, note, say
from eloworld.errors import EloworldError, InputError

if TYPE_CHECKING:
    from eloworld.experiments.enrolment import Enrolment
    from eloworld.experiments.grid import Grid
    from eloworld.runs.pools import WorkerPool
    from eloworld.runs.supervisor import Outcome
    from eloworld.store.database import Database

T = TypeVar("T")
PIPED_PROGRESS_SECONDS = 10

commands = typer.Typer()
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Parallel runs; by default one per core.")
]


@commands.command()
def sweep(
    scenario: Annotated[str, typer.Argument(help="A preset or a TOML file.")] = "classic",
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B,C", help="A scenario key and the values to try."),
    ] = None,
    seeds: Annotated[
        int, typer.Option(metavar="N", help="Run every setting with the seeds 1 to N.")
    ] = 10,
    until: options.Until = None,
    agents: options.Agents = None,
    assignments: options.Assignments = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None,
        typer.Option(
            metavar="URL", help="Run on this Dask cluster; the database must be Postgres."
        ),
    ] = None,
    name: Annotated[str | None, typer.Option(metavar="S", help="A name for the sweep.")] = None,
    plugins: options.Plugins = None,
    db: options.Db = None,
) -> None:
    """Run every combination of values with each seed. Repeat to resume, or to add seeds."""
    with _interruptible("progress is saved; to resume, repeat the same sweep command"):
        from eloworld.analysis.metrics import require_analysis

        require_analysis()
        from eloworld.experiments.grid import make_grid, parse_varied
        from eloworld.runs.plugins import load_plugin_source, read_plugin
        from eloworld.runs.pools import count_jobs, open_pool
        from eloworld.scenario.overrides import parse_assignments
        from eloworld.store.opening import open_database
        from eloworld.store.runs.catalog import check_run_name

        if name is not None:
            check_run_name(name)
        if scheduler is not None:
            _check_cluster_options(db, jobs)
        sources = {file: read_plugin(file) for file in plugins or ()}
        for file, source in sources.items():
            load_plugin_source(file, source)
        varied, fixed = parse_varied(vary or ()), parse_assignments(assignments or ())
        grid = make_grid(scenario, varied, seeds, fixed, until=until, agents=agents)
        with (
            open_pool(count_jobs(jobs, len(grid)), scheduler) as pool,
            open_database(db, create=True) as database,
        ):
            sweep_id, summary = _complete(pool, database, grid, name, sources)
    say(summary)
    Hints(database, db).suggest(
        ["compare", sweep_id],
        ["report", "--sweep", sweep_id, "--out", f"sweep-{sweep_id}.html"],
        ["export", "--sweep", sweep_id, "--out", f"sweep-{sweep_id}"],
    )


@commands.command()
def reproduce(
    seeds: Annotated[
        int, typer.Option(metavar="N", help="Run every scenario with seeds 1 to N.")
    ] = 20,
    names: Annotated[
        list[str] | None, typer.Option("--claim", metavar="NAME", help="Test only this claim.")
    ] = None,
    jobs: Jobs = None,
    form: options.FormatOption = Format.table,
    keep: Annotated[
        bool, typer.Option("--keep", help="Also store the runs in the database, as a sweep.")
    ] = False,
    db: options.Db = None,
) -> None:
    """Test the claims of Peck's slides and of the BrainWorks post."""
    advice = "progress is saved; to resume, repeat the command" if keep else "nothing is stored"
    with _interruptible(advice), ExitStack() as stack:
        from eloworld.analysis.metrics import require_analysis

        require_analysis()
        from eloworld.cli.terminal.findings import print_findings
        from eloworld.experiments import reproduction
        from eloworld.runs.pools import count_jobs, open_pool
        from eloworld.store.opening import open_database

        claims = reproduction.choose_claims(names or ())
        trials = reproduction.plan_trials(claims, seeds)
        pool = stack.enter_context(open_pool(count_jobs(jobs, len(trials))))
        database = stack.enter_context(open_database(db, create=True)) if keep else None
        note(f"{counted(len(claims), 'claim')}, {len(trials):,} runs, on {pool.describe()}")
        measured = _with_progress(reproduction.run_trials(pool, trials), len(trials))
        print_findings(reproduction.conclude(claims, measured), form)
        if database is not None:
            note(_complete(pool, database, reproduction.as_grid(trials), None, {})[1])
        elif db is not None:
            note("nothing was stored; --keep stores the runs")


def _complete(
    pool: "WorkerPool",
    database: "Database",
    grid: "Grid",
    name: str | None,
    plugins: dict[str, bytes],
) -> tuple[int, str]:
    """Make whichever of the grid's runs are missing; return the sweep's id and a summary."""
    from eloworld.experiments.enrolment import enrol
    from eloworld.experiments.sweep import finish_runs

    note(
        f"{counted(len(grid.settings), 'setting')} × {counted(grid.seeds, 'seed')} = "
        f"{counted(len(grid), 'run')}, on {pool.describe()}"
    )
    enrolment = enrol(database, grid, name, plugins)
    left = [member.run_id for member in enrolment.members if not member.is_done]
    _note_earlier_work(enrolment, len(left))
    outcomes = _with_progress(finish_runs(pool, database, left, plugins), len(left))
    title = f"sweep {enrolment.sweep.id} ({enrolment.sweep.name})"
    if failures := _note_failures(enrolment, outcomes):
        raise EloworldError(
            f"{title}: {failures:,} of {counted(len(grid), 'run')} did not finish; "
            "repeat the command to try again"
        )
    return enrolment.sweep.id, f"{title}: {counted(len(grid), 'run')} finished"


def _check_cluster_options(db: str | None, jobs: int | None) -> None:
    from eloworld.store.location import file_of, resolve

    if jobs is not None:
        raise InputError("--jobs is for local runs, and cannot be used with --scheduler")
    if file_of(resolve(db)):
        raise InputError(
            "machines cannot share a SQLite file: with --scheduler, "
            "give --db postgresql://user@host/name"
        )


def _note_earlier_work(enrolment: "Enrolment", left: int) -> None:
    if done := len(enrolment.members) - left:
        note(f"{enrolment.sweep.name} already has {done:,} of these runs")
        if enrolment.has_other_plugins:
            note("the plugins have changed since the sweep began; use a new --name to start over")


def _note_failures(enrolment: "Enrolment", outcomes: Iterable["Outcome"]) -> int:
    from eloworld.experiments.grid import describe

    members, failures = {member.run_id: member for member in enrolment.members}, 0
    for outcome in outcomes:
        if outcome.error is not None:
            member, failures = members[outcome.run_id], failures + 1
            where = describe({**member.settings, "seed": str(member.seed)})
            note(f"run {member.run_id} ({where}) did not finish: {outcome.error}")
    return failures


def _with_progress(runs: Iterable[T], total: int) -> Iterator[T]:
    """A bar on a terminal; elsewhere a line now and then."""
    if is_screen(sys.stderr):
        from rich import progress
        from rich.console import Console

        columns = progress.BarColumn(), progress.MofNCompleteColumn(), "runs, time left"
        with progress.Progress(
            *columns,
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=2,
        ) as bar:
            yield from bar.track(runs, total)
        return
    noted = time.monotonic()
    for done, run in enumerate(runs, 1):
        yield run
        if time.monotonic() - noted >= PIPED_PROGRESS_SECONDS:
            noted = time.monotonic()
            note(f"{done:,} of {total:,} runs")


@contextmanager
def _interruptible(advice: str) -> Iterator[None]:
    """Ctrl-C and SIGTERM leave the block in good order, and the process as a shell expects."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    before = {each: signal.signal(each, interrupt) for each in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    except KeyboardInterrupt:
        note(f"stopped: {advice}")
        raise typer.Exit(128 + (received[0] if received else signal.SIGINT)) from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
