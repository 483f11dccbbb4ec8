"""Uploading a file of games. The body is the file itself."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response

from eloworld.errors import InputError
from eloworld.imports.options import ReadingOptions
from eloworld.store.runs.catalog import is_import
from eloworld.store.runs.current import current_run
from eloworld.web import responses
from eloworld.web.context import HasHungUp, Shared
from eloworld.web.requests import STRICT
from eloworld.web.routes.runs import created
from eloworld.web.tasks.uploading import Preview, Upload, add_upload, preview_games, store_games

router = APIRouter(prefix="/imports", tags=["Real games"])
FILE_AS_BODY = {
    "requestBody": {
        "description": "A table, a spreadsheet, JSON or PGN; compressed, zipped or not.",
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
NAME_BYTES = 200


async def _contents(request: Request) -> bytes:
    return await request.body()


def _upload(
    shared: Shared,
    contents: Annotated[bytes, Depends(_contents)],
    filename: Annotated[
        str,
        Query(pattern=r"^[^/\\\x00]*[^/\\\x00.]$", description="For messages, and the run's name."),
    ] = "games",
    column: Annotated[
        tuple[str, ...], Query(description="ROLE=HEADER, such as first=Heim; repeatable.")
    ] = (),
    date_format: Annotated[str | None, Query(description="Such as %d/%m/%Y.")] = None,
    encoding: Annotated[str | None, Query(description="If not UTF-8; such as cp1252.")] = None,
    team_separator: Annotated[str | None, Query(description="Between members, as +.")] = None,
    sheet: Annotated[tuple[str, ...], Query(description="Of a workbook; repeatable.")] = (),
    skip_bad_rows: Annotated[bool, Query(description="Leave them out, and count them.")] = False,
    keep_repeats: Annotated[bool, Query(description="Count a game as often as given.")] = False,
    blank_is_draw: Annotated[bool, Query(description="Read a blank result as a draw.")] = False,
    keys: Annotated[
        tuple[str, ...], Query(alias="set", description="Such as rating.k=32; repeatable.")
    ] = (),
    into: Annotated[str | None, Query(description="An imported run to add the games to.")] = None,
) -> Iterator[Upload]:
    run = None if into is None else current_run(shared.database, into)
    if run and not is_import(run):
        raise InputError(f"into: run {run.id} is simulated; games can be added only to an import")
    with TemporaryDirectory() as folder:
        path = Path(folder, filename.encode()[-NAME_BYTES:].decode(errors="ignore"))
        path.write_bytes(contents)
        options = ReadingOptions(
            date_format=date_format,
            encoding=encoding,
            team_separator=team_separator,
            sheets=sheet,
            skip_bad_rows=skip_bad_rows,
            keep_repeats=keep_repeats,
            blank_is_draw=blank_is_draw,
        )
        yield Upload(path, list(column), options, list(keys), run)


Uploaded = Annotated[Upload, Depends(_upload)]


@router.post("/preview", response_model=Preview, openapi_extra=FILE_AS_BODY)
def preview_import(shared: Shared, upload: Uploaded, has_hung_up: HasHungUp) -> Any:
    """Read a whole file of games, and tell how its columns were understood. Nothing is stored."""
    return shared.preparations.of(preview_games, has_hung_up)(upload, shared.limits)


@router.post("", response_model=responses.StartedRun, status_code=201, openapi_extra=FILE_AS_BODY)
def import_games(
    shared: Shared,
    upload: Uploaded,
    response: Response,
    name: Annotated[str | None, Query(description="By default based on the file's.")] = None,
    strict: Annotated[bool, Query(description=STRICT)] = False,
) -> Any:
    """Rate a file of games, and store it as a finished run or add it to one: all, or nothing."""
    if run := upload.into:
        if name is not None or upload.keys or strict:
            raise InputError("into: the run keeps its name and its rules, and nothing is strict")
        warnings = shared.preparations.of(add_upload)(upload, run, shared.limits)
        return created(shared, response, run.id, warnings)
    run_id, warnings = shared.preparations.of(store_games)(upload, name, strict, shared.limits)
    return created(shared, response, run_id, warnings)
