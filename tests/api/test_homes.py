"""A result finds its own database again, and never shows how."""

import pickle
from dataclasses import asdict

import pytest
import sqlalchemy as sa

import eloworld
from eloworld.api.finding import opened
from eloworld.store import location as locations
from tests.support.sweeps import run_jobs_inline

SMALL = {"agents": 6, "until": 30}


@pytest.fixture
def one_second(monkeypatch):
    monkeypatch.setattr("eloworld.store.runs.catalog.timestamp", lambda: "2020-01-01T00:00:00Z")


@pytest.mark.parametrize(
    "settings", [{"rating.k": 8}, {"changes.calm": {"at": 10, "set": {"rating": {"k": 8}}}}]
)
def test_runs_of_two_databases_are_never_taken_for_each_other(settings, location, one_second):
    a = eloworld.run("flat", seed=1, db="a.db", **SMALL)
    b = eloworld.run("flat", seed=1, db=location, settings=settings, **SMALL)
    beside = eloworld.run("flat", seed=1, db="a.db", settings=settings, **SMALL)
    [apart], [together] = eloworld.diff(a, b), eloworld.diff(a, beside)
    assert apart == together | {"second": 1} and apart["parted_at"] is not None
    for mistake in (lambda: eloworld.diff(a, b, db="a.db"), lambda: eloworld.delete(b, db="a.db")):
        with pytest.raises(eloworld.InputError, match="is not the run"):
            mistake()
    eloworld.resume(b, until=40, settings={"reset.keep": 0.5})
    assert eloworld.show(b)[0]["time"] == 40


@pytest.mark.parametrize("in_query", [False, True])
def test_no_result_shows_the_password(in_query, postgres_url, monkeypatch, few_samples):
    run_jobs_inline(monkeypatch)
    url = sa.make_url(postgres_url)
    secret = url.password or "hunter2"
    url = url.update_query_dict({"password": secret}) if in_query else url.set(password=secret)
    db = url.render_as_string(hide_password=False)
    sweep = eloworld.sweep("flat", seeds=1, db=db, **SMALL)
    [run] = runs = eloworld.list_runs(db=db)
    compared = eloworld.compare(sweep, metric="agents")
    with eloworld.open_database(db) as database:
        shown = repr(
            [vars(database), str(database.url), asdict(run), asdict(sweep), vars(compared)]
        )
    assert secret not in shown
    assert secret.encode() not in pickle.dumps([runs, sweep, compared])

    copy = pickle.loads(pickle.dumps(run))
    with opened(None, copy) as database:
        assert secret in database.location
    monkeypatch.setattr(locations, "_reached", {})  # as in another process
    monkeypatch.setenv("ELOWORLD_DB", db)
    with opened(None, copy) as database:
        assert secret in database.location
