"""A crowd's alarms wait in a calendar, which must change nothing."""

import pytest

from eloworld.engine import clock
from tests.support.simulating import simulate

WORLDS = {
    "classic": {},
    "inflation": {"timing.game": 1, "timing.seek": [0, 0.3]},
    "queue": {"queue.patience": 2, "queue.window": 5},
    "churn": {"queue.wave": 0.5},
}


@pytest.mark.parametrize("page_entries", [1, 100])
@pytest.mark.parametrize("preset", WORLDS)
def test_the_log_is_that_of_one_heap(preset, page_entries, monkeypatch):
    settings = {**WORLDS[preset], "until": 40}
    with_one_heap = simulate(preset, 1, settings, agents=30)
    assert with_one_heap.games
    monkeypatch.setattr(clock, "FEW_AGENTS", 0)
    monkeypatch.setattr(clock, "PAGE_ENTRIES", page_entries)
    assert simulate(preset, 1, settings, agents=30) == with_one_heap
    assert simulate(preset, 1, settings, [0.5, 10, 17.3], agents=30) == with_one_heap
