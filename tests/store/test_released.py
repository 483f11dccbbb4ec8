"""Databases stored under each schema revision open whole, and their runs go on."""

import json

import pytest

import eloworld
from eloworld.runs.verification.verify import verify_run
from eloworld.store.opening import revision
from eloworld.store.schema import REVISIONS
from tests.store.databases import RELEASED, restore


@pytest.mark.parametrize("stored_under", REVISIONS)
def test_it_is_upgraded_read_whole_and_resumed(stored_under, location):
    folder = RELEASED / stored_under
    restore(folder, location)
    counts = json.loads((folder / "counts.json").read_text())
    with eloworld.open_database(location) as database:
        assert revision(database) == REVISIONS[-1]
        assert {n: len(eloworld.query(f"select * from {n}", db=database)) for n in counts} == counts
        assert all(counts.values())
        unfinished = eloworld.list_runs(db=database)[1]
        assert unfinished.status == "interrupted"
        assert eloworld.standings(unfinished, db=database, at=unfinished.time - 1)
        assert eloworld.resume(unfinished, db=database).time == unfinished.until
        for run in eloworld.list_runs(db=database):
            assert verify_run(database, run.id).discrepancies == {}
