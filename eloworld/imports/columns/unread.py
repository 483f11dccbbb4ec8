"""Columns that have no role, but suggest that the games are rated out of order."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import pairwise

from eloworld.files.titles import listed, usual
from eloworld.imports.columns.dates import DateReader
from eloworld.imports.columns.players import Sample
from eloworld.imports.columns.roles import RoleLayout, flag
from eloworld.imports.columns.times import parse_time

# Patterns of title keys.
_MAY_BE_DATES = "(?!.*(birth|born|dob|id$)).*"
_MAY_BE_TIMES = "(?!.*(duration|length|elapsed|min|control|score|set|half|result|poss|^[hf]t$)).*"
_COUNTERS = "(game|match)(no|nr|num|number)?|no|nr|number|seq(uence)?|order"
_IDS = "(game|match)?id"
_DATE = re.compile(r"\d[-./ ]\w+[-./, ]+\d")
_CLOCK = re.compile(r"\d\d?:\d\d")
_AS_SAVED = re.compile(r"\d{4}-(\d\d)-(\d\d)")
_AS_TYPED = re.compile(r"(\d\d?)[-./](\d\d?)[-./]\d+")
MONTHS = 12

Dates = Sequence[datetime | None]


def doubts_of_order(layout: RoleLayout, sample: Sample, dates: Dates) -> Iterator[str]:
    """Each with its remedy, weightiest first. `dates` are the sample's, as they were read."""
    if layout.is_open("date"):
        yield from _unread_dates(layout, sample)
    elif "date" in layout.positions:
        yield from _swapped_dates([row[layout.positions["date"]] for row in sample])
    if layout.keeps_file_order or "time" in layout.positions:
        return
    if layout.is_open("time") and any(dates):
        yield from _unread_times(layout, sample, dates)
    if layout.is_open("round") and not layout.has_placings:
        yield from _unread_numbers(layout, sample, dates)


def _unread_dates(layout: RoleLayout, sample: Sample) -> Iterator[str]:
    titles = layout.titles
    parts = [at for part in ("year", "month", "day") for at in usual(titles, [part])[:1]]
    if len(parts) == 3 and _are_out_of_order(["-".join(row[at] for at in parts) for row in sample]):
        yield f"{listed(titles[at] for at in parts)} are not in order; join them in one column"
    for at in usual(titles, [_MAY_BE_DATES], layout.positions.values()):
        cells = [row[at] for row in sample]
        if all(map(_DATE.search, cells)) and _are_out_of_order(cells):
            yield f"'{titles[at]}' has dates that are not in order; add {flag('date', titles[at])}"


def _swapped_dates(cells: list[str]) -> Iterator[str]:
    """A spreadsheet of another country takes 11/03 for 3 November, and leaves 13/03 as text."""
    taken = list(filter(None, map(_AS_SAVED.match, cells)))
    typed = list(filter(None, map(_AS_TYPED.match, cells)))
    swappable = [found for found in taken if found[1] != found[2]]
    are_split = all(max(int(found[1]), int(found[2])) > MONTHS for found in typed)
    if typed and swappable and are_split and max(int(found[2]) for found in taken) <= MONTHS:
        yield (
            f"a spreadsheet may have swapped day and month in dates such as {swappable[0][0]}, "
            f"as it left those such as {typed[0][0]} as text; if so, type them again"
        )


def _are_out_of_order(cells: list[str]) -> bool:
    """Whichever of day and month comes first."""
    verdicts = []
    for order in ("%d/%m/%Y", "%m/%d/%Y"):
        with suppress(ValueError):
            dates = list(filter(None, map(DateReader(order, list).__getitem__, cells)))
            verdicts.append(dates != sorted(dates))
    return bool(verdicts) and all(verdicts)


def _unread_times(layout: RoleLayout, sample: Sample, dates: Dates) -> Iterator[str]:
    def seconds(cell: str) -> float:
        return (parse_time(cell) or timedelta()).total_seconds()

    for at in usual(layout.titles, [_MAY_BE_TIMES], layout.positions.values()):
        cells, title = [row[at].strip() for row in sample], layout.titles[at]
        if all(map(_CLOCK.match, cells)) and any(_steps_back(cells, seconds, dates)):
            yield (
                f"'{title}' is not in order within a day; if it is the time of day, add "
                f"{flag('time', title)}, and if not, {flag('time', '')}"
            )


def _unread_numbers(layout: RoleLayout, sample: Sample, dates: Dates) -> Iterator[str]:
    """Ids need not follow the order of play, so they count only where nothing else tells."""
    for at in usual(layout.titles, [_COUNTERS if any(dates) else f"{_COUNTERS}|{_IDS}"]):
        steps, title = _steps_back([row[at] for row in sample], int, dates), layout.titles[at]
        if steps and all(steps):
            yield f"'{title}' counts backwards; to go by it, add {flag('round', title)}"


def _steps_back(cells: list[str], parse: Callable[[str], float], dates: Dates) -> list[bool]:
    """For each game with the date of the one rated before it, whether its value is lower."""
    try:
        games = list(zip(dates, map(parse, cells), strict=True))
    except ValueError:
        return []
    if (known := list(filter(None, dates))) and known[-1] < known[0]:
        games.reverse()
    return [new < old for (before, old), (date, new) in pairwise(games) if date == before]
