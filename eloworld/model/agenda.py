from heapq import heapify, heappop, heappush

from eloworld.model.agent import NEVER


class Agenda:
    """At most one tick for each id. Ticks that are replaced or dropped are cleared out lazily."""

    def __init__(self) -> None:
        self.ticks: dict[int, int] = {}
        self._heap: list[tuple[int, int]] = []

    def set(self, key: int, tick: int) -> None:
        self.ticks[key] = tick
        heappush(self._heap, (tick, key))
        if len(self._heap) > 2 * len(self.ticks) + 1000:
            self._heap = [(tick, key) for key, tick in self.ticks.items()]
            heapify(self._heap)

    def first(self) -> int:
        heap = self._heap
        while heap and self.ticks.get(heap[0][1]) != heap[0][0]:
            heappop(heap)
        return heap[0][0] if heap else NEVER

    def take_due(self, now: int) -> list[int]:
        """In order of tick, and then of id."""
        due: list[int] = []
        while self._heap and self._heap[0][0] <= now and self.first() <= now:
            due.append(heappop(self._heap)[1])
            del self.ticks[due[-1]]
        return due
