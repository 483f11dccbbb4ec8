"""When a run starts its writing process, and what it does until that is ready."""

import threading

import pytest

import eloworld
from eloworld.runs import committer, driver
from eloworld.runs.lifecycle import Plan, start_run
from tests.support.logs import stored_log


@pytest.fixture
def workers(monkeypatch):
    """Those that were started. None of them ever gets ready."""
    started = []

    class Unready:
        def __init__(self):
            started.append(self)
            closed = threading.Event()
            self.call, self.close = lambda *_: closed.wait(), closed.set

    monkeypatch.setattr(committer, "usable_cores", lambda: 2)
    monkeypatch.setattr(committer, "Worker", Unready)
    return started


def test_only_a_long_run_starts_one_and_its_rows_wait_within_bounds(sqlite, workers, monkeypatch):
    scenario, options = eloworld.load_scenario(until=200), driver.Options(batch_rows=1_000)
    eloworld.run(scenario, db=sqlite, seed=1)
    assert not workers

    store_batch, sizes = committer.store_batch, []

    def counting(connection, lease, batch, *rest):
        sizes.append(batch.packed.count)
        return store_batch(connection, lease, batch, *rest)

    monkeypatch.setattr(committer, "store_batch", counting)
    monkeypatch.setattr(committer, "SLACK_ROWS", 3_000)
    monkeypatch.setattr(driver, "LONG_ROWS", 5_000)
    start_run(sqlite, Plan(scenario, 1), options=options)
    assert len(workers) == 1
    assert 0 < max(sizes) < 8_000
    assert stored_log(sqlite, 2) == stored_log(sqlite, 1)
