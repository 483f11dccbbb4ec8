"""One file of games: its columns, and what their cells mean."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from eloworld.errors import InputError, notices
from eloworld.files.cells import BLANKS, parse_rating, tidy
from eloworld.files.tables import BadRowError, NumberedRow
from eloworld.files.titles import describe_columns, usual
from eloworld.imports.columns.dates import DateReader, UnclearDatesError
from eloworld.imports.columns.further_players import FurtherPlayers, why_no_players
from eloworld.imports.columns.guessing import guess_roles
from eloworld.imports.columns.members import listed_names
from eloworld.imports.columns.players import Sample
from eloworld.imports.columns.roles import (
    NoPlayersError,
    RoleChoices,
    RoleLayout,
    check_choices,
    columns_titled,
    flag,
    looks_like_data,
)
from eloworld.imports.columns.unread import doubts_of_order
from eloworld.imports.formats.pgn import TAG_BY_ROLE, PgnSheet
from eloworld.imports.formats.sheets import Sheet, open_sheet
from eloworld.imports.formats.text import TextFile
from eloworld.imports.memo import Value
from eloworld.imports.options import ReadingOptions
from eloworld.imports.outcomes import Outcomes
from eloworld.imports.played_game import FileTraits
from eloworld.imports.players import PlayerNames
from eloworld.imports.teams.placings import Placings
from eloworld.option_names import option
from eloworld.scenario.limits import MAX_RATING

SAMPLE = 1_000  # rows from which a column's kind is learnt
LONGEST_SAMPLE_CELL = 300


class GameFile:
    def __init__(self, text: TextFile, options: ReadingOptions) -> None:
        self.path, chosen = text.path, options.columns
        self.sheet = open_sheet(text, chosen, options.earlier.columns)
        self.is_pgn = isinstance(self.sheet, PgnSheet)
        if options.earlier.columns:
            options = replace(options, columns=(chosen := self._with_earlier_choices(options)))
        first_rows = [
            (line, [cell[:LONGEST_SAMPLE_CELL] for cell in cells])
            for line, cells in islice(self.rows(None), SAMPLE)
        ]
        sample = [cells for _, cells in first_rows]
        self.layout = layout = find_layout(self.path, self.sheet, chosen, sample)
        self.positions = at = layout.positions
        self.dates = DateReader(
            options.date_format,
            partial(self._cells, "date"),
            is_strict=not self.is_pgn,
            is_usually_day_first=options.earlier.is_day_first,
        )
        self.moments = DateReader(
            options.date_format, partial(self._cells, "time"), is_strict=False
        )
        self.placings = self._placings(first_rows) if layout.has_placings else None
        self.has_rounds, self.separator = "round" in at or "season" in at, options.team_separator
        names = layout.columns_of("first") + layout.columns_of("second")
        self.has_teams = len(names) != 2 or bool(
            self.separator or any(listed_names(cells[at]) for cells in sample for at in names)
        )
        self.further = FurtherPlayers(self.path, layout, sample)
        for line, cells in first_rows:
            self.further.check(line, cells)
        # These have no role, but can show that the file is not what it seems.
        self.player_ids = layout.player_ids()
        variants = usual(self.sheet.titles, ["variant"], at.values())[:1]
        self.variant_at = variants[0] if variants else None
        # An import may have thousands of files, so only what is needed later is kept.
        self.sample_size = len(sample)
        kept = at.keys() & {"result", "round", "venue", "time"}
        self._columns = {role: Counter(cells[at[role]] for cells in sample) for role in kept}
        self.has_sure_ids = self.sheet.has_pgn_tags or bool(chosen.get("id"))
        self.outcomes = Outcomes(
            self.path, layout, sample, self.sheet.delimiter, options, self.refusal,
            has_teams=self.has_teams,
        )  # fmt: skip
        # The columns of teams are found in more ways than by a role, and so all are read.
        wanted = [*at.values(), *self.further.columns, *self.player_ids.values(), *variants]
        self.wanted = None if self.has_teams else wanted
        self.first_date = self._first_date()
        self._digest = None if self.first_date else text.digest()
        if doubt := next(doubts_of_order(self.layout, sample, self._dates_of(sample)), None):
            notices.warning(f"{self.path}: games may be rated out of order: {doubt}")

    def describe(self) -> str:
        """How the columns were read, and which were not."""
        titles = self.sheet.met_titles if isinstance(self.sheet, PgnSheet) else self.sheet.titles
        columns = describe_columns(titles, self.layout.by_public_role())
        order = {
            True: "; dates have the day first",
            False: "; dates have the month first",
            None: "",
        }
        return f"{self.path}: {columns}{order[self.dates.is_day_first]}"

    def traits(self) -> FileTraits:
        """Whether dates were guessed is known only when the games have been read."""
        layout = self.layout
        return FileTraits(
            self.path, set(self.positions), self.first_date is not None, self.has_teams,
            layout.has_fixed_seats, layout.is_one_sided, self.has_sure_ids, self.dates.has_guessed,
            self._digest,
        )  # fmt: skip

    def rows(self, wanted: Collection[int] | None) -> Iterator[NumberedRow]:
        """For a look ahead, which passes over bad rows."""
        for line, cells in self.sheet.rows(wanted, lambda _: None):
            with suppress(BadRowError):
                if self.sheet.holds_data(line, cells):
                    yield line, self.padded(cells)

    def column(self, role: str) -> Counter[str]:
        """The results, rounds, times or venues that are in the first rows."""
        return self._columns.get(role, Counter())

    def padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (len(self.sheet.titles) - len(cells))

    def read(self, role: str, parse: Callable[[str], Value], line: int, cells: list[str]) -> Value:
        try:
            return parse(cells[self.positions[role]])
        except ValueError as error:
            raise self.refusal(line, role, error) from None

    def read_cell(self, at: int, parse: Callable[[str], Value], line: int, text: str) -> Value:
        """For a role with several columns, or for a part of a cell."""
        try:
            return parse(text)
        except ValueError as error:
            title = self.sheet.titles[at]
            raise BadRowError(f"{self.path}, line {line}, column '{title}': {error}") from None

    def identify(self, players: PlayerNames, line: int, cells: list[str]) -> None:
        for name_at, id_at in self.player_ids.items():
            players.identify(cells[name_at].strip(), cells[id_at], self.path, line)

    def refusal(self, line: int, role: str, error: ValueError) -> InputError:
        title, problem = self.sheet.titles[self.positions[role]], str(error)
        kind = "tag" if self.is_pgn else "column"
        if role == "result" and "first_score" in self.positions:
            problem = f"{problem}; to go by the scores, add {flag(role, '')}"
        elif role == "result" and not self.is_pgn:
            problem = f"{problem}; if another column says who won, add {flag(role, 'HEADER')}"
        elif role not in ("first", "second", "result"):
            problem = f"{problem} ({flag(role, '')} ignores the {kind})"
        failure = InputError if isinstance(error, UnclearDatesError) else BadRowError
        return failure(f"{self.path}, line {line}, {kind} '{title}': {problem}")

    def parse_rating(self, text: str) -> float | None:
        text = tidy(text)
        if text.lower() in BLANKS or not text.strip("?"):
            return None
        rating = parse_rating(text, self.sheet.delimiter)
        if not abs(rating) <= MAX_RATING:
            raise ValueError(f"must be between {-MAX_RATING:,} and {MAX_RATING:,}, not {text}")
        return rating or None  # chess programs give an unrated player 0

    def doubts_of_dates(self) -> Iterator[str]:
        """Known once all dates have been read."""
        if self.dates.partial is not None and self.dates.has_whole_dates:
            at = self.positions["date"]
            line = next(line for line, cells in self.rows([at]) if cells[at] == self.dates.partial)
            yield (
                f"{self.path}, line {line}: '{self.dates.partial:.40}' has no day, which "
                "puts its game first in the month or year; complete it, or add "
                f"{flag('date', '')} to keep the order of the file"
            )

    def _with_earlier_choices(self, options: ReadingOptions) -> RoleChoices:
        """A file with other titles than the run's is read by its own."""
        earlier = options.earlier.columns
        try:
            for role, title in earlier.items():
                if title:
                    columns_titled(self.sheet.titles, role, title)
            check_choices(chosen := {**earlier, **options.columns})
        except (ValueError, InputError):
            notices.info(f"{self.path} is not read as before, with {option('columns', earlier)}")
            return options.columns
        return chosen

    def _placings(self, first_rows: list[NumberedRow]) -> Placings:
        def day_of(cell: str) -> object:
            return (moment := self.dates[cell]) and moment.date()

        try:
            placings = Placings(self.layout, first_rows, self.sheet.delimiter, day_of)
        except ValueError as error:
            raise InputError(f"{self.path}: {error}") from None
        for warning in placings.warnings:
            notices.warning(f"{self.path}: {warning}")
        return placings

    def _dates_of(self, sample: Sample) -> list[datetime | None]:
        """None for all if one is bad, which is told when the games are read."""
        if self.first_date is not None:
            with suppress(ValueError):
                return [self.dates[cells[self.positions["date"]]] for cells in sample]
        return [None] * len(sample)

    def _first_date(self) -> datetime | None:
        if "date" not in self.positions:
            return None
        for line, cells in self.rows(self.wanted):
            with suppress(BadRowError):
                is_played = self.placings or self.outcomes.points(line, cells) is not None
                if is_played and (date := self.read("date", self.dates.__getitem__, line, cells)):
                    return date
        return None

    def _cells(self, role: str) -> Iterator[str]:
        at = self.positions[role]
        return (cells[at] for _, cells in self.rows([at]))


def find_layout(path: Path, sheet: Sheet, chosen: RoleChoices, sample: Sample) -> RoleLayout:
    titles = sheet.titles
    # A site's JSON also has its own keys, and whoever names the players by those has no tags.
    if isinstance(sheet, PgnSheet) or (sheet.has_pgn_tags and "first" not in chosen):
        chosen = {**TAG_BY_ROLE, **chosen}
    try:
        layout = RoleLayout(titles, chosen, sample)
        guess_roles(layout, sample)
    except NoPlayersError as error:
        raise InputError(f"{path}: {why_no_players(titles, sample, str(error))}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None
    if any(looks_like_data(titles[place]) for place in layout.positions.values()):
        notices.warning(f"{path}: its header looks like a game; if it is one, add a header")
    return layout
