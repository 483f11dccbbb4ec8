"""The moving map: redrawn in place in a terminal, and as plain frames in a pipe."""

import os
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from math import isnan
from typing import Any

from rich.console import Console
from rich.segment import SegmentLines

from eloworld.cli.terminal.frames import MapFrames
from eloworld.cli.terminal.ladder_frames import LadderFrames
from eloworld.cli.terminal.text import is_screen
from eloworld.cli.terminal.worldmap import Line
from eloworld.errors import InputError
from eloworld.events import (
    Adjustment,
    Event,
    Game,
    Join,
    Leave,
    Pickup,
    Rejection,
    TeamGame,
    Wait,
    seats_by_agent,
)
from eloworld.history.moment import Moment
from eloworld.history.playback import Playback, check_order, check_time
from eloworld.runs.control import Control, Progress
from eloworld.runs.driver import FRAME_SECONDS, Options
from eloworld.scenario.limits import TICK
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, can_replay, date_of, has_map
from eloworld.words import rough_time, some_names, world_time

NEWS_KEPT = 200
FLASH_SECONDS = 0.4
# Drawing a huge world is slow, and must not take over the run.
WORK_PER_DRAWING = 3
VERBS = {1.0: "beat", 0.5: "drew", 0.0: "lost to"}


class Screen:
    """In a terminal the frames take the whole window, and the last one stays when they end."""

    def __init__(self, run: Run, speed: float, followed: tuple[int, str] | None = None) -> None:
        frames = MapFrames(run, followed) if has_map(run) else LadderFrames(run, followed)
        self.is_live = is_screen(sys.stdout)
        self._frames, self._flash = frames, speed * FLASH_SECONDS
        self._console = Console(highlight=False)
        self._last: list[Line] = []
        self._shown: float | None = None

    def show(self, moment: Moment, end: float, news: Sequence[str] = ()) -> None:
        since = moment.time - self._flash
        since = since if self._shown is None else min(since, self._shown)
        self._shown = moment.time
        if not self.is_live:
            lines = self._frames.draw(moment, end, since, news)
            texts = ("".join(segment.text for segment in line).rstrip() for line in lines)
            print("\n".join(texts).rstrip(), end="\n\n", flush=True)
            return
        console = self._console
        self._last = self._frames.draw(moment, end, since, news, console.size)
        if not console.is_alt_screen:
            console.set_alt_screen(True)
            console.show_cursor(False)
        console.update_screen(SegmentLines(self._last, new_lines=True))

    def close(self) -> None:
        if self._console.is_alt_screen:
            self._console.set_alt_screen(False)
            self._console.show_cursor(True)
            self._console.print(SegmentLines(self._last, new_lines=True))


@contextmanager
def watching(run: Run, speed: float, control: Control) -> Iterator[Options]:
    """Options that draw a run as it goes. If nobody reads the frames any more, it stops."""
    due = 0.0  # by the clock in a terminal, and by the world's time in a pipe

    def observe(progress: Progress) -> None:
        nonlocal due
        began = time.monotonic()
        if (began if screen.is_live else progress.time) < due and progress.time < progress.until:
            return
        try:
            screen.show(progress.moment(), progress.until)
        except OSError:
            control.stop()
            with open(os.devnull, "w") as nowhere:  # else every later flush fails again
                os.dup2(nowhere.fileno(), sys.stdout.fileno())
        if screen.is_live:
            due = began + max(FRAME_SECONDS / 2, WORK_PER_DRAWING * (time.monotonic() - began))
        else:
            due = progress.time + speed

    with closing(Screen(run, speed)) as screen:
        yield Options(observe, speed if screen.is_live else None)


def play_back(
    database: Database,
    run: Run,
    agent: dict[str, Any] | None,
    start: float,
    end: float,
    speed: float,
) -> None:
    playback = Playback(database, run, start)
    followed = None if agent is None else (agent["id"], agent["name"])
    with closing(Screen(run, speed, followed)) as screen:
        news: deque[str] = deque(maxlen=NEWS_KEPT if screen.is_live else None)
        clock = rough_time if screen.is_live else world_time
        screen.show(playback.look_at_queue(), end)
        for now in _frame_times(start, end, speed, screen.is_live):
            if agent is None and not playback.moment.items:
                playback.skip_to(now)
            for event in playback.advance(now):
                if text := _headline(event, playback.moment, followed and followed[0]):
                    news.append(f"{date_of(run, event.time) or clock(event.time)} {text}")
            screen.show(playback.look_at_queue(), end, news)
            if not screen.is_live:
                news.clear()


def replay_span(
    run: Run, agent: dict[str, Any] | None, start: float | None, end: float | None
) -> tuple[float, float]:
    """By default, the whole run or the agent's stay in it."""
    if not can_replay(run):
        raise InputError(
            f"run {run.id} has no moves to replay, as record.moves was false; "
            "career and standings still work"
        )
    if end is not None and (isnan(end) or end < 0):
        raise InputError(f"--to: must be 0 or more, not {end:g}")
    if start is None:
        joined = agent["joined_at"] if agent else 0.0
        start = joined if joined <= (run.time if end is None else min(end, run.time)) else 0.0
    check_time(run, start)
    if end is None:
        left = agent and agent["left_at"]
        end = left + TICK if left and left >= start else run.time
    check_order(run, start, end)
    return start, min(end, run.time)


def _frame_times(start: float, end: float, speed: float, is_live: bool) -> Iterator[float]:
    """In a pipe, one frame for each second that a terminal would show."""
    step = speed * FRAME_SECONDS if is_live else speed
    frame, now, shown = 0, start, time.monotonic()
    while now < end:
        if is_live:
            time.sleep(max(shown + FRAME_SECONDS - time.monotonic(), 0))
            shown = time.monotonic()
        frame += 1
        now = min(round(start + frame * step, 6), end)
        yield now


def _headline(event: Event, moment: Moment, me: int | None) -> str | None:
    """What an event means to the followed agent; with none to follow, pickups are the news."""
    match event:
        case Pickup() if me in (None, event.agent_id):
            who = "" if me else f"{moment.agents[event.agent_id].name} "
            return f"{who}took {event.item}{' out of spite' if event.spiteful else ''}"
        case Game() | TeamGame() if mine := seats_by_agent(event).get(me or 0):
            others = some_names(mine.opponents, lambda other: moment.agents[other].name)
            is_of_two = mine.outcome == mine.points
            verb = VERBS[mine.points] if is_of_two else f"placed {mine.rank} against"
            return f"{verb} {others} {mine.after - mine.before:+.1f}"
        case Rejection() if me == event.challenger_id:
            return f"rejected by {moment.agents[event.target_id].name}"
        case Rejection() if me == event.target_id:
            return f"rejected {moment.agents[event.challenger_id].name}"
        case Wait() if me == event.agent_id:
            return f"waited {event.left_at - event.entered_at:.1f}: {event.outcome}"
        case Adjustment() if me == event.agent_id:
            gain = f"{event.rating_after - event.rating_before:+.1f}"
            return f"{event.reason} {event.act or gain}"
        case Join() | Leave() if me == event.agent_id:
            return "joined" if isinstance(event, Join) else "retired"
    return None
