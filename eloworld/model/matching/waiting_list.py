"""Who is waiting in the queue, and which of them may be paired when. Times are in ticks."""

from bisect import bisect_left
from collections.abc import Iterator
from heapq import heappop, heappush
from math import ceil, inf

from eloworld.model.agent import NEVER, Agent
from eloworld.model.matching.agenda import Agenda
from eloworld.scenario.limits import TICKS_PER_UNIT, ticks
from eloworld.scenario.matchmaking import QueueSettings

FOREVER = float(NEVER)


def window_after(waited: float, queue: QueueSettings) -> float:
    """In time units, for display."""
    return min(
        queue.window + queue.widen * waited, inf if queue.max_window is None else queue.max_window
    )


def wait_to_accept(gap: float, queue: QueueSettings) -> int:
    """How long an agent waits before its window covers this rating gap."""
    excess, widen, widest = gap - queue.window, queue.widen, queue.max_window
    if excess <= 0.0:
        return 0
    if not widen or (widest is not None and gap > widest):
        return NEVER
    wait = excess / widen * TICKS_PER_UNIT - 1e-6
    return ceil(wait) if wait < FOREVER else NEVER


class WaitingList:
    """An agent looks for a partner on entering, and again only when its window reaches another.

    Of any two, one window decides: the later entrant's if both must consent, else the earlier's.
    So an agent need only look within its own window, and nothing is ever polled.
    """

    def __init__(self, settings: QueueSettings) -> None:
        self._settings, self._window = settings, settings.window
        self._widen_per_tick = settings.widen / TICKS_PER_UNIT
        self._wave = ticks(settings.wave) if settings.wave else 1
        self._one_consents = settings.consent == "either" and settings.widen > 0
        self.pairs_on_entry = self._wave == 1 and not self._one_consents
        self._places: list[tuple[float, int, int, Agent]] = []  # by rating, entry and id
        self._waiting: dict[int, Agent] = {}
        self._lookers: dict[int, Agent] = {}  # those who look at the next wave
        self._looks, self._deadlines = Agenda(), Agenda()
        self._most_avoided = 0

    def enter_alone(self, agent: Agent, now: int) -> tuple[Agent | None, int]:
        """`add`, then `take_pairs`, but quicker, when nothing else happens at this tick.

        Only if `pairs_on_entry`. Give the partner, who has waited the longer, if there is one;
        or else the tick at which this agent next needs attention.
        """
        places, rating = self._places, agent.rating
        position = bisect_left(places, (rating,))
        above = places[position][0] - rating if position < len(places) else inf
        below = rating - places[position - 1][0] if position else inf
        gap, nearest = (above, position) if above < below else (below, position - 1)
        if gap > self._window and (wait := wait_to_accept(gap, self._settings)):
            again = now + wait if wait < NEVER else NEVER
            if again < NEVER:
                self._looks.set(agent.id, again)
        elif (
            agent.avoids
            or above == below
            or (position > 1 and rating - places[position - 2][0] == gap)
        ):  # the nearest may be avoided, or one of several
            _, partner, again = self._look(agent, now)
            if partner is not None:
                self._remove(partner, self._position(partner))
                return partner, NEVER
            position = self._position(agent)
        else:
            partner = places[nearest][3]
            self._remove(partner, nearest)
            return partner, NEVER
        self._insert(agent, position)
        return None, again if again < agent.busy_until else agent.busy_until

    def add(self, agent: Agent, now: int) -> None:
        position = self._position(agent)
        self._insert(agent, position)
        self._lookers[agent.id] = agent
        if self._one_consents:
            # An older window may cover it. One further off than these has a closer partner.
            avoided = sum(free > now for free in agent.avoids.values())
            reach = self._most_avoided = max(self._most_avoided, avoided)
            for *_, other in self._places[max(position - reach - 1, 0) : position + reach + 2]:
                self._lookers[other.id] = other

    def next_time(self, now: int) -> int:
        """The first tick, from now on, at which anything may happen."""
        look = now if self._lookers else self._looks.first()
        look += -look % self._wave
        return min(look, self._deadlines.first()) if self._deadlines.ticks else look

    def take_pairs(self, now: int) -> Iterator[tuple[Agent, Agent]]:
        """Closest first, until no allowed pair is left. In each, the longer waiter is first."""
        if now % self._wave:
            return
        lookers, self._lookers = self._lookers, {}
        lookers.update((each, self._waiting[each]) for each in self._looks.take_due(now))
        # Each gap here is the least that the agent may find; it is put back if it finds more.
        heap = sorted([(0.0, agent.entered_at, agent.id, agent) for agent in lookers.values()])
        while heap:
            _, entered, agent_id, agent = heappop(heap)
            if agent_id not in self._waiting:
                continue
            gap, partner, _ = self._look(agent, now)
            if partner is None:
                continue
            if heap and (gap, entered, agent_id) > heap[0][:3]:
                heappush(heap, (gap, entered, agent_id, agent))
                continue
            self._remove(agent, self._position(agent))
            self._remove(partner, self._position(partner))
            is_first = (entered, agent_id) < (partner.entered_at, partner.id)
            yield (agent, partner) if is_first else (partner, agent)

    def take_overdue(self, now: int) -> Iterator[Agent]:
        """Those whose patience, or life, has run out."""
        for agent_id in self._deadlines.take_due(now):
            agent = self._waiting[agent_id]
            self._remove(agent, self._position(agent))
            yield agent

    def _look(self, agent: Agent, now: int) -> tuple[float, Agent | None, int]:
        """The gap to the closest allowed partner, and it; or else when to look again, as noted.

        Of equally close ones it is the longest waiter.
        """
        places, rating, entered = self._places, agent.rating, agent.entered_at
        best, best_gap, nearest_outside, again = None, inf, inf, NEVER
        surely_outside = self._window + self._widen_per_tick * (now - entered + 1)
        position = middle = bisect_left(places, (rating,))
        end = len(places)
        for step in (1, -1):
            while position != end:
                other_rating, other_entered, other_id, other = places[position]
                position += step
                gap = abs(other_rating - rating)
                if gap > best_gap:
                    break
                if gap > self._window and (
                    gap > surely_outside or entered + wait_to_accept(gap, self._settings) > now
                ):
                    nearest_outside = gap if gap < nearest_outside else nearest_outside
                    break
                if other is agent:
                    continue
                if other_entered > entered and not self._one_consents:
                    if step == 1:  # the rest of this rating entered later still
                        position = bisect_left(places, (other_rating, NEVER), position)
                elif other_id in agent.avoids and (free := agent.avoids[other_id]) > now:
                    again = min(again, free)
                elif (
                    not best
                    or gap < best_gap
                    or (other_entered, other_id) < (best.entered_at, best.id)
                ):
                    best, best_gap = other, gap
                    if step == 1:  # upward, the first that is allowed is the best
                        break
            position, end = middle - 1, -1
        if best is None:
            if nearest_outside < inf:
                covered = entered + wait_to_accept(nearest_outside, self._settings)
                again = covered if covered < again else again
            if again < NEVER:
                self._looks.set(agent.id, again)
        return best_gap, best, again

    def _position(self, agent: Agent) -> int:
        return bisect_left(self._places, (agent.rating, agent.entered_at, agent.id))

    def _insert(self, agent: Agent, position: int) -> None:
        self._places.insert(position, (agent.rating, agent.entered_at, agent.id, agent))
        self._waiting[agent.id] = agent
        if agent.busy_until < NEVER:
            self._deadlines.set(agent.id, agent.busy_until)

    def _remove(self, agent: Agent, position: int) -> None:
        del self._places[position]
        del self._waiting[agent.id]
        self._lookers.pop(agent.id, None)
        self._looks.ticks.pop(agent.id, None)
        self._deadlines.ticks.pop(agent.id, None)
