"""The columns that only some files have: what tells a game from a repeat, and orders it."""

import re
from datetime import datetime, time, timedelta
from functools import partial
from hashlib import blake2b
from math import nan

from eloworld.files.cells import BLANKS, tidy
from eloworld.imports.columns.rounds import counts_down, parse_round, parse_season
from eloworld.imports.columns.times import are_shares_of_days, days_to_the_second, parse_time
from eloworld.imports.columns.venues import Venues
from eloworld.imports.game_file import GameFile
from eloworld.imports.memo import Memo
from eloworld.imports.played_game import Clues, PlayedGame
from eloworld.imports.tally import ImportTally

MOST_VARIANTS = 5
STANDARD = {"", "?", "standard", "chess", "normal", "from position", "fromposition"}
_LINK = re.compile(r"https?://[^?#]*?([\w-]{4,})(?:/white|/black)?/?(?:[?#].*)?")
LONGEST_LINK = 300
LAST_DAY = datetime(9999, 12, 30)  # to which a time can be added


class Details:
    """Completes the games of one reading of a file."""

    def __init__(self, file: GameFile, tally: ImportTally) -> None:
        self._file, self._tally, at = file, tally, file.positions
        self._at = at
        are_shares = are_shares_of_days(file.column("time"))
        self._times = Memo(days_to_the_second if are_shares else self._parse_time)
        self._rounds = Memo(partial(parse_round, is_knockout=counts_down(file.column("round"))))
        self._seasons = Memo(parse_season)
        title = file.sheet.titles[at["venue"]] if "venue" in at else ""
        self._venues = Memo(Venues(title, file.column("venue")).parse)
        self._events = Memo(_id_code)
        self._variants = Memo(_variant)
        self._last = datetime.min
        self.are_needed = bool(
            at.keys() & {"id", "time", "round", "season", "venue"}
            or file.player_ids
            or file.variant_at is not None
        )

    def add_to(self, game: PlayedGame, cells: list[str]) -> PlayedGame:
        at, file, line, date = self._at, self._file, game.line, game.date
        if "time" in at and date is not None:
            date = self._last = self._with_time(date, line, cells)
        venue = file.read("venue", self._venues.__getitem__, line, cells) if "venue" in at else None
        if file.player_ids:
            file.identify(self._tally.players, line, cells)
        if file.variant_at is not None:
            variant, variants = self._variants[cells[file.variant_at]], self._tally.variants
            if variant not in variants and len(variants) < MOST_VARIANTS:
                variants[variant] = f"{file.path}, line {line}"
        if venue == "away":
            game = game.swapped()
        clues = (
            _id_code(cells[at["id"]]) if "id" in at else 0,
            self._round(cells),
            self._events[cells[at["event"]]] if "event" in at else 0,
            venue == "away",
        )
        neutral, new = game.neutral or venue == "neutral", tuple.__new__
        return new(PlayedGame, (*game[:5], date, neutral, *game[7:-1], new(Clues, clues)))

    def _with_time(self, date: datetime, line: int, cells: list[str]) -> datetime:
        if date.time() != time.min:  # the date's own cell has one
            return date
        try:
            when = self._times[cells[self._at["time"]]]
        except ValueError:
            self._tally.bad_times.add(self._file.path, line)
            when = None
        if isinstance(when, timedelta):
            return date + when if datetime.min < date < LAST_DAY else date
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


def _variant(cell: str) -> str:
    name = tidy(cell).lower()
    return "standard" if name in STANDARD else name
