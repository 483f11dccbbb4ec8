"""The roles that a title alone does not prove. A column gets one only if its cells look it."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, time
from math import isnan

from eloworld.files.cells import BLANKS
from eloworld.files.titles import title_key, usual
from eloworld.imports.columns.dates import DateReader, looks_like_date
from eloworld.imports.columns.players import Sample
from eloworld.imports.columns.results import DRAWN_STATUSES, scoreline
from eloworld.imports.columns.roles import SCORELINE_TITLES, RoleLayout, flag
from eloworld.imports.columns.rounds import parse_round, parse_season
from eloworld.imports.columns.times import are_shares_of_days, parse_time
from eloworld.imports.columns.venues import Venues

# Patterns of title keys, likeliest first.
TIME_TITLES = (
    "(game|match|local|utc)?time(ofday|played|utc|local|[ecmp]s?t|gmt|cet)?",
    "hour|uhrzeit|zeit|heure|hora|ora",
    "(start|kickoff|ko|tipoff|begin)(time)?(utc|local|et)?|(started|played)(at)?|timestamp|datetime",
    "(end|finish)time|(ended|finished)(at)?",
)
ROUND_TITLES = (
    "(round|rd|rnd|runde|ronde|ronda|jornada|spieltag)(no|nr|num|number)?",
    "(game|match|schedule)?(week|wk)(no|num|number)?|matchday|gw",
)
EVENT_TITLES = ("(event|tournament|tourney)id", "(event|tournament|tourney|competition)(name)?")
ID_TITLES = ("game(id|uuid|pk|url|link)", "(match|battle|fixture)(id|uuid|url|link)", "(uu)?id|url")
VENUE_TITLES = (
    "(is|was|at)?(home|away)(game)?|home(or)?away|han?|venue|(game)?location|loc|site|ground|where",
    "colou?r|side|(unnamed\\d+)?",
)
STATUS_TITLES = ("(game|victory)?status|termination|(end)?reason",)
USUAL_SHARE = 0.9  # of a column's cells must fit its role; the rest may be typing errors


def guess_roles(layout: RoleLayout, sample: Sample) -> None:
    def column(at: int) -> list[str]:
        return [cells[at] for cells in sample if cells[at].strip(" ?:").lower() not in BLANKS]

    def guess(role: str, tiers: Sequence[str], fits: Callable[[int], object]) -> None:
        if layout.is_open(role):
            taken = set(layout.read_columns()) - set(layout.columns_of("game"))
            found = (at for tier in tiers for at in usual(layout.titles, [tier], taken))
            layout.settle(role, [at for at in found if fits(at)][:1])

    def has_numbers(parse: Callable[[str], float]) -> Callable[[int], bool]:
        return lambda at: not all(isnan(parse(cell)) for cell in set(column(at)))

    dated = [
        at
        for at in layout.doubtful_dates()
        if any(looks_like_date(cell, layout.titles[at]) for cell in column(at)[:1])
    ]
    layout.settle("date", dated)
    if "date" in layout.positions:
        guess("time", TIME_TITLES, lambda at: _are_times(layout.titles[at], column(at)))
    elif "time" in layout.positions:
        raise ValueError(f"a time of day needs a date; add {flag('date', 'HEADER')}")
    if not layout.keeps_file_order:
        guess("round", ROUND_TITLES, has_numbers(lambda text: parse_round(text, is_knockout=True)))
        if "date" not in layout.positions:
            guess("season", ["season|year"], has_numbers(parse_season))
    if "round" in layout.positions:
        guess("event", EVENT_TITLES, column)
    if layout.has_placings:
        return
    if "first_score" not in layout.positions:
        guess("score", SCORELINE_TITLES, lambda at: _mostly(scoreline, column(at)))
    if layout.is_one_sided:
        guess("venue", VENUE_TITLES, lambda at: _are_venues(layout.titles[at], column(at)))
    if "result" in layout.positions and not layout.is_winner_first:
        guess("status", STATUS_TITLES, lambda at: _explains_blanks(layout, sample, at))
    guess("id", ID_TITLES, lambda at: column(at) and _are_ids(layout, sample, at))


def _mostly(parse: Callable[[str], object], cells: Sequence[str]) -> bool:
    fitting = 0
    for cell in cells:
        with suppress(ValueError):
            fitting += parse(cell) not in (None, False)
    return fitting > 0 and fitting >= min(USUAL_SHARE * len(cells), max(len(cells) - 1, 2))


def _may_be_duration(cell: str) -> bool:
    """Such as a game's length of 2:45, or a time control of 1800 seconds."""
    if re.fullmatch(r"\d{4}", cell):
        return int(cell) % 60 == 0
    return bool(re.fullmatch(r"([0-5]|00):\d\d(:\d\d)?|\d{1,3}|\d\.\d+", cell))


def _are_times(title: str, cells: list[str]) -> bool:
    cells = [cell for cell in cells if any(map(str.isdigit, cell))]
    if are_shares_of_days(cells):
        return True
    if title_key(title) != "hour" and all(map(_may_be_duration, cells)):
        return False
    moments = DateReader("%d/%m/%Y", list)
    return _mostly(parse_time, cells) or _mostly(
        lambda cell: (
            looks_like_date(cell, "") and (moments[cell] or datetime.min).time() != time.min
        ),
        cells,
    )


def _are_venues(title: str, cells: list[str]) -> bool:
    return _mostly(Venues(title, cells).parse, cells)


def _explains_blanks(layout: RoleLayout, sample: Sample, at: int) -> bool:
    """Lichess names no winner of a draw."""
    is_of_winners = "winn" in layout.titles[layout.positions["result"]].lower()
    return is_of_winners or any(cells[at].lower() in DRAWN_STATUSES for cells in sample)


def _are_ids(layout: RoleLayout, sample: Sample, at: int) -> bool:
    """Not if one is shared by other players, or by the games of a match."""
    found = layout.positions
    outcome = [found[role] for role in ("result", "first_score", "second_score") if role in found]
    players: dict[str, set[str]] = {}
    outcomes: dict[tuple[str, str], list[str]] = {}
    conflicts = 0
    for cells in sample:
        if cells[at].strip().lower() in BLANKS:
            continue
        first, second = (cells[found[seat]].strip().lower() for seat in ("first", "second"))
        if players.setdefault(cells[at], {first, second}) != {first, second}:
            return False
        result = [cells[each] for each in outcome]
        owner = first if layout.is_one_sided else ""
        conflicts += outcomes.setdefault((cells[at], owner), [first, *result]) != [first, *result]
    parts = usual(layout.titles, ["(game|map|set|leg|frame)(no|num|number|name)?"])
    return conflicts <= 1 and not (parts and "match" in layout.titles[at].lower())
