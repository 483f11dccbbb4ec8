"""Services over databases that already hold runs. No worker runs unless a test asks for one."""

import os
import re
import uuid
from pathlib import Path

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect, sync_playwright

import eloworld
from eloworld.store.location import resolve
from eloworld.web.limits import Limits
from scripts.benchmarks.browser import find_chromium
from tests.support.postgres import skip_or_fail
from tests.support.service import serving
from tests.web.browsing import MARKUP, SMALL

MANUAL = Path(__file__).parents[2] / "docs" / "service.md"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE_MS = 60_000  # only ends a hang
# Narrow windows, so that many wait; some give up or retire, and the rules change.
QUEUED = {
    "queue": {"window": 5, "widen": 2, "max_window": 14, "patience": 8},
    "cohorts.regulars.lifetime": [10, 60],
    "changes.wider": {
        "at": 12,
        "set": {"queue.window": 9, "cohorts.smurfs.strategy": "sandbagger"},
    },
}
HISTORY = f"""date,white,black,result
2019-12-30,Ada,Bo,1-0
2020-01-05,Bo,{MARKUP},1/2-1/2
2020-01-05,Ada,{MARKUP},0-1
2021-03-01,Di,Ada,0-1
"""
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


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """A SQLite database with a run of each kind, named after it."""
    folder = tmp_path_factory.mktemp("varied")
    (folder / "dated.csv").write_text(HISTORY)
    (folder / "undated.csv").write_text("winner,loser\nAda,Bo\nBo,Cy\nAda,Cy\n")
    seasons = {"changes.season.at": 20, "changes.season.every": 20, "rating.floor": 1390}
    learning = {"cohorts.low.learning": {"rate": 0.1}, "cohorts.low.lifetime": [20, 300]}
    crowded = {"world": {"width": 3, "height": 3}, "memory.opponent_time": 0}
    with eloworld.open_database(folder / "varied.db", create=True) as database:
        for name, preset, settings, agents, until in [
            ("queue", "churn", QUEUED, None, 30),
            ("seasons", "seasons", seasons | crowded, 9, 50),
            ("learning", "classic", learning | crowded, 36, 110),
            ("duel", "duel", {}, None, 10),
        ]:
            scenario = eloworld.load_scenario(preset, settings, agents=agents, until=until)
            eloworld.run(scenario, db=database, seed=1, name=name)
        late = {"cohorts.wanderers": {"count": 2, "skill": 0.9}}
        eloworld.fork("seasons", at=30, settings=late, db=database, name="fork")
        eloworld.import_games(folder / "dated.csv", db=database, name="dated")
        eloworld.import_games(
            folder / "undated.csv", db=database, name="50%", settings={"rating.k": 40}
        )
        yield database


@pytest.fixture(scope="session")
def viewer(varied):
    """A service over `varied`, for tests that change nothing."""
    with serving(varied) as client:
        yield client


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    """A service with a worker, whose processes are slow to start and so are shared.

    Its `database` begins with the run "base". Tests add to it, and change nothing in it.
    """
    location = tmp_path_factory.mktemp("lab") / "lab.db"
    with eloworld.open_database(location, create=True) as database:
        eloworld.run(db=database, seed=1, until=60, agents=12, settings=SMALL, name="base")
        with serving(database, workers=1, limits=Limits(upload_bytes=100_000)) as client:
            client.database = database
            yield client


@pytest.fixture(scope="module")
def browser():
    program = find_chromium()
    if program is None:
        skip_or_fail("no browser: install chromium")
    flags = [*OFFLINE, "--disable-gpu"]  # emulating one is slower than doing without
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield (launched := playwright.chromium.launch(executable_path=program, args=flags))
        launched.close()


@pytest.fixture
def page(browser):
    """`page.refusals` takes the statuses that a test provokes, which Chromium logs as errors.

    Tests close the page before their server, or its polling would log a refused connection.
    """
    page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    page.refusals, page.asked, errors = [], [], []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("request", lambda request: page.asked.append(request.url))
    yield page
    page.close()
    expected = tuple(f"status of {status} " for status in page.refusals)
    assert [error for error in errors if not any(each in error for each in expected)] == []
    assert all(re.match(r"(blob:)?http://127\.0\.0\.1:", url) for url in page.asked)
