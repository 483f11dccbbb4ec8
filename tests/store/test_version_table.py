from argparse import Namespace

import pytest
import sqlalchemy as sa
from alembic import command
from alembic.config import Config

import eloworld
from eloworld.store.opening import connect
from eloworld.store.schema import REVISIONS
from tests.store.databases import RELEASED, add_migration, restore
from tests.store.test_opening import ROOT

THEIRS = (
    "create table alembic_version (version_num varchar(32) not null,"
    " constraint alembic_version_pkc primary key (version_num))"
)


def execute(location, *statements):
    with connect(location) as database, database.write() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def versions(location):
    with connect(location) as database, database.read() as connection:
        return {
            table: connection.scalars(sa.text(f"select * from {table}")).all()
            for table in sa.inspect(connection).get_table_names()
            if table.endswith("_version")
        }


@pytest.mark.parametrize("theirs", ["0001", "ae1027a6acf"])
def test_another_alembic_program_is_never_disturbed(postgres_url, theirs):
    execute(postgres_url, THEIRS, f"insert into alembic_version values ('{theirs}')")
    for expected in (1, 2):
        assert eloworld.run(db=postgres_url, until=1).id == expected
    assert versions(postgres_url) == {
        "alembic_version": [theirs],
        "eloworld_version": [REVISIONS[-1]],
    }


def test_an_upgrade_frees_the_default_name(location, monkeypatch, tmp_path):
    restore(RELEASED / "0001", location)
    add_migration(monkeypatch, tmp_path / "migrations")
    assert eloworld.query("select id from later", db=location) == [{"id": 1}]
    assert versions(location) == {"eloworld_version": ["later"]}
    execute(location, THEIRS)


def test_a_table_that_another_program_took_over_stays_theirs(postgres_url, monkeypatch, tmp_path):
    restore(RELEASED / "0001", postgres_url)
    execute(postgres_url, "update alembic_version set version_num = 'theirs'")
    add_migration(monkeypatch, tmp_path / "migrations")
    assert eloworld.list_runs(db=postgres_url)
    assert versions(postgres_url) == {"alembic_version": ["theirs"], "eloworld_version": ["later"]}


def test_an_upgrade_that_fails_adopts_nothing(location, monkeypatch, tmp_path):
    restore(RELEASED / "0001", location)
    add_migration(monkeypatch, tmp_path / "migrations", "select * from nowhere")
    with pytest.raises(eloworld.InputError, match=r"cannot upgrade .*nowhere"):
        eloworld.open_database(location)
    assert versions(location) == {"alembic_version": ["0001"]}


@pytest.mark.slow
def test_alembic_itself_takes_up_a_released_database(location):
    restore(RELEASED / "0001", location)
    config = Config(ROOT / "alembic.ini", cmd_opts=Namespace(x=[f"db={location}"]))
    command.upgrade(config, "head")
    command.check(config)  # raises at any drift
    assert versions(location) == {"eloworld_version": [REVISIONS[-1]]}
