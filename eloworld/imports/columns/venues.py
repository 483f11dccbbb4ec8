"""The column that says where a row's own player sat, in a file of players and their opponents."""

from collections.abc import Iterable
from typing import Literal

from eloworld.files.cells import BLANKS
from eloworld.files.titles import title_key
from eloworld.imports.columns.results import TRUTHS

Venue = Literal["home", "away", "neutral"]
WORDS: dict[Venue, tuple[str, ...]] = {
    "home": ("h", "home", "vs", "vs.", "v", "w", "white"),
    "away": ("a", "away", "@", "at", "road", "visitor", "b", "black"),
    "neutral": ("n", "neutral", *BLANKS),
}


class Venues:
    def __init__(self, title: str, sample: Iterable[str]) -> None:
        cells, key = {cell.strip().lower() for cell in sample}, title_key(title)
        self._known = {word: venue for venue, words in WORDS.items() for word in words}
        if "@" in cells:  # American tables mark only the games away
            self._known[""] = "home"
        if "h" in cells:  # and V is then the visitor
            self._known["v"] = "away"
        if ("home" in key) != ("away" in key) and not cells & {"h", "a"}:
            for word, is_true in TRUTHS.items():
                self._known[word] = "home" if is_true == ("home" in key) else "away"

    def parse(self, cell: str) -> Venue:
        if (venue := self._known.get(cell.strip().lower())) is None:
            raise ValueError(f"'{cell:.40}' is not home, away or neutral")
        return venue
