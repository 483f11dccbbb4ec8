"""Many runs in the foreground: Ctrl-C, and what is said when they end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import typer

from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.text import note, say
from eloworld.signals import handling

if TYPE_CHECKING:
    from eloworld.store.runs.sweeps import Sweep
    from eloworld.sweeps.grid import Grid


@contextmanager
def interruptible(advice: str) -> Iterator[None]:
    """Ctrl-C and SIGTERM leave the block in good order, and the process as a shell expects."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise KeyboardInterrupt

    try:
        with handling(interrupt, signal.SIGINT, signal.SIGTERM):
            yield
    except KeyboardInterrupt:
        note(f"stopped: {advice}")
        raise typer.Exit(128 + (received[0] if received else signal.SIGINT)) from None


def announce(sweep: "Sweep", grid: "Grid", hints: Hints) -> None:
    from eloworld.sweeps.completion import describe_finished

    say(describe_finished(sweep, grid))
    hints.suggest(
        ["compare", sweep.id, *hints.plugins],
        hints.report(sweep.id),
        ["export", "--sweep", sweep.id, "--out", f"sweep-{sweep.id}"],
    )
