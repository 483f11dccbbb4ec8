from heapq import heappop, heappush

from eloworld.model.agent import NEVER


class Agenda:
    """At most one tick for each id. Most are soon dropped, so sorting waits until it is needed."""

    def __init__(self) -> None:
        self.ticks: dict[int, int] = {}
        self._heap: list[tuple[int, int]] = []  # with ticks since replaced or dropped
        self._unsorted: set[int] = set()

    def set(self, key: int, tick: int) -> None:
        self.ticks[key] = tick
        self._unsorted.add(key)
        if len(self._unsorted) > 1000:
            self.first()

    def first(self) -> int:
        heap = self._heap
        for key in self._unsorted & self.ticks.keys():
            heappush(heap, (self.ticks[key], key))
        self._unsorted.clear()
        if len(heap) > 2 * len(self.ticks) + 1000:
            heap[:] = sorted((tick, key) for key, tick in self.ticks.items())
        while heap and self.ticks.get(heap[0][1]) != heap[0][0]:
            heappop(heap)
        return heap[0][0] if heap else NEVER

    def take_due(self, now: int) -> list[int]:
        """In order of tick, and then of id."""
        due: list[int] = []
        while self.ticks and self.first() <= now:
            due.append(heappop(self._heap)[1])
            del self.ticks[due[-1]]
        return due
