from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from eloworld.model.agent import Agent
from eloworld.model.guards import FunctionGuard
from eloworld.model.pairings.base import Meeting, PairingContext, Rounds
from eloworld.model.views import AgentView, Round


class CustomRounds(Rounds):
    """A plugin's function pairs each round."""

    def __init__(self, function: Callable[[Round], Any], context: PairingContext) -> None:
        super().__init__(context)
        self._guard = FunctionGuard(f"pairing '{context.settings.pairing}'", function)

    def pair(self, free: list[Agent]) -> list[Meeting]:
        guard, now = self._guard, self._next_round - self._every
        players = Round(free, now, self.state, self.context.random)
        unpaired = dict(zip(players, free, strict=True))
        games = guard.call(_listed, guard.function, players)
        guard.keep_memory(players.memory, self.state, "players.memory")
        return [Meeting(self._sides(game, unpaired)) for game in games]

    def _sides(self, game: Any, unpaired: dict[AgentView, Agent]) -> list[list[Agent]]:
        match = self.context.match
        sides = [_several(side) or [side] for side in _several(game)]
        if list(map(len, sides)) != [match.size] * match.sides:
            wanted = (
                "a pair of players" if match.is_duel else f"{match.sides} sides of {match.size}"
            )
            raise self._guard.wrong_answer(f"a game must be {wanted}, not {game!r:.80}")
        taken = [[self._take(player, unpaired) for player in side] for side in sides]
        on_sides = Counter(party for side in taken for party in {agent.party for agent in side})
        if any(party and count > 1 for party, count in on_sides.items()):
            raise self._guard.wrong_answer(f"{game!r:.80} splits a party")
        return taken

    def _take(self, player: Any, unpaired: dict[AgentView, Agent]) -> Agent:
        if not isinstance(player, AgentView):
            raise self._guard.wrong_answer(f"{player!r:.60} is not one of the players it was given")
        if player not in unpaired:
            raise self._guard.wrong_answer(f"{player!r} is paired twice, or is not in this round")
        return unpaired.pop(player)


def _several(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else []


def _listed(function: Callable[[Round], Any], players: Round) -> list[Any]:
    """A generator's faults show only as it is read."""
    games = function(players)
    return list(games) if isinstance(games, Iterable) else [games]
