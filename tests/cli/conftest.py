"""Databases with the same runs in them, recorded once, for tests that only read."""

import pytest

import eloworld

# The first two are the runs that docs/sql.md queries.
RECORDINGS = {
    "classic": ("classic", 200, {}),
    "duel": ("duel", 200, {}),
    "floored": ("inflation", 60, {"rating.floor": 990, "cohorts.members.lifetime": [20, 50]}),
    "unmoving": ("classic", 10, {"record.moves": False}),
}


def record(db):
    for name, (preset, until, settings) in RECORDINGS.items():
        scenario = eloworld.load_scenario(preset, settings, until=until)
        eloworld.run(scenario, db=db, seed=1, name=name)
    return db


@pytest.fixture(scope="session")
def recorded_sqlite(tmp_path_factory):
    return record(str(tmp_path_factory.mktemp("recorded") / "runs.db"))


@pytest.fixture(scope="session")
def recorded_postgres(new_postgres_url):
    return record(new_postgres_url())


@pytest.fixture(params=["sqlite", "postgres"])
def recorded(request, monkeypatch):
    """The recordings on each kind of database, which is also made the default."""
    db = request.getfixturevalue(f"recorded_{request.param}")
    monkeypatch.setenv("ELOWORLD_DB", db)
    return db
