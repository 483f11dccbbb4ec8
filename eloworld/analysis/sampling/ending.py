"""What the table `agents` would hold if a run had ended at an earlier time."""

import numpy as np

from eloworld.analysis.sampling.agent_columns import find_rows
from eloworld.analysis.sampling.segments import between, read_segment
from eloworld.engine.records import AgentRow
from eloworld.events import Adjustment, Seat
from eloworld.history.log import Columns, LogReader

FIELDS = ("id", "joined_at", "left_at", "rating", "skill", "initial_skill")


def read_ending(log: LogReader, end: float) -> Columns:
    """The rating and skill of those present then, which are those that their next events found."""
    agents = _present(log, end)
    rating_is_open, skill_is_open = np.ones((2, len(agents["id"])), bool)
    span = log.span_at(end)
    while skill_is_open.any():
        later = between(read_segment(log, span), end, np.inf)
        seats, adjustments = later[Seat], later[Adjustment]
        ratings = {
            "agent_id": np.concatenate([seats["agent_id"], adjustments["agent_id"]]),
            "seq": np.concatenate([seats["seq"], adjustments["seq"]]),
            "rating": np.concatenate([seats["before"], adjustments["rating_before"]]),
        }
        for name, events, is_open in (
            ("rating", ratings, rating_is_open),
            ("skill", seats, skill_is_open),
        ):
            order = np.argsort(-events["seq"])  # of repeated rows, NumPy keeps the last
            rows, is_wanted = find_rows(agents["id"], events["agent_id"][order])
            is_wanted[is_wanted] = is_open[rows[is_wanted]]
            agents[name][rows[is_wanted]] = events[name][order][is_wanted]
            is_open[rows[is_wanted]] = False
        if span.end.time >= log.run.time:
            break
        span = log.span_at(span.end.time)
    agents["skill"] = np.where(np.isnan(agents["skill"]), agents["initial_skill"], agents["skill"])
    return agents


def _present(log: LogReader, time: float) -> Columns:
    parts = []
    for span in log.spans():
        agents = log.columns(AgentRow, FIELDS, span)
        is_present = (agents["joined_at"] < time) & ~(agents["left_at"] < time)
        parts.append({name: column[is_present] for name, column in agents.items()})
        if span.end.time >= time:
            break
    order = np.argsort(np.concatenate([part["id"] for part in parts]))
    return {name: np.concatenate([part[name] for part in parts])[order] for name in FIELDS}
