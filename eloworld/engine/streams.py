"""Independent random streams, each named, and resumable from a count of its draws."""

from collections.abc import Callable, Iterator, Mapping
from hashlib import sha256
from itertools import chain
from operator import length_hint

from numpy.random import PCG64, SeedSequence

BLOCK = 1024


class Stream:
    """Uniform draws from [0, 1), made from PCG64's raw bits: NumPy keeps only those stable."""

    def __init__(self, seed: int, name: str, position: int = 0) -> None:
        key = int.from_bytes(sha256(name.encode()).digest()[:8])
        self._bits = PCG64(SeedSequence(seed, spawn_key=(key,))).advance(position)
        self._made = position
        self._block: Iterator[float] = iter(())
        self.random: Callable[[], float] = chain.from_iterable(self._blocks()).__next__

    @property
    def position(self) -> int:
        return self._made - length_hint(self._block)

    def _blocks(self) -> Iterator[Iterator[float]]:
        while True:
            self._block = iter(((self._bits.random_raw(BLOCK) >> 11) * 2.0**-53).tolist())
            self._made += BLOCK
            yield self._block


class Streams:
    def __init__(
        self, seed: int, positions: Mapping[str, int], seeding: tuple[int, int] | None = None
    ) -> None:
        """`seeding` is a fresh seed, and the tick that tells its streams from those of time 0."""
        self._seed, self._suffix = (seeding[0], f"@{seeding[1]}") if seeding else (seed, "")
        self._streams = {n: Stream(self._seed, n + self._suffix, at) for n, at in positions.items()}

    def __getitem__(self, name: str) -> Callable[[], float]:
        if name not in self._streams:
            self._streams[name] = Stream(self._seed, name + self._suffix)
        return self._streams[name].random

    def positions(self) -> dict[str, int]:
        return {name: stream.position for name, stream in self._streams.items() if stream.position}
