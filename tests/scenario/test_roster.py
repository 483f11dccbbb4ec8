import re
from pathlib import Path

import pytest

import eloworld
from eloworld import InputError, load_scenario
from eloworld.scenario.csv_files.roster import read_roster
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
        ("who,rating\nrook,1\n", 'columns = { name = "who" }'),
        ("First name,Last name,Club,Elo\nA,B,C,1\n", "no header has a column 'name'"),
        ("name,ratng\nrook,1\n", 'columns = { rating = "ratng" }'),
        ("name,Blitz Elo\nrook,1\n", 'columns = { rating = "Blitz Elo" }'),
        ("Name,RtgI,RtgN\nrook,1,2\n", "line 1: any of 'RtgI', 'RtgN' could be the rating"),
        ("Team,Elo,Played\nrook,1,yes\n", "columns = { games = false }"),
        ("name,rating,rating\nrook,1,2\n", "the column 'rating' appears twice"),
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
        ("name,rating\n", "lists no agents"),
        ("\n\n", "is empty"),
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


def rows(text, columns=None):
    Path("list.csv").write_text(text, encoding="utf-8")
    return [tuple(row.values()) for row in read_roster(Path("list.csv"), columns, cohort="club")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Name,Rtg\nAda,2105", [("Ada", 2105)]),
        ("ID Number,Name,SRtng,SGm,RRtng,BRtng\n7,Ada,2105,9,2000,1900", [("Ada", 2105, 9)]),
        (
            "USCF ID,Name,Regular Rating,Quick Rating\n"
            "1,Ada,1850P,1\n2,Bo,1200/12,1\n3,Cy,Unrated,1\n4,Di,990P7,1",
            [("Ada", 1850), ("Bo", 1200), ("Cy", None), ("Di", 990)],
        ),
        ("Rank,Title,Username,Rating,Score\n1,,ada,1500?,12", [("ada", 1500)]),
        (
            "Club;Northside\n\nNo.;;Name;Rtg;Rtg+/-;Club/City\n1;FM;Ada;2105;3;N\n2;;Bo;0;0;N\n"
            ";;;;;\nFrom the tournament server;;;;;",
            [("Ada", 2105), ("Bo", None)],
        ),
        ("Rank\tTeam\tRating\tMatches\n1\tNorland\t2105\t700", [("Norland", 2105, 700)]),
        ("Rank,Club,Country,Level,Elo,From\nNone,Rovers,NOR,1,1810.2,x", [("Rovers", 1810.2)]),
        ("Elo Rank,Player,Team,Elo,hElo,Peak Elo\n1,Ada,N,2105.5,1,2", [("Ada", 2105.5)]),
        ("Rank,🤖 Model,⭐ Arena Score,95% CI,Votes\n1,m-1,1287,+3/-3,9", [("m-1", 1287)]),
        (";Name\n0;Ada", [("Ada",)]),
        ("Player,Rating,Games won\nAda,2105,7", [("Ada", 2105)]),
    ],
)
def test_rating_lists_load_as_published(text, expected):
    assert rows(text) == expected


def test_a_file_in_the_rosters_own_words_gains_no_columns():
    assert rows("name,rating,Elo,played,Player\nAda,0,2105,yes,x") == [("Ada", 0)]


def test_columns_are_chosen_and_left_out():
    text = "Liste\nWer,name,DWZ,Rating,games\nAda,x,2105,1,many"
    assert rows(text, {"name": "wer", "rating": "DWZ", "games": False}) == [("Ada", 2105)]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"ratng": "Rtg"}, "cohorts.club.columns.ratng: unknown key; did you mean 'rating'?"),
        ({"rating": "Rtng"}, "line 1: there is no column 'Rtng'; did you mean 'Rtg'?"),
        ({"rating": True}, "must be a column's title in quotes, or false"),
        ({"name": False}, "cannot do without names"),
        ("Rtg", "must be a table"),
    ],
)
def test_a_bad_choice_of_columns_is_named(columns, message):
    with pytest.raises(InputError, match=re.escape(message)):
        rows("Name,Rtg\nAda,2105", columns)


def test_it_says_what_it_read_and_ignored(caplog):
    caplog.set_level("INFO", "eloworld")
    rows("No.,Player,Rtg,Club\n1,Ada,2105,North")
    assert caplog.messages == [
        "list.csv: read name from 'Player', rating from 'Rtg'; ignored 'No.', 'Club'"
    ]


@pytest.mark.parametrize(
    ("text", "columns", "warnings"),
    [
        ("No.,Name,DWZ\n1,Ada,2105", None, ['cohorts.club.columns = { rating = "DWZ" }']),
        ("No.,Name,DWZ\n1,Ada,2105", {"rating": False}, []),
        ("name\nAda", None, []),
    ],
)
def test_unread_ratings_get_a_warning_with_the_setting(text, columns, warnings, caplog):
    assert rows(text, columns) == [("Ada",)]
    given = [record.message for record in caplog.records if record.levelname == "WARNING"]
    assert [message.split("as in ")[1] for message in given] == warnings
