import gzip
from pathlib import Path

import pytest

import eloworld
from eloworld.runs.verification.verify import verify_run
from tests.support.logs import stored_log

STORED = Path(__file__).parents[1] / "store" / "released" / "0001" / "sqlite.db.gz"


@pytest.mark.slow
def test_runs_of_the_first_release_can_be_forked_and_changed():
    Path("eloworld.db").write_bytes(gzip.decompress(STORED.read_bytes()))
    settings = {"rating.floor": 700, "reset.keep": 0.5}
    stored = eloworld.list_runs()[1]
    fork = eloworld.fork(stored, at=stored.time, settings=settings, until=stored.time + 20)
    eloworld.resume(stored, settings=settings, until=fork.until)
    assert stored_log(None, stored.id) == stored_log(None, fork.id)
    with eloworld.open_database() as database:
        assert verify_run(database, stored.id).discrepancies == {}
