"""Running totals of careers, whose size does not depend on the length of the run."""

import numpy as np

from eloworld.analysis.sampling.agent_columns import AgentColumns
from eloworld.analysis.sampling.slices import ratio
from eloworld.history.log import Array, Columns


class CareerTally:
    """Everyone who was there within the span counts, for its cohort and for its first grade."""

    def __init__(self, agents: AgentColumns) -> None:
        self._slicing, self._agents = agents.slicing, agents
        self._closed: Columns = {}

    def add(self, seats: Columns, pickups: Columns) -> None:
        agents = self._agents
        np.add.at(agents["games"], seats["row"], 1.0)
        np.add.at(agents["points"], seats["row"], seats["points"])
        np.add.at(agents["pickups"], agents.rows(pickups["agent_id"]), 1.0)

    def close(self, gone: Array, time: float) -> None:
        self._closed = self.sums(gone, time)

    def sums(self, chosen: Array, time: float) -> Columns:
        """Of the closed careers and these."""
        agents, levels = self._agents, self._slicing.levels
        chosen = chosen & (agents["left_at"] >= agents.span.start)
        members = agents.members(chosen, agents["starting_rating"][chosen])
        columns = {
            **{name: agents[name] for name in ("games", "points", "pickups")},
            "agents": np.ones(len(chosen)),
            "regraded": levels(agents["rating"]) != levels(agents["starting_rating"]),
            "quit": agents["quits"] & (agents["left_at"] < time),
            "newcomers": agents["is_newcomer"],
            "settled": ~np.isnan(agents["games_to_settle"]),
            "settling_games": np.fmax(agents["games_to_settle"], 0),
        }
        return {n: self._closed.get(n, 0) + members.sum(of[chosen]) for n, of in columns.items()}


class TransitionTally:
    """A step is one agent's passage from one sample to the next. It counts for its first grade."""

    def __init__(self, agents: AgentColumns) -> None:
        self._slicing, self._agents = agents.slicing, agents
        self._steps, self._changes = np.zeros((2, len(agents.slicing)))
        self._by_grades = np.zeros((len(agents.slicing.grades),) * 2)

    def add_sample(self, present: Array) -> None:
        agents, levels = self._agents, self._slicing.levels
        rows = present[~np.isnan(agents["sampled_rating"][present])]
        before, now = levels(agents["sampled_rating"][rows]), levels(agents["rating"][rows])
        members = agents.members(rows, agents["sampled_rating"][rows])
        self._steps += members.count()
        self._changes += members.sum(before != now)
        np.add.at(self._by_grades, (before, now), 1.0)
        agents["sampled_rating"][present] = agents["rating"][present]

    def mobility(self) -> Array:
        return ratio(self._changes, self._steps)

    def matrix(self) -> Array:
        return ratio(self._by_grades, self._by_grades.sum(axis=1, keepdims=True))
