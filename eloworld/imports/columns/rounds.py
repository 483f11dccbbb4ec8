"""Rounds and seasons, as numbers that grow in the order of play. What is unknown is NaN."""

import re
from collections.abc import Iterable
from math import log2, nan

FINAL = 1_000.0
SEASON = 10_000  # more than any round
_NAMED = {
    r"rr|round ?robin|group stage|groups?": 0,
    r"wild ?card( round)?": FINAL - 3,
    r"qf|quarter[ -]?finals?|division(al)?( round)?": FINAL - 2,
    r"sf|semi[ -]?finals?|conf(erence)? ?champ\w*": FINAL - 1,
    r"br|bronze.*|(3rd|third)[ -]place.*": FINAL - 0.5,
    r"f|(the )?finals?|super ?bowl": FINAL,
}
# In PGN, 3.2 is the second game or board of the third round.
_NUMBERED = re.compile(
    r"(?:r|rd|round|runde|ronde|w|wk|gw|md|(?:match|game)? ?(?:week|day))?[ .#]*"
    r"(\d{1,15})(?:\.(\d{1,3}))?(?:\.(\d{1,3}))?(?:(?:st|nd|rd|th)(?: round)?)?"
)
_PLAYERS_LEFT = re.compile(r"(r|round of |last |1/)(2|4|8|16|32|64|128|256)(?:[ -]?finals?)?")


def counts_down(cells: Iterable[str]) -> bool:
    """Whether R16 is the round of 16, as in tennis, and not the sixteenth."""
    numbered = filter(None, (re.fullmatch(r"r(\d+)", cell.strip().lower()) for cell in cells))
    return {found[1] for found in numbered} <= {"16", "32", "64", "128", "256"}


def parse_round(cell: str, *, is_knockout: bool) -> float:
    text = " ".join(cell.lower().split())
    if (found := _PLAYERS_LEFT.fullmatch(text)) and (is_knockout or found[1] != "r"):
        return FINAL - log2(int(found[2])) + (found[1] != "1/")
    if found := _NUMBERED.fullmatch(text):
        return sum(int(part) / 1000**depth for depth, part in enumerate(found.groups("0")))
    if found := re.fullmatch(r"q(\d)", text):  # qualifying
        return int(found[1]) - 10
    return next((place for name, place in _NAMED.items() if re.fullmatch(name, text)), nan)


def parse_season(cell: str) -> float:
    found = re.fullmatch(r"(?:season ?|s)?(\d{1,4})(?:[-–/]\d{2,4}|\.0)?", cell.strip().lower())
    return int(found[1]) * SEASON if found else nan
