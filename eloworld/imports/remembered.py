"""What a stored import keeps beside its log, so that games can be added to it."""

import json
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from eloworld.imports.options import ReadingOptions, UsualChoices

# Each game's, with the value that stands for none. A clue that no game has is not kept.
CLUES: dict[str, tuple[str, float]] = {
    "id": ("<i8", 0),
    "round": ("<f8", np.nan),
    "event": ("<i8", 0),
}
# Not the encoding: cp1252 would read a later file of UTF-8 too, and garble its names for good.
LASTING_OPTIONS = ("date_format", "team_separator", "keep_repeats", "blank_is_draw")


@dataclass(kw_only=True)
class Remembered:
    """The defaults are those of a run that kept nothing, as by a release before 0.3."""

    games: int
    options: dict[str, Any] = field(default_factory=dict)  # LASTING_OPTIONS
    choices: dict[str, Any] = field(default_factory=dict)  # the fields of UsualChoices
    has_fixed_seats: bool = False
    are_newest_first: bool | None = None
    digests: list[str] = field(default_factory=list)  # of files without dates
    # In order of id, what `agents` lacks of each player's scorecard; and the plugins that made it.
    players: list[tuple[float, Any]] | None = None
    plugins: list[str] = field(default_factory=list)
    clues: dict[str, NDArray[Any]] = field(default_factory=dict)

    def clue(self, name: str) -> NDArray[Any]:
        kind, none = CLUES[name]
        return self.clues.get(name, np.broadcast_to(np.array(none, kind), self.games))

    def completing(self, given: ReadingOptions) -> ReadingOptions:
        """The options for new files: those given now, and otherwise as before."""
        return replace(given, **self.options_besides(given), earlier=UsualChoices(**self.choices))

    def options_besides(self, given: ReadingOptions) -> dict[str, Any]:
        unset = (name for name in LASTING_OPTIONS if not getattr(given, name))
        return {name: self.options[name] for name in unset if name in self.options}

    def to_bytes(self) -> bytes:
        """A line of JSON, and then the clues."""
        plain = {each.name: getattr(self, each.name) for each in fields(self)}
        clues = (each.astype(CLUES[name][0]).tobytes() for name, each in self.clues.items())
        return b"".join([json.dumps(plain | {"clues": list(self.clues)}).encode(), b"\n", *clues])

    @classmethod
    def from_bytes(cls, data: bytes | None, games: int) -> Self:
        if not data:
            return cls(games=games)
        start = data.index(b"\n") + 1
        plain, clues = json.loads(data[:start]), {}
        for name in plain["clues"]:
            clues[name] = np.frombuffer(data, CLUES[name][0], plain["games"], start)
            start += clues[name].nbytes
        return cls(**plain | {"clues": clues})
