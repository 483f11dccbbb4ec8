"""How a message names an option: as a command's flag, a function's argument or a request's field.

A cause is raised once, with `option` for its remedy. Each front says how it spells that.
"""

import json
import shlex
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

# True for a switch. A table's option is plural as an argument, and given once for each entry.
Value = str | bool | Mapping[str, str]
Spelling = Callable[[str, Value], str]

_spelling = ContextVar[Spelling]("spelling")


def option(name: str, value: Value = True) -> str:
    """What the reader of a message would type. `name` is the function's argument."""
    return _spelling.get(as_flag)(name, value)


@contextmanager
def naming_options(spelling: Spelling) -> Iterator[None]:
    """The outermost block counts, since that is the front that the user called."""
    token = _spelling.set(_spelling.get(spelling))
    try:
        yield
    finally:
        _spelling.reset(token)


def as_flag(name: str, value: Value) -> str:
    if isinstance(value, Mapping):
        return " ".join(as_flag(name.removesuffix("s"), entry) for entry in _entries(value))
    flag = f"--{name.replace('_', '-')}"
    return flag if isinstance(value, bool) else f"{flag} {shlex.quote(value)}"


def as_argument(name: str, value: Value) -> str:
    return f"{name}={value if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)}"


def as_parameter(name: str, value: Value) -> str:
    if isinstance(value, Mapping):
        return "&".join(as_parameter(name.removesuffix("s"), entry) for entry in _entries(value))
    return f"{name}={json.dumps(value) if isinstance(value, bool) else value}"


def _entries(table: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in table.items()]
