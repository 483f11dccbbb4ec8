"""Workers run a plugin as the caller has it, and a run remembers which code it used."""

import importlib
import json
import sys
from pathlib import Path

import pytest

import eloworld
from eloworld.errors import collecting_warnings
from eloworld.model.registry import RATING_SYSTEMS
from eloworld.runs.fingerprints import fingerprint
from eloworld.runs.plugins import load_plugins
from tests.support.logs import stored_log
from tests.support.sweeps import run_jobs_inline

pytestmark = pytest.mark.slow

SMALL = {"agents": 6, "until": 30, "settings": {"rating.system": "mine"}}
MODULE = """
import dataclasses, enum, functools, logging, threading, typing
import eloworld, numpy as np
import dials, knobs
from knobs import scaled

class Mode(enum.Enum):
    LOW, HIGH = 0, 1

@dataclasses.dataclass
class Taste:
    k: float = 0

class Pair(typing.NamedTuple):
    k: int

K, TABLE, TASTE, MODE, ARRAY, PAIR = 0, {"k": 0}, Taste(), Mode.LOW, np.zeros(2), Pair(0)
LOCK, LOG, SEEN, CACHING = threading.Lock(), logging.getLogger("mine"), {}, False

@functools.cache
def cached():
    return K

def bonus():
    return 0

def memoised(function):
    known = {}
    def wrapper(key):
        return known.setdefault(key, function(key))
    return wrapper

@memoised
def nothing(key):
    return SEEN.setdefault(key, 0)

def by_name(seen={}):
    return seen.setdefault("k", getattr(dials, "k".upper()))

@eloworld.register_rating_system("mine")
class Mine(eloworld.RatingSystem):
    extra = 0

    def update(self, player, opponent, points, expected):
        from shelf import late
        with LOCK:
            LOG.debug("rating")
        k = cached() + TABLE["k"] + TASTE.k + MODE.value + ARRAY[0] + PAIR.k + bonus()
        k += knobs.K + scaled() + late.K + self.extra
        k += self.added if hasattr(self, "added") else 0
        if CACHING:
            k += nothing(player.id) + by_name()
        return player.rating + k * (points - expected), None
"""
KNOBS = "K = SCALE = UNUSED = 0\ndef scaled():\n    return 2 * SCALE\n"


@pytest.fixture
def mine(monkeypatch, tmp_path):
    Path("shelf").mkdir()
    files = {"mine": MODULE, "knobs": KNOBS, "dials": "K = 0", "shelf/late": "K = 0"}
    for name, text in files.items():
        Path(f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("mine")
    for name in ("mine", "knobs", "dials", "shelf", "shelf.late"):
        sys.modules.pop(name, None)


def edit(file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new))


def test_workers_get_whatever_was_set_since_the_import(mine, sqlite):
    mine.K, mine.TABLE["k"], mine.TASTE.k, mine.MODE, mine.ARRAY[0] = 2, 4, 8, mine.Mode.HIGH, 16
    mine.knobs.K, mine.knobs.SCALE, mine.Mine.extra, mine.Mine.added = 0.5, 0.125, 32, 64
    mine.PAIR, mine.bonus = mine.Pair(128), lambda: 0.125
    importlib.import_module("shelf.late").K, mine.dials.K = 0.0625, 0.03125
    mine.CACHING = True
    eloworld.run("flat", seed=2, db=sqlite, **SMALL)
    eloworld.sweep("flat", seeds=2, jobs=1, db=sqlite, **SMALL)
    assert stored_log(sqlite, 3)["rating_changes"] == stored_log(sqlite, 1)["rating_changes"]
    assert len({run.plugins for run in eloworld.list_runs(db=sqlite)[1:]}) == 1


@pytest.mark.parametrize(
    ("file", "old", "new", "name"),
    [
        ("knobs.py", "2 * SCALE", "3 * SCALE", "scaled"),
        ("mine.py", "extra = 0", "extra = 0\n    def k(self, player): return 1", "mine.Mine"),
    ],
)
def test_code_that_was_edited_since_the_import_is_refused(file, old, new, name, mine, sqlite):
    edit(file, old, new)
    with pytest.raises(eloworld.EloworldError, match=f"a worker imports another .*{name}"):
        eloworld.sweep("flat", seeds=1, jobs=1, db=sqlite, **SMALL)
    assert eloworld.list_runs(db=sqlite)[0].time == 0


def test_a_fingerprint_follows_only_what_the_class_reaches(mine):
    first = fingerprint(mine.Mine)
    mine.knobs.UNUSED = mine.rating = 1
    eloworld.run("flat", **SMALL)
    edit("mine.py", "K, TABLE,", "# a comment\nK, TABLE,")
    load_plugins(["mine.py"])
    assert fingerprint(mine.Mine) == fingerprint(RATING_SYSTEMS["mine"]) == first
    sys.modules["shelf.late"].K = 1
    assert fingerprint(mine.Mine) != first


def test_a_sweep_that_mixes_versions_says_so(mine, database, monkeypatch, few_samples):
    def caveats(seeds):
        sweep = eloworld.sweep("flat", seeds=seeds, db=database, **SMALL)
        return eloworld.compare(sweep, metric="agents", db=database).caveats

    run_jobs_inline(monkeypatch)
    assert caveats(2) == caveats(3) == []
    mine.knobs.K = 8
    [caveat] = caveats(4)
    assert "2 versions of the rating system 'mine', first used in runs 1, 4" in caveat
    assert "plugins.rating system mine" in [
        row["key"] for row in eloworld.diff(1, 4, db=database)[0]["settings"]
    ]
    with database.write() as connection:
        connection.exec_driver_sql("update runs set plugins = null where id < 4")
    assert ["did not record" in each for each in caveats(4)] == [True]


def test_going_on_with_an_edited_plugin_is_said_and_stored(mine, sqlite):
    def warnings_of(call, **options):
        with collecting_warnings() as warnings:
            call(1, db=sqlite, **options)
        return ["'mine' has changed since run 1 used it" in each for each in warnings]

    eloworld.run("flat", seed=1, db=sqlite, **SMALL)
    assert warnings_of(eloworld.resume, until=40) == warnings_of(eloworld.verify) == []
    mine.knobs.K = 8
    assert warnings_of(eloworld.fork, at=0) == warnings_of(eloworld.verify) == [True]
    assert warnings_of(eloworld.resume, until=50) == [True]
    assert warnings_of(eloworld.resume, until=60) == []
    assert [use["time"] for use in json.loads(eloworld.list_runs(db=sqlite)[0].plugins)] == [0, 40]
