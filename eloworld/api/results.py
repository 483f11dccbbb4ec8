"""Lists that a notebook shows as tables."""

from collections.abc import Iterable, Sequence
from typing import Any

from eloworld.errors import notices
from eloworld.markup import html_table
from eloworld.store.rows import Rows
from eloworld.store.runs.catalog import RUN_OUTLINE, Run
from eloworld.words import counted

SHOWN_ROWS = 30


class Records(list[dict[str, Any]]):
    """The rows that a command prints with `--format json`. Its caveats are also logged."""

    _columns: Sequence[str] = ()  # the titles even of no rows

    def __init__(
        self,
        rows: Rows | Iterable[dict[str, Any]] = (),
        caveats: Iterable[str] = (),
        html: str = "",
        analysis: Any = None,
    ) -> None:
        """`analysis` is what the rows were made of, which a command words for people."""
        if isinstance(rows, Rows):
            self._columns, rows = rows.columns, rows.dicts()
        super().__init__(rows)
        self.caveats, self._html, self._analysis = warn_of(caveats), html, analysis

    def __reduce__(self) -> tuple[Any, ...]:
        """An analysis may hold functions, which cannot be pickled."""
        return Records, (list(self),), {"caveats": self.caveats, "_html": self._html}

    def _repr_html_(self) -> str:
        return self._html or _first_rows(self[:SHOWN_ROWS], len(self))


class Runs(list[Run]):
    def _repr_html_(self) -> str:
        records = map(Run.as_record, self[:SHOWN_ROWS])
        return _first_rows([{name: r[name] for name in RUN_OUTLINE} for r in records], len(self))


def warn_of(caveats: Iterable[str]) -> list[str]:
    for caveat in (caveats := list(caveats)):
        notices.warning(caveat)
    return caveats


def _first_rows(rows: list[dict[str, Any]], total: int) -> str:
    first = f"The first {len(rows)} of " * (len(rows) < total)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    return html_table(
        first + counted(total, "row"), columns, (map(row.get, columns) for row in rows)
    )
