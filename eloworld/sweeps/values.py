"""The values that a sweep varies: typed after `--vary`, or from Python and spelled that way."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from typing import Any

from eloworld.errors import InputError
from eloworld.option_names import unless_on_page
from eloworld.scenario.overrides import plain
from eloworld.scenario.toml_text import toml_key, toml_value

USUAL_SEEDS = 10
MAX_SETTINGS = 10_000
# A quote opens a string only where a TOML value can begin, so that a bare O'Brien stays a word.
TOKEN = re.compile(r"""(?<![^\s,=\[{])(?:"(?:\\.|[^"\\])*"|'[^']*')|.""", re.DOTALL)

Vary = Mapping[str, Iterable[Any]]


class Spelled(str):
    """A value that is TOML text already, and keeps its spelling as its label."""


def parse_varied(options: Iterable[str]) -> dict[str, list[str]]:
    """Turn KEY=A,B,C texts into each key's values, still as TOML text."""
    varied: dict[str, list[str]] = {}
    for option in options:
        key, equals, listed = (part.strip() for part in option.partition("="))
        values = _split(listed)
        if not (key and equals and all(values)):
            raise InputError(f"'{option}' is not KEY=A,B,C, such as rating.k=16,32")
        if key in varied:
            place = unless_on_page("--vary", "field")
            raise InputError(f"{key}: is varied twice; list all its values in one {place}")
        varied[key] = list(map(Spelled, values))
    return varied


def parse_baseline(texts: Iterable[str]) -> dict[str, str]:
    baseline: dict[str, str] = {}
    for text in texts:
        key, _, value = (part.strip() for part in text.partition("="))
        if not (key and value):
            raise InputError(f"baseline: '{text}' is not KEY=VALUE, such as rating.k=32")
        if baseline.setdefault(key, value) != value:
            raise InputError(f"baseline: {key} is given two values")
    return baseline


def spell_varied(vary: Vary | None) -> dict[str, list[str]]:
    vary = {} if vary is None else vary
    if not isinstance(vary, Mapping) or not all(isinstance(key, str) for key in vary):
        raise InputError("vary: must map keys to lists of values, such as {'rating.k': [16, 32]}")
    varied: dict[str, list[str]] = {}
    for key, values in vary.items():
        # A set has no first value for the others to be compared with.
        if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
            raise InputError(f"{key}: needs a list of values, not {values!r:.60}")
        varied[key] = [Spelled(_spell(key, plain(value))) for value in values]
        if not varied[key]:
            raise InputError(f"{key}: needs at least one value")
    return varied


def _split(listed: str) -> list[str]:
    """Cut at the commas that lie outside brackets, braces and quotes."""
    values, depth = [""], 0
    for token in TOKEN.findall(listed):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and depth == 0:
            values.append("")
        else:
            values[-1] += token
    return [value.strip() for value in values]


def _spell(key: str, value: Any) -> str:
    """Without spaces, as on a command line."""
    match value:
        case Spelled():
            return value
        case dict():
            pairs = (f"{toml_key(str(name))}={_spell(key, each)}" for name, each in value.items())
            return "{" + ",".join(pairs) + "}"
        case list():
            return "[" + ",".join(_spell(key, each) for each in value) + "]"
        case os.PathLike():
            return toml_value(os.fspath(value))
        case float():
            return repr(value)
        case None | str() | int():
            return toml_value(value)
    raise InputError(f"{key}: {value!r:.60} cannot be the value of a key")
