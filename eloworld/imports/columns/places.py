"""The ways in which files say where a player finished."""

import re
from collections.abc import Sequence
from math import inf

from eloworld.files.cells import BLANKS, tidy
from eloworld.imports.columns.results import DRAWS, POINTS, WIN_OR_LOSS, parse_score

UNPLACED = inf  # behind all who finished
_PLACE = re.compile(r"(?:[t=#p] ?-?)?(\d+)(?:st|nd|rd|th)?[.=t*°º†]?")
_DURATION = re.compile(r"\+?(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
_NOT_FINISHED = re.compile(
    r"dn[a-z]{1,2}|ds?q|nc|ret\.?|retired|w/?d|withdr\w+|disq\w+|excl?|excluded|mc|cut|out|otl|nq"
    r"|lap(ped)?|abd|ab|ocs|bfd|ufd|pu|ur|fell|[rdewfn]|(did )?not \w+|unclassified|nan|\\n"
)
_WITH_A_CAUSE = re.compile(r"(dn[a-z]|ds?q|nc|ret|retired|wd|disqualified)\b[ .:,(-]+[^\W\d].*")
_WORDS = POINTS | WIN_OR_LOSS | dict.fromkeys(DRAWS - {"t", "x"}, 0.5)
_WORDS |= {"yes": 1.0, "y": 1.0, "x": 1.0, "winner": 1.0, "no": 0.0, "n": 0.0}
_WORDS |= {"loser": 0.0, "fail": 0.0, "1.0": 1.0, "0.0": 0.0}


def parse_number(cell: str, delimiter: str, *, is_place: bool) -> float | None:
    """A place, a time or a score. None for one who did not finish, and for a blank."""
    text = tidy(cell).lower().lstrip("'")
    if text in BLANKS or _NOT_FINISHED.fullmatch(text) or _WITH_A_CAUSE.fullmatch(text):
        return None
    if is_place and (found := _PLACE.fullmatch(text)):
        return float(found[1])
    if is_place and (found := _DURATION.fullmatch(text)):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
        return 3600 * hours + 60 * minutes + seconds
    try:
        return parse_score(text, delimiter)
    except ValueError:
        kind = "place" if is_place else "score"
        raise ValueError(f"'{cell:.40}' is not a {kind}, or a word such as DNF") from None


def with_gaps_added(cells: Sequence[str], values: Sequence[float]) -> list[float]:
    """Beside a time with no sign, +2.5 is a gap to the winner. In golf, all over par have one."""
    pairs = [(cell.lstrip("'"), value) for cell, value in zip(cells, values, strict=True)]
    best = min((value for cell, value in pairs if cell[:1].isdigit() and value < inf), default=0)
    return [value + best if cell.startswith("+") else value for cell, value in pairs]


def parse_won(cell: str) -> float | None:
    """1 for a win, and None for a blank."""
    text = cell.strip().lower()
    if text not in _WORDS and text not in BLANKS:
        raise ValueError(f"'{cell:.40}' is not a win, a draw or a loss, or the winner's name")
    return _WORDS.get(text)
