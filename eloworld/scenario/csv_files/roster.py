"""A cohort's members, read from a CSV file as spreadsheets and rating lists save it."""

import re
from pathlib import Path
from typing import Any

from eloworld.errors import InputError, notices
from eloworld.files.cells import BLANKS, parse_count, parse_rating, parse_share, unescaped
from eloworld.files.tables import SavedTable, find_table
from eloworld.files.text import read_text
from eloworld.files.titles import describe_columns
from eloworld.scenario.csv_files.roster_columns import ColumnChoices, RosterColumns
from eloworld.scenario.limits import MAX_ACTIVITY, MAX_GAMES, MAX_RATING, MIN_ACTIVITY
from eloworld.scenario.names import check_name

RANGES = {
    "rating": (-MAX_RATING, MAX_RATING),
    "skill": (0, 1),
    "whim": (0, 1),
    "games": (0, MAX_GAMES),
    "skill_sd": (0, 1),
    "level": (0, 1),
    "activity": (MIN_ACTIVITY, MAX_ACTIVITY),
}
SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "average"}
# Under these titles, chess lists give an unrated player 0.
ZERO_IS_UNRATED = re.compile(r"rtn?g|elo|fide|uscf", re.IGNORECASE)

Member = dict[str, Any]


def read_roster(
    path: Path, columns: ColumnChoices | None = None, *, cohort: str = "NAME"
) -> list[Member]:
    """`columns` is the cohort's setting of that name; `cohort` only makes messages exact."""
    choices = RosterColumns({} if columns is None else columns, cohort)
    text = read_text(path)
    table = find_table(path, lambda: [text], choices.likeness)
    try:
        positions = choices.positions(table.titles)
    except ValueError as error:
        raise InputError(f"{path}, line {table.header_line}: {error}") from None
    members = _members(table, positions, choices)
    if not members:
        raise InputError(f"{path} lists no agents")
    _report(table, positions, choices)
    return members


def _members(table: SavedTable, positions: dict[str, int], choices: RosterColumns) -> list[Member]:
    members = []
    first_line: dict[str, int] = {}
    for line, cells in table.rows():
        place = f"{table.path}, line {line}"
        row = {"name": ""} | {role: cells[at] for role, at in positions.items() if at < len(cells)}
        if not any(row.values()) and sum(map(bool, cells)) == 1:
            notices.info(f"{place}: passed over the note '{max(cells):.40}'")
            continue
        if len(cells) == 1 and len(positions) > 1:
            raise InputError(
                f"{place}, column 2: '{cells[0]:.40}' is the only cell; remove the line "
                f"if it is a note, or end it with {table.delimiter!r} if it is a name"
            )
        member = {}
        for role, text in row.items():
            title = table.titles[positions[role]]
            try:
                member[role] = _cell(role, title, text, table.delimiter)
                if role == "name" and (met := first_line.setdefault(unescaped(text), line)) != line:
                    raise ValueError(f"'{text}' is on line {met} too")
            except ValueError as error:
                was_guessed = role not in ("name", title.lower(), *choices.chosen)
                way_out = f"; to ignore the column, add {choices.setting(role, False)}"
                raise InputError(
                    f"{place}, column '{title}': {error}{way_out if was_guessed else ''}"
                ) from None
        members.append(member)
    return members


def _cell(role: str, title: str, text: str, delimiter: str) -> str | float | None:
    if role == "name":
        if text.lower() in SUMMARY_ROWS:
            raise ValueError(f"'{text}' looks like a summary row; remove it")
        return check_name(unescaped(text))
    if text.lower() in BLANKS:
        return None
    if role == "rating":
        value = parse_rating(text, delimiter)
        if value == 0 and ZERO_IS_UNRATED.search(title):
            return None
    else:
        value = parse_count(text) if role == "games" else parse_share(text)
    least, most = RANGES[role]
    if not least <= value <= most:
        raise ValueError(f"must be between {least:,} and {most:,}, not {text}")
    if role == "games" and not value.is_integer():
        raise ValueError(f"must be a whole number, not {text}")
    return int(value) if role == "games" else value


def _report(table: SavedTable, positions: dict[str, int], choices: RosterColumns) -> None:
    notices.info(f"{table.path}: {describe_columns(table.titles, positions)}")
    others = [at for at, title in enumerate(table.titles) if title and at not in positions.values()]
    if others and not {"rating", "skill"} & {*positions, *choices.chosen}:
        rows = [cells for _, cells in table.rows()]

        def rating_like_cells(at: int) -> int:
            cells = (row[at] for row in rows if at < len(row))
            return sum(bool(re.fullmatch(r"[12]?\d{3}([.,]\d+)?\D?", cell)) for cell in cells)

        likeliest = max(others, key=rating_like_cells)
        title = table.titles[likeliest] if rating_like_cells(likeliest) else "TITLE"
        notices.warning(
            f"{table.path}: no rating or skill was read, so everybody gets the cohort's; "
            f"if a column holds ratings, name it, as in {choices.setting('rating', title)}"
        )
