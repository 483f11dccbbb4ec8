"""The three forms of a game's seats agree: the view, the rows and the columns."""

import numpy as np
import pytest

import eloworld
from eloworld.events import Game, HowPlayed
from eloworld.history.log import LogReader
from eloworld.history.seats import Opponents, read_seats

FIELDS = ("side", "agent_id", "points", "expected", "score", "before", "after")


def test_the_view_the_rows_and_the_columns_agree(database):
    run = eloworld.run("classic", db=database, seed=1, until=60)
    view = eloworld.query("select * from seats order by seq, side", db=database)
    with database.read() as connection:
        log = LogReader(connection, run)
        rows = [seat for game in log.read(Game) for seat in game.seats()]
        columns = read_seats(log, ["time", *FIELDS[1:]], log.whole)
    assert len(view) == 2 * run.totals.games > 0
    for name in FIELDS:
        in_view = [row.get(name, row.get(f"rating_{name}")) for row in view]
        assert in_view == [getattr(seat, name) for seat in rows] == columns[name].tolist()
    assert [row["time"] for row in view] == columns["time"].tolist()
    assert {(row["points"], row["rank"], row["party"]) for row in view} == {
        (1, 1, None),
        (0.5, 1, None),
        (0, 2, None),
    }


def test_opponents_in_a_duel_a_game_of_teams_and_a_race():
    seq, side = [1, 1, 4, 4, 4, 7, 7, 7], [1, 2, 1, 1, 2, 1, 2, 3]
    opponents = Opponents({"seq": np.array(seq), "side": np.array(side)})
    means = opponents.mean(np.array([1, 2, 10, 20, 40, 100, 200, 400]))
    assert means.tolist() == pytest.approx([2, 1, 40, 40, 15, 300, 250, 150])


def test_how_a_game_was_played_ends_its_row():
    assert Game._fields[-len(HowPlayed._fields) :] == HowPlayed._fields
