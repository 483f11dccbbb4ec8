"""A scenario as commented TOML that loads back to the same scenario."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from eloworld.scenario.fields import Section
from eloworld.scenario.settings import Scenario

COMMENT_COLUMN = 28


def as_toml(scenario: Scenario) -> str:
    lines = [f"# {line}" for line in textwrap.wrap(scenario.description, 96)]
    lines += ["", *_assignments(scenario, only={"until"})]
    for key, table in scenario:
        if key == "spite" and not scenario.items:
            continue
        if key == "strategies":
            lines += _table("strategies.protector", table.protector)
            lines += _table("strategies.sandbagger", table.sandbagger)
            if table.options:
                lines += ["", "[strategies]", *_assignments(table, only={"options"})]
        elif isinstance(table, Section):
            lines += _table(key, table)
        elif isinstance(table, dict):
            for position, (name, entry) in enumerate(table.items()):
                lines += _table(f"{key}.{_key(name)}", entry, explain=position == 0)
    return "\n".join(lines).lstrip() + "\n"


def _table(header: str, section: Section, explain: bool = True) -> list[str]:
    return ["", f"[{header}]", *_assignments(section, explain=explain)]


def _assignments(
    section: Section, only: set[str] | None = None, explain: bool = True
) -> Iterator[str]:
    for key, value in section.model_dump(include=only).items():
        if isinstance(value, dict) and key == "archetypes":
            yield from (f"{key}.{_key(name)} = {_value(entry)}" for name, entry in value.items())
            continue
        line = f"{key} = {_value(value)}"
        description = type(section).model_fields[key].description
        if explain:
            yield f"{line:<{COMMENT_COLUMN - 1}} # {description}"
        elif value is not None:
            yield line


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        pairs = [f"{_key(k)} = {_value(v)}" for k, v in value.items() if v is not None]
        return "{ " + ", ".join(pairs) + " }" if pairs else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_value, value)) + "]"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return json.dumps("none" if value is None else value, ensure_ascii=False)
