"""Rewrite the reference in docs/commands.md from the commands' own help."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from typer.main import get_command

from eloworld.cli.app import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
MARK = "<!-- The rest is written by scripts/command_reference.py. -->\n"
NEARLY_UNIVERSAL = "--db"
Users = dict[tuple[str, str], list[str]]  # by an option's name and entry, the commands with it


def updated_page() -> str:
    prose, _ = PAGE.read_text(encoding="utf-8").split(MARK)
    commands = dict(_commands(get_command(app)))
    users = _users_of_shared_entries(commands)
    lines = ["", "### Shared options", "", *_shared_lines(users, commands), ""]
    sections = (_section(name, command, users) for name, command in commands.items())
    return prose + MARK + "\n".join(lines) + "".join(sections)


def _commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix}{name} ")
        elif not command.hidden:
            yield prefix + name, command


def _parameters(command: Any) -> list[Any]:
    shown = (each for each in command.params if not each.hidden)
    return sorted(shown, key=lambda each: each.param_type_name != "argument")


def _users_of_shared_entries(commands: dict[str, Any]) -> Users:
    users: Users = {}
    for name, command in commands.items():
        for each in _parameters(command):
            users.setdefault((_name(each), _entry(each)), []).append(name)
    return {key: names for key, names in users.items() if len(names) > 1}


def _shared_lines(users: Users, commands: Iterable[str]) -> Iterator[str]:
    """Each option once: its commonest meaning, and then any other that commands share."""
    ranked = sorted(users, key=lambda key: (key[0], -len(users[key])))
    for option, (usual, *others) in groupby(ranked, itemgetter(0)):
        line = usual[1]
        for other in others:
            line += f" In {_listed(users[other])}: {other[1].partition('`: ')[2]}"
        if option == NEARLY_UNIVERSAL:
            lacking = (name for name in commands if name not in users[usual])
            line += f" Every command takes it, except {_listed(lacking)}."
        yield line


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _section(name: str, command: Any, shared: Users) -> str:
    usage, own = ["eloworld", name], []
    for each in _parameters(command):
        is_shared = (_name(each), _entry(each)) in shared
        if not is_shared:
            own.append(_entry(each))
        if each.required:
            usage.append(_spelling(each))
        elif each.param_type_name == "argument" or (is_shared and _name(each) != NEARLY_UNIVERSAL):
            usage.append(f"[{_name(each)}]")
    lines = ["", f"### {name}", "", f"    {' '.join(usage)}", "", " ".join(command.help.split())]
    return "\n".join([*lines, "", *own] if own else lines) + "\n"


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
