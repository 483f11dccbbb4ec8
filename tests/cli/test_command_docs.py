import re
import runpy
from pathlib import Path

import pytest

import eloworld
from eloworld.store import schema
from eloworld.store.export import PUBLIC
from tests.support.terminal import printed

ROOT = Path(__file__).parents[2]
SQL_PAGE = (ROOT / "docs" / "sql.md").read_text(encoding="utf-8")
QUERIES = dict(re.findall(r"([^\n]+)\n\n```sql\n(.*?)```", SQL_PAGE, re.DOTALL))


@pytest.mark.parametrize("name", ["command_reference.py", "schema_reference.py"])
def test_a_written_reference_is_current(name):
    script = runpy.run_path(ROOT / "scripts" / name)
    page = script["PAGE"].read_text(encoding="utf-8")
    assert page == script["updated_page"](), f"run scripts/{name}"


def test_the_sql_page_calls_every_other_table_private():
    [private] = re.findall(r"\n\n((?:.+\n)*.*)are private", SQL_PAGE)
    others = {*schema.metadata.tables, "eloworld_version"} - {table.name for table in PUBLIC}
    assert set(re.findall(r"`(\w+)`", private)) == others
    assert len(QUERIES) >= 10


@pytest.mark.slow
def test_each_query_answers_alike_on_both_databases(cli, postgres_url):
    for command in re.findall(r"(?m)^eloworld (.*)", SQL_PAGE.split("## Example queries")[1]):
        for db in ("runs.db", postgres_url):
            printed(cli(*command.split(), "--db", db))
    for question, sql in QUERIES.items():
        rows = eloworld.query(sql, db="runs.db")
        assert rows, question
        assert eloworld.query(sql, db=postgres_url) == list(map(pytest.approx, rows)), question
