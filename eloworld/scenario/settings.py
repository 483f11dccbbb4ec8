"""A whole scenario: the rules at its start, and what its changes make of them."""

from functools import cached_property

from eloworld.scenario import crowd
from eloworld.scenario.rules import Rules
from eloworld.scenario.timeline import Timeline


class Scenario(Rules):
    """Every setting of a world. Make one with `load_scenario`."""

    @cached_property
    def timeline(self) -> Timeline:
        """The rules at each time, as `changes` leave them."""
        return Timeline(self)

    @property
    def peak_agents(self) -> int:
        """About how many agents are present at once, at the most."""
        return crowd.peak_agents(self.timeline)
