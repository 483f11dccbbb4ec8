"""Edits to a scenario's raw data: dotted keys, layered tables and a scaled population."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from eloworld.errors import InputError, notices, suggest
from eloworld.scenario.limits import MAX_AGENTS, MAX_DEPTH
from eloworld.scenario.toml_text import TooDeepError, parse_toml

Data = dict[str, Any]
Key = tuple[str, ...]  # a dotted key, in parts
RHYTHMS = {"every", "rate"}


def parse_value(text: str) -> Any:
    """A TOML value, or else the bare word itself."""
    try:
        return parse_toml(f"value = {text}")["value"]
    except ValueError:
        return text.strip()


def parse_assignments(assignments: Iterable[str]) -> Data:
    """Turn KEY=VALUE texts into the settings that `load_scenario` takes."""
    settings: Data = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals or not key.strip():
            raise InputError(f"'{assignment}' is not KEY=VALUE, such as world.width=30")
        key, new = key.strip(), plain(parse_value(value))
        if key in settings and settings[key] != new:
            warn_of_clash(key, settings[key], new)
        settings[key] = new
    return settings


def merge(base: Mapping[str, Any], edits: Mapping[str, Any]) -> Data:
    """Tables merge key by key, but a new distribution or rhythm of arrivals replaces the old."""
    merged = dict(base)
    for key, value in edits.items():
        old = merged.get(key)
        both_tables = isinstance(old, dict) and isinstance(value, dict)
        if value is True and isinstance(old, dict):  # the counterpart of `false`: keep the table
            continue
        if both_tables and "distribution" not in value:
            is_new_rhythm = key == "arrivals" and value.keys() & RHYTHMS
            kept = {k: v for k, v in merged[key].items() if not (is_new_rhythm and k in RHYTHMS)}
            value = merge(kept, value)
        merged[key] = value
    return merged


def plain(value: Any, depth: int = 0) -> Any:
    """NumPy's numbers and arrays as Python's own, however deep."""
    if depth > MAX_DEPTH:
        raise TooDeepError
    if isinstance(value, Mapping):
        return {key: plain(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each, depth + 1) for each in value]
    return value.tolist() if hasattr(value, "tolist") else value


def without_nulls(value: Any) -> Any:
    """The same tables as TOML can write them, in which "none" stands for null."""
    if isinstance(value, dict):
        return {key: without_nulls(each) for key, each in value.items()}
    if not isinstance(value, list | str | int | float | None):
        raise ValueError(f"{value!r:.60} cannot be the value of a key")
    return "none" if value is None else value


def nest(settings: Mapping[str, Any]) -> Data:
    """Turn {'a.b': 1} into {'a': {'b': 1}}. A name with a dot in it goes in double quotes."""
    nested: Data = {}
    for key, value in settings.items():
        parts = [quoted or bare for quoted, bare in re.findall(r'"([^"]+)"|([^.]+)', key)]
        if not parts:
            raise InputError(f"'{key}' is not a scenario key")
        value = plain(value, len(parts))
        for part in reversed(parts):
            value = {part: value}
        nested = merge(nested, value)
    return nested


def leaves(data: Any, path: Key = ()) -> Iterator[tuple[Key, Any]]:
    """Each single value in nested tables. A distribution counts as one."""
    if _is_table(data):
        for name, value in data.items():
            yield from leaves(value, (*path, name))
    else:
        yield path, data


def differences(old: Any, new: Any, path: Key = ()) -> Iterator[tuple[Key, Any, Any]]:
    """Each key whose value differs, with both values. A missing one is None."""
    if _is_table(old) and _is_table(new):
        for name in {**old, **new}:
            yield from differences(old.get(name), new.get(name), (*path, name))
    elif old != new:
        yield path, old, new


def value_at(data: Any, path: Key) -> Any:
    for name in path:
        data = data.get(name) if isinstance(data, dict) else None
    return data


def dotted(path: Key) -> str:
    return ".".join(f'"{name}"' if "." in name else name for name in map(str, path))


def matches(path: Key, pattern: str) -> bool:
    """Whether the key is, or lies under, a pattern such as `cohorts.*.skill`."""
    parts = pattern.split(".")
    return len(path) >= len(parts) and all(p in ("*", n) for p, n in zip(parts, path, strict=False))


def overruled(settings: Mapping[str, Any]) -> Iterator[tuple[Key, Any, Any]]:
    """Each value that a later key replaces, as `rating.k=8` does in `rating={k=4}`, and by what."""
    merged = nest(settings)
    for key, value in settings.items():
        for path, given in leaves(nest({key: value})):
            used = value_at(merged, path)
            if not (used is given or used == given or (given is True and isinstance(used, dict))):
                yield path, given, used


def warn_of_clash(key: str, ignored: Any, used: Any) -> None:
    notices.warning(f"{key} is set twice: {ignored!r} is ignored, and {used!r} is used")


def _is_table(value: Any) -> bool:
    return isinstance(value, dict) and "distribution" not in value


def refuse_mistyped_cohorts(base: Data, edits: Data) -> None:
    """An unknown name among the edits adds a cohort, so make sure that one was meant."""
    known, edited = base.get("cohorts"), edits.get("cohorts")
    if not isinstance(known, dict) or not isinstance(edited, dict):
        return
    for name, keys in edited.items():
        if name in known:
            continue
        keys = keys if isinstance(keys, dict) else {}
        has_size = keys.keys() & {"count", "roster", "arrivals"}
        if not has_size or (len(keys) == 1 and get_close_matches(name, known)):
            raise InputError(
                f"cohorts.{name}: no such cohort; {suggest(name, known)} "
                "(to add one, set its count and its skill)"
            )


def apportion(counts: Mapping[str, int], total: int) -> dict[str, int]:
    """Scale counts to a total by largest remainder; ties go to the earlier name."""
    if not 1 <= total <= MAX_AGENTS:
        raise InputError(f"agents: must be between 1 and {MAX_AGENTS:,}, not {total:,}")
    whole = sum(counts.values())
    if not whole:
        raise InputError("agents: no starting cohort to scale (rosters keep their size)")
    shares = {name: count * total // whole for name, count in counts.items()}
    by_remainder = sorted(counts, key=lambda name: -(counts[name] * total % whole))
    for name in by_remainder[: total - sum(shares.values())]:
        shares[name] += 1
    return shares
