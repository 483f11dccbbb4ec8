import re
import runpy
from pathlib import Path

import pytest

import eloworld
from eloworld.store import schema
from eloworld.store.export import PUBLIC

ROOT = Path(__file__).parents[2]
SQL_PAGE = (ROOT / "docs" / "sql.md").read_text(encoding="utf-8")
QUERIES = dict(re.findall(r"([^\n]+)\n\n```sql\n(.*?)```", SQL_PAGE, re.DOTALL))


def test_the_command_reference_is_current():
    script = runpy.run_path(ROOT / "scripts" / "command_reference.py")
    page = script["PAGE"].read_text(encoding="utf-8")
    assert page == script["updated_page"](), "run scripts/command_reference.py"


def test_the_sql_page_describes_every_public_column_and_no_other(recorded):
    sections = dict(re.findall(r"### (\w+)\n(.*?)(?=\n##)", SQL_PAGE, re.DOTALL))
    assert set(sections) == {table.name for table in PUBLIC}
    for table in PUBLIC:
        first_cells = " ".join(re.findall(r"(?m)^\| (`.*?) \|", sections[table.name]))
        columns = re.findall(r"`(\w+)`", first_cells)
        assert sorted(columns) == sorted(table.c.keys())
        eloworld.query(f"select {', '.join(columns)} from {table.name} limit 1")


def test_the_sql_page_calls_every_other_table_private():
    [private] = re.findall(r"\n\n((?:.+\n)*.*)are private", SQL_PAGE)
    others = {*schema.metadata.tables, "eloworld_version"} - {table.name for table in PUBLIC}
    assert set(re.findall(r"`(\w+)`", private)) == others
    assert len(QUERIES) >= 10


@pytest.mark.parametrize("question", QUERIES)
def test_a_query_answers_alike_on_both_databases(question, recorded_sqlite, recorded_postgres):
    rows = eloworld.query(QUERIES[question], db=recorded_sqlite)
    assert rows
    assert eloworld.query(QUERIES[question], db=recorded_postgres) == list(map(pytest.approx, rows))
