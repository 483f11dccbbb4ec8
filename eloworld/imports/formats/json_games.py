"""Games in JSON as rows. A nested value's title is its path, such as `white.username`."""

import json
from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import islice
from typing import Any

from eloworld.errors import InputError
from eloworld.files.tables import HEADER_WITHIN, BadRowError, NumberedRow, OnBadRow, lines_of
from eloworld.imports.formats.chess_sites import site_of
from eloworld.imports.formats.json_arrays import DECODER, JsonDocument, is_document
from eloworld.imports.formats.text import TextFile

MAX_DEPTH = 4
NAME_KEYS = ("name", "username", "player", "id")

KeyPath = tuple[str, ...]


class JsonSheet:
    delimiter = ","

    def __init__(self, text: TextFile) -> None:
        self._text, problems = text, deque[InputError](maxlen=1)
        self._values = self._in_document if is_document(text.start()) else self._in_lines
        self._tags_of: Callable[[dict[str, Any]], dict[str, Any]] | None = None
        for _, game in islice(self._objects(problems.append), 1):
            self._tags_of = site_of(game)
            if game and all(isinstance(each, dict) and "0" in each for each in game.values()):
                raise InputError(
                    f"{text.path} holds columns, not games; in pandas, save it with "
                    "to_json(orient='records')"
                )
        self.has_pgn_tags = self._tags_of is not None
        first_games = islice(self._objects(problems.append), HEADER_WITHIN)
        self._keys = list(dict.fromkeys(key for _, game in first_games for key in _leaves(game)))
        if problems and not self._keys:
            raise problems[0]
        if not self._keys:
            raise InputError(f"{text.path} is empty")
        self.titles = [".".join(key) for key in self._keys]

    def rows(self, wanted: Collection[int] | None, on_bad: OnBadRow) -> Iterator[NumberedRow]:
        keys = (
            list(enumerate(self._keys))
            if wanted is None
            else [(at, self._keys[at]) for at in wanted]
        )
        for line, game in self._objects(on_bad):
            cells = [""] * len(self.titles)
            for at, key in keys:
                value: Any = game
                for step in key:
                    value = value.get(step) if isinstance(value, dict) else None
                if isinstance(value, str):
                    cells[at] = value
                elif isinstance(value, bool):
                    cells[at] = json.dumps(value)
                elif isinstance(value, list) and (names := _names(value)) is not None:
                    cells[at] = json.dumps(names, ensure_ascii=False) if names else ""
                elif value is not None and wanted is not None:
                    problem = "is a list or an object, where text or a number belongs"
                    on_bad(self._bad(line, f"'{self.titles[at]}' {problem}"))
                    break
            else:
                yield line, cells

    def holds_data(self, line: int, cells: list[str]) -> bool:
        return True

    def _objects(self, on_bad: OnBadRow) -> Iterator[tuple[int, dict[str, Any]]]:
        for line, game in self._values(on_bad):
            if not isinstance(game, dict):
                on_bad(self._bad(line, "each game must be a JSON object"))
            else:
                yield line, self._tags_of(game) | game if self._tags_of else game

    def _in_document(self, on_bad: OnBadRow) -> Iterator[tuple[int, Any]]:
        with self._text.opened() as file:
            yield from JsonDocument(self._text.path, file)

    def _in_lines(self, on_bad: OnBadRow) -> Iterator[tuple[int, Any]]:
        for line, text in enumerate(lines_of(self._text.blocks), 1):
            if text.isspace():
                continue
            try:
                game = DECODER.decode(text.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                problem = getattr(error, "msg", "nested too deeply")
                on_bad(self._bad(line, f"not valid JSON: {problem}"))
            else:
                yield line, game

    def _bad(self, line: int, problem: str) -> BadRowError:
        return BadRowError(f"{self._text.path}, line {line}: {problem}")


def _names(members: list[Any]) -> list[str] | None:
    """Each may be an object that has a name."""
    names = [
        next(filter(None, map(each.get, NAME_KEYS)), None) if isinstance(each, dict) else each
        for each in members
    ]
    return [str(name) for name in names] if all(isinstance(n, str) for n in names) else None


def _leaves(values: dict[str, Any], above: KeyPath = ()) -> Iterator[KeyPath]:
    for key, value in values.items():
        if isinstance(value, dict) and len(above) + 1 < MAX_DEPTH:
            yield from _leaves(value, (*above, key))
        else:
            yield (*above, key)
