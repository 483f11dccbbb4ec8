"""Games put in order of time. They wait in a temporary file, so memory follows the players."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import chain, count, islice
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from eloworld.imports.games import PlayedGame
from eloworld.imports.memo import Memo
from eloworld.scenario.limits import TICKS_PER_UNIT

CHUNK_GAMES = 4_096
TICK_LENGTH = timedelta(days=1) / TICKS_PER_UNIT
RECORD = np.dtype(
    [
        *(("tick", "i8"), ("first", "i4"), ("second", "i4"), ("points", "f4"), ("neutral", "?")),
        *(("first_rating", "f8"), ("second_rating", "f8")),
    ]
)
# As RECORD, with the time for the tick. A player is a place in `names`; no rating is NaN.
TimedGame = tuple[float, int, int, float, bool, float, float]


class OrderedGames:
    """Time is days since the start of `epoch`, or without dates the game's number."""

    def __init__(self, games: Iterable[PlayedGame], spool: IO[bytes]) -> None:
        self._spool, self._is_in_order, self.is_all_neutral = spool, True, True
        places: defaultdict[str, int] = defaultdict(count().__next__)
        ticks = Memo[datetime, int](lambda when: (when - datetime.min) // TICK_LENGTH)
        numbers, stream = count(TICKS_PER_UNIT, TICKS_PER_UNIT), iter(games)
        earliest, latest, is_dated = 2**63, 0, False
        while chunk := list(islice(stream, CHUNK_GAMES)):
            column = dict(zip(PlayedGame._fields, zip(*chunk, strict=True), strict=True))
            is_dated, records = chunk[0].date is not None, np.empty(len(chunk), RECORD)
            times = map(ticks.__getitem__, column["date"]) if is_dated else numbers
            records["tick"] = own = np.fromiter(times, np.int64, len(chunk))
            for seat in ("first", "second"):
                records[seat] = list(map(places.__getitem__, column[seat]))
            for name in ("points", "neutral", "first_rating", "second_rating"):
                records[name] = column[name]
            self._is_in_order &= bool((np.diff(own, prepend=latest) >= 0).all())
            self.is_all_neutral &= all(column["neutral"])
            earliest, latest = min(earliest, int(own.min())), max(latest, int(own.max()))
            spool.write(records.tobytes())
        first_day = earliest // TICKS_PER_UNIT if is_dated else 0
        self._zero = first_day * TICKS_PER_UNIT
        self.names = list(places)
        self.epoch = date.min + timedelta(first_day) if is_dated else None
        self.end = (latest - self._zero + TICKS_PER_UNIT) / TICKS_PER_UNIT

    def __iter__(self) -> Iterator[TimedGame]:
        return chain.from_iterable(map(self._games, self._chunks()))

    def _games(self, records: NDArray[Any]) -> Iterator[TimedGame]:
        times = (records["tick"] - self._zero) / TICKS_PER_UNIT
        others = (records[name].tolist() for name in (RECORD.names or ())[1:])
        return zip(times.tolist(), *others, strict=True)

    def _chunks(self) -> Iterator[NDArray[Any]]:
        self._spool.seek(0)
        if self._is_in_order:
            while data := self._spool.read(CHUNK_GAMES * RECORD.itemsize):
                yield np.frombuffer(data, RECORD)
            return
        records = np.frombuffer(self._spool.read(), RECORD)
        order = np.argsort(records["tick"], kind="stable")
        for start in range(0, len(order), CHUNK_GAMES):
            yield records[order[start : start + CHUNK_GAMES]]
