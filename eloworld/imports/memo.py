"""Cells repeat, so each is parsed only the first time that it is met."""

from collections.abc import Callable
from typing import TypeVar

MOST_REMEMBERED = 20_000  # keeps memory flat where they do not repeat

Cell = TypeVar("Cell")
Value = TypeVar("Value")


class Memo(dict[Cell, Value]):
    def __init__(self, parse: Callable[[Cell], Value]) -> None:
        self._parse_new = parse

    def __missing__(self, cell: Cell) -> Value:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        value = self[cell] = self._parse_new(cell)
        return value
