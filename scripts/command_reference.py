"""Rewrite the reference in docs/commands.md from the commands' own help."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from eloworld.cli.app import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
MARK = "<!-- The rest is written by scripts/command_reference.py. -->\n"


def updated_page() -> str:
    prose, _ = PAGE.read_text(encoding="utf-8").split(MARK)
    commands = dict(_commands(get_command(app)))
    shared = _shared_entries(commands.values())
    sections = (_section(name, command, shared) for name, command in commands.items())
    return prose + MARK + "\n".join(["", "### Shared options", "", *shared, ""]) + "".join(sections)


def _commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix}{name} ")
        elif not command.hidden:
            yield prefix + name, command


def _parameters(command: Any) -> list[Any]:
    shown = (each for each in command.params if not each.hidden)
    return sorted(shown, key=lambda each: each.param_type_name != "argument")


def _shared_entries(commands: Iterable[Any]) -> list[str]:
    """For each name, the entry that most commands give it, if several do."""
    uses = Counter(
        (_name(each), _entry(each)) for command in commands for each in _parameters(command)
    )
    shared: dict[str, str] = {}
    for (name, entry), count in uses.most_common():
        if count > 1:
            shared.setdefault(name, entry)
    return [shared[name] for name in sorted(shared)]


def _section(name: str, command: Any, shared: list[str]) -> str:
    parameters = _parameters(command)
    usage = [_spelling(each) if each.required else f"[{_name(each)}]" for each in parameters]
    lines = ["", f"### {name}", "", f"    {' '.join(['eloworld', name, *usage])}", ""]
    lines.append(" ".join(command.help.split()))
    if own := [entry for entry in map(_entry, parameters) if entry not in shared]:
        lines += ["", *own]
    return "\n".join(lines) + "\n"


def _name(parameter: Any) -> str:
    return _spelling(parameter) if parameter.param_type_name == "argument" else parameter.opts[0]


def _entry(parameter: Any) -> str:
    spelling = _spelling(parameter)
    if parameter.multiple and not spelling.endswith("..."):
        spelling += "..."
    entry = f"- `{spelling}`: {parameter.help or ''}"
    default = getattr(parameter.default, "value", parameter.default)
    if default is not None and default is not False and not parameter.required:
        entry += f" Default: `{default}`."
    return entry


def _spelling(parameter: Any) -> str:
    placeholder = (parameter.metavar or parameter.name.upper()).strip("[]")
    if parameter.param_type_name == "argument":
        return str(placeholder)
    if parameter.is_flag:
        return ", ".join([*parameter.opts, *parameter.secondary_opts])
    if hasattr(parameter.default, "value"):
        placeholder = "|".join(choice.value for choice in type(parameter.default))
    return f"{', '.join(parameter.opts)} {placeholder}"


if __name__ == "__main__":
    PAGE.write_text(updated_page(), encoding="utf-8")
