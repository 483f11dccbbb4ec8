"""Python values for a sweep to vary, spelled as they are typed after `--vary`."""

import os
from collections.abc import Iterable, Mapping, Set
from typing import Any

from eloworld.errors import InputError
from eloworld.scenario.overrides import plain
from eloworld.scenario.toml_text import toml_key, toml_value


class Spelled(str):
    """A value that is TOML text already, and keeps its spelling as its label."""


def spell_varied(vary: Mapping[str, Iterable[Any]]) -> dict[str, list[str]]:
    if not isinstance(vary, Mapping) or not all(isinstance(key, str) for key in vary):
        raise InputError("vary: must map keys to lists of values, such as {'rating.k': [16, 32]}")
    varied = {}
    for key, values in vary.items():
        # A set has no first value for the others to be compared with.
        if isinstance(values, str | bytes | Mapping | Set) or not isinstance(values, Iterable):
            raise InputError(f"{key}: needs a list of values, not {values!r:.60}")
        varied[key] = [_spell(key, plain(value)) for value in values]
        if not varied[key]:
            raise InputError(f"{key}: needs at least one value")
    return varied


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
