from collections import Counter, defaultdict, deque

from eloworld.model.agent import Agent
from eloworld.model.matching.lineups import random_split
from eloworld.model.pairings.base import Meeting, Rounds, duel
from eloworld.party_packing import pack


class RandomRounds(Rounds):
    def pair(self, free: list[Agent]) -> list[Meeting]:
        match, random = self.context.match, self.context.random
        if match.is_duel:
            order = sorted(free, key=lambda _: random())
            return list(map(duel, order[::2], order[1::2]))
        meetings, rooms = [], (match.size,) * match.sides
        unplaced: list[deque[list[Agent]]] = [deque() for _ in range(match.size)]  # by size
        for party in sorted(self._whole_parties(free), key=lambda _: random()):
            unplaced[len(party) - 1].append(party)
            if packed := pack(tuple(min(len(each), match.seats) for each in unplaced), rooms):
                taken = zip(unplaced, map(sum, zip(*packed, strict=True)), strict=True)
                parties = [each.popleft() for each, count in taken for _ in range(count)]
                split = random_split([len(each) for each in parties], match, random)
                sides = [[agent for place in side for agent in parties[place]] for side in split]
                meetings.append(Meeting(sorted(sides, key=lambda _: random())))
        return meetings

    def _whole_parties(self, free: list[Agent]) -> list[list[Agent]]:
        """A solo player is a party of one."""
        sizes = Counter(agent.party or agent.id for agent in self.context.agents.values())
        parties = defaultdict(list)
        for agent in free:
            parties[agent.party or agent.id].append(agent)
        return [members for key, members in parties.items() if len(members) == sizes[key]]
