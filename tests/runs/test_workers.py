import os

import pytest

from eloworld.runs.workers import Worker, WorkerDiedError


@pytest.fixture
def worker():
    started = Worker()
    yield started
    started.close()


def test_a_call_returns_or_raises_and_may_print(worker):
    assert worker.call(print, "not an answer") is None
    with pytest.raises(ValueError, match="invalid literal"):
        worker.call(int, "x")
    assert worker.call(os.getpid) == worker.pid != os.getpid()


def test_a_death_in_mid_call_is_reported(worker):
    with pytest.raises(WorkerDiedError, match="exited with 3"):
        worker.call(os._exit, 3)
