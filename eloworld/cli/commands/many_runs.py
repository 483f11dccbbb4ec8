"""Many runs in the foreground: their progress, Ctrl-C, and what is said when they end."""

import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import typer

from eloworld.cli.commands.hints import Hints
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


def complete(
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
    outcomes = with_progress(finish_runs(pool, database, left, plugins), len(left))
    title = f"sweep {enrolment.sweep.id} ({enrolment.sweep.name})"
    if failures := _note_failures(enrolment, outcomes):
        raise EloworldError(
            f"{title}: {failures:,} of {counted(len(grid), 'run')} did not finish; "
            "repeat the command to try again"
        )
    return enrolment.sweep.id, f"{title}: {counted(len(grid), 'run')} finished"


def check_cluster_options(db: str | None, jobs: int | None) -> None:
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


def with_progress(runs: Iterable[T], total: int) -> Iterator[T]:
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
def interruptible(advice: str) -> Iterator[None]:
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


def announce(summary: str, hints: Hints, sweep_id: int) -> None:
    say(summary)
    hints.suggest(
        ["compare", sweep_id],
        ["report", "--sweep", sweep_id, "--out", f"sweep-{sweep_id}.html"],
        ["export", "--sweep", sweep_id, "--out", f"sweep-{sweep_id}"],
    )
