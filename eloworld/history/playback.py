"""Rebuilding any moment of a run from the nearest keyframe, and playing on from there."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from math import isfinite, isnan

from eloworld.engine.records import ItemRow, Keyframe
from eloworld.errors import EloworldError, InputError
from eloworld.events import Event, Join, Row
from eloworld.history.log import open_log
from eloworld.history.moment import AgentAt, ItemAt, Moment, apply
from eloworld.option_names import unless_on_page
from eloworld.scenario.limits import TICK
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, date_of, has_map, has_waits


def check_time(run: Run, time: float) -> float:
    if not isfinite(time) or not 0 <= time <= run.time:
        dates = f" ({run.epoch} to {date_of(run, run.time)})" if run.epoch else ""
        # Eight digits are more likely a date without its dashes than so many days.
        given = (abs(time) < 1e7 and date_of(run, time)) or f"{time:.15g}"
        raise InputError(
            f"run {run.id} covers the times from 0 to {run.time:.15g}{dates}, not {given}"
        )
    return time


def check_order(run: Run, start: float, end: float) -> None:
    if start > end:
        first, last = (date_of(run, time) or f"{time:g}" for time in (start, end))
        raise InputError(f"the time range starts at {first}, after its end at {last}")


class Playback:
    """`moment` is changed in place as the playback advances. It holds no transaction open."""

    def __init__(self, database: Database, run: Run, start: float = 0.0) -> None:
        self._database = database
        self._run = run
        self.seek(start)

    def seek(self, time: float) -> None:
        """Jump to any time, at a cost that does not depend on the length of the run."""
        check_time(self._run, time)
        with open_log(self._database, self._run) as log:
            frame = log.keyframe(log.span_at(time).start)
            labels = log.agents(frame.ids, "name", "cohort")
            self.moment = moment_of(frame, labels, log.read(ItemRow), has_map(self._run))
        self._pending: deque[Event] = deque()
        self._read_to = frame.time
        deque(self.advance(time), maxlen=0)

    def skip_to(self, time: float) -> None:
        """Go forward when the events on the way are of no interest."""
        with open_log(self._database, self._run) as log:
            span = log.span_at(time)
        if span.start.time > self.moment.time:
            self.seek(time)
        else:
            deque(self.advance(time), maxlen=0)

    def look_at_queue(self) -> Moment:
        """The moment, with `waiting` filled in."""
        if has_waits(self._run):
            with open_log(self._database, self._run) as log:
                self.moment.waiting = log.open_waits(self.moment.agents, self.moment.time)
        return self.moment

    def advance(self, time: float) -> Iterator[Event]:
        """Yield the events before `time` in order, each just after applying it to `moment`."""
        time = min(time, self._run.time)
        end, pending = max(time, TICK), self._pending
        while True:
            while pending and (pending[0].time < time or _is_founding(pending[0])):
                event = pending.popleft()
                try:
                    apply(self.moment, event)
                except KeyError:
                    raise EloworldError(
                        f"the log of run {self._run.id} is incomplete at time {event.time:g}"
                        + unless_on_page(f"; check it with: eloworld verify {self._run.id}")
                    ) from None
                yield event
            if pending or self._read_to >= min(end, self._run.time):
                break
            with open_log(self._database, self._run) as log:
                span = log.span_at(self._read_to)
                pending.extend(log.events(span))
            self._read_to = span.end.time
        self.moment.time = max(time, self.moment.time)


def _is_founding(event: Event) -> bool:
    return event.time == 0 and isinstance(event, Join)


def moment_of(
    frame: Keyframe, labels: Mapping[int, Row], items: Iterable[ItemRow], has_places: bool
) -> Moment:
    """Join a keyframe with each agent's (name, cohort), and with the items."""
    xs, ys = (frame.xs, frame.ys) if has_places else [[None] * len(frame.ids)] * 2
    skills = (None if isnan(skill) else skill for skill in frame.skills)
    states = zip(frame.ids, xs, ys, frame.ratings, frame.games, skills, strict=True)
    returns = dict(enumerate(frame.item_returns, 1))
    return Moment(
        frame.time,
        {agent_id: AgentAt(agent_id, *labels[agent_id], *state) for agent_id, *state in states},
        {i: ItemAt(i, name, x, y, returns.get(i, 0.0)) for i, name, x, y, _ in items},
    )
