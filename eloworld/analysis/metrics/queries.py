"""A metric that a user gives as a query."""

import re
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from eloworld.errors import InputError
from eloworld.store.database import Database
from eloworld.store.sql.user_sql import run_query

# Strings, quoted names, comments and casts are matched only to be passed over.
PARAMETER = re.compile(
    r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|::\w+|:(run_id|start|end)\b""", re.DOTALL
)
Answers = dict[int, dict[str | None, Any]]  # by run and cohort


@dataclass(frozen=True)
class Query:
    """It may use the numbers `:run_id`, `:start` and `:end`."""

    sql: str

    @property
    def parameters(self) -> set[str]:
        return set(PARAMETER.findall(self.sql)) - {""}

    def __call__(self, numbers: Mapping[str, float]) -> str:
        """The text, with these in place of its parameters."""
        return PARAMETER.sub(lambda m: repr(numbers[m[1]]) if m[1] else m[0], self.sql)


def read_answers(database: Database, sql: str) -> Answers:
    answers: Answers = defaultdict(dict)
    with closing(run_query(database, sql)) as rows:
        if not {"run_id", "value"} <= set(rows.columns) <= {"run_id", "value", "cohort"}:
            raise InputError(
                "the query must give the columns run_id, value and perhaps cohort, "
                f"not {', '.join(rows.columns)}"
            )
        for row in (dict(zip(rows.columns, each, strict=True)) for each in rows):
            if not isinstance(run_id := row["run_id"], int | None):
                raise InputError(f"the query's run_id must be a run's id, not {run_id!r:.60}")
            if not isinstance(cohort := row.get("cohort"), str | None):
                raise InputError(f"the query's cohort must be a name, not {cohort!r:.60}")
            if run_id is not None:  # as from an aggregate of no rows
                if cohort in answers[run_id]:
                    raise InputError(f"the query gives run {run_id} two values; group by run_id")
                answers[run_id][cohort] = row["value"]
    return answers
