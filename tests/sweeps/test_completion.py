"""A sweep from Python, with classes that are defined where it is called."""

import os
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

import eloworld
from eloworld.errors import InputError, collecting_warnings
from eloworld.model.registry import STRATEGIES
from eloworld.runs.fingerprints import fingerprint
from eloworld.runs.plugins import load_plugins
from eloworld.runs.shipping import pack_plugins
from eloworld.sweeps.completion import run_grid
from eloworld.sweeps.grid import label_values, make_grid
from eloworld.sweeps.values import parse_varied, spell_varied
from tests.support.sweeps import (
    assert_cells_reach_workers,
    first_saved_lease,
    run_jobs_inline,
    write_plugin,
)
from tests.support.terminal import printed

SMALL = {"agents": 6, "until": 5, "seeds": 1}
STRATEGY = "cohorts.low.strategy"
CELL = """
import dataclasses, functools, re, eloworld, numpy as np

@dataclasses.dataclass
class Taste:
    reach: int = 3

NAMES, WEIGHTS, TASTE, PATTERN = {"a", "b", "c"}, np.array([1.5, 2]), Taste(), re.compile("x+")

def helper(n, scale=10):
    return helper(n - 1) if n else [scale * w for w in WEIGHTS if PATTERN and NAMES]

@eloworld.register_strategy("mine")
class Mine(eloworld.Strategy):
    limit = 50

    @staticmethod
    def worth():
        return helper(TASTE.reach) + [7]

    def seek(self, me, field):
        return super().seek(me, field)
"""


def run_cell(source, filename="<cell>"):
    exec(compile(source, filename, "exec", dont_inherit=True), {"__name__": "__main__"})
    return STRATEGIES["mine"]


@pytest.mark.slow
def test_a_script_without_a_main_guard_sweeps_its_own_classes():
    assert_cells_reach_workers("keen", db="eloworld.db", jobs=1)


def test_python_values_are_labelled_as_the_command_labels_them():
    values = [16, np.float64(32.5), "peer", None, True, (1, 2), {"a b": None, "c": "x"}, Path("f")]
    typed = 'k=16,32.5,peer,none,true,[1,2],{"a b"="none",c="x"},f'
    assert label_values(spell_varied({"k": values})) == label_values(parse_varied([typed]))


@pytest.mark.slow
def test_the_command_continues_a_sweep_begun_in_python(cli, sqlite, monkeypatch, capsys):
    run_jobs_inline(monkeypatch)
    vary = {"rating.k": np.array([16]), "cohorts.low.arrivals": [None, {"every": 2, "count": 1}]}
    sweep = eloworld.sweep("classic", vary, **SMALL, db=sqlite)
    assert capsys.readouterr() == ("", "")
    varied = "--vary=rating.k=16", "--vary=cohorts.low.arrivals=none,{every=2,count=1}"
    again = cli("sweep", *varied, *(f"--{key}={value}" for key, value in SMALL.items()))
    assert printed(again) == f"sweep 1 ({sweep.name}): 2 runs finished\n"


@pytest.mark.parametrize(
    ("vary", "message"),
    [
        (["rating.k=1,2"], "must map keys"),
        ({"rating.k": 16}, "needs a list"),
        ({STRATEGY: "peer"}, "needs a list"),
        ({"rating.k": {1, 2}}, "needs a list"),
        ({"rating.k": []}, "at least one value"),
        ({STRATEGY: [eloworld.Strategy]}, "cannot be the value of a key"),
        ({STRATEGY: ["peer", "mine"]}, "the strategy 'mine' cannot be sent to workers: .*lock"),
    ],
)
def test_a_bad_sweep_stores_nothing(vary, message):
    run_cell(CELL + "import threading; TASTE = threading.Lock()")
    with pytest.raises(InputError, match=message):
        eloworld.sweep("classic", vary, **SMALL)
    assert not list(Path().iterdir())


def test_only_what_the_scenarios_name_is_sent():
    def pack(settings):
        return pack_plugins(make_grid("classic", {}, 1, settings).scenarios, {})

    run_cell(CELL)
    files = load_plugins([write_plugin()])
    assert (pack({}).files, pack({}).plugins) == ({}, ())
    later = pack({"changes.x": {"at": 5000, "set": {"cohorts": {"low": {"strategy": "mine"}}}}})
    assert [each.name for each in later.plugins] == ["mine"] and not later.files
    from_file = pack({STRATEGY: "slow"})
    assert (from_file.files, [each.pickled for each in from_file.plugins]) == (files, [None])


@pytest.mark.parametrize(
    "edit",
    [("50", "51"), ("[7]", "[8]"), ("=10", "=11"), ("1.5", "1.6"), ('"c"', '"d"'), ("= 3", "= 4")],
)
def test_a_fingerprint_follows_the_code_and_data_but_not_their_place(edit):
    first = fingerprint(run_cell(CELL))
    assert fingerprint(run_cell(f"\n# moved\nOTHER = 1\n{CELL}", "<another cell>")) == first
    assert fingerprint(run_cell(CELL.replace(*edit))) != first


@pytest.mark.slow
def test_only_an_edited_class_is_warned_of(sqlite, monkeypatch):
    def warnings_of(cell):
        run_cell(cell)
        with collecting_warnings() as warnings:
            assert eloworld.sweep("classic", {STRATEGY: ["mine"]}, **SMALL, db=sqlite).id == 1
        return warnings

    run_jobs_inline(monkeypatch)
    assert warnings_of(CELL) == warnings_of(CELL) == []
    [warning] = warnings_of(CELL.replace("50", "51"))
    assert "plugins have changed" in warning


@pytest.mark.slow
def test_an_interrupt_passes_once_the_runs_are_saved(sqlite):
    def interrupt():
        try:
            first_saved_lease(sqlite)
        finally:
            os.kill(os.getpid(), signal.SIGINT)

    Path("brake").touch()
    files = load_plugins([write_plugin()])
    grid = make_grid("classic", {}, 2, {STRATEGY: "slow"}, agents=10, until=10**5)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Thread(target=interrupt).start()
            run_grid(grid, sqlite, jobs=1, files=files)
    finally:
        signal.signal(signal.SIGINT, before)
    saved, waiting = eloworld.list_runs(db=sqlite)
    assert (saved.status, waiting.status) == ("interrupted", "queued") and saved.time > 0
