"""Postgres's standard deviations for SQLite, as aggregates and as window functions."""

import re
import sqlite3
from functools import partial
from math import isfinite, isqrt
from typing import Any

from eloworld.store.sql.code import code_of

# Each function, and how many fewer than the number of values it divides by.
FUNCTIONS = {"stddev_samp": 1, "stddev": 1, "stddev_pop": 0}
FRACTION_BITS = 1074  # times 2 to this power, every double is a whole number
NAME = rf"\b(?:{'|'.join(FUNCTIONS)})\b"
# A frame with both ends on one side of the current row.
ONE_SIDED = re.compile(
    r"\b(preceding|following)\s+and\b(?:(?!\b(?:preceding|following|current)\b).)*\b\1(?=\s*\))",
    re.DOTALL | re.IGNORECASE,
)


class RunningDeviation:
    """Its sums are exact, so a value that leaves a window leaves no rounding behind."""

    def __init__(self, lost_degrees: int) -> None:
        self._lost_degrees = lost_degrees
        self._count = self._infinite = self._sum = self._squares = 0

    def step(self, value: Any, weight: int = 1) -> None:
        if value is None:
            return
        if not isfinite(value):
            self._infinite += weight
            return
        numerator, denominator = value.as_integer_ratio()
        shift = FRACTION_BITS + 1 - denominator.bit_length()
        self._count += weight
        self._sum += weight * numerator << shift
        self._squares += weight * numerator**2 << 2 * shift

    def inverse(self, value: Any) -> None:
        self.step(value, -1)

    def value(self) -> float | None:
        count, degrees = self._count, self._count - self._lost_degrees
        if degrees <= 0 or self._infinite:
            return None
        variance = (count * self._squares - self._sum**2) // (count * degrees)
        return isqrt(variance) / (1 << FRACTION_BITS)

    finalize = value


def with_stddev(driver: sqlite3.Connection, sql: str) -> str:
    """Add the functions if the query names one, and give the text to run.

    Python's sqlite3 crashes the process when a window function is asked for its value before it
    has had a row. So the two forms that can bring that about are put in other words.
    """
    if not re.search(rf"{NAME}\s*\(", code_of(sql, FUNCTIONS), re.IGNORECASE):
        return sql
    for name, lost_degrees in FUNCTIONS.items():
        make: Any = partial(RunningDeviation, lost_degrees)
        driver.create_window_function(name, 1, make)
    # This changes no frame, but makes SQLite compute each one afresh.
    for frame in reversed(list(ONE_SIDED.finditer(code_of(sql, FUNCTIONS)))):
        sql = f"{sql[: frame.end()]} exclude no others{sql[frame.end() :]}"
    return _without_window_filters(sql)


def _without_window_filters(sql: str) -> str:
    """`f(X) filter (where C) over` becomes `f(case when C then X end) over`."""
    code = code_of(sql, FUNCTIONS)
    for call in re.finditer(rf"{NAME}\s*\((?:\s*all\b)?", code, re.IGNORECASE):
        value_end = _closing(code, call.end())
        if clause := re.compile(r"\)\s*filter\s*\(\s*where\b", re.I).match(code, value_end):
            end = _closing(code, clause.end())
            if re.compile(r"\)\s*over\b", re.I).match(code, end):
                case = (
                    f" case when {sql[clause.end() : end]} then {sql[call.end() : value_end]} end"
                )
                return _without_window_filters(sql[: call.end()] + case + sql[end:])
    return sql


def _closing(code: str, start: int) -> int:
    """Where the bracket that is open at `start` is closed."""
    depth = 1
    for position in range(start, len(code)):
        depth += (code[position] == "(") - (code[position] == ")")
        if not depth:
            return position
    return len(code)
