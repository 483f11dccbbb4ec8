"""What can be said of a scenario without running it."""

import os
from collections.abc import Mapping
from typing import Any

from eloworld.api.results import Records
from eloworld.model.resources import item_values
from eloworld.scenario.loading import PRESETS, load_scenario
from eloworld.scenario.settings import Scenario
from eloworld.store.rows import Rows


def scenarios() -> Records:
    """The presets."""
    return Records(
        {"name": each.name, "agents": each.starting_agents, "description": each.description}
        for each in map(load_scenario, PRESETS)
    )


def items(
    scenario: Scenario | str | os.PathLike[str] = "arena", settings: Mapping[str, Any] | None = None
) -> Records:
    """What each item is worth to take and to deny."""
    return Records(Rows(*item_values(load_scenario(scenario, settings))))
