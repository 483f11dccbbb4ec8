"""A schedule's fixtures, read from a CSV file."""

import re
from pathlib import Path
from typing import Any

from eloworld.errors import InputError, notices
from eloworld.files.cells import parse_rating, parse_share, unescaped
from eloworld.files.tables import find_table
from eloworld.files.text import read_text
from eloworld.files.titles import describe_columns, title_key, titled
from eloworld.scenario.limits import MAX_TIME

REQUIRED = ("time", "first", "second")
NEUTRAL = dict.fromkeys(("true", "yes", "1"), True) | dict.fromkeys(("false", "no", "0", ""), False)


def read_fixtures(path: Path) -> list[dict[str, Any]]:
    text = read_text(path)
    table = find_table(path, lambda: [text], _likeness)
    roles = [*REQUIRED, *{"neutral"} & set(map(title_key, table.titles))]
    try:
        positions = {role: titled(table.titles, role) for role in roles}
    except ValueError as error:
        raise InputError(f"{path}, line {table.header_line}: {error}") from None
    fixtures = []
    for line, cells in table.rows():
        fixture = {}
        for role, at in positions.items():
            try:
                fixture[role] = _cell(role, cells[at] if at < len(cells) else "", table.delimiter)
            except ValueError as error:
                raise InputError(f"{path}, line {line}, column '{role}': {error}") from None
        if fixture["first"] == fixture["second"]:
            raise InputError(f"{path}, line {line}: '{fixture['first']}' cannot play itself")
        fixtures.append(fixture)
    if not fixtures:
        raise InputError(f"{path} lists no fixtures")
    notices.info(f"{path}: {describe_columns(table.titles, positions)}")
    return fixtures


def _likeness(titles: list[str]) -> float:
    return len(set(REQUIRED).intersection(map(title_key, titles))) / len(REQUIRED)


def _cell(role: str, text: str, delimiter: str) -> str | float | bool:
    if role == "neutral":
        if text.lower() not in NEUTRAL:
            raise ValueError(f"must be true or false, not '{text:.40}'")
        return NEUTRAL[text.lower()]
    if not text:
        raise ValueError("is empty")
    return _time(text, delimiter) if role == "time" else unescaped(text)


def _time(text: str, delimiter: str) -> float:
    if re.fullmatch(r"[\d.,' ]+(e[+-]?\d+)?", text, re.IGNORECASE):
        may_group_thousands = "," in text or delimiter != ","
        time = parse_rating(text, delimiter) if may_group_thousands else parse_share(text)
        if time <= MAX_TIME:
            return time
    raise ValueError(
        f"must be a time from 0 to {MAX_TIME:,}, such as a day's number, not '{text:.40}'"
    )
