"""Rewrite the schema in docs/sql.md from the meanings declared beside the columns."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from eloworld.store.sql.help import NAMES

PAGE = Path(__file__).parents[1] / "docs" / "sql.md"
MARK = "<!-- This section is written by scripts/schema_reference.py. -->\n"


def updated_page() -> str:
    before, rest = PAGE.read_text(encoding="utf-8").split(MARK)
    after = re.split(r"(?=\n## )", rest, maxsplit=1)[1]
    uses = Counter(column for table in NAMES.values() for column in table.columns.items())
    shared = [column for column, count in uses.items() if count > 2]
    lacking = " and ".join(f"`{name}`" for name in NAMES if "run_id" not in NAMES[name].columns)
    opening = f"Every table but {lacking} has `run_id`. These columns are shared:"
    named = [column for column in shared if column[0] != "run_id"]
    lines = ["", opening, "", *_entries(shared)]
    for name, table in NAMES.items():
        common = [f"`{column[0]}`" for column in table.columns.items() if column in named]
        lines += ["", f"### {name}", "", table.rows, ""]
        if common:
            lines.append(f"- {', '.join(common)}")
        lines += _entries(column for column in table.columns.items() if column not in shared)
    return before + MARK + "\n".join(lines) + "\n" + after


def _entries(columns: Iterable[tuple[str, str]]) -> list[str]:
    """Neighbours with one meaning, such as x and y, share an entry."""
    return [
        f"- {', '.join(f'`{name}`' for name, _ in alike)}: {meaning}"
        for meaning, alike in groupby(columns, itemgetter(1))
    ]


if __name__ == "__main__":
    PAGE.write_text(updated_page(), encoding="utf-8")
