from eloworld.model.agent import Agent
from eloworld.model.pairings.base import Pair, Rounds


class RandomRounds(Rounds):
    def pair(self, free: list[Agent]) -> list[Pair]:
        order = sorted(free, key=lambda _: self.context.random())
        return list(map(Pair, order[::2], order[1::2]))
