"""The columns that only some files have: what tells a game from a repeat, and orders it."""

import re
from datetime import datetime, time, timedelta
from functools import partial
from hashlib import blake2b
from math import nan

from eloworld.files.cells import BLANKS, tidy
from eloworld.imports.columns.rounds import counts_down, parse_round, parse_season
from eloworld.imports.columns.times import parse_time
from eloworld.imports.columns.venues import Venues
from eloworld.imports.game_file import GameFile
from eloworld.imports.memo import Memo
from eloworld.imports.played_game import Clues, PlayedGame
from eloworld.imports.tally import ImportTally

MOST_VARIANTS = 5
STANDARD = {"", "?", "standard", "chess", "normal", "from position"}
_LINK = re.compile(r"https?://[^?#]*?([\w-]{4,})(?:/white|/black)?/?(?:[?#].*)?")
LONGEST_LINK = 300


class Details:
    """Completes the games of one reading of a file."""

    def __init__(self, file: GameFile, tally: ImportTally, *, is_compared: bool) -> None:
        self._file, self._tally, at = file, tally, file.positions
        self._at = at
        self._has_scores = "first_score" in at and (is_compared or file.layout.is_one_sided)
        self._times = Memo(self._parse_time)
        self._rounds = Memo(partial(parse_round, is_knockout=counts_down(file.column("round"))))
        self._seasons, self._scores = Memo(parse_season), Memo(_scores_code)
        title = file.sheet.titles[at["venue"]] if "venue" in at else ""
        self._venues = Memo(Venues(title, file.column("venue")).parse)
        self._variants = Memo(_variant)
        self._last = datetime.min
        self.are_needed = bool(
            at.keys() & {"id", "time", "round", "season", "venue"}
            or self._has_scores
            or file.player_ids
            or file.variant_at is not None
        )

    def add_to(self, game: PlayedGame, cells: list[str]) -> PlayedGame:
        path, line, first, second, points, date, neutral, first_rating, second_rating, _ = game
        at, file, is_swapped = self._at, self._file, False
        if "time" in at and date is not None:
            date = self._last = self._with_time(date, line, cells)
        venue = file.read("venue", self._venues.__getitem__, line, cells) if "venue" in at else None
        for seat, id_at in file.player_ids.items():
            self._tally.players.identify(getattr(game, seat), cells[id_at], path, line)
        if file.variant_at is not None:
            variant, variants = self._variants[cells[file.variant_at]], self._tally.variants
            if variant not in variants and len(variants) < MOST_VARIANTS:
                variants[variant] = f"{path}, line {line}"
        if venue == "away":
            first, second, first_rating, second_rating = second, first, second_rating, first_rating
            points, is_swapped = 1 - points, True
        neutral = neutral or venue == "neutral"
        scores = (cells[at["first_score"]], cells[at["second_score"]]) if self._has_scores else None
        clues = (
            _id_code(cells[at["id"]]) if "id" in at else 0,
            self._round(cells),
            hash(cells[at["event"]].strip(" ?")) if "event" in at else 0,
            self._scores[scores] if scores else 0,
            is_swapped,
        )
        whole = path, line, first, second, points, date, neutral, first_rating, second_rating
        return tuple.__new__(PlayedGame, (*whole, tuple.__new__(Clues, clues)))

    def _with_time(self, date: datetime, line: int, cells: list[str]) -> datetime:
        if date.time() != time.min:  # the date's own cell has one
            return date
        try:
            when = self._times[cells[self._at["time"]]]
        except ValueError:
            self._tally.bad_times.add(self._file.path, line)
            when = None
        if isinstance(when, timedelta):
            return date + when if datetime.min < date < datetime(9999, 12, 30) else date
        if when is not None and abs(when - date) < timedelta(2):
            return when
        return self._last if self._last.date() == date.date() else date  # it keeps its place

    def _parse_time(self, cell: str) -> timedelta | datetime | None:
        try:
            return parse_time(cell)
        except ValueError:
            return self._file.moments[cell]

    def _round(self, cells: list[str]) -> float:
        at = self._at
        if "season" not in at:
            return self._rounds[cells[at["round"]]] if "round" in at else nan
        within = self._rounds[cells[at["round"]]] if "round" in at else 0
        return self._seasons[cells[at["season"]]] + within


def _id_code(cell: str) -> int:
    """A link counts as the id at its end."""
    text = cell.strip()
    if text.lower() in BLANKS:
        return 0
    if "://" in text and len(text) < LONGEST_LINK and (link := _LINK.fullmatch(text)):
        text = link[1]
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _scores_code(cells: tuple[str, str]) -> int:
    return hash(tuple(sorted(cell.strip().removesuffix(".0") for cell in cells)))


def _variant(cell: str) -> str:
    name = tidy(cell).lower()
    return "standard" if name in STANDARD else name
