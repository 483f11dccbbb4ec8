import logging
import sys

import pytest
from rich.cells import cell_len

from eloworld import progress
from eloworld.api import waiting
from eloworld.engine.records import Totals
from eloworld.runs.control import Progress


@pytest.fixture(autouse=True)
def clock(monkeypatch, caplog):
    now = [0.0]
    for module in (progress, waiting):
        monkeypatch.setattr(module, "monotonic", lambda: now[0])
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    caplog.set_level(logging.INFO, "eloworld")
    return now


def pretend_terminal(monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "70")


def test_a_log_gets_the_rate_and_time_left_of_this_sitting_once_a_minute(clock, caplog, capsys):
    with waiting.showing_run() as show:
        for clock[0], time, games in (0, 200, 1_000), (59, 300, 3_000), (100, 400, 6_000):
            show(Progress(1, time, 1000, Totals(games=games), None))
    assert caplog.messages == ["40.0%  time 400 of 1000  50 games/s  5 min 0 s left"]
    assert capsys.readouterr() == ("", "")


def test_stages_share_one_line_which_fits_and_is_erased(clock, monkeypatch, capsys):
    pretend_terminal(monkeypatch)
    with progress.stage("calibrating"):
        with progress.stage("fitting"):
            progress.show(0, 4)  # too early to be worth drawing
            clock[0] = 12
            progress.show(2, 4)
        clock[0] = 13
        progress.say("\x1b[2J" + "棋" * 50)
    bar, text, last, rest = capsys.readouterr().err.split("\r")
    assert bar == "calibrating: fitting: ━━━━━━━━         50.0%  12 s left"
    assert text.startswith("calibrating: \\x1b[2J棋") and cell_len(text) == 69
    assert (last, rest) == (" " * 69, "")


def test_hidden_stages_show_nothing(clock, monkeypatch, capsys, caplog):
    pretend_terminal(monkeypatch)
    with progress.hidden(), progress.stage(at_once=True):
        clock[0] = 100
        progress.show_runs(1, 2)
    progress.show_runs(1, 2)  # nor does work outside any stage
    assert (capsys.readouterr().err, caplog.messages) == ("", [])
