"""Services over databases that already hold runs. No worker runs unless a test asks for one."""

import os
import re
import uuid
from pathlib import Path

import pytest
import sqlalchemy as sa

import eloworld
from eloworld.store.location import resolve
from tests.support.service import serving

MANUAL = Path(__file__).parents[2] / "docs" / "service.md"
# Items, arrivals, retirements and a floor: every kind of event.
EVENTFUL = {
    "cohorts.plain.arrivals": {"every": 10, "count": 2},
    "cohorts.plain.lifetime": [30, 60],
    "cohorts.plain.rating": [300, 2200],
    "rating.floor": 600,
}


@pytest.fixture(scope="session")
def manual():
    return MANUAL.read_text()


@pytest.fixture(scope="session")
def postgres_admin(postgres_server):
    engine = sa.create_engine(resolve(postgres_server), isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        yield connection.exec_driver_sql
    engine.dispose()


@pytest.fixture(scope="session")
def new_ordinary_url(postgres_server, postgres_admin, manual):
    """Follows the manual's recipe for a role under which SQL is allowed, with a new name."""
    names = []

    def create():
        names.append(f"eloworld_{uuid.uuid4().hex}")
        for statement in re.search(r"```sql\n(.*?);\n```", manual, re.DOTALL)[1].split(";"):
            postgres_admin(statement.replace("eloworld", names[-1]))
        url = sa.make_url(postgres_server)
        url = url.set(username=names[-1], password="choose-a-secret", database=names[-1])
        return url.render_as_string(hide_password=False)

    yield create
    # A throwaway server takes them with it.
    for name in names if os.environ.get("ELOWORLD_TEST_POSTGRES_URL") else ():
        postgres_admin(f"drop database {name} with (force)")
        postgres_admin(f"drop role {name}")


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def stocked(request, tmp_path_factory):
    """A database of each kind: run 1 is classic, and run 2, "eventful", has all else."""
    if request.param == "sqlite":
        location = tmp_path_factory.mktemp("web") / "stocked.db"
    else:
        location = request.getfixturevalue("new_ordinary_url")()
    with eloworld.open_database(location, create=True) as database:
        eloworld.run(db=database, seed=1, until=200)
        eventful = eloworld.load_scenario("arena", EVENTFUL, until=150)
        eloworld.run(eventful, db=database, seed=2, name="eventful")
        yield database


@pytest.fixture(scope="session")
def reader(stocked):
    """A service over `stocked`, for tests that change nothing."""
    with serving(stocked) as client:
        yield client
