"""JSON Lines as rows. A nested value's title is its path, such as `white.username`."""

import json
from collections.abc import Collection, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from eloworld.errors import InputError
from eloworld.files.tables import HEADER_WITHIN, NumberedRow, lines_of
from eloworld.imports.text import blocks_of

MAX_DEPTH = 4
# Numbers stay as they were written, since one may be a name.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)

KeyPath = tuple[str, ...]


class JsonLinesSheet:
    delimiter = ","

    def __init__(self, path: Path) -> None:
        self._path = path
        first_games = islice(self._objects(), HEADER_WITHIN)
        self._keys = list(dict.fromkeys(key for _, game in first_games for key in _leaves(game)))
        self.titles = [".".join(key) for key in self._keys]

    def rows(self, wanted: Collection[int]) -> Iterator[NumberedRow]:
        keys = [(at, self._keys[at]) for at in wanted]
        for line, game in self._objects():
            cells = [""] * len(self.titles)
            for at, key in keys:
                value: Any = game
                for step in key:
                    value = value.get(step) if isinstance(value, dict) else None
                if isinstance(value, str):
                    cells[at] = value
                elif isinstance(value, bool):
                    cells[at] = json.dumps(value)
                elif value is not None:
                    raise InputError(
                        f"{self._path}, line {line}: '{self.titles[at]}' is a list or an object, "
                        "where text or a number belongs"
                    )
            yield line, cells

    def holds_data(self, line: int, cells: list[str]) -> bool:
        return True

    def _objects(self) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, text in enumerate(lines_of(partial(blocks_of, self._path)), 1):
            if text.isspace():
                continue
            try:
                game = _DECODER.decode(text.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                problem = getattr(error, "msg", "nested too deeply")
                raise InputError(f"{self._path}, line {line}: not valid JSON: {problem}") from None
            if not isinstance(game, dict):
                raise InputError(f"{self._path}, line {line}: each line must be a JSON object")
            yield line, game


def _leaves(values: dict[str, Any], above: KeyPath = ()) -> Iterator[KeyPath]:
    for key, value in values.items():
        if isinstance(value, dict) and len(above) + 1 < MAX_DEPTH:
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key)
