"""A run at one time, as the metrics see it. An expensive part is made only if one reads it."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from eloworld.analysis.sampling.agent_columns import AgentColumns
from eloworld.analysis.sampling.event_tally import EventTally
from eloworld.analysis.sampling.groups import find_groups
from eloworld.analysis.sampling.network import Network
from eloworld.analysis.sampling.slices import Members
from eloworld.analysis.sampling.tallies import CareerTally, TransitionTally
from eloworld.analysis.sampling.waits import WaitTally
from eloworld.history.log import Array, Columns

STEPS = 20
# The network, and above all its communities, cost more than the rest of a sample, so they are
# measured at fewer times: every so many steps, without a crowd and with one.
CROWD = 500
NETWORK_STEPS = (1, 5)
COMMUNITY_STEPS = (10, STEPS)
MOST_IN_COMMUNITIES = 20_000  # so many take seconds, and hundreds of megabytes
Tallies = tuple[EventTally, CareerTally, TransitionTally]


class NotSampledError(Exception):
    """A part is not known at this time, so the metrics that read it have no value then."""


class Sample(Members):
    """The agents present, and the tallies so far. Only the latest sample of a survey is valid."""

    def __init__(
        self,
        agents: AgentColumns,
        tallies: Tallies,
        time: float,
        step: int,
        follow_moves: Callable[[], None],
        read_waits: Callable[[], WaitTally],
    ) -> None:
        self._agents, self._time, self._step = agents, time, step
        self._follow_moves, self._read_waits = follow_moves, read_waits
        self.elapsed = np.array(time - agents.span.start)
        self._present = agents.present_at(time)
        events, self._careers, self.transitions = tallies
        self.events, self.calibration = events.sums(), events.calibration
        self.cohorts, self.ratings, self.skills = map(self.column, ("cohort", "rating", "skill"))
        super().__init__(agents.members(self._present, self.ratings).slices, len(agents.slicing))
        self.drifts = self.ratings - self.column("starting_rating")
        self.true_ratings = agents.true_ratings(self.skills)
        self.errors = self.ratings - self.true_ratings
        self.pool_bias: float = self.mean(self.errors)[0]

    def column(self, name: str) -> Array:
        return self._agents[name].take(self._present, axis=0)

    @property
    def true_rating_changes(self) -> Array:
        first = self._agents.true_ratings(self.column("initial_skill"))
        return np.asarray(self.true_ratings - first)

    @cached_property
    def careers(self) -> Columns:
        return self._careers.sums(self._agents.joined_by(self._time), self._time)

    @cached_property
    def waits(self) -> WaitTally:
        return self._read_waits()

    @cached_property
    def places(self) -> tuple[Array, Array]:
        self._follow_moves()
        return self.column("x"), self.column("y")

    @property
    def centre(self) -> list[float]:
        world = self._agents.run.settings.world
        return [(world.width - 1) / 2, (world.height - 1) / 2]

    @property
    def centroid(self) -> list[float]:
        return [self.mean(axis)[0] for axis in self.places]

    def distance_from(self, x: float, y: float) -> Array:
        return self.mean(np.hypot(self.places[0] - x, self.places[1] - y))

    @cached_property
    def groups(self) -> Array:
        return find_groups(*np.array(self.places, np.int64))

    @cached_property
    def network(self) -> Network:
        self._only_every(NETWORK_STEPS)
        return Network(self.column("id"), self.column("recent_opponents"))

    @cached_property
    def communities(self) -> Array | None:
        self._only_every(COMMUNITY_STEPS)
        is_too_large = self.network.has_ties.sum() > MOST_IN_COMMUNITIES
        return None if is_too_large else self.network.communities()

    def count_communities(self) -> Array:
        if self.communities is None:
            return self.count() * np.nan
        return self[self.network.has_ties].distinct(self.communities[self.network.has_ties])

    def _only_every(self, steps: tuple[int, int]) -> None:
        if self._step % steps[len(self._present) > CROWD]:
            raise NotSampledError
