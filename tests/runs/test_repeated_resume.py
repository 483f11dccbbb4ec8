"""Repeating `resume --set` makes its change once."""

import signal

import pytest

import eloworld
from eloworld.engine.simulation import Simulation
from eloworld.errors import collecting_warnings
from tests.support.logs import stored_log

RESET = {"reset.keep": 0.5}


def start(db):
    return eloworld.run("flat", seed=1, agents=6, until=20, db=db)


def times_of_changes(db):
    return [change.at for change in eloworld.list_runs(db=db)[0].settings.changes.values()]


@pytest.mark.parametrize(
    "settings",
    [RESET, {"reset": {"toward": 900}, "rating.k": 8}, {"cohorts.new.count": 2, "until": 60}],
)
def test_after_an_interrupt_it_gives_the_log_of_one_command(settings, sqlite, monkeypatch):
    whole, broken = start(sqlite), start(sqlite)
    options = {"settings": settings, "until": None if "until" in settings else 60}
    eloworld.resume(whole, **options)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        advance = Simulation.advance
        patch.setattr(Simulation, "advance", lambda self, _: advance(self, 40))
        eloworld.resume(broken, on_progress=lambda _: signal.raise_signal(signal.SIGINT), **options)
    assert eloworld.show(broken)[0]["time"] == 40
    for _ in ("stopped", "finished"):
        with collecting_warnings() as warnings:
            broken = eloworld.resume(broken, **options)
        assert ["already has this change, from time 20" in each for each in warnings] == [True]
    assert broken.config == eloworld.list_runs(db=sqlite)[0].config
    assert stored_log(sqlite, 2) == stored_log(sqlite, 1)


def test_a_stored_change_is_not_doubled_but_a_new_season_gets_its_own(sqlite, cli):
    start(sqlite)
    command = "resume", "--set", "reset.keep=0.5"
    assert "is stored" in cli(*command).stderr
    assert "already has this change" in cli(*command, "--until", 40).stderr
    assert "is stored" not in cli(*command, "--until", 40).stderr
    assert times_of_changes(sqlite) == [20]
    assert "had the same reset at time 20" in cli(*command, "--until", 60).stderr
    assert times_of_changes(sqlite) == [20, 40]
