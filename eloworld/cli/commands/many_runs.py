"""Many runs in the foreground: their progress, Ctrl-C, and what is said when they end."""

import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import typer

from eloworld.cli.commands.hints import Hints, repeated
from eloworld.cli.terminal.text import is_screen, note, say
from eloworld.cli.terminal.working import showing_work
from eloworld.errors import EloworldError
from eloworld.words import counted

if TYPE_CHECKING:
    from eloworld.sweeps.completion import OnProgress, SweepProgress

T = TypeVar("T")


def summarise(result: "SweepProgress") -> str:
    """The command's last line, which is an error if any run failed."""
    title, runs = f"sweep {result.sweep.id} ({result.sweep.name})", counted(result.total, "run")
    if result.failures:
        raise EloworldError(
            f"{title}: {len(result.failures):,} of {runs} did not finish; "
            "repeat the command to try again"
        )
    return f"{title}: {runs} finished"


@contextmanager
def showing_sweep() -> Iterator["OnProgress"]:
    noted = 0

    def on_progress(progress: "SweepProgress") -> None:
        nonlocal noted
        for failure in progress.failures[noted:]:
            note(str(failure))
        noted = len(progress.failures)
        show(progress.finished - progress.kept + noted, progress.total - progress.kept)

    with _showing_count() as show:
        yield on_progress


def with_progress(runs: Iterable[T], total: int) -> Iterator[T]:
    with _showing_count() as show:
        show(0, total)
        for done, run in enumerate(runs, 1):
            yield run
            show(done, total)


@contextmanager
def _showing_count() -> Iterator[Callable[[int, int], None]]:
    """Of runs done and in all: a bar on a terminal, and elsewhere a line now and then."""
    if not is_screen(sys.stderr):
        with showing_work() as show:
            yield lambda done, total: show(f"{done:,} of {total:,} runs")
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), "runs, time left"
    bar = progress.Progress(
        *columns,
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=2,
    )
    task = bar.add_task("")

    def draw(done: int, total: int) -> None:
        bar.update(task, completed=done, total=total)
        bar.start()  # only now, below whatever is said while the runs are queued

    try:
        yield draw
    finally:
        bar.live.stop()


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


def announce(summary: str, hints: Hints, sweep_id: int, plugins: list[str] | None) -> None:
    say(summary)
    loads = repeated("--plugin", plugins)
    hints.suggest(
        ["compare", sweep_id, *loads],
        ["report", "--sweep", sweep_id, "--out", f"sweep-{sweep_id}.html", *loads],
        ["export", "--sweep", sweep_id, "--out", f"sweep-{sweep_id}"],
    )
