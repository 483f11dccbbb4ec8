"""How a message names an option: as a flag, an argument, a request's parameter or a page's field.

A cause is raised once, with `option` for its remedy. Each front says how it spells that.
"""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple, TypeVar

T = TypeVar("T")
# True for a switch, and None for the option itself. A table's option is plural as an argument,
# and given once for each entry.
Value = str | bool | Sequence[str] | Mapping[str, str] | None
Spelling = Callable[[str, Value], str]

# The app's labels, where they are not the name itself.
FIELDS = {
    "until": "Until time",
    "blank_is_draw": "A blank result is a draw",
    "now": "Today's rules",
}
ROLES_ON_PAGE = {"first": "first player", "second": "second player", "rank": "place"}


class Remedy(NamedTuple):
    text: str  # as it stands in the message
    option: str
    value: Value


_spelling = ContextVar[Spelling]("spelling")
_remedies = ContextVar[list[Remedy]]("remedies")


def option(name: str, value: Value = True) -> str:
    """What the reader of a message would type. `name` is the function's argument."""
    text = _spelling.get(as_flag)(name, value)
    _remedies.get([]).append(Remedy(text, name, value))
    return text


def unless_on_page(text: str, instead: str = "") -> str:
    """For advice that takes a terminal to follow."""
    return instead if _spelling.get(as_flag) is as_field else text


@contextmanager
def naming_options(spelling: Spelling) -> Iterator[None]:
    token = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(token)


def naming_arguments() -> AbstractContextManager[None]:
    """For the library, whose caller may be another front, which has then said how it spells."""
    return naming_options(_spelling.get(as_argument))


@contextmanager
def noting_remedies() -> Iterator[list[Remedy]]:
    """The options that the block's messages name, so that a front can offer them."""
    token = _remedies.set(found := list[Remedy]())
    try:
        yield found
    finally:
        _remedies.reset(token)


def with_this_spelling(function: Callable[..., T]) -> Callable[..., T]:
    """For a call in another process."""
    return partial(_spelled, _spelling.get(as_flag), function)


def _spelled(spelling: Spelling, function: Callable[..., T], /, *arguments: object) -> T:
    with naming_options(spelling):
        return function(*arguments)


def as_flag(name: str, value: Value) -> str:
    if isinstance(value, Mapping):
        return " ".join(as_flag(name.removesuffix("s"), entry) for entry in _entries(value))
    if isinstance(value, list | tuple):
        return " ".join(as_flag(name, each) for each in value)
    flag = f"--{name.replace('_', '-')}"
    return f"{flag} {shlex.quote(value)}" if isinstance(value, str) else flag


def as_argument(name: str, value: Value) -> str:
    if value is None:
        return name
    return f"{name}={value if isinstance(value, bool) else json.dumps(value, ensure_ascii=False)}"


def as_parameter(name: str, value: Value) -> str:
    if value is None:
        return name
    if isinstance(value, Mapping):
        return "&".join(as_parameter(name.removesuffix("s"), entry) for entry in _entries(value))
    return f"{name}={json.dumps(value) if isinstance(value, bool) else value}"


def as_field(name: str, value: Value) -> str:
    if isinstance(value, Mapping):
        return _as_menus(value)
    label = FIELDS.get(name, name.replace("_", " ").capitalize())
    if name == "date_format" and (order := re.fullmatch(r"%([dm])\W+%[dm]\W+%[Yy]", str(value))):
        return "“Day first”" if order[1] == "d" else "“Month first”"
    return f"“{label}: {value}”" if value and isinstance(value, str) else f"“{label}”"


def _as_menus(titles: Mapping[str, str]) -> str:
    words = {role: ROLES_ON_PAGE.get(role, role.replace("_", " ")) for role in titles}
    if "HEADER" in titles.values():
        roles = " and ".join(f"“{each}”" for each in words.values())
        return f"{roles} in the {'menus' if len(words) > 1 else 'menu'} above"
    text = ", ".join(f"{t} as {words[r]}" if t else f"No {words[r]}" for r, t in titles.items())
    return f"“{text}”"


def _entries(table: Mapping[str, str]) -> list[str]:
    return [f"{key}={value}" for key, value in table.items()]
