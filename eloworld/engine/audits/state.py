"""What the log so far says of each agent, and the words in which an audit states its rules."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import inf, isclose
from typing import Any, NamedTuple

from eloworld.engine.records import AgentRow, ItemRow
from eloworld.events import DUEL_ROLES, Seat, Wait
from eloworld.model.drift import make_drifts
from eloworld.model.rating_book import Scorecard
from eloworld.model.resources import Levels, Resources
from eloworld.scenario.rules import Rules
from eloworld.scenario.settings import Scenario


class BrokenRuleError(Exception):
    pass


def require(holds: bool, problem: str) -> None:
    if not holds:
        raise BrokenRuleError(problem)


def require_equal(name: str, stored: Any, due: Any) -> None:
    are_numbers = all(isinstance(each, int | float) for each in (stored, due))
    if stored != due and not (are_numbers and isclose(stored, due, abs_tol=1e-9, rel_tol=0)):
        raise BrokenRuleError(f"{name} is {stored!r}, but the rules give {due!r}")


def column_of(seat: Seat, field: str) -> str:
    """What a message calls this field of the seat."""
    if seat.is_in_duel:
        return f"{DUEL_ROLES[seat.side - 1]}_{field}"
    return f"'{field}' of agent {seat.agent_id}"


class EarlierChoices(NamedTuple):
    """What decided whom an agent would play, until a change at this time."""

    until: float
    rating: float
    differential: float


@dataclass(slots=True)
class AuditedAgent:
    row: AgentRow
    card: Scorecard
    levels: Levels
    # Its last two cells, each with when it came there: a tick's moves are taken before its events.
    here: tuple[Any, Any, float]
    before: tuple[Any, Any, float]
    drifted: tuple[float, float] | None = None  # the time and the skill of its last game
    free_from: float = -inf
    had_own_strategy: bool = False  # from a plugin's change
    matched: Wait | None = None  # the wait that led to the game now under way
    earlier_choices: list[EarlierChoices] = field(default_factory=list)  # within a game's reach

    def choices_at(self, time: float) -> EarlierChoices:
        now = EarlierChoices(inf, self.card.rating, self.card.differential)
        return next((each for each in self.earlier_choices if each.until > time), now)


class AuditState:
    """The agents present, and the rules in force."""

    def __init__(self, scenario: Scenario, items: Iterable[ItemRow]) -> None:
        self.timeline, self.present = scenario.timeline, dict[int, AuditedAgent]()
        self.items = {item.id: item for item in items}
        self.adopt(scenario)

    def adopt(self, rules: Rules) -> None:
        self.rules, self.resources, self.drifts = rules, Resources(rules), make_drifts(rules)

    def agent(self, agent_id: int) -> AuditedAgent:
        require(agent_id in self.present, f"agent {agent_id} is not in the world")
        return self.present[agent_id]

    def check_rating(self, column: str, stored: float, agent: AuditedAgent) -> None:
        require_equal(column, stored, agent.card.rating)
        floor = self.rules.rating.floor
        require(floor is None or stored >= floor, f"{column} is under the floor")
