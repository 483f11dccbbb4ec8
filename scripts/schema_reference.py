"""Rewrite the schema in docs/sql.md from the meanings declared beside the columns."""

import re
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from eloworld.store.sql.help import NAMES

PAGE = Path(__file__).parents[1] / "docs" / "sql.md"
MARK = "<!-- This section is written by scripts/schema_reference.py. -->\n"


def updated_page() -> str:
    before, rest = PAGE.read_text(encoding="utf-8").split(MARK)
    after = re.split(r"(?=\n## )", rest, maxsplit=1)[1]
    return before + MARK + "".join(map(_section, NAMES)) + after


def _section(name: str) -> str:
    lines = ["", f"### {name}", "", NAMES[name].rows, "", "| column | meaning |", "| --- | --- |"]
    for meaning, alike in groupby(NAMES[name].columns.items(), itemgetter(1)):
        lines.append(f"| {', '.join(f'`{column}`' for column, _ in alike)} | {meaning} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(updated_page(), encoding="utf-8")
