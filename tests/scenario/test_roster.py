import re
from pathlib import Path

import pytest

import eloworld
from eloworld import InputError, load_scenario
from tests.support.simulating import simulate

CLUB = [("Zoë, the first", 1400, 0.25, 12), ("rook", 1850.5, None, None)]


def club(text):
    Path("club.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_scenario("flat", {"cohorts.players.roster": "club.csv"})


@pytest.mark.parametrize(
    "text",
    [
        'name,rating,skill,games\n"Zoë, the first",1400,0.25,12\nrook,1850.5,,\n',
        '\ufeffName , Rating,SKILL,games\r\n"Zoë, the first", 1400 ,25%,12.0\r\n'
        "\r\nrook,1850.5\r\n,,,",
        "sep=;\nname;rating;skill;games\nZoë, the first;1400;0,25;12\nrook;1.850,5;-;N/A\n",
        "Spring ladder\n\ngames\tname\temail\tskill\trating\n"
        "12\tZoe\u0308, the first\tz\t.25\t1\u00a0400\n\trook\t\t\t1,850.50\n",
        ',name,rating,skill,games,\n,"Zoë, the first","1,400",0.25,12,\n,rook,1850.5,,,\n',
    ],
)
def test_as_spreadsheets_save_it(text):
    members = club(text).cohorts["players"].roster
    assert [(m.name, m.rating, m.skill, m.games) for m in members] == CLUB


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("player,rating\nrook,1\n", "no header has a column 'name'"),
        ("name,ratng\nrook,1\n", "line 1, column 'ratng': call it 'rating'"),
        ("name,Elo\nrook,1\n", "line 1, column 'elo': call it 'rating'"),
        ("name,rating,rating\nrook,1,2\n", "column 'rating': it appears twice"),
        ("name,rating\nrook,1\npawn,high\n", "line 3, column 'rating': 'high' is not a number"),
        ("name,rating\nrook,nan\n", "line 2, column 'rating': must be between"),
        ("name;rating\nrook;1.500\n", "line 2, column 'rating': '1.500' could be 1500 or 1.5"),
        ("name,rating\nrook,1,500\n", "line 2, column 3: more cells than the header"),
        ("name,skill\nrook,55\n", "line 2, column 'skill': must be between 0 and 1"),
        ("name,games\nrook,1.5\n", "line 2, column 'games': must be a whole number"),
        ("name,rating\n,1500\n", "line 2, column 'name': a name cannot be blank"),
        ("name\n42\n", "line 2, column 'name': the name '42' is all digits"),
        ("name\nrook\npawn\nrook\n", "line 4, column 'name': 'rook' is on line 2 too"),
        ("name,rating\nrook,1\nTotal,1\n", "line 3, column 'name': 'Total' looks like a summary"),
        ("name,rating\n", "lists nobody"),
        ("name\nZoë\n".encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_bad_roster_is_named_by_line_and_column(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        club(text)


def test_a_missing_skill_comes_from_the_rating():
    agents = simulate(club("name,rating,skill\na,1400,\nb,9000,\nc,1400,0.1\n"), until=1e-6).agents
    assert [(a["name"], a["skill"]) for a in agents] == [("a", 0.5), ("b", 1), ("c", 0.1)]


def test_a_run_goes_on_without_the_file(sqlite):
    Path("elsewhere").mkdir()
    Path("elsewhere/club.csv").write_text("name,rating\nrook,1400\npawn,1300\n")
    Path("elsewhere/club.toml").write_text('cohorts.club = { roster = "club.csv", joins_at = 20 }')
    eloworld.run("elsewhere/club.toml", db=sqlite, until=10)
    Path("elsewhere/club.csv").unlink()
    eloworld.resume(db=sqlite, until=100)
    assert eloworld.career("rook", db=sqlite)[0]["rating_before"] == 1400


@pytest.mark.parametrize("text", ["name,rating\nrook,987.654", "name;rating\nrook;987,654"])
def test_three_decimals_are_not_thousands(text):
    assert club(text).cohorts["players"].roster[0].rating == 987.654
