"""Binding `:name` in a user's query. Values go to the database apart from the text."""

import re
from collections.abc import Mapping
from math import isnan
from typing import Any

from eloworld.errors import InputError, suggest
from eloworld.scenario.overrides import plain

Value = bool | int | float | str | None
COMMENT_MARKS = re.compile(r"/\*|\*/")
# A parameter, or else one of the things in Postgres's SQL inside which a colon is only a colon.
POSTGRES_TOKEN = re.compile(
    r"""
    (?<![\w$])[eE]'(?:\\.|''|[^'\\])*' | '[^']*' | "[^"]*" | --[^\r\n]* | /\* | ::
    | (?<![\w$])(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag) | :(?P<name>[^\W\d]\w*)
    """,
    re.DOTALL | re.VERBOSE,
)


class Bindings(dict[str, Value]):
    """Only values that both databases take alike."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        if not isinstance(params, Mapping):
            raise InputError("params: must map names to values, such as {'run': 1} for :run")
        super().__init__({str(name): _checked(name, plain(each)) for name, each in params.items()})

    def __missing__(self, name: str) -> Value:
        raise InputError(f"params: no value for :{name}; {suggest(name, self)}")

    def for_postgres(self, sql: str) -> tuple[str, list[Value]]:
        """The text with $1, $2 and so on, and their values."""
        names: list[str] = []
        text, position = "", 0
        while token := POSTGRES_TOKEN.search(sql, position):
            end = comment_end(sql, token.start()) if token[0] == "/*" else token.end()
            if (name := token["name"]) is None:
                text += sql[position:end]
            elif (value := self[name]) is None:  # bound, it would need a type
                text += f"{sql[position : token.start()]} null"
            else:
                names += [name] * (name not in names)
                text += f"{sql[position : token.start()]}(${names.index(name) + 1}::{_type(value)})"
            position = end
        return text + sql[position:], [self[name] for name in names]


def comment_end(sql: str, start: int) -> int:
    """Just past the comment that opens at `start`. In Postgres, comments nest."""
    depth = 0
    for mark in COMMENT_MARKS.finditer(sql, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(sql)


def _checked(name: str, value: object) -> Value:
    if not isinstance(value, Value):
        raise InputError(f"params: :{name} must be a number, text or None, not {value!r:.60}")
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise InputError(f"params: :{name} does not fit in 64 bits")
    if isinstance(value, str) and "\0" in value:
        raise InputError(f"params: :{name} contains a NUL")
    return None if isinstance(value, float) and isnan(value) else value  # SQLite has no NaN


def _type(value: Value) -> str:
    """Named, since Postgres cannot infer one in `:name is null`."""
    if isinstance(value, bool):
        return "boolean"
    if isinstance(value, int):
        return "integer" if abs(value) < 2**31 else "bigint"
    return "float8" if isinstance(value, float) else "text"
