"""A scenario as commented TOML that loads back to the same scenario."""

import re
import textwrap
from collections.abc import Iterator

from eloworld.scenario.fields import Section
from eloworld.scenario.loading import ARCHETYPES
from eloworld.scenario.sections import Spite
from eloworld.scenario.settings import Scenario
from eloworld.scenario.toml_text import toml_key, toml_value

COMMENT_COLUMN = 28
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")
USUAL_SPITE = Spite(archetypes={name: {} for name in ARCHETYPES})


def as_toml(scenario: Scenario) -> str:
    lines = [f"# {line}" for line in textwrap.wrap(_CONTROLS.sub(" ", scenario.description), 96)]
    alone = 'extends = "none"'
    lines += ["", f"{alone:<{COMMENT_COLUMN - 1}} # inherit no grades, cohorts or archetypes"]
    lines += _assignments(scenario, only={"until"})
    for key in Scenario.model_fields:
        table = getattr(scenario, key)
        if key == "spite" and table == USUAL_SPITE and not scenario.resources:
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
                lines += _table(f"{key}.{toml_key(name)}", entry, explain=position == 0)
    return "\n".join(lines).lstrip() + "\n"


def _table(header: str, section: Section, explain: bool = True) -> list[str]:
    return ["", f"[{header}]", *_assignments(section, explain=explain)]


def _assignments(
    section: Section, only: set[str] | None = None, explain: bool = True
) -> Iterator[str]:
    for key, value in section.model_dump(include=only).items():
        if isinstance(value, dict) and key == "archetypes":
            yield from (
                f"{key}.{toml_key(name)} = {toml_value(entry)}" for name, entry in value.items()
            )
            continue
        line = f"{key} = {toml_value(value, keep_floats=key in ('options', 'set'))}"
        description = type(section).model_fields[key].description
        if explain:
            yield f"{line:<{COMMENT_COLUMN - 1}} # {description}"
        elif value is not None:
            yield line
