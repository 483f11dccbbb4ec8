"""Every list is served a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, TypeVar

import sqlalchemy as sa
from fastapi import Depends, Query
from pydantic import BaseModel, Field

from eloworld.scenario.limits import MAX_NAME
from eloworld.store.database import Database
from eloworld.store.rows import stream
from eloworld.web.limits import PAGE_ROWS

T = TypeVar("T")
Sought = Annotated[
    str,
    Query(
        max_length=MAX_NAME,
        pattern=r"^[^\x00]*$",
        description="A part of the name; case and accents do not count.",
    ),
]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next_offset: int | None = Field(description="The `offset` of the next page; null on the last.")


@dataclass(frozen=True)
class Pager:
    limit: Annotated[int, Query(ge=1, le=PAGE_ROWS, description="Items on the page.")] = 100
    offset: Annotated[int, Query(ge=0, le=10**12, description="Items to skip.")] = 0

    @property
    def reach(self) -> int:
        """One more than a page, which shows whether there is another."""
        return self.limit + 1

    def page(self, items: Sequence[Any]) -> dict[str, Any]:
        """From the items at the offset onward."""
        following = self.offset + self.limit if len(items) > self.limit else None
        return {"items": items[: self.limit], "next_offset": following}

    def of_all(self, items: Sequence[Any]) -> dict[str, Any]:
        return self.page(items[self.offset : self.offset + self.reach])

    def of_query(self, database: Database, query: sa.Select[*tuple[Any, ...]]) -> dict[str, Any]:
        return self.page(stream(database, query.limit(self.reach).offset(self.offset)).dicts())


Paging = Annotated[Pager, Depends()]
