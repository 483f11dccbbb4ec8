"""A run in the foreground: its progress or map, its signals, and what is said when it ends."""

import gc
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import typer

from eloworld.api.waiting import showing_run
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.summary import print_summary
from eloworld.cli.terminal.text import note
from eloworld.errors import EloworldError, InputError, RunHeldError, StorageError
from eloworld.history.summary import summarise
from eloworld.runs.control import Control
from eloworld.runs.driver import GC_THRESHOLD, Options
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, can_replay
from eloworld.store.runs.status import Status
from eloworld.words import counted, duration, world_time


class Session:
    """`speed` is that of the map, or None for no map."""

    def __init__(
        self, database: Database, db: str | None, plugins: Sequence[str] | None, speed: float | None
    ) -> None:
        self.control = Control()
        self._database, self._plugins, self._speed = database, plugins, speed
        self._hints = Hints(db)

    @contextmanager
    def hearing_signals(self) -> Iterator[None]:
        """A signal stops the run in good order, and then sets the exit status."""
        with self.control.on_signals(signal.SIGINT, signal.SIGTERM):
            try:
                yield
            except StorageError:
                if self.control.signal is None:
                    raise
        if self.control.signal is not None:
            raise typer.Exit(128 + self.control.signal)

    def follow(self, before: Run, simulate: Callable[[Options], Run]) -> None:
        gc.set_threshold(GC_THRESHOLD)  # for good, or the whole world is searched as the run ends
        began, go_on = time.monotonic(), self._hints.resume(before.id, self._plugins)
        try:
            with self._display(before) as options:
                run = simulate(options)
        except (InputError, RunHeldError):
            raise
        except EloworldError as error:
            note(f"error: {error}")
            note(f"Run {before.id} is saved up to its last commit. Resume with: {go_on}")
            raise typer.Exit(128 + self.control.signal if self.control.signal else 1) from None
        if run.status != Status.FINISHED:
            reach = f"{world_time(run.time)} of {world_time(run.until)}"
            note(f"Run {run.id} stopped at time {reach}. Resume with: {go_on}")
            return
        seconds, games = time.monotonic() - began, run.totals.games - before.totals.games
        note(f"Played {counted(games, 'game')} in {duration(seconds)} ({games / seconds:,.0f}/s).")
        note("")
        self.report(run)

    def report(self, run: Run) -> None:
        summary = summarise(self._database, run.id)
        print_summary(summary, in_full=False)
        agent = summary.riser["id"] if summary.riser else 1
        story, replay = (
            ["career", agent, "--run", run.id, "--story"],
            ["replay", agent, "--run", run.id],
        )
        self._hints.suggest(
            *[["diff", run.parent_id, run.id]] * (run.parent_id is not None),
            *[story] * bool(run.totals.joined),
            ["standings", run.id],
            *[replay] * bool(run.totals.joined and can_replay(run)),
            ["sql", f"select result, count(*) from games where run_id = {run.id} group by 1"],
        )

    @contextmanager
    def _display(self, run: Run) -> Iterator[Options]:
        if self._speed is None:
            with showing_run() as show:
                yield Options(show, owns_process=True)
        else:
            from eloworld.cli.terminal.animation import watching

            with watching(run, self._speed, self.control) as options:
                yield options


def note_derived_skills(scenario: Scenario) -> None:
    """Clubs know ratings and not skills, so say which skills are only inferred."""
    game = scenario.game
    lowest, highest = game.base_rating, game.base_rating + game.skill_scale
    for name, cohort in scenario.cohorts.items():
        members = cohort.roster or ()
        ratings = [m.rating for m in members if m.skill is None and m.rating is not None]
        if not ratings:
            continue
        note(
            f"Cohort {name}: {len(ratings):,} of {len(members):,} skills are derived from ratings "
            f"({lowest:g} is skill 0, {highest:g} is skill 1)."
        )
        if clipped := sum(not lowest <= rating <= highest for rating in ratings):
            note(
                f"{clipped:,} of them fell outside that range and "
                f"{'was' if clipped == 1 else 'were'} clamped to 0 or 1; "
                "widen it with game.base_rating and game.skill_scale."
            )
