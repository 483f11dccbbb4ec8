"""The SQL box reads, within its limits, and can do nothing else."""

import csv
import json
import threading
import time

import psutil
import pytest
import sqlalchemy as sa

import eloworld
from eloworld.errors import InputError
from eloworld.store.location import resolve
from eloworld.store.sql.privileges import excess_power
from eloworld.web.errors import BusyError
from eloworld.web.limits import Limits
from eloworld.web.service import APP
from eloworld.web.timed_workers import TimedWorkers
from tests.support.logs import wait_for
from tests.support.service import read, refusal, serving

ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n"


def ask(client, query, **wish):
    return client.post("/api/sql", json={"query": query, **wish})


@pytest.fixture(scope="module")
def strict(stocked):
    limits = Limits(sql_seconds=2, sql_rows=50, sql_bytes=5_000, sql_memory_bytes=100_000_000)
    with serving(stocked, limits=limits) as client:
        yield client


@pytest.mark.slow
def test_the_apps_examples_give_the_commands_rows(reader, stocked):
    for example in json.loads((APP / "sql" / "examples.json").read_text()):
        query = example["sql"].replace(":run", "2")
        result = ask(reader, query).json()
        rows = [dict(zip(result["columns"], row, strict=True)) for row in result["rows"]]
        assert rows == eloworld.query(query, db=stocked) != []
        assert not result["truncated"]


def test_csv_defuses_formulas(reader):
    response = ask(reader, "select '=1+1' as \"@a\", -2 as b, 'é,\"' as c", format="csv")
    assert list(csv.reader(response.text.splitlines())) == [
        ["'@a", "b", "c"],
        ["'=1+1", "-2", 'é,"'],
    ]
    assert response.headers["x-truncated"] == "false"


def test_values_that_json_lacks_are_null(reader, stocked):
    infinity = "1e999" if stocked.is_sqlite else "'infinity'::float"
    assert ask(reader, f"select {infinity}").json()["rows"] == [[None]]


def test_it_cannot_write_attach_or_read_files(reader, stocked, tmp_path):
    secret, made = tmp_path / "secret.txt", tmp_path / "made.db"
    secret.write_text("secret")
    for query in (
        "delete from runs",
        "select 1; delete from runs",
        "with gone as (delete from runs returning id) select * from gone",
        "create table t (a int)",
        f"attach '{made}' as other",
        f"vacuum into '{made}'",
        "pragma query_only = off",
        f"select load_extension('{secret}')",
        f"select readfile('{secret}')",
        f"select pg_read_file('{secret}')",
        f"select lo_import('{secret}')",
        f"copy runs to '{made}'",
        "select set_config('transaction_read_only', 'off', false)",
        "",
        "select '\0'",
    ):
        assert ask(reader, query).status_code == 422, query
    assert not made.exists()
    assert len(eloworld.list_runs(db=stocked)) == 2


@pytest.mark.slow
def test_rows_and_bytes_are_limited(strict):
    result = ask(strict, "select seq from games").json()
    assert (len(result["rows"]), result["truncated"]) == (50, True)
    assert len(ask(strict, "select seq from games", limit=3).json()["rows"]) == 3
    assert not ask(strict, "select seq from games limit 50").json()["truncated"]
    assert ask(strict, "select seq from games", format="csv").headers["x-truncated"] == "true"
    assert "at most 50 rows" in refusal(ask(strict, "select 1", limit=51))[1]
    wide = ask(strict, f"select '{'x' * 2000}' from games").json()
    assert (len(wide["rows"]), wide["truncated"]) == (2, True)
    assert "over the limit of 5,000 bytes" in refusal(ask(strict, f"select '{'x' * 6000}'"))[1]


@pytest.mark.slow
def test_time_and_memory_are_limited(strict, stocked):
    status, detail = refusal(ask(strict, ENDLESS if stocked.is_sqlite else "select pg_sleep(600)"))
    assert (status, detail) == (422, "the query ran past the time limit of 2 seconds")
    if stocked.is_sqlite:
        assert "too big" in refusal(ask(strict, "select zeroblob(2000000)"))[1]
        greedy = f"select {', '.join(['zeroblob(999999)'] * 400)}"
        assert "memory limit" in refusal(ask(strict, greedy))[1]
    assert ask(strict, "select 1").json()["rows"] == [[1]]


@pytest.mark.slow
def test_a_call_that_will_not_end_loses_its_worker():
    workers, failures = TimedWorkers("naps", 1, "time"), []

    def nap():
        with pytest.raises(InputError) as failure:
            workers.call(2, time.sleep, 600)
        failures.append(str(failure.value))

    before = set(psutil.Process().children())
    napping = threading.Thread(target=nap)
    napping.start()
    [worker] = wait_for(lambda: set(psutil.Process().children()) - before)
    with pytest.raises(BusyError, match="naps at once is 1"):
        workers.call(60, time.time)
    napping.join()
    assert failures == ["the request exceeded its time limit of 2 seconds"]
    assert not worker.is_running()
    assert workers.call(60, time.time) > 0
    workers.close()


def test_a_superuser_is_refused_sql_but_served(postgres_url):
    with eloworld.open_database(postgres_url, create=True) as database, serving(database) as client:
        status, detail = refusal(ask(client, "select 1"))
        assert status == 403
        assert "superuser" in detail
        assert read(client, "service")["sql_refusal"] == detail


def test_each_power_that_reaches_past_reading_is_found(new_ordinary_url, postgres_server):
    url = new_ordinary_url()
    role, admin_url = sa.make_url(url).username, resolve(postgres_server)
    admin = sa.create_engine(admin_url.set(database=role), isolation_level="AUTOCOMMIT")
    groups = "pg_read_server_files", "pg_write_server_files", "pg_execute_server_program"
    reading = "execute on function pg_read_file(text)"
    powers = [
        *((f"grant {name} to {role}", f"revoke {name} from {role}", name) for name in groups),
        (
            f"grant {admin_url.username} to {role}",
            f"revoke {admin_url.username} from {role}",
            "superuser",
        ),
        (f"alter role {role} replication", f"alter role {role} noreplication", "replication"),
        (f"grant {reading} to {role}", f"revoke {reading} from {role}", "pg_read_file()"),
        ("create extension dblink", "drop extension dblink", "dblink"),
        (
            "create function peek() returns int security definer language sql as 'select 1'",
            "drop function peek",
            "peek()",
        ),
    ]
    with eloworld.open_database(url, create=True) as database, admin.connect() as connection:
        connection.exec_driver_sql(f"alter role {role} noinherit")  # `set role` would still work
        for grant, revoke, cause in powers:
            assert excess_power(database) is None
            connection.exec_driver_sql(grant)
            assert cause in excess_power(database)
            connection.exec_driver_sql(revoke)
    admin.dispose()
