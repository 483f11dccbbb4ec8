"""A run in the foreground: its progress or map, its signals, and what is said when it ends."""

import gc
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import typer

from eloworld.api.waiting import showing_run
from eloworld.cli.commands.hints import Hints
from eloworld.cli.terminal.summary import print_summary
from eloworld.cli.terminal.text import note
from eloworld.errors import EloworldError, InputError, RunHeldError, StorageError
from eloworld.history.summary import summarise
from eloworld.runs.control import Control
from eloworld.runs.driver import GC_THRESHOLD, Options
from eloworld.runs.forking import unless_repeated
from eloworld.runs.lifecycle import Plan, open_run, resume_run, resumed_scenario
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, can_replay
from eloworld.store.runs.status import Status
from eloworld.words import counted, duration, world_time


class Session:
    """`speed` is that of the map, or None for no map."""

    def __init__(self, database: Database, hints: Hints, speed: float | None = None) -> None:
        self._database, self._hints, self._speed, self._control = database, hints, speed, Control()

    def start(self, plan: Plan) -> None:
        with self._hearing_signals():
            run, simulate = open_run(self._database, plan, self._control)
            until = f"until {world_time(run.until)}"
            if run.parent_id is None:
                world = f"{run.scenario}, seed {run.seed}, "
                world += counted(plan.scenario.starting_agents, "agent")
                note(f"Run {run.id}: {world}, {until}, into {self._database.label}")
                _note_derived_skills(plan.scenario)
            else:
                parent = f"run {run.parent_id} at time {world_time(run.time)}"
                note(f"Run {run.id}: a fork of {parent}, {until}")
            self._follow(run, simulate)

    def resume(self, run: Run, until: float | None, settings: Mapping[str, Any]) -> None:
        settings = unless_repeated(run, until, settings)
        end = resumed_scenario(run, until, settings).until
        go_on = partial(resume_run, self._database, run.id, until, self._control, settings=settings)
        if run.status == Status.FINISHED and end == run.until:
            if settings:
                go_on()
                note("The change is stored, and takes effect when the run is extended.")
            note(f"Run {run.id} has finished at time {world_time(end)}.")
            note(f"Extend it with: {self._hints.resume(run.id)} --until {2 * end:.15g}")
            return
        with self._hearing_signals():
            if run.status != Status.RUNNING:
                note(f"Run {run.id}: from time {world_time(run.time)} until {world_time(end)}")
            self._follow(run, go_on)

    @contextmanager
    def _hearing_signals(self) -> Iterator[None]:
        """A signal stops the run in good order, and then sets the exit status."""
        with self._control.on_signals(signal.SIGINT, signal.SIGTERM):
            try:
                yield
            except StorageError:
                if self._control.signal is None:
                    raise
        if self._control.signal is not None:
            raise typer.Exit(128 + self._control.signal)

    def _follow(self, before: Run, simulate: Callable[[Options], Run]) -> None:
        gc.set_threshold(GC_THRESHOLD)  # for good, or the whole world is searched as the run ends
        began, go_on = time.monotonic(), self._hints.resume(before.id)
        try:
            with self._display(before) as options:
                run = simulate(options)
        except (InputError, RunHeldError):
            raise
        except EloworldError as error:
            note(f"error: {error}")
            note(f"Run {before.id} is saved up to its last commit. Resume with: {go_on}")
            raise typer.Exit(128 + self._control.signal if self._control.signal else 1) from None
        if run.status != Status.FINISHED:
            reach = f"{world_time(run.time)} of {world_time(run.until)}"
            note(f"Run {run.id} stopped at time {reach}. Resume with: {go_on}")
            return
        seconds, games = time.monotonic() - began, run.totals.games - before.totals.games
        note(f"Played {counted(games, 'game')} in {duration(seconds)} ({games / seconds:,.0f}/s).")
        note("")
        self._report(run)

    def _report(self, run: Run) -> None:
        summary = summarise(self._database, run.id)
        print_summary(summary, in_full=False)
        agent = summary.riser["id"] if summary.riser else 1
        story, replay = (
            ["career", agent, "--run", run.id, "--story"],
            ["replay", agent, "--run", run.id],
        )
        counted_by = "result, count(*) from games"
        if run.totals.team_seats:
            counted_by = "party is not null as in_party, avg(points) from seats"
        self._hints.suggest(
            *[["diff", run.parent_id, run.id]] * (run.parent_id is not None),
            *[story] * bool(run.totals.joined),
            ["standings", run.id],
            *[replay] * bool(run.totals.joined and can_replay(run)),
            ["sql", f"select {counted_by} where run_id = {run.id} group by 1"],
        )

    @contextmanager
    def _display(self, run: Run) -> Iterator[Options]:
        if self._speed is None:
            with showing_run() as show:
                yield Options(show, owns_process=True)
        else:
            from eloworld.cli.terminal.animation import watching

            with watching(run, self._speed, self._control) as options:
                yield options


def _note_derived_skills(scenario: Scenario) -> None:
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
