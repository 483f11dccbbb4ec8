"""One pass over a run's log, which takes the built-in metrics at evenly spaced times."""

from collections import deque
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from eloworld.analysis.cast import Cast
from eloworld.analysis.registry import METRICS
from eloworld.analysis.sample import STEPS, NotSampledError, Sample
from eloworld.analysis.segments import Segment, between, read_joiners, read_segment
from eloworld.analysis.slices import Slicing
from eloworld.analysis.tallies import CareerTally, EventTally, TransitionTally
from eloworld.events import Adjustment, Game, Move, Pickup, Rejection
from eloworld.history.log import Columns, LogReader, Mark, Span
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, read_run, whole


class Survey(NamedTuple):
    run: Run  # as it stood when it was read
    slicing: Slicing
    samples: dict[float, Columns]  # by time, each metric's value in each slice; NaN if undefined
    last: Sample


def survey_run(database: Database, run: Run, names: Collection[str] = METRICS.built_in) -> Survey:
    samples: dict[float, Columns] = {}
    with database.read() as connection:
        run = whole(read_run(connection, run.id))
        cast = Cast(run)
        for time, sample in _Surveyor(LogReader(connection, run), cast).walk():
            samples[time] = {}
            for name in names:
                if time == run.time or not METRICS[name].across:
                    with suppress(NotSampledError):
                        samples[time][name] = np.array(METRICS[name].value(sample), ndmin=1)
    return Survey(run, cast.slicing, samples, sample)


def sample_times(end: float) -> list[float]:
    last = round(end * TICKS_PER_UNIT)
    ticks = {last * step // STEPS for step in range(STEPS)} - {last}
    return [*(tick / TICKS_PER_UNIT for tick in sorted(ticks)), end]


class _Surveyor:
    def __init__(self, log: LogReader, cast: Cast) -> None:
        self._log, self._cast, self._run = log, cast, log.run
        learns = any(cohort.learning for cohort in log.run.settings.timeline.cohorts.values())
        # With items, a game's skill includes the kit, and only keyframes have the agent's own.
        self._with_skills = learns and not log.run.settings.resources
        self._events, self._careers = EventTally(cast), CareerTally(cast)
        self._transitions = TransitionTally(cast)
        self._pool_bias = 0.0
        self._placed_at = 0.0  # the time of the cast's places

    def walk(self) -> Iterator[tuple[float, Sample]]:
        cast, end = self._cast, self._run.time
        times = deque(enumerate(sample_times(end)))
        for span in self._log.spans():
            cast.admit(read_joiners(self._log, span))
            segment = read_segment(self._log, span, self._with_skills)
            reached = span.start.time
            while times[0][1] < span.end.time or span.end.time == end:
                step, time = times.popleft()
                if reached == span.start.time > 0:
                    self._load_keyframe(span.start)
                self._follow(between(segment, reached, time))
                yield time, self._sample(time, step if times else STEPS)
                if not times:
                    return
                reached = time
            self._follow(between(segment, reached, span.end.time))
            gone = cast["left_at"] < span.end.time
            self._careers.close(gone)
            cast.drop(gone)

    def _follow(self, events: Segment) -> None:
        seats = self._cast.seats(events[Game])
        self._cast.play(seats, events[Adjustment], self._pool_bias)
        self._events.add_games(seats)
        self._events.add_rejections(events[Rejection])
        self._events.add_pickups(events[Pickup])

    def _load_keyframe(self, mark: Mark) -> None:
        cast, frame = self._cast, self._log.keyframe(mark)
        rows = cast.rows(np.array(frame.ids))
        cast["x"][rows], cast["y"][rows] = frame.xs, frame.ys
        self._placed_at = mark.time
        if self._run.settings.resources:
            cast["skill"][rows] = frame.skills

    def _follow_moves(self, time: float) -> None:
        if self._placed_at < time:
            cast, span = self._cast, Span(Mark(self._placed_at), Mark(time))
            moves = self._log.columns(Move, ("agent_id", "x", "y"), span)
            rows = cast.rows(moves["agent_id"])
            cast["x"][rows], cast["y"][rows], self._placed_at = moves["x"], moves["y"], time

    def _sample(self, time: float, step: int) -> Sample:
        cast, tallies = self._cast, (self._events, self._careers, self._transitions)
        if time == self._run.time:
            self._placed_at = time
            for name in ("x", "y", "skill"):
                cast[name][:] = cast[f"last_{name}"]
        self._transitions.add_sample(cast.present_at(time))
        sample = Sample(cast, tallies, time, step, lambda: self._follow_moves(time))
        if not np.isnan(sample.pool_bias):
            self._pool_bias = sample.pool_bias
        return sample
