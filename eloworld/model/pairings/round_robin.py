from collections.abc import Iterator

from eloworld.model.agent import Agent
from eloworld.model.pairings.base import Meeting, Rounds, duel

BYE = 0  # no agent has this id


class RoundRobin(Rounds):
    """In a cycle, all who were present at its start meet once. The next cycle swaps the seats."""

    def pair(self, free: list[Agent]) -> list[Meeting]:
        state, agents = self.state, self.context.agents
        if any(agent.partner for agent in agents.values()):
            return []  # or the busy would miss their games
        table = state.get("table", [])
        if sum(each in agents for each in table) < 2 or state["round"] == len(table) - 1:
            if len(agents) < 2:
                return []
            table = [*agents, *[BYE] * (len(agents) % 2)]
            state.update(table=table, round=0, is_swapped=not state.get("is_swapped", True))
        pairs, by_id = [], {agent.id: agent for agent in free}
        for places in _circle(len(table), state["round"]):
            first, second = (table[at] for at in places[:: -1 if state["is_swapped"] else 1])
            if first in by_id and second in by_id:
                pairs.append(duel(by_id[first], by_id[second]))
            elif BYE not in (first, second):
                self.context.count_skipped()
        state["round"] += 1
        return pairs


def _circle(players: int, number: int) -> Iterator[tuple[int, int]]:
    """One round of the circle method, in which seats alternate as far as they can."""
    last = players - 1
    yield (number, last) if number % 2 else (last, number)
    for step in range(1, players // 2):
        ahead, behind = (number + step) % last, (number - step) % last
        yield (ahead, behind) if step % 2 else (behind, ahead)
