"""One pass over a run's log, which takes the built-in metrics at evenly spaced times."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise, repeat
from typing import NamedTuple

import numpy as np

from eloworld.analysis.metrics.definitions import OfEvents
from eloworld.analysis.metrics.registry import MATRICES, METRICS
from eloworld.analysis.sampling.agent_columns import AgentColumns, find_rows
from eloworld.analysis.sampling.ending import read_ending
from eloworld.analysis.sampling.event_tally import EventTally
from eloworld.analysis.sampling.fixed_groups import FixedGroups
from eloworld.analysis.sampling.sample import STEPS, NotSampledError, Sample
from eloworld.analysis.sampling.segments import (
    Segment,
    anyone_drifts,
    anyone_learns,
    between,
    read_joiners,
    read_segment,
)
from eloworld.analysis.sampling.slices import Slicing
from eloworld.analysis.sampling.tallies import CareerTally, TransitionTally
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.analysis.sampling.waits import WaitTally
from eloworld.errors import notices
from eloworld.events import Adjustment, Move, Pickup, Seat, Wait
from eloworld.history.fresh_events import FreshEvents
from eloworld.history.log import Columns, LogReader, Mark, Span
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, When, has_map, read_run

DECIMALS = 9  # else the rounding errors of a constant, such as a closed pool's mean, look like data
GOLDEN_RATIO = (1 + 5**0.5) / 2


class Survey(NamedTuple):
    run: Run  # as it stood when it was read
    span: TimeSpan
    slicing: Slicing
    samples: dict[float, Columns]  # by time, each metric's value in each slice; NaN if undefined
    last: Sample

    @property
    def has_places(self) -> bool:
        """Whether it is known where the agents were at the end."""
        is_logged = self.run.settings.record.moves or self.span.end == self.run.time
        return has_map(self.run) and is_logged


def survey_run(
    database: Database,
    run: Run,
    names: Collection[str] = METRICS.built_in,
    start: When | None = None,
    end: When | None = None,
    groups: FixedGroups | None = None,
    times: Sequence[float] = (),
    fresh: FreshEvents | None = None,
) -> Survey:
    """`times` replace the usual ones, and must include both ends of the span."""
    samples: dict[float, Columns] = {}
    with database.read() as connection:
        run = read_run(connection, run.id)
        agents = AgentColumns(run, span := TimeSpan.of(run, start, end), groups)
        possible = {name: METRICS[name] for name in names if METRICS[name].applies_to(run)}
        values = [each.value for each in possible.values() if isinstance(each.value, OfEvents)]
        totals = {name for value in values for name in (value.total, value.per) if name}
        surveyor = _Surveyor(LogReader(connection, run, fresh), agents, totals)
        for time, sample in surveyor.walk(times or sample_times(span)):
            samples[time] = {}
            for name, metric in possible.items():
                if time == span.end or not metric.across:
                    with suppress(NotSampledError):
                        samples[time][name] = np.array(metric.value(sample), ndmin=1)
    for name in names:
        if not METRICS[name].across:
            samples[span.end].setdefault(name, np.full(len(agents.slicing), np.nan))
    return Survey(run, span, agents.slicing, samples, sample)


def sample_at(database: Database, run: Run, time: float) -> tuple[Sample, Slicing]:
    with database.read() as connection:
        run = read_run(connection, run.id)
        agents = AgentColumns(run, TimeSpan(time, run.time))
        _, sample = next(_Surveyor(LogReader(connection, run), agents).walk([time]))
    return sample, agents.slicing


def slice_values(survey: Survey) -> Iterator[tuple[float, str, list[float | None]]]:
    """Each metric but the matrices, at each time: a value for each slice, or one for the world."""
    for name in (name for name in survey.samples[survey.span.end] if name not in MATRICES):
        series = {time: sample[name] for time, sample in survey.samples.items() if name in sample}
        table = np.array(list(series.values())).round(DECIMALS) + 0.0
        known = table.astype(object)
        known[~np.isfinite(table)] = None
        yield from zip(series, repeat(name), known.tolist())


def sample_times(span: TimeSpan) -> list[float]:
    first, last = map(ticks, span)
    inner = {first + (last - first) * step // STEPS for step in range(STEPS)} - {first, last}
    return sorted({*span, *(tick / TICKS_PER_UNIT for tick in inner)})


def scattered_times(span: TimeSpan) -> list[float]:
    """Both ends, and one time in each step. Their places in the steps never repeat, and so they
    do not keep meeting a repeating change at one point of its cycle."""
    first, last = map(ticks, span)
    shares = ((step + (0.5 + step * GOLDEN_RATIO) % 1) / STEPS for step in range(STEPS))
    inner = {first + int((last - first) * share) for share in shares} - {first, last}
    return sorted({*span, *(tick / TICKS_PER_UNIT for tick in inner)})


class _Surveyor:
    def __init__(self, log: LogReader, agents: AgentColumns, totals: Collection[str] = ()) -> None:
        self._log, self._agents, self._run, self._span = log, agents, log.run, agents.span
        self._events, self._careers = EventTally(agents, totals), CareerTally(agents)
        self._transitions, self._waits = TransitionTally(agents), WaitTally.empty(agents)
        self._pool_bias = 0.0
        self._placed_at = 0.0  # the time of the agents' places
        self._moves: Segment = {}  # from then to `_moves_end`, once a metric has asked for them
        self._moves_end = 0.0
        self._ends_early, self._learns = agents.span.end < log.run.time, anyone_learns(log.run)
        self._drifts = anyone_drifts(log.run)
        looks_ahead = self._ends_early and (self._learns or not agents.has_true_ratings)
        self._ending = read_ending(log, agents.span.end) if looks_ahead else None

    def walk(self, due: Sequence[float]) -> Iterator[tuple[float, Sample]]:
        agents, times = self._agents, deque(enumerate(due))
        for span in self._log.spans():
            if span.start.last_agent_id < span.end.last_agent_id or not span.start.time:
                agents.admit(self._read_joiners(span))
            within = [t for _, t in times if t < span.end.time]
            if within or span.end.time == self._run.time:
                self._load_keyframe(span.start)
                self._moves, self._moves_end = {}, max(within, default=0)
            for reached, end, events in self._stretches(span):
                while times[0][1] < end or end == self._run.time:
                    step, time = times.popleft()
                    self._follow(events, reached, time)
                    yield time, self._sample(time, step if times else STEPS)
                    if not times:
                        return
                    reached = time
                self._follow(events, reached, end)
            gone = agents["left_at"] < span.end.time
            self._careers.close(gone, span.end.time)
            agents.drop(gone)

    def _read_joiners(self, span: Span) -> Columns:
        joiners = read_joiners(self._log, span, self._agents.slicing.cohorts)
        if self._ends_early:
            in_time = joiners["joined_at"] < self._span.end
            joiners = {name: column[in_time] for name, column in joiners.items()}
        if self._ending:
            rows, found = find_rows(self._ending["id"], joiners["id"])
            for name in ("rating", "skill"):
                joiners[name][found] = self._ending[name][rows[found]]
        return joiners

    def _stretches(self, span: Span) -> Iterator[tuple[float, float, Segment]]:
        """The span's parts, each under one set of rules, with their starts and ends."""
        agents, changes = self._agents, self._agents.rule_times
        start, end = span.start.time, span.end.time
        segment = read_segment(self._log, span, with_rejections=bool(self._events.wanted))
        cuts = changes[bisect_right(changes, start) : bisect_left(changes, end)]
        for first, last in pairwise([start, *cuts, end]):
            events = between(segment, first, min(last, self._span.end))
            events[Seat] = agents.seats(events[Seat])
            if last > self._span.start:
                self._events.expect(events, agents.rules_at(first))
            yield first, last, events

    def _follow(self, stretch: Segment, start: float, end: float) -> None:
        agents, events = self._agents, between(stretch, start, end)
        agents.meet(events[Seat])
        agents.play(events[Seat], events[Adjustment], self._pool_bias, agents.rules_at(start))
        if start >= self._span.start:
            self._events.add(start, end)
            self._careers.add(events[Seat], events[Pickup])
            self._waits = self._waits.plus(events[Wait])

    def _load_keyframe(self, mark: Mark) -> None:
        if mark.time and has_map(self._run):
            agents, frame = self._agents, self._log.keyframe(mark)
            rows = agents.rows(np.array(frame.ids))
            agents["x"][rows], agents["y"][rows] = frame.xs, frame.ys
            self._placed_at = mark.time
            if self._run.settings.resources:
                agents["skill"][rows] = frame.skills

    def _follow_moves(self, time: float) -> None:
        if not (self._run.settings.record.moves or time in (0, self._run.time)):
            if time == self._span.end:
                self._warn_of_unlogged("places")
            raise NotSampledError
        if self._placed_at < time:
            agents, span = self._agents, Span(Mark(self._placed_at), Mark(self._moves_end))
            if not self._moves:
                self._moves[Move] = self._log.columns(Move, ("time", "agent_id", "x", "y"), span)
            moves = between(self._moves, self._placed_at, time)[Move]
            rows = agents.rows(moves["agent_id"])
            agents["x"][rows], agents["y"][rows], self._placed_at = moves["x"], moves["y"], time

    def _waits_up_to(self, time: float) -> WaitTally:
        """With those still open, as if they ended now."""
        agents = self._agents
        present = agents["id"][agents.present_at(time)].tolist()
        entries = self._log.open_waits(present if time > self._span.start else (), time)
        ids = np.array(sorted(entries), np.int64)
        return self._waits.plus(
            {
                "agent_id": ids,
                "entered_at": np.array([entries[each] for each in ids.tolist()]),
                "left_at": np.full(len(ids), time),
                "rating": agents["rating"][agents.rows(ids)],
                "abandoned": np.zeros(len(ids)),
            }
        )

    def _sample(self, time: float, step: int) -> Sample:
        agents, tallies = self._agents, (self._events, self._careers, self._transitions)
        if time == self._span.start:
            agents["starting_rating"][:] = agents["rating"]
        if time == self._span.end:
            self._take_last_state()
        self._transitions.add_sample(agents.present_at(time))
        lookups = partial(self._follow_moves, time), partial(self._waits_up_to, time)
        sample = Sample(agents, tallies, time, step, *lookups)
        if not np.isnan(sample.pool_bias):
            self._pool_bias = sample.pool_bias
        return sample

    def _take_last_state(self) -> None:
        agents = self._agents
        if not self._ends_early:
            self._placed_at = self._run.time
            for name in ("x", "y", "skill"):
                agents[name][:] = agents[f"last_{name}"]
        elif (self._learns or self._drifts) and self._run.settings.resources:
            self._warn_of_unlogged("skills")  # those in games include the kit
            agents["skill"][:] = np.nan
        elif self._learns and not self._drifts:  # its next game found what it had learnt
            agents["skill"][:] = agents["last_skill"]

    def _warn_of_unlogged(self, what: str) -> None:
        notices.warning(
            f"the log has no {what} at time {self._span.end:,.15g}, so in a run that goes on "
            "past that time the metrics that need them are null"
        )
