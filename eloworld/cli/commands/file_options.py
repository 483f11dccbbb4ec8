"""The options by which `import` and `whatif` read a file of games."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer


def parse_reading(
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="ROLE=HEADER", help="What a column holds, such as first=Heim."
        ),
    ] = None,
    date_format: Annotated[
        str | None, typer.Option(metavar="F", help="How dates are written, such as %d/%m/%Y.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="The files' encoding, if it is not UTF-8.")
    ] = None,
    team_separator: Annotated[
        str | None,
        typer.Option(metavar="MARK", help="What stands between a team's members in one cell."),
    ] = None,
    sheet: Annotated[
        list[str] | None,
        typer.Option("--sheet", metavar="NAME", help="A workbook's sheet of games; repeatable."),
    ] = None,
    skip_bad_rows: Annotated[
        bool, typer.Option("--skip-bad-rows", help="Leave bad rows out, and count them.")
    ] = False,
    keep_repeats: Annotated[
        bool, typer.Option("--keep-repeats", help="Count a game as often as it is given.")
    ] = False,
    blank_is_draw: Annotated[
        bool, typer.Option("--blank-is-draw", help="Read a blank result as a draw.")
    ] = False,
) -> dict[str, Any]:
    """As the arguments of `import_games`."""
    from eloworld.imports.columns.roles import parse_choices

    return {
        "columns": parse_choices(columns or ()), "date_format": date_format, "encoding": encoding,
        "team_separator": team_separator, "sheet": sheet or (), "skip_bad_rows": skip_bad_rows,
        "keep_repeats": keep_repeats, "blank_is_draw": blank_is_draw,
    }  # fmt: skip


def reading_files(command: Callable[..., None]) -> Callable[..., None]:
    """Fill its `**reading` with the options of `parse_reading`."""
    *own, _ = inspect.signature(command).parameters.values()
    own += inspect.signature(parse_reading).parameters.values()
    command.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in own}
    return command
