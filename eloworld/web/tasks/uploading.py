"""An uploaded file of games: how it would be read, and storing it."""

from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, Field

from eloworld.errors import InputError, collecting_warnings
from eloworld.imports.columns.roles import RoleLayout, parse_choices
from eloworld.imports.formats.packing import open_texts
from eloworld.imports.formats.sheets import DelimitedSheet, open_sheet
from eloworld.imports.game_file import SAMPLE, find_layout
from eloworld.imports.games import GameSource, read_games
from eloworld.imports.options import ReadingOptions
from eloworld.imports.remembered import Remembered
from eloworld.option_names import noting_remedies
from eloworld.runs.adding_games import add_games, foresee_newcomers
from eloworld.runs.importing import CheckedImport, checked_import
from eloworld.scenario.settings import Scenario
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run
from eloworld.store.writer import read_snapshot
from eloworld.web.limits import Limits
from eloworld.web.vetting import heeding_warnings, preset_named, vetted_keys

SAMPLE_ROWS, MOST_COLUMNS, LONGEST_CELL = 6, 500, 200


class Upload(NamedTuple):
    path: Path
    columns: list[str]  # as ROLE=HEADER
    options: ReadingOptions  # but for the columns
    keys: list[str]
    into: Run | None = None


class GameAsRead(BaseModel):
    line: int
    date: str | None
    first: str = Field(description="A team's members are joined by a plus.")
    second: str = Field(description="Of more than two sides, all but the winner, in order.")
    points: float = Field(description="The first player's.")
    neutral: bool


class FileContents(BaseModel):
    games: int
    players: int
    left_out: dict[str, int] = Field(
        description="Rows, by reason, such as unplayed, bad or repeat."
    )
    first_games: list[GameAsRead]
    newcomers: list[str] = Field([], description="With `into`, the players that the run lacks.")


class Offer(BaseModel):
    text: str = Field(description="As it stands in the message.")
    option: str
    value: str | bool | dict[str, str] = Field(description="For `columns`, each role's header.")


class Preview(BaseModel):
    titles: list[str] = Field([], description="The columns' headers, or a PGN file's tags.")
    header_line: int | None = Field(None, description="In a table. Earlier lines are ignored.")
    rows: list[list[str]] = Field([], description="The first few, as they are in the file.")
    roles: dict[str, str] = Field({}, description="Each role's header. The others are ignored.")
    places: dict[str, list[int]] = Field({}, description="Each role's columns, counted from 0.")
    contents: FileContents | None = Field(None, description="Null if there is a `problem`.")
    problem: str | None = Field(None, description="Why the file would be refused.")
    warnings: list[str] = []
    offers: list[Offer] = Field([], description="The options that those messages suggest.")


def preview_games(database: Database, upload: Upload, limits: Limits) -> Preview:
    """As much as can be told before the first problem."""
    as_given = upload
    if upload.into:
        with database.read() as connection:
            remembered = Remembered.from_bytes(read_snapshot(connection, upload.into.id), 0)
        upload = upload._replace(options=remembered.completing(upload.options))
    preview = Preview()
    with _beside(upload), heeding_warnings(is_strict=False) as warnings, noting_remedies() as named:
        try:
            _sample(upload, preview, limits)
            source = _source(upload, limits)
            _note_roles(preview, source.files[0].layout)
            with _checked(source, upload, limits) as checked:
                contents = _contents(source, checked)
            if upload.into:  # added games cannot be taken back, so its warnings come first
                files, options = [upload.path.name], _options(as_given)
                contents.newcomers = foresee_newcomers(
                    database, upload.into, files, options, limits.upload_bytes
                )
            preview.contents = contents
        except InputError as error:
            preview.problem = str(error)
    preview.warnings, told = warnings, "\n".join([preview.problem or "", *warnings])
    offers = {each.text: each for each in named if each.value and "HEADER" not in str(each.value)}
    preview.offers = [Offer(**each._asdict()) for text, each in offers.items() if text in told]
    return preview


def _note_roles(preview: Preview, layout: RoleLayout) -> None:
    preview.places = layout.by_public_role()
    preview.roles = {
        role: "+".join(layout.titles[at] for at in own) for role, own in preview.places.items()
    }


def store_games(
    database: Database, upload: Upload, name: str | None, is_strict: bool, limits: Limits
) -> tuple[int, list[str]]:
    """The run's id, and the warnings."""
    with _beside(upload), ExitStack() as spool:
        with heeding_warnings(is_strict) as warnings:
            checked = spool.enter_context(_checked(_source(upload, limits), upload, limits, name))
        return checked.store(database).id, warnings


def add_upload(database: Database, upload: Upload, run: Run, limits: Limits) -> list[str]:
    """Give the warnings."""

    def vet(scenario: Scenario, games: int) -> None:
        limits.check_upload(games, scenario.starting_agents)
        limits.check_changes(scenario.model_dump()["changes"], scenario.until)

    with _beside(upload), heeding_warnings(is_strict=False) as warnings:
        files, options = [upload.path.name], _options(upload)
        add_games(database, run.id, files, options, most_bytes=limits.upload_bytes, vet=vet)
    return warnings


def _beside(upload: Upload) -> "chdir[Path]":
    """So that messages give the user's name for the file and no path."""
    return chdir(upload.path.parent)


def _options(upload: Upload) -> ReadingOptions:
    return replace(upload.options, columns=parse_choices(upload.columns))


def _source(upload: Upload, limits: Limits) -> GameSource:
    return read_games([upload.path.name], _options(upload), limits.upload_bytes)


@contextmanager
def _checked(
    source: GameSource, upload: Upload, limits: Limits, name: str | None = None
) -> Iterator[CheckedImport]:
    settings = vetted_keys(upload.keys, preset_named("flat"), None, limits)
    with checked_import(source, settings, name) as checked:
        limits.check_upload(checked.games.count, checked.games.players)
        limits.check_changes(checked.scenario.model_dump()["changes"], checked.scenario.until)
        yield checked


def _sample(upload: Upload, preview: Preview, limits: Limits) -> None:
    (options := _options(upload)).check()
    text, *_ = open_texts([Path(upload.path.name)], options, limits.upload_bytes)
    sheet = open_sheet(text, options.columns, {})
    preview.titles = sheet.titles[:MOST_COLUMNS]
    preview.header_line = sheet.header_line if isinstance(sheet, DelimitedSheet) else None
    sample: list[list[str]] = []
    rows = (
        cells for line, cells in sheet.rows(None, lambda _: None) if sheet.holds_data(line, cells)
    )
    with suppress(InputError):  # reading the games will meet it again, and tell more first
        sample.extend(
            [cell[:LONGEST_CELL] for cell in cells + [""] * (len(sheet.titles) - len(cells))]
            for cells in islice(rows, SAMPLE)
        )
    preview.rows = [cells[: len(preview.titles)] for cells in sample[:SAMPLE_ROWS]]
    # The roles are known even if a cell then turns out to be unreadable.
    with suppress(InputError), collecting_warnings():
        _note_roles(preview, find_layout(text.path, sheet, options.columns, sample))


def _contents(source: GameSource, checked: CheckedImport) -> FileContents:
    left_out = source.tally.left_out  # before another reading, which counts no repeats
    first_games = [
        GameAsRead(**game._asdict() | {"date": game.date and str(game.date.date())})
        for game in islice(source, SAMPLE_ROWS)
    ]
    return FileContents(
        games=checked.games.count,
        players=checked.games.players,
        left_out=left_out,
        first_games=first_games,
    )
