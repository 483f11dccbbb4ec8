"""The games in a JSON array, or in objects that run over several lines, one at a time."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from eloworld.errors import InputError
from eloworld.imports.formats.text import BLOCK
from eloworld.imports.limits import MAX_LINE

# Numbers stay as they were written, since one may be a name.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str)
_TEXT = r'"(?:[^"\\]|\\.)*+"'
_FLAT = rf'(?:{_TEXT}|[^"{{}}]++)'
_OBJECT = rf"\{{(?:{_FLAT}|\{{{_FLAT}*+\}})*+\}}"  # at most two deep
_WRAPPER = re.compile(
    rf"\s*\{{(?P<before>(?:\s*{_TEXT}\s*:\s*(?:{_TEXT}|[\w.+-]++|{_OBJECT})\s*,)*+)\s*"
    r'"(?:games|matches|battles|results|data|items|rows|records)"\s*:\s*(?=\[\s*[{\]])'
)
_GAP = re.compile(r"[\s,:\ufeff]*")


def is_document(start: str) -> bool:
    """Whether a file that starts so is JSON, but not JSON Lines with a game on each line."""
    if re.match(r"\s*(\[\s*[{\[\]]|\{\s*\n)", start):
        return True
    wrapper = _WRAPPER.match(start)
    return wrapper is not None and not (wrapper["before"] and re.search(r"\}\s*\n\{", start))


class JsonDocument:
    """Gives each game with its line or, if the file starts with one long line, its number."""

    def __init__(self, path: Path, file: IO[str]) -> None:
        self._path, self._file = path, file
        self._text, self._at, self._line = "", 0, 1

    def __iter__(self) -> Iterator[tuple[int, Any]]:
        self._next_mark()
        has_lines = "\n" in self._text.strip()
        for number, (line, game) in enumerate(self._games(), 1):
            yield line if has_lines else number, game

    def _games(self) -> Iterator[tuple[int, Any]]:
        while mark := self._next_mark():
            if wrapper := _WRAPPER.match(self._text, self._at):
                self._move_to(wrapper.end() + 1)
                yield from self._values_before("]")
                for _ in self._values_before("}"):  # such as the address of the next page
                    pass
            elif mark == "[":
                self._move_to(self._at + 1)
                yield from self._values_before("]")
            else:
                yield self._value()

    def _values_before(self, end: str) -> Iterator[tuple[int, Any]]:
        while self._next_mark() != end:
            yield self._value()
        self._move_to(self._at + 1)

    def _value(self) -> tuple[int, Any]:
        line = self._line
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
                break
            except json.JSONDecodeError as error:
                before = self._text.count("\n", self._at, error.pos)
                problem = f"line {line + before}: not valid JSON, or cut short: {error.msg}"
                if len(self._text) - self._at > MAX_LINE or not self._read():
                    raise InputError(f"{self._path}, {problem}") from None
            except RecursionError:
                raise InputError(f"{self._path}, line {line}: nested too deeply") from None
        self._move_to(end)
        return line, value

    def _next_mark(self) -> str:
        """Empty at the end of the file."""
        while True:
            gap = _GAP.match(self._text, self._at)
            self._move_to(gap.end() if gap else self._at)
            if len(self._text) - self._at >= BLOCK // 8 or not self._read():
                return self._text[self._at : self._at + 1]

    def _move_to(self, end: int) -> None:
        self._line += self._text.count("\n", self._at, end)
        self._at = end

    def _read(self) -> bool:
        more = self._file.read(max(BLOCK, len(self._text) - self._at))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)
