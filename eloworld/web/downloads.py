"""Answers that are files."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from fastapi import Query, Response

Format = Annotated[Literal["json", "csv"], Query(alias="format")]
OR_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


def download(name: str, text: str, headers: Mapping[str, str] = {}) -> Response:
    kind = "text/csv" if name.endswith(".csv") else "text/html"
    attached = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(text, headers={**attached, **headers}, media_type=kind)


def json_or_csv(stem: str, result: object) -> Any:
    """Text is CSV. Anything else is left to the route's model."""
    return download(f"{stem}.csv", result) if isinstance(result, str) else result
