"""Games of more than two are never read as duels, and duels are not taken for them."""

import pytest

from eloworld import InputError
from tests.imports.histories import others_file, table

MORE_THAN_TWO = "games of more than two players"


@pytest.mark.parametrize(
    "header",
    [
        "winner1,winner2,loser1,loser2",
        "winner1_name,winner2_name,loser1_name,loser2_name",
        "w_player1,w_player2,l_player1,l_player2",
        "team1_player1,team1_player2,team2_player1,team2_player2",
        "Team A Player 1,Team A Player 2,Team B Player 1,Team B Player 2",
        "red_defense,red_offense,blue_defense,blue_offense",
        "Red1,Red2,Blue1,Blue2",
        "t1p1,t1p2,t2p1,t2p2",
        "p1,p2,p3,p4",
        "playerA,playerB,playerC,playerD",
        "player1,player2,opponent1,opponent2",
        "player1,partner1,player2,partner2",
        "player,partner,opponent,opponent_2",
        "winner,winner_partner,loser,loser_partner",
        "winner,winner2,loser,loser2",
        "first,second,third,fourth",
        "1st,2nd,3rd,4th",
        "winner,loser,third,fourth",
        "red,blue,green,yellow",
    ],
)
def test_a_column_for_each_member(header, history):
    with pytest.raises(InputError, match=MORE_THAN_TWO):
        history(table(f"{header},result", "Ann,Bo,Cy,Di,1-0"))


@pytest.mark.parametrize(
    "text",
    [
        table("race,driver,team,position", "Spa,Ann,Red,1 Spa,Bo,Blue,2 Spa,Cy,Red,3"),
        table("game_id,player,score", "1,Ann,50 1,Bo,40 1,Cy,45"),
        '{"team1": ["Ann", "Bo"], "team2": ["Cy", "Di"], "result": 1}',
        table("player1,player2,player3,player4,result", "1,2,3,4,1-0"),
        table("player1,player2,player3,result", "Ann,Bo,,1-0 " * 1_100 + "Ann,Bo,Cy,1-0"),
    ],
    ids=["race", "board game", "lists", "numbers", "one late game"],
)
def test_other_layouts(text, history):
    with pytest.raises(InputError, match=MORE_THAN_TWO):
        history(text, skip_bad_rows=True)


@pytest.mark.parametrize("name", ["beach_volleyball_2010.csv", "formula1_2023.csv"])
def test_real_files(name, history):
    with pytest.raises(InputError, match=MORE_THAN_TWO):
        history(others_file(name).read_bytes())


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Winner,Loser,W1,L1,W2,L2", "6,4,6,3"),
        ("home,away,result,home_1,away_1", "H,14,7"),
        ("home_team,away_team,result,home_player_1,home_player_2,away_player_1", "H,Cy,Di,Ed"),
        ("player1,player2,player3,player4,result", ",NA,1"),
        ("player1_name,player2_name,player1_id,player2_id,result", "x1,x2,1"),
        ("winner,loser,winner_first_name,loser_first_name", "Anna,Bob"),
        ("player1,player2,winner,loser,referee", "Ann,Bo,Cy"),
    ],
)
def test_duels_with_more_columns(header, row, history, warned):
    again = row.replace("x2", "x3").replace("Bo,Cy", "Cy,Bo")
    assert history(table(header, f"Ann,Bo,{row} Ann,Cy,{again}")) == "Ann>Bo Ann>Cy"
    assert not warned()


def test_a_third_player_under_any_title_gets_a_warning(history, warned):
    text = table("winner,loser,also", "Ann,Bo,Cy Cy,Ann,Bo Bo,Cy,")
    history(text, columns={"winner": "winner", "loser": "loser"})
    assert not warned()
    history(text)
    assert "'also' names a third player" in warned()


def test_a_player_and_an_opponent_are_no_race(history):
    with pytest.raises(InputError, match=r"^a: cannot tell which"):
        history(table("name,opponent,result", "Ann,Bo,W"))


def test_two_chosen_columns_are_read_with_a_warning(history, warned):
    text = table("Spieler 1,Spieler 2,Spieler 3,Spieler 4,result", "Ann,Bo,Cy,Di,1")
    assert history(text, columns={"first": "Spieler 1", "second": "Spieler 3"}) == "Ann>Cy"
    assert "Only the two chosen columns are rated" in warned()


@pytest.mark.parametrize(
    ("names", "are_teams"),
    [
        (["Ann & Bo", "Cy & Di"], True),
        (["Lee A./Roe B.", "Poe C./Orr D."], True),
        (["Ann, Bo", "Cy, Di", "Bo, Cy", "Di, Ann"], True),
        (["['Ann', 'Bo']", "['Cy', 'Di']"], True),
        (["Ann", "Bo", "Cy", "Di", "Ed", "Ann+Bo", "Cy+Di"], True),
        (["Doe, Jo", "Doe, Al", "Roe, Jo", "Roe, Al"], False),
        (["Texas A&M", "Florida A&M", "William & Mary", "Texas", "Florida", "Yale"], False),
        (["Trinidad and Tobago", "Cuba"], False),
        (["org/model-1", "org/model-2", "lab/model-1"], False),
    ],
)
def test_names_that_join_players(names, are_teams, history, warned):
    history("winner\tloser\n" + "".join(f"{names[0]}\t{name}\n" for name in names[1:]))
    assert ("look like teams" in warned()) == are_teams
