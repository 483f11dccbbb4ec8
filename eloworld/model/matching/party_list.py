"""The parties that wait for a game of more than two, and which may play when. Times are ticks."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice
from math import inf
from operator import attrgetter, sub
from typing import NamedTuple

from eloworld.model.agent import NEVER, Agent
from eloworld.model.matching.agenda import Agenda
from eloworld.model.matching.waiting_list import wait_to_accept
from eloworld.party_packing import PartyCounts, pack
from eloworld.scenario.limits import ticks
from eloworld.scenario.matchmaking import QueueSettings
from eloworld.scenario.sections import MatchSettings


class Entry(NamedTuple):
    """A party in the queue. A solo player is a party of one."""

    rating: float
    entered_at: int
    id: int
    members: list[Agent]


BY_WAIT = attrgetter("entered_at", "id")


def entry_rating(ratings: list[float], queue: QueueSettings) -> float:
    return sum(ratings) / len(ratings) + queue.party_handicap if len(ratings) > 1 else ratings[0]


class PartyList:
    """An entry looks for its closest game on entering, and again when its window may cover one.

    In any game one window decides: the last entrant's if all must consent, else the first's.
    Nobody's leaving brings a game closer, so what is formed depends only on who is waiting.
    """

    def __init__(self, queue: QueueSettings, match: MatchSettings) -> None:
        self._queue, self._seats, self._size = queue, match.seats, match.size
        self._other_rooms = (match.size,) * (match.sides - 1)
        self._wave = ticks(queue.wave) if queue.wave else 1
        self._one_consents = queue.consent == "either" and queue.widen > 0
        self.forms_on_entry = self._wave == 1 and not self._one_consents
        self._by_size: dict[int, list[Entry]] = {}  # each in order of rating
        self._ratings: list[float] = []  # one for each waiting player, in order
        self._waiting: dict[int, Entry] = {}
        self._lookers: set[int] = set()  # those who look at the next wave
        self._looks, self._deadlines = Agenda(), Agenda()

    def add(self, members: list[Agent]) -> None:
        entry = self._insert(members)
        self._lookers.add(entry.id)
        if self._one_consents:
            self._lookers.update(self._within_reach(entry))

    def enter_alone(self, members: list[Agent], now: int) -> tuple[list[Entry] | None, int]:
        """`add`, then `take_games`, but quicker, when nothing else happens at this tick.

        Only if `forms_on_entry`. Give its game, or else the tick at which it next needs attention.
        """
        entry = self._insert(members)
        if game := self._look(entry, now):
            return self._take(game), NEVER
        looks, deadlines = self._looks.ticks, self._deadlines.ticks
        return None, min(looks.get(entry.id, NEVER), deadlines.get(entry.id, NEVER))

    def put_back(self, members: list[Agent]) -> None:
        """What is left of a party, which later entrants may now be able to use."""
        self.add(members)
        self._lookers.update(self._waiting)

    def next_time(self, now: int) -> int:
        """The first tick, from now on, at which anything may happen."""
        look = now if self._lookers else self._looks.first()
        look += -look % self._wave
        return min(look, self._deadlines.first()) if self._deadlines.ticks else look

    def take_games(self, now: int) -> Iterator[list[Entry]]:
        """Closest first, until no allowed game is left. In each, the longest waiter is first."""
        if now % self._wave:
            return
        lookers, self._lookers = self._lookers.union(self._looks.take_due(now)), set()
        # Each spread here is the least that the entry may find; it is put back if it finds more.
        heap = sorted([(0.0, self._waiting[each].entered_at, each) for each in lookers])
        while heap:
            _, entered_at, key = heappop(heap)
            if key not in self._waiting or not (game := self._look(self._waiting[key], now)):
                continue
            if heap and (found := (max(game).rating - min(game).rating, entered_at, key)) > heap[0]:
                heappush(heap, found)
                continue
            yield self._take(game)

    def take_overdue(self, now: int) -> Iterator[list[Agent]]:
        """The parties in which somebody's patience, or life, has run out."""
        for key in self._deadlines.take_due(now):
            self._remove(entry := self._waiting[key])
            yield entry.members

    def _insert(self, members: list[Agent]) -> Entry:
        first, size = members[0], len(members)
        rating, deadline = first.rating, first.busy_until
        if size > 1:
            rating = entry_rating([agent.rating for agent in members], self._queue)
            deadline = min([agent.busy_until for agent in members])
        entry = self._waiting[first.id] = Entry(rating, first.entered_at, first.id, members)
        insort(self._by_size.setdefault(size, []), entry)
        position = bisect_left(self._ratings, rating)
        self._ratings[position:position] = [rating] * size
        if deadline < NEVER:
            self._deadlines.set(first.id, deadline)
        return entry

    def _take(self, game: list[Entry]) -> list[Entry]:
        for entry in game:
            self._remove(entry)
        return sorted(game, key=BY_WAIT)

    def _look(self, entry: Entry, now: int) -> list[Entry] | None:
        """Its closest game, if that is allowed. If not, note when to look again."""
        game = None
        due = entry.entered_at + wait_to_accept(self._least_spread(entry), self._queue)
        if due <= now:
            spread, game = self._closest_game(entry)
            due = entry.entered_at + wait_to_accept(spread, self._queue)
        if now < due < NEVER:
            self._looks.set(entry.id, due)
        return game if due <= now else None

    def _least_spread(self, entry: Entry) -> float:
        """A quick bound, as if parties could be split."""
        position, reach = bisect_left(self._ratings, entry.rating), self._seats - 1
        near = self._ratings[max(position - reach, 0) : position + reach + 1]
        return min(map(sub, near[reach:], near), default=inf)

    def _closest_game(self, entry: Entry) -> tuple[float, list[Entry] | None]:
        """It slides a range of neighbours along, keeping it just wide enough to fill the sides."""
        near = sorted([entry, *self._neighbours(entry)])
        rooms = (self._size - len(entry.members), *self._other_rooms)
        middle = end = near.index(entry)
        counts, seats = [0] * self._size, len(entry.members)
        for each in near[:middle]:
            counts[len(each.members) - 1] += 1
            seats += len(each.members)
        best: tuple[float, int, int, tuple[PartyCounts, ...]] | None = None
        for start in range(middle + 1):
            while not (sides := seats >= self._seats and pack(tuple(counts), rooms)):
                if (end := end + 1) == len(near):
                    break
                counts[len(near[end].members) - 1] += 1
                seats += len(near[end].members)
            if not sides:
                break
            spread = near[end].rating - near[start].rating
            if best is None or spread <= best[0]:
                best = spread, start, end, sides
            counts[len(near[start].members) - 1] -= 1
            seats -= len(near[start].members)
        if best is None:
            return inf, None
        spread, start, end, sides = best
        wanted, game = list(map(sum, zip(*sides, strict=True))), [entry]
        for each in sorted(near[start : end + 1], key=BY_WAIT):
            if each is not entry and wanted[len(each.members) - 1]:
                wanted[len(each.members) - 1] -= 1
                game.append(each)
        return spread, game

    def _neighbours(self, entry: Entry) -> Iterator[Entry]:
        """Of each size, as many above and below it as its game could hold."""
        latest = NEVER if self._one_consents else entry.entered_at
        for size, entries in self._by_size.items():
            position, most = bisect_left(entries, entry), (self._seats - len(entry.members)) // size
            for places in (range(position - 1, -1, -1), range(position, len(entries))):
                others = map(entries.__getitem__, places)
                usable = (
                    each for each in others if each.entered_at <= latest and each is not entry
                )
                yield from islice(usable, most)

    def _within_reach(self, entry: Entry) -> Iterator[int]:
        """Those for whom it is among the `_neighbours`."""
        like = self._by_size[len(entry.members)]
        position, most = bisect_left(like, entry), self._seats // len(entry.members)
        for entries in self._by_size.values():
            first = bisect_left(entries, like[position - most]) if position >= most else 0
            last = (
                bisect_left(entries, like[position + most]) if position + most < len(like) else None
            )
            yield from (each.id for each in entries[first:last])

    def _remove(self, entry: Entry) -> None:
        rating, _, key, members = entry
        entries, position = self._by_size[len(members)], bisect_left(self._ratings, rating)
        del entries[bisect_left(entries, entry)], self._waiting[key]
        del self._ratings[position : position + len(members)]
        self._lookers.discard(key)
        self._looks.ticks.pop(key, None)
        self._deadlines.ticks.pop(key, None)
