"""Cells repeat, so each is parsed only the first time that it is met."""

from collections.abc import Callable
from typing import TypeVar

MOST_REMEMBERED = 20_000  # keeps memory flat where they do not repeat

Value = TypeVar("Value")


class Memo(dict[str, Value]):
    def __init__(self, parse: Callable[[str], Value]) -> None:
        self._parse_new = parse

    def __missing__(self, text: str) -> Value:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        value = self[text] = self._parse_new(text)
        return value
