"""An import is stored whole or not at all."""

from pathlib import Path

import pytest

import eloworld
from eloworld.runs import importing
from tests.imports.histories import CLUB, random_rows, write_games
from tests.store.killing import kill_after


def stored_rows(database):
    tables = ("runs", "run_totals", "grades", "agents", "game_log", "keyframes")
    return [row for name in tables for row in eloworld.query(f"select * from {name}", db=database)]


def test_a_bad_last_row_does_not_even_make_a_database():
    with pytest.raises(eloworld.InputError, match=r"games\.csv, line 52"):
        eloworld.import_games(write_games(*random_rows(50), "2021-01-01,N,N,H"))
    assert not Path("eloworld.db").exists()


def test_a_rating_system_that_fails_midway_leaves_nothing(database, monkeypatch):
    @eloworld.register_rating_system("brittle")
    class Brittle(eloworld.RatingSystem):
        def update(self, player, opponent, points, expected):
            return player.rating + 1 / (player.games - 40), None

    monkeypatch.setattr(importing, "BATCH_EVENTS", 50)
    with pytest.raises(eloworld.PluginError, match="brittle"):
        eloworld.import_games(CLUB, db=database, settings={"rating.system": "brittle"})
    assert stored_rows(database) == []


@pytest.mark.slow
def test_one_that_is_killed_leaves_nothing_and_can_be_repeated(database, location):
    kill_after("update run_totals", "import", CLUB, "--name", "club", "--db", location)
    assert stored_rows(database) == []
    assert eloworld.import_games(CLUB, db=database, name="club").totals.games == 455
