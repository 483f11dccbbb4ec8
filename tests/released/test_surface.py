"""Nothing that a release offered goes missing. Additions pass."""

import json
from copy import deepcopy
from functools import reduce
from operator import getitem

import pytest

import eloworld
from scripts.record_surface import python_names, sql_columns, surface
from tests.released.records import FIRST_SURFACE, FOLDER
from tests.store.databases import RELEASED, restore
from tests.support.terminal import printed

pytestmark = pytest.mark.slow

SURFACES = {
    file.stem: json.loads(file.read_text(encoding="utf-8"))
    for file in sorted((FOLDER / "surface").glob("*.json"))
}

# The default was 20 for every claim. It is now each claim's own number, which is 20 or more.
CORRECTED = {"commands > eloworld reproduce > --seeds > default was '20', and is 'null'"}
# It still needs the run, unless it is given --sweep instead.
CORRECTED |= {"commands > eloworld delete > required was 'argument 1', and is ''"}


def losses(released, now, path=()):
    """A table may gain keys, and a list may gain entries anywhere. All else must be equal."""
    where = " > ".join(path)
    if isinstance(released, dict) and isinstance(now, dict):
        gone = [f"{where} lost {key}" for key in released if key not in now]
        kept = (losses(released[key], now[key], (*path, key)) for key in released if key in now)
        return gone + [loss for each in kept for loss in each]
    if isinstance(released, list) and isinstance(now, list):
        if gone := [f"{where} lost {entry}" for entry in released if entry not in now]:
            return gone
        now = [entry for entry in now if entry in released]
    return [] if now == released else [f"{where} was {released!r}, and is {now!r}"]


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    return surface(tmp_path_factory.mktemp("surface"))


@pytest.mark.parametrize("release", SURFACES)
@pytest.mark.parametrize("part", FIRST_SURFACE)
def test_nothing_released_is_lost(release, part, current):
    assert set(losses(SURFACES[release][part], current[part], (part,))) <= CORRECTED


@pytest.mark.parametrize("stored", [None, "0001", "d5362d7"])
def test_sql_names_keep_their_columns(stored, location, cli):
    if stored:
        restore(RELEASED / stored, location)
    printed(cli("db", "upgrade", "--db", location))
    columns = sql_columns(location)
    for released in SURFACES.values():
        assert losses(released["sql"], columns, ("sql",)) == []


def test_removals_from_the_package_are_noticed(monkeypatch, sqlite):
    eloworld.run("duel", db=sqlite, seed=1, until=100)
    monkeypatch.setattr(eloworld, "__all__", [n for n in eloworld.__all__ if n != "resume"])
    monkeypatch.setattr(eloworld, "query", lambda sql: [])
    monkeypatch.delattr(eloworld.Field, "closest")
    assert set(losses(FIRST_SURFACE["python"], python_names(sqlite), ("python",))) >= {
        "python lost resume",
        "python > query lost parameter db",
        "python > Field > members lost closest",
    }


@pytest.mark.parametrize(
    "path",
    [
        ("commands", "eloworld db status"),
        ("commands", "eloworld delete", "-y"),
        ("commands", "eloworld export", "--format", "choices", "parquet"),
        ("http", "GET /api/runs/{run}/frames", "parameters", "query from"),
        ("http", "POST /api/runs", "body", "application/json", "$.seed"),
        ("http", "GET /api/runs/{run}", "responses", "200", "application/json", "$.totals.games"),
        ("sql", "games", "thrown_by"),
        ("scenario", "cohorts.NAME.whim"),
        ("presets", "duel"),
        ("metrics", "all", "rejects_grade"),
        ("json", "show", "ledger.pool"),
    ],
    ids=" ".join,
)
def test_a_removal_is_noticed_and_an_addition_is_not(path):
    *parents, last = path
    smaller = deepcopy(FIRST_SURFACE)
    holder = reduce(getitem, parents, smaller)
    holder.pop(holder.index(last) if isinstance(holder, list) else last)
    assert losses(FIRST_SURFACE, smaller) == [f"{' > '.join(parents)} lost {last}"]
    assert losses(smaller, FIRST_SURFACE) == []


@pytest.mark.parametrize(("released", "now"), [("10", "20"), (["x", "y"], ["y", "z", "x"])])
def test_a_new_default_or_order_is_noticed(released, now):
    assert len(losses({"key": released}, {"key": now})) == 1
