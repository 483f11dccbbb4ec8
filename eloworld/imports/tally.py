"""What one reading of the files found: what was left out, and what is doubtful."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from eloworld.errors import InputError, ListedError, notices
from eloworld.imports.players import PlayerNames
from eloworld.option_names import option
from eloworld.words import counted

MOST_BAD_ROWS_LISTED = 20
MOST_WORDS_LISTED = 10
LEFT_OUT = {
    "unplayed": ("unplayed game", None),
    "bye": ("bye", None),
    "unknown player": ("game with an unknown player", "games with an unknown player"),
    "lone": ("game of one side", "games of one side"),
    "bad": ("bad row", None),
    "repeat": ("repeat", None),
}


@dataclass
class Places:
    """How often something was met, and where first."""

    count: int = 0
    first: str = ""

    def add(self, path: object, line: int) -> None:
        self.count += 1
        self.first = self.first or f"{path}, line {line}"

    def __str__(self) -> str:
        return f"{self.count:,}, from {self.first}"


@dataclass
class ImportTally:
    games: int = 0
    players: PlayerNames = field(default_factory=PlayerNames)
    left_out: Counter[str] = field(default_factory=Counter)  # by a key of LEFT_OUT
    bad_rows: list[str] = field(default_factory=list)  # the first few
    undated: Places = field(default_factory=Places)
    bad_times: Places = field(default_factory=Places)
    blank: Places = field(default_factory=Places)
    maybe_drawn: Places = field(default_factory=Places)
    cut_short: Places = field(default_factory=Places)
    lone: Places = field(default_factory=Places)
    uneven: Places = field(default_factory=Places)
    unplaced: Counter[str] = field(default_factory=Counter)  # by the cell, such as DNF
    variants: dict[str, str] = field(default_factory=dict)  # where each was first met
    warnings: list[str] = field(default_factory=list)
    last_date: datetime | None = None

    def add_bad_row(self, error: InputError) -> None:
        self.left_out["bad"] += 1
        if len(self.bad_rows) < MOST_BAD_ROWS_LISTED:
            self.bad_rows.append(str(error))

    def refusal(self) -> InputError:
        count, skip = self.left_out["bad"], option("skip_bad_rows")
        if count == 1:
            remedy = f". It is the only bad row; correct it, or add {skip}" if self.games else ""
            return InputError(self.bad_rows[0] + remedy)
        remedy = f"correct them, or add {skip}" if self.games else "no row is a game"
        which = ":" if count == len(self.bad_rows) else f". The first {len(self.bad_rows)}:"
        return ListedError(f"{count:,} bad rows; {remedy}{which}", *self.bad_rows)

    def warn(self) -> None:
        for warning in self.warnings:
            notices.warning(warning)
        for row in self.bad_rows:
            notices.warning(f"skipped {row}")
        if unlisted := self.left_out["bad"] - len(self.bad_rows):
            notices.warning(f"skipped {counted(unlisted, 'more bad row')}")
        self.players.warn()
        if self.undated.count:
            notices.warning(
                f"games without a date ({self.undated}) take that of the game before; "
                f"to do without dates, add {option('columns', {'date': ''})}"
            )
        if self.bad_times.count:
            notices.warning(
                f"games whose time of day cannot be read ({self.bad_times}) keep their place in "
                "the file; write it as 19:30"
            )
        if self.cut_short.count:
            notices.warning(
                f"games that are cut short before their result ({self.cut_short}) are left out as "
                "unplayed; if they were played, complete them"
            )
        if self.maybe_drawn.count:
            notices.warning(
                f"games with a blank result ({self.maybe_drawn}) are left out as unplayed, but may "
                f"be draws; if they are, add {option('blank_is_draw')}"
            )
        elif self.blank.count:
            notices.info(f"games with a blank result ({self.blank}) are taken as unplayed")
        if self.lone.count:
            notices.warning(
                f"games with only one side ({self.lone}) are left out; if such a row belongs to "
                "another game, correct its game or its side"
            )
        if self.uneven.count:
            notices.info(
                f"in games whose sides differ in size ({self.uneven}), each side is rated at the "
                "mean of its members"
            )
        if self.unplaced:
            words = self.unplaced.most_common(MOST_WORDS_LISTED)
            listed = ", ".join(f"'{word:.40}' ({count:,})" for word, count in words)
            notices.info(f"those who are placed {listed} share their game's last place")
        if len(self.variants) > 1:
            firsts = "; ".join(f"'{name:.40}' from {at}" for name, at in self.variants.items())
            notices.warning(f"variants are rated together ({firsts}); import each by itself")

    def note_left_out(self) -> None:
        if parts := [counted(number, *LEFT_OUT[why]) for why, number in self.left_out.items()]:
            notices.info(f"Left out: {', '.join(parts)}.")
