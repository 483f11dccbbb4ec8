import pytest

import eloworld
from eloworld.store.runs.catalog import list_runs, set_status, update_run
from eloworld.store.runs.status import HALF_DELETED, Status


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "error", "step", "after"),
    [
        ("queued", None, Status.STOPPED, "stopped"),
        ("finished", None, Status.STOPPED, "finished"),
        ("finished", None, Status.QUEUED, "queued"),
        ("stopped", None, Status.INTERRUPTED, "stopped"),
        ("queued", None, Status.FINISHED, "queued"),
        ("failed", "the disk is full", Status.QUEUED, "queued"),
        ("failed", HALF_DELETED, Status.QUEUED, "failed"),
    ],
)
def test_only_an_allowed_step_is_taken(before, error, step, after, sqlite):
    eloworld.run(db=sqlite, until=0.01)
    with sqlite.write() as connection:
        update_run(connection, 1, status=before, error=error)
        set_status(connection, 1, step)
    assert repr(list_runs(sqlite)[0].status) == repr(after)
    assert eloworld.query("select status from runs", db=sqlite) == [{"status": after}]


def test_a_failure_is_stored_whatever_its_words(database):
    def fail(_):
        raise ValueError("a\0b\udcff é")

    with pytest.raises(ValueError, match="é"):
        eloworld.run(db=database, on_progress=fail)
    [run] = eloworld.list_runs(db=database)
    assert (run.status, run.error) == ("failed", r"a\x00b\udcff é")
