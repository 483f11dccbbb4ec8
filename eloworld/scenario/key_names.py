"""Every key's full name, to find the one that a mistaken key was meant to be."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from eloworld.errors import suggest
from eloworld.scenario.fields import Section
from eloworld.scenario.overrides import Key

ANY_NAME = "NAME"


def unknown_part(root: type[Section], key: Key) -> int | None:
    """The place of the first part of the key that its table does not have."""
    table: type[Section] | None = root
    parts = iter(enumerate(key))
    for place, name in parts:
        if table is None:
            break
        if name not in table.model_fields:
            return place
        table, is_named = _inner(table.model_fields[name].annotation)
        if is_named:
            next(parts, None)
    return None


def describe_key(root: type[Section], key: Key) -> str:
    """What it means, if it is one that the tables declare."""
    table: type[Section] | None = root
    parts, meaning = iter(key), None
    for name in parts:
        if table is None or name not in table.model_fields:
            return ""
        meaning = table.model_fields[name].description
        table, is_named = _inner(table.model_fields[name].annotation)
        if is_named:
            next(parts, None)
    return meaning or ""


def suggest_key(root: type[Section], key: Key, wrong: int) -> str:
    """The end of a message about a key whose part at this place is unknown."""
    keys = list(_keys(root))
    table = key[:wrong]
    siblings = [k[-1] for k in keys if len(k) == wrong + 1 and _shared(k, table) == wrong]

    def ending_in(name: str) -> Key | None:
        found = (each for each in keys if each[-1] == name)
        return min(found, key=lambda k: (-_shared(k, table), len(k)), default=None)

    name, is_last = key[-1].lower(), wrong == len(key) - 1
    meant = ending_in(name)
    if not (meant and is_last) and get_close_matches(key[wrong].lower(), siblings, cutoff=0.7):
        return suggest(key[wrong], siblings)
    for near in get_close_matches(name, [k[-1] for k in keys], n=1, cutoff=0.8):
        meant = meant or ending_in(near)
    if meant is None:
        return suggest(key[wrong], siblings)
    shared = _shared(meant, table)
    return f"did you mean '{'.'.join((*table[:shared], *meant[shared:]))}'?"


def _keys(table: type[Section], path: Key = ()) -> Iterator[Key]:
    for name, field in table.model_fields.items():
        yield (*path, name)
        inner, is_named = _inner(field.annotation)
        if inner:
            yield from _keys(inner, (*path, name, *[ANY_NAME] * is_named))


def _inner(annotation: Any) -> tuple[type[Section] | None, bool]:
    """The table that a field holds, and whether it holds one for each name."""
    kinds = (annotation, *get_args(annotation))
    tables = (k for k in kinds if not get_origin(k) and isinstance(k, type))
    return next((k for k in tables if issubclass(k, Section)), None), get_origin(annotation) is dict


def _shared(pattern: Key, key: Key) -> int:
    """How many parts they begin alike with."""
    alike = [part in (ANY_NAME, name) for part, name in zip(pattern, key, strict=False)]
    return [*alike, False].index(False)
