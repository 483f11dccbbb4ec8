"""The three forms of a game's seats agree: the view, the rows and the columns."""

import numpy as np
import pytest

import eloworld
from eloworld.events import Game, HowPlayed
from eloworld.history.log import LogReader
from eloworld.history.seats import Sides, read_seats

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
    sides = Sides({"seq": np.array(seq), "side": np.array(side)})
    leads = sides.leads(sides.mean(np.array([1, 2, 10, 20, 40, 100, 200, 400])))
    assert sides.for_seats(leads).tolist() == pytest.approx([1, -1, 25, 25, -25, 200, 50, -250])


@pytest.mark.parametrize("preset", ["squads", "race"])
def test_they_agree_for_teams_too(database, preset):
    run = eloworld.run(preset, db=database, seed=1, until=12, agents=100)
    view = eloworld.query("select * from seats", db=database)
    with database.read() as connection:
        log = LogReader(connection, run)
        games = log.games()
        columns = read_seats(log, FIELDS[1:], log.whole)
    rows = [
        (game.seq, *(getattr(s, name) for name in FIELDS)) for game in games for s in game.seats()
    ]
    in_view = [(r["seq"], *(r.get(name, r.get(f"rating_{name}")) for name in FIELDS)) for r in view]
    assert sorted(in_view) == sorted(rows)
    assert rows == list(zip(*(columns[name].tolist() for name in ("seq", *FIELDS)), strict=True))
    seats = run.settings.match.seats
    assert len(rows) == seats * run.totals.games > 0
    query = "select sides, players, result, opponent_id, count(*) from games group by 1, 2, 3, 4"
    [shape] = eloworld.query(query, db=database)
    assert tuple(shape.values()) == (run.settings.match.sides, seats, None, None, len(games))
    for table in ("rating_changes", "careers"):
        query = f"select count(*) as n from {table} where points is not null"
        assert eloworld.query(query, db=database)[0]["n"] == len(rows)


def test_how_a_game_was_played_ends_its_row():
    assert Game._fields[-len(HowPlayed._fields) :] == HowPlayed._fields
