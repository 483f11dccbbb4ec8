"""What the metrics need of one span of the log, as NumPy columns."""

from collections.abc import Sequence

import numpy as np

from eloworld.engine.records import AgentRow
from eloworld.events import KINDS, Adjustment, Pickup, Rejection, Seat, Wait
from eloworld.history.log import Columns, LogReader, Span
from eloworld.history.seats import read_seats
from eloworld.store.runs.catalog import Run

EVENT_FIELDS: dict[type, str] = {
    Rejection: "challenger_id target_id challenger_rating target_rating",
    Pickup: "agent_id rating spiteful",
    Adjustment: "seq agent_id rating_before rating_after",
    Wait: "agent_id entered_at rating",
}
SEAT_FIELDS = (
    *("time", "agent_id", "points", "expected", "before", "after", "game", "rank", "neutral"),
    *("party", "log_loss", "squared_error"),
)
AGENT_FIELDS = (
    "id joined_at left_at initial_rating initial_skill initial_games initial_x initial_y"
    " rating skill x y"
)
Segment = dict[type, Columns]  # the seats and each other kind of event, in the order logged


def anyone_learns(run: Run) -> bool:
    return any(cohort.learning for cohort in run.settings.timeline.cohorts.values())


def anyone_drifts(run: Run) -> bool:
    return any(cohort.drift for cohort in run.settings.timeline.cohorts.values())


def between(segment: Segment, start: float, end: float) -> Segment:
    def cut(kind: type) -> Columns:
        first, last = segment[kind]["time"].searchsorted((start, end))
        return {name: column[first:last] for name, column in segment[kind].items()}

    return {kind: cut(kind) for kind in segment}


def read_segment(log: LogReader, span: Span, with_rejections: bool = False) -> Segment:
    skills_vary = anyone_learns(log.run) or anyone_drifts(log.run) or log.run.settings.resources
    seats = read_seats(log, [*SEAT_FIELDS, "skill"] if skills_vary else SEAT_FIELDS, span)
    segment: Segment = {Seat: {"skill": np.full(len(seats["seq"]), np.nan)} | seats}
    for kind, names in EVENT_FIELDS.items():
        fields = [KINDS[kind].time, *names.split()]
        is_wanted = with_rejections or kind is not Rejection
        columns = (
            log.columns(kind, fields, span) if is_wanted else dict.fromkeys(fields, np.zeros(0))
        )
        segment[kind] = columns | {"time": columns[KINDS[kind].time]}
    if len(segment[Wait]["time"]):
        outcomes = log.rows(Wait, ["outcome"], span)
        segment[Wait]["abandoned"] = np.array([each == "abandoned" for (each,) in outcomes])
    return segment


def read_joiners(log: LogReader, span: Span, cohorts: Sequence[str]) -> Columns:
    """Rows of `agents` in order of id. `cohort` is a place in the list, or -1."""
    fields = "cohort", "left_reason", *AGENT_FIELDS.split()
    rows = np.array(list(log.rows(AgentRow, fields, span)), object).reshape(-1, len(fields))
    places = {cohort: place for place, cohort in enumerate(cohorts)}
    return {
        "cohort": np.array([places.get(each, -1) for each in rows[:, 0]], np.intp),
        "quits": rows[:, 1] == "quit",
        **dict(zip(fields[2:], rows[:, 2:].T.astype(np.float64), strict=True)),
    }
