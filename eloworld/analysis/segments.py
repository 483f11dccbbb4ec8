"""What the metrics need of one span of the log, as NumPy columns."""

import numpy as np

from eloworld.engine.records import AgentRow
from eloworld.events import KINDS, Adjustment, Game, Pickup, Rejection
from eloworld.history.log import Columns, LogReader, Span

EVENT_FIELDS: dict[type, str] = {
    Game: "seq challenger_id opponent_id result expected challenger_before opponent_before"
    " challenger_after opponent_after challenger_game opponent_game",
    Rejection: "challenger_id target_id challenger_rating target_rating",
    Pickup: "agent_id rating spiteful",
    Adjustment: "seq agent_id rating_after",
}
AGENT_FIELDS = (
    "id joined_at left_at initial_rating initial_skill initial_games initial_x initial_y"
    " rating skill x y"
)
Segment = dict[type, Columns]  # each kind of event in the order logged


def between(segment: Segment, start: float, end: float) -> Segment:
    def cut(kind: type) -> Columns:
        first, last = np.searchsorted(segment[kind][KINDS[kind].time], (start, end))
        return {name: column[first:last] for name, column in segment[kind].items()}

    return {kind: cut(kind) for kind in segment}


def read_segment(log: LogReader, span: Span, with_skills: bool) -> Segment:
    def read(kind: type, fields: str) -> Columns:
        skills = ["challenger_skill", "opponent_skill"] if kind is Game and with_skills else []
        return log.columns(kind, [KINDS[kind].time, *fields.split(), *skills], span)

    return {kind: read(kind, fields) for kind, fields in EVENT_FIELDS.items()}


def read_joiners(log: LogReader, span: Span) -> Columns:
    """Rows of `agents` in order of id. `cohort` is a place in the scenario's list."""
    places = {name: place for place, name in enumerate(log.run.settings.timeline.cohorts)}
    cohorts = [places[name] for (name,) in log.rows(AgentRow, ["cohort"], span)]
    return {"cohort": np.array(cohorts), **log.columns(AgentRow, AGENT_FIELDS.split(), span)}
