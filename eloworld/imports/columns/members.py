"""Files with a column for each member of two teams: which columns those are, and their names."""

import ast
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from eloworld.files.cells import BLANKS
from eloworld.files.titles import title_key
from eloworld.imports.columns.seats import PLACES, WINNER_FIRST, WINNING_TEAM_FIRST, SeatWords

COLOURS = ("white", "black", "red", "blue", "yellow", "green", "orange", "purple", "silver", "grey")
_COLOUR_PAIRS = [SeatWords(*pair) for pair in combinations(COLOURS, 2)]
SIDE_WORDS = list(dict.fromkeys(WINNER_FIRST + WINNING_TEAM_FIRST + PLACES + _COLOUR_PAIRS))
# Patterns of the parts of a title's key.
_WORDS = sorted({word for seats in SIDE_WORDS for word in seats}, key=len, reverse=True)
_SEAT = f"(?P<seat>{'|'.join(_WORDS)})"
_TEAM = "(?:team|side|pair|t)?"
_MEMBER = "(?P<noun>player|member|user|p)"
POSITIONS = (
    "(?:def|off)(?:en[cs](?:e|ive))?|defender|attack(?:er)?|striker|goalie|keeper|goalkeeper"
    "|front|back|forward|partner|teammate|mate"
)
_LABEL = rf"(?P<label>\d\d?|[a-e]|one|two|three|four|five|{POSITIONS})"
_ENDING = "(?:player)?(?P<ending>name|id)?"
_FORMS = (
    re.compile(f"{_TEAM}{_SEAT}s?{_TEAM}{_MEMBER}?{_LABEL}?{_ENDING}"),  # team1_player2
    re.compile(f"{_TEAM}{_SEAT}{_TEAM}{_MEMBER}?(?P<ending>name|id){_LABEL}"),  # winner_name_2
    re.compile(f"{_MEMBER}{_SEAT}{_LABEL}?{_ENDING}"),  # player1_partner
    re.compile(f"{_MEMBER}?{_LABEL}{_TEAM}{_SEAT}{_TEAM}{_ENDING}"),  # player2_team1
)
SIDE_NAME = re.compile(f"{_TEAM}{_SEAT}{_TEAM}|draw|tie|")  # as a cell names one
_NOBODY = (BLANKS - {"?"}) | {"nan", "\\n"}
_LIST = re.compile(r"""\s*\[\s*(["'].*["']|\d+(\s*,\s*\d+)+)\s*\]\s*""", re.DOTALL)


class TeamColumns(NamedTuple):
    seats: SeatWords
    first: list[int]
    second: list[int]


class _Member(NamedTuple):
    at: int
    label: str  # a number, a letter or a position
    is_player: bool  # whether the title says so


def team_columns(titles: Sequence[str]) -> Iterator[TeamColumns]:
    """The ways in which the titles may list two teams, likeliest first."""
    found: defaultdict[tuple[int, str, str], list[_Member]] = defaultdict(list)
    for at, key in enumerate(map(title_key, titles)):
        for form, pattern in enumerate(() if key.isdigit() else _FORMS):  # 21 is a score
            if parts := pattern.fullmatch("playerpartner" if key == "partner" else key):
                member = _Member(at, parts["label"] or "", bool(parts["noun"]))
                # A title with no label, such as player1 beside partner1, goes with any form.
                for each in (form,) if member.label else range(len(_FORMS)):
                    found[each, parts["seat"], parts["ending"] or ""].append(member)
    for ending in ("name", "", "id") if len(found) > 1 else ():
        for form in range(len(_FORMS)):
            for seats in SIDE_WORDS:
                first, second = (_members(found.get((form, seat, ending), [])) for seat in seats)
                if not (first and second and len(first + second) > 2):
                    continue
                if seats in _COLOUR_PAIRS and second < first:  # no colour is first by custom
                    yield TeamColumns(SeatWords(*reversed(seats)), second, first)
                else:
                    yield TeamColumns(seats, first, second)


def _members(columns: list[_Member]) -> list[int]:
    """Beside red_1 and red_2, 'red' is the team; beside red_2 alone, it is a member."""
    numbered = [each for each in columns if each.label]
    if any(each.is_player for each in numbered):  # then home_1 is the score of a period
        numbered = [each for each in numbered if each.is_player or not each.label.isdigit()]
    indices = {each.label for each in numbered}
    lacks_first = bool(indices) and indices <= {"2", "3", "4", "5", "partner", "teammate", "mate"}
    bare = [each for each in columns if not each.label and (lacks_first or not indices)]
    bare = [each for each in bare if each.is_player] or bare
    return sorted({each.at for each in numbered + bare[:1]})


def listed_names(cell: str) -> list[str] | None:
    """Those of a list as JSON or Python writes it. None for any other cell."""
    if _LIST.fullmatch(cell):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                names = parse(cell.strip())
                if all(isinstance(name, str | int) for name in names):
                    return list(map(str, names))
    return None


def names_in(cell: str, separator: str | None) -> list[str]:
    if "[" in cell and (names := listed_names(cell)) is not None:
        return names
    return cell.split(separator) if separator else [cell]


def is_absent(name: str) -> bool:
    """As a partner is in a game of singles. A question mark is somebody."""
    return name.strip().lower() in _NOBODY
