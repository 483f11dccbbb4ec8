"""A cohort's members, read from a CSV file as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from eloworld.errors import InputError
from eloworld.scenario.files import read_text
from eloworld.scenario.limits import MAX_GAMES, MAX_RATING
from eloworld.scenario.names import check_name

RANGES = {
    "rating": (-MAX_RATING, MAX_RATING),
    "skill": (0, 1),
    "whim": (0, 1),
    "games": (0, MAX_GAMES),
}
COLUMNS = ("name", *RANGES)
DELIMITERS = ",;\t|"
BLANKS = {"", "-", "–", "—", "na", "n/a", "#n/a", "null", "none", "unrated"}
SUMMARY_ROWS = {"total", "totals", "grand total", "sum", "average"}

Line = tuple[int, list[str]]


def read_roster(path: Path) -> list[dict[str, Any]]:
    text = unicodedata.normalize("NFC", read_text(path))
    try:
        delimiter, header, lines = _table(text)
        members = _members(header, lines, delimiter)
    except ValueError as error:
        raise InputError(f"{path}, {error}") from None
    if not members:
        raise InputError(f"{path} lists nobody")
    return members


def _table(text: str) -> tuple[str, Line, list[Line]]:
    """Find the header, below any title, and with it the delimiter."""
    found = []
    for delimiter in DELIMITERS:
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            lines = [(reader.line_num, [" ".join(cell.split()) for cell in row]) for row in reader]
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num}: {error}") from None
        for position, (number, cells) in enumerate(lines):
            titles = [cell.lower() for cell in cells]
            if "name" in titles:
                known = len(set(titles) & set(COLUMNS))
                found.append((known, delimiter, (number, titles), lines[position + 1 :]))
                break
    if not found:
        raise ValueError(
            "line 1: no header has a column 'name'; "
            "a roster has name and any of rating, skill, whim and games"
        )
    return max(found, key=lambda candidate: candidate[0])[1:]


def _members(header: Line, lines: list[Line], delimiter: str) -> list[dict[str, Any]]:
    _check_header(*header)
    titles = header[1]
    members: list[dict[str, Any]] = []
    first_line: dict[str, int] = {}
    for number, cells in lines:
        if not any(cells) or [cell.lower() for cell in cells] == titles:
            continue
        if any(cells[len(titles) :]):
            raise ValueError(
                f"line {number}, column {len(titles) + 1}: more cells than the header has; "
                f"put a name or number that holds {delimiter!r} in double quotes"
            )
        if len(cells) == 1 and sum(title in COLUMNS for title in titles) > 1:
            raise ValueError(
                f"line {number}, column 2: '{cells[0]:.40}' stands alone; remove the line "
                f"if it is a note, or end it with {delimiter!r} if it is a name"
            )
        row = {"name": "", **dict(zip(titles, cells, strict=False))}
        member = {}
        for column in row.keys() & COLUMNS:
            try:
                member[column] = _cell(column, row[column], delimiter)
            except ValueError as error:
                raise ValueError(f"line {number}, column '{column}': {error}") from None
        if first_line.setdefault(row["name"], number) != number:
            raise ValueError(
                f"line {number}, column 'name': '{row['name']}' is on line "
                f"{first_line[row['name']]} too"
            )
        members.append(member)
    return members


def _check_header(number: int, titles: list[str]) -> None:
    """Other columns are passed over, unless one looks like a missing column misspelt."""
    missing = [column for column in COLUMNS if column not in titles]
    for title in titles:
        if title in COLUMNS and titles.count(title) > 1:
            raise ValueError(f"line {number}, column '{title}': it appears twice")
        words = re.findall(r"[a-z]+", title.replace("elo", "rating") if "elo" in title else title)
        meant = [near for word in words for near in get_close_matches(word, missing, cutoff=0.8)]
        if meant and title not in COLUMNS:
            raise ValueError(
                f"line {number}, column '{title}': call it '{meant[0]}' if it is that, "
                "or else remove it"
            )


def _cell(column: str, text: str, delimiter: str) -> str | float | None:
    if column == "name":
        if text.lower() in SUMMARY_ROWS:
            raise ValueError(f"'{text}' looks like a summary row; remove it")
        return check_name(text)
    if text.lower() in BLANKS:
        return None
    value = _number(column, text, delimiter)
    least, most = RANGES[column]
    if not least <= value <= most:
        raise ValueError(f"must be between {least:,} and {most:,}, not {text}")
    if column == "games" and not value.is_integer():
        raise ValueError(f"must be a whole number, not {text}")
    return int(value) if column == "games" else value


def _number(column: str, text: str, delimiter: str) -> float:
    is_share = RANGES[column][1] == 1
    digits = re.sub(r"(?<=\d)[ '\u2019](?=\d{3}\b)", "", text.replace("−", "-").lstrip("'"))
    exponent = ""
    if is_share and digits.endswith("%"):
        digits, exponent = digits[:-1].strip(), "e-2"
    grouped = re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?", digits)
    if grouped and not is_share:
        # A comma-separated file comes from a place where commas group thousands.
        one_mark = not grouped[2] and not grouped[3]
        is_unsure = one_mark and column == "rating" and (delimiter, grouped[1]) != (",", ",")
        if is_unsure and len(digits.lstrip("+-")) == len("1.500"):
            raise ValueError(
                f"'{text}' could be {digits.replace(grouped[1], '')} or "
                f"{float(digits.replace(',', '.')):g}; write it without a thousands separator"
            )
        if not is_unsure:  # 987.654 is a likelier rating than 987654
            digits = digits.replace(grouped[1], "")
    try:
        return float(digits.replace(",", ".") + exponent)
    except ValueError:
        raise ValueError(f"'{text}' is not a number") from None
