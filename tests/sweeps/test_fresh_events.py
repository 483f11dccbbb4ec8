"""A sweep measures its runs from memory. That must give what reading their logs gives."""

from collections import Counter

import pytest

import eloworld
from eloworld.analysis.metrics.built_in import compute_metrics
from eloworld.history import fresh_events
from eloworld.history.log import LogReader
from eloworld.runs import driver
from eloworld.runs.driver import Options
from eloworld.runs.lifecycle import Plan, start_run
from eloworld.scenario.loading import PRESETS
from eloworld.store.metric_rows import read_metrics
from tests.support.sweeps import run_jobs_inline

pytestmark = pytest.mark.slow

RESET = {"changes.season": {"at": 12, "reset": {"keep": 0.5}}}


@pytest.fixture(autouse=True)
def tables_read(monkeypatch):
    """The kinds of event that measuring has asked the database for, as numbers."""
    run_jobs_inline(monkeypatch)
    kinds, select = set(), LogReader._select

    def watched(self, kind, fields, span=None):
        if kind in eloworld.events.KINDS and list(fields) != ["outcome"]:
            kinds.add(kind)
        return select(self, kind, fields, span)

    monkeypatch.setattr(LogReader, "_select", watched)
    return kinds


def assert_as_from_the_log(database, runs):
    assert runs
    for run in runs:
        assert Counter(read_metrics(database, run)) == Counter(compute_metrics(database, run))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_short_run_is_not_read_back(sqlite, tables_read, preset):
    eloworld.sweep(preset, seeds=1, until=30, settings=RESET, db=sqlite)
    assert not tables_read
    assert_as_from_the_log(sqlite, eloworld.list_runs(db=sqlite))


@pytest.mark.parametrize(("most_rows", "is_read"), [(100_000, False), (12_000, True)])
def test_a_run_of_many_batches(database, tables_read, monkeypatch, most_rows, is_read):
    monkeypatch.setattr(driver, "_batch_size", lambda *_: (1_000, 2.0))
    monkeypatch.setattr(fresh_events, "MOST_ROWS", most_rows)
    eloworld.sweep("classic", seeds=1, until=330, db=database)
    assert bool(tables_read) == is_read
    assert_as_from_the_log(database, eloworld.list_runs(db=database))


def test_a_future_reads_its_past_from_the_log(sqlite):
    parent = eloworld.run("classic", seed=1, until=100, db=sqlite)
    eloworld.futures(parent, at=70, until=250, seeds=1, db=sqlite)
    assert_as_from_the_log(sqlite, eloworld.list_runs(db=sqlite)[1:])


def test_a_run_that_went_on_meanwhile_is_measured_whole(sqlite):
    fresh, plan = fresh_events.FreshEvents(), Plan(eloworld.load_scenario(until=100), 1)
    run = start_run(sqlite, plan, options=Options(spare_core=False, fresh=fresh))
    eloworld.resume(run, until=130, db=sqlite)
    assert compute_metrics(sqlite, run, fresh=fresh) == compute_metrics(sqlite, run)
