"""A stored run can be forked and changed, whatever version it says that it was made by."""

import pytest

import eloworld
from tests.store.databases import RELEASED, restore
from tests.support.logs import stored_log


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stored", "run_id"),
    [("0001", 2), ("d5362d7", 3), ("d5362d7", 4), ("d5362d7", 5)],
    ids=["interrupted", "fork", "queue", "changed"],
)
def test_a_fork_of_a_stored_run_is_that_run_changed(stored, run_id):
    restore(RELEASED / stored, "eloworld.db")
    settings = {"rating.floor": 700, "reset.keep": 0.5}
    run = eloworld.list_runs()[run_id - 1]
    fork = eloworld.fork(run, at=run.time, settings=settings, until=run.time + 20)
    resumed = eloworld.resume(run, settings=settings, until=fork.until)
    assert (resumed.version, fork.version) == ("0.1.0", eloworld.__version__)
    assert stored_log(None, run.id) == stored_log(None, fork.id)
    assert eloworld.verify(run) == []
