"""Joins such as `b.game_number = a.game_number + 2`, made quick in SQLite.

It indexes one side of the join, chosen blindly, and only by a column that stands alone in a
condition. If that is the wrong side, each row searches a whole career.
"""

import re

from eloworld.store.sql.code import code_of

COUNTER = r"\w+\.(?:game_number|seq)"  # whole numbers, for which the two ways agree exactly
TERM = rf"(?:{COUNTER}|\d+)"
SUM = rf"{TERM}(?:\s*[+-]\s*{TERM})?"
END = r"\s*(?:[);]|\Z|\b(?:and|where|join|inner|left|cross|group|order|limit|window|union)\b)"
EQUATION = re.compile(rf"\b(?:on|and|where)\s+(({SUM})\s*=\s*({SUM}))(?={END})", re.IGNORECASE)
SIGNED_TERM = re.compile(rf"([+-]?)\s*({TERM})", re.IGNORECASE)


def with_offsets_both_ways(sql: str) -> str:
    """Each such condition is solved for each of its two columns."""
    for found in reversed(list(EQUATION.finditer(code_of(sql)))):
        terms = [*_terms(found[2], 1), *_terms(found[3], -1)]
        columns = {sign: name for sign, name in terms if not name.isdigit()}
        offset = sum(sign * int(digits) for sign, digits in terms if digits.isdigit())
        if len(terms) == 3 and len(columns) == 2 and offset:
            added, taken = columns[1], columns[-1]
            both = f"({added} = {taken} - ({offset}) and {taken} = {added} + ({offset}))"
            sql = sql[: found.start(1)] + both + sql[found.end(1) :]
    return sql


def _terms(side: str, sign: int) -> list[tuple[int, str]]:
    """With the signs that they have when all are moved to the left."""
    return [(-sign if mark == "-" else sign, term) for mark, term in SIGNED_TERM.findall(side)]
