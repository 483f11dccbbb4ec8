"""Rewrite the reference in docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from typer.main import get_command

from eloworld.cli.app import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
MARK = "<!-- The rest is written by scripts/command_reference.py. -->\n"


def updated_page() -> str:
    prose, _ = PAGE.read_text(encoding="utf-8").split(MARK)
    sections = (_section(name, command) for name, command in _commands(get_command(app)))
    return prose + MARK + "".join(sections)


def _commands(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from _commands(command, f"{prefix}{name} ")
        elif not command.hidden:
            yield prefix + name, command


def _section(name: str, command: Any) -> str:
    shown = [each for each in command.params if not each.hidden]
    shown.sort(key=lambda each: each.param_type_name != "argument")
    usage = [
        _spelling(each) if each.required else f"[{_spelling(each)}]"
        for each in shown
        if each.required or each.param_type_name == "argument"
    ]
    lines = ["", f"### {name}", "", f"    {' '.join(['eloworld', name, *usage])}", ""]
    lines += [" ".join(command.help.split()), "", "| | |", "| --- | --- |"]
    for each in shown:
        cells = (f"`{_spelling(each)}`", _meaning(each))
        lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    return "\n".join(lines) + "\n"


def _spelling(parameter: Any) -> str:
    placeholder = (parameter.metavar or parameter.name.upper()).strip("[]")
    if parameter.param_type_name == "argument":
        return str(placeholder)
    if parameter.is_flag:
        return ", ".join([*parameter.opts, *parameter.secondary_opts])
    if hasattr(parameter.default, "value"):
        placeholder = "|".join(choice.value for choice in type(parameter.default))
    return f"{', '.join(parameter.opts)} {placeholder}"


def _meaning(parameter: Any) -> str:
    meaning, default = parameter.help or "", getattr(parameter.default, "value", parameter.default)
    if getattr(parameter, "multiple", False):
        meaning += " May be repeated."
    if default is not None and default is not False and not parameter.required:
        meaning += f" Default: `{default}`."
    return meaning.strip()


if __name__ == "__main__":
    PAGE.write_text(updated_page(), encoding="utf-8")
