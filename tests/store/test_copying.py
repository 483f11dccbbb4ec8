"""`copy`: a run or a sweep, whole, in another database of either kind."""

import pytest
import sqlalchemy as sa

import eloworld
from eloworld.store import schema
from eloworld.store.runs import transfer
from tests.answer.conftest import CLUB
from tests.support.logs import stored_log
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import assert_refused, printed

pytestmark = pytest.mark.usefixtures("few_samples")
SMALL = {"agents": 20, "until": 30}


def every_row(db, run_id):
    tables = [each for each in schema.metadata.sorted_tables if "run_id" in each.c]
    with eloworld.open_database(db) as database, database.read() as connection:
        found = {t.name: connection.execute(sa.select(t).filter_by(run_id=run_id)) for t in tables}
        return {name: sorted((row[1:] for row in rows), key=repr) for name, rows in found.items()}


@pytest.mark.parametrize("preset", ["arena", "squads"])
def test_a_copy_has_every_row_and_resumes_and_verifies_there_and_back(preset, location):
    eloworld.run("flat", agents=2, until=1, db=location)  # so that the ids differ
    run = eloworld.run(preset, seed=1, name="mine", agents=50, until=30)
    eloworld.metrics(run, metric="games")
    there = eloworld.copy(run, to=location)
    back = eloworld.copy(there, to="back.db")
    assert every_row(None, 1) == every_row(location, 2) == every_row("back.db", 1)
    assert back.as_record() == run.as_record() and there.name == "mine"
    longer, same = (eloworld.resume(each, until=50) for each in (run, there))
    assert stored_log(None, longer.id) == stored_log(location, same.id)
    assert eloworld.verify(same) == []


def test_an_import_stays_one(location):
    made = eloworld.copy(run := eloworld.import_games(CLUB), to=location)
    assert (made.origin, made.epoch) == ("import", run.epoch)
    assert eloworld.standings(made) == eloworld.standings(run) and eloworld.verify(made) == []


def test_a_copied_sweep_compares_alike_and_its_command_continues_it(location, monkeypatch):
    run_jobs_inline(monkeypatch)
    eloworld.run("flat", agents=2, until=1, db=location)
    parent = eloworld.run("flat", seed=1, **SMALL)
    sweep = eloworld.futures(parent, {"rating.k": [9]}, at=10, seeds=2, name="k")
    there = eloworld.copy(parent, to=location)
    made = eloworld.copy(sweep, to=location)
    assert (there.name, made.name, made.parent_id) == ("flat-2", "k", 2)
    assert eloworld.compare(made, metric="ratings") == eloworld.compare(sweep, metric="ratings")
    assert eloworld.futures(there, {"rating.k": [9]}, at=10, seeds=3) == made
    assert [run.parent_id for run in eloworld.list_runs(db=location)] == [None, None, *[2] * 6]


def test_a_fork_is_never_linked_to_a_stranger_with_its_parents_id(cli):
    eloworld.run("flat", agents=2, until=1, db="other.db")
    fork = eloworld.fork(eloworld.run("flat", seed=1, **SMALL), at=10, settings={"rating.k": 9})
    made = eloworld.copy(fork, to="other.db")
    assert (made.parent_id, made.forked_at, eloworld.verify(made)) == (None, 10, [])
    assert "a run of another database" in printed(cli("show", 2, "--db", "other.db"))


def test_a_run_that_is_being_written_is_copied_as_of_its_last_commit(monkeypatch):
    monkeypatch.setattr("eloworld.runs.driver._batch_size", lambda *_: (200, 0.001))
    made = []

    def copy_once(progress):
        if not made and 0 < eloworld.list_runs()[0].time < 3000:
            made.append(eloworld.copy(to="other.db"))

    whole = eloworld.run("flat", seed=1, agents=10, until=3000, on_progress=copy_once)
    assert made[0].status == "stopped" and made[0].time < whole.time
    assert stored_log("other.db", eloworld.resume(made[0]).id) == stored_log(None, whole.id)


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_copy_that_fails_leaves_nothing(location, monkeypatch, failure):
    run, insert = eloworld.run("flat", seed=1, **SMALL), transfer.insert_rows

    def fail_late(connection, table, *others):
        insert(connection, table, *others)
        if table is schema.snapshots:
            raise failure

    monkeypatch.setattr(transfer, "insert_rows", fail_late)
    with pytest.raises(failure):
        eloworld.copy(run, to=location)
    assert eloworld.list_runs(db=location) == [] and not any(every_row(location, 1).values())


def test_a_second_copy_or_a_taken_name_needs_a_name(cli):
    eloworld.run("flat", seed=1, name="mine", **SMALL)
    assert "as run 1 (mine)" in cli("copy", "mine", "--to", "other.db").stderr
    assert_refused(cli("copy", "--to", "other.db"), "there already, as run 1; for a second copy")
    eloworld.resume("mine", until=40)
    assert_refused(cli("copy", "--to", "other.db"), "already a run named 'mine' there")
    assert "as run 2 (longer)" in cli("copy", "--to", "other.db", "--name", "longer").stderr
    assert_refused(cli("copy", "nobody", "--to", "third.db"), "no run 'nobody'")
    with pytest.raises(eloworld.InputError, match="no database"):
        eloworld.list_runs(db="third.db")
