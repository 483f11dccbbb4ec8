"""A whole short run held in memory, column by column, for the claims' measures to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from eloworld.engine.records import AgentRow, ItemRow
from eloworld.engine.simulation import Simulation
from eloworld.events import Game, Pickup, Rejection, Row
from eloworld.scenario.settings import Scenario

Table = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class History:
    """Nobody retires in the claims' worlds, so agent n is at index n - 1 of `agents`."""

    scenario: Scenario
    agents: Table
    games: Table
    rejections: Table
    pickups: Table
    items: Table


def simulate(scenario: Scenario, seed: int) -> History:
    """The very log that `run` would store for this seed."""
    simulation = Simulation(scenario, seed)
    while simulation.advance(scenario.until):
        pass
    log = simulation.log
    return History(
        scenario,
        _table(AgentRow._fields, simulation.present()),
        _table(Game._fields, log.rows[Game]),
        _table(Rejection._fields, log.rows[Rejection]),
        _table(Pickup._fields, log.rows[Pickup]),
        _table(ItemRow._fields, simulation.items()),
    )


def _table(names: Sequence[str], rows: Sequence[Row]) -> Table:
    if not rows:
        return {name: np.array([], dtype=int) for name in names}
    return dict(zip(names, map(np.array, zip(*rows, strict=True)), strict=True))
