"""Teams in one row are read as teams, and duels are not taken for them."""

import pytest

from eloworld import InputError
from tests.imports.histories import table


@pytest.mark.parametrize(
    "header",
    [
        "winner1,winner2,loser1,loser2",
        "winner1_name,winner2_name,loser1_name,loser2_name",
        "winner_name_1,winner_name_2,loser_name_1,loser_name_2",
        "w_player1,w_player2,l_player1,l_player2",
        "Winner A,Winner B,Loser A,Loser B",
        "win1,win2,lose1,lose2",
        "winning_player_1,winning_player_2,losing_player_1,losing_player_2",
        "team1_player1,team1_player2,team2_player1,team2_player2",
        "player1_team1,player2_team1,player1_team2,player2_team2",
        "Team A Player 1,Team A Player 2,Team B Player 1,Team B Player 2",
        "red_defense,red_offense,blue_defense,blue_offense",
        "offense_yellow,defense_yellow,offense_black,defense_black",
        "blueBack,blueFront,orangeFront,orangeBack",
        "home_player1,home_player2,away_player1,away_player2",
        "Red1,Red2,Blue1,Blue2",
        "t1p1,t1p2,t2p1,t2p2",
        "a1,a2,b1,b2",
        "player1,player2,opponent1,opponent2",
        "player1,partner1,player2,partner2",
        "player1,player1_partner,player2,player2_partner",
        "player,partner,opponent,opponent_2",
        "winner,winner_partner,loser,loser_partner",
        "winner,winner2,loser,loser2",
    ],
)
def test_usual_titles_need_no_flag(header, history, warned):
    text = "Doubles\n\n" + table(f"{header},result", "Ann,Bo,Cy,Di,1-0 Cy,Bo,Ed,Ann,1-0")
    assert history(text) == "Ann+Bo>Cy+Di Cy+Bo>Ed+Ann"
    assert not warned()


@pytest.mark.parametrize(
    "header",
    ["p1,p2,p3,p4", "playerA,playerB,playerC,playerD", "red,blue,green,yellow", "1st,2nd,3rd,4th"],
)
def test_titles_that_do_not_say_who_plays_with_whom(header, history):
    text, (a, b, c, d) = table(f"{header},result", "Ann,Bo,Cy,Di,1-0"), header.split(",")
    with pytest.raises(InputError, match=rf"--column first={a}\+{b} --column second={c}\+{d}"):
        history(text, skip_bad_rows=True)
    assert history(text, columns={"first": f"{a}+{c}", "second": f"{b}+{d}"}) == "Ann+Cy>Bo+Di"


def test_a_further_player_after_the_first_rows(history):
    text = table("player1,player2,player3,result", "Ann,Bo,,1-0 " * 1_100 + "Ann,Bo,Cy,1-0")
    with pytest.raises(InputError, match=r"line 1102: .* all name players"):
        history(text, skip_bad_rows=True)
    late_list = '{"winner": "Ann", "loser": "Bo"}\n' * 1_100 + '{"winner": ["Cy"], "loser": "Bo"}'
    with pytest.raises(InputError, match=r"line 1101.* is a list of players.*--team-separator"):
        history(late_list)


@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ("red_score,blue_score", "4,10"),
        ("goals_red,goals_blue", "4,10"),
        ("score", "4:10"),
        ("winner", "Blue"),
        ("winning_team", "blue_team"),
        ("winner", "Di"),
        ("winner", "di&Cy"),
        ("result", "0"),
    ],
)
def test_who_won(titles, cells, history):
    text = table(f"red1,red2,blue1,blue2,{titles}", f"Ann,Bo,Cy,Di,{cells}")
    assert history(text) == "Ann+Bo<Cy+Di"


def test_clubs_are_rated_unless_their_members_are_chosen(history, caplog):
    header = "home,away,home_player1,home_player2,away_player1,away_player2,winner"
    text = table(header, "Owls,Foxes,Ann,Bo,Cy,Di,Foxes Hares,Moles,Ed,Flo,Gus,Hal,Hares")
    assert history(text) == "Owls<Foxes Hares>Moles"
    assert "to rate its members, add --column first=home_player1+home_player2" in caplog.text
    columns = {"first": "home_player1+home_player2", "second": "away_player1+away_player2"}
    assert history(text, columns=columns) == "Ann+Bo<Cy+Di Ed+Flo>Gus+Hal"


def test_singles_doubles_and_uneven_sides_in_one_file(history, caplog):
    rows = "Ann,,Bo,,1 ,Ann,-,Bo,0 Ann,Ann,Bo,Bo,1 Ann,Bo,Cy,Di,0.5 Ann,NA,Cy,Di,1 Ann,?,Cy,Di,1"
    text = table("red_offense,red_defense,blue_offense,blue_defense,result", rows)
    assert history(text) == "Ann>Bo Ann<Bo Ann>Bo Ann+Bo=Cy+Di Ann>Cy+Di"
    assert "sides differ in size (1, from a, line 6)" in caplog.text
    assert "1 game with an unknown player" in caplog.text


@pytest.mark.parametrize("twin", ["ANN", "Ann.", "\uff21nn"])
def test_a_member_who_is_spelt_in_two_ways_gets_a_warning(twin, history, warned):
    history(table("w1,w2,l1,l2", f"Ann,Bo,Cy,Di Bo,Cy,Di,{twin}"))
    assert f"'Ann' and '{twin}' differ only" in warned()


def test_bad_rows(history):
    text = table("w1,w2,l1,l2", "Ann,Bo,Cy,Di Ann,Bo,Cy,Bo Ann,Bo,,")
    with pytest.raises(InputError, match=r"line 3: 'Bo' is on both sides\n.*line 4.*nobody is"):
        history(text)
    assert history(text, skip_bad_rows=True) == "Ann+Bo>Cy+Di"


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ('{"team1": ["Ann", "Bo"], "team2": "Cy", "result": 1}', None),
        ('{"winners": [{"name": "Ann"}, {"name": "Bo"}], "losers": [{"name": "Cy"}]}', None),
        ('winner;loser\n["Ann", "Bo"];["Cy"]', None),
        ("winner;loser\n['Ann', 'Bo'];['Cy']", None),
        ("team1,team2,winner\nAnn / Bo,Cy,Bo/Ann", "/"),
        ("winners,losers\nAnn and Bo,Cy", " and "),
    ],
)
def test_members_in_one_cell(text, separator, history, warned):
    assert history(text, team_separator=separator) == "Ann+Bo>Cy"
    assert not warned()


def test_a_game_counts_once_however_its_members_are_listed(history):
    header = "date,red1,red2,blue1,blue2,result"
    one = table(header, "2024-03-02,Ann,Cy,Bo,Di,1 2024-03-01,Ann,Bo,Cy,Di,1")
    other = table(header, "2024-03-02,Di,Bo,Cy,Ann,0 2024-03-02,Ann,Di,Bo,Cy,1")
    assert history(one, other) == "Ann+Bo>Cy+Di Ann+Cy>Bo+Di Ann+Di>Bo+Cy"


def test_rounds_order_the_games_of_changing_teams(history):
    text = table("round,w1,w2,l1,l2", "2,Ann,Cy,Bo,Di 1,Ann,Bo,Cy,Di 3,Ann,Di,Bo,Cy")
    assert history(text) == "Ann+Bo>Cy+Di Ann+Cy>Bo+Di Ann+Di>Bo+Cy"


def test_names_come_before_ids_which_tell_of_namesakes(history, warned):
    header = "winner1_id,winner2_id,loser1_id,loser2_id,winner1_name,winner2_name,loser1_name"
    text = table(f"{header},loser2_name", "1,2,3,4,Ann,Bo,Cy,Di 1,5,3,4,Ann,Bo,Cy,Di")
    assert history(text) == "Ann+Bo>Cy+Di Ann+Bo>Cy+Di"
    assert "line 3: 'Bo' has the ids 2 and 5" in warned()


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("Winner,Loser,W1,L1,W2,L2", "6,4,6,3"),
        ("home,away,result,home_1,away_1", "H,14,7"),
        ("home_team,away_team,result,home_player_1,home_player_2,away_player_1", "H,Cy,Di,Ed"),
        ("home,away,result,home_goalie,away_goalie", "H,Cy,Di"),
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


def test_standings_above_the_games_are_not_their_header(history):
    assert history(table("player,points", "Ann,3 Bo,0 winner,loser Ann,Bo")) == "Ann>Bo"


def test_a_player_and_an_opponent_are_no_race(history):
    with pytest.raises(InputError, match=r"^a: cannot tell which"):
        history(table("name,opponent,result", "Ann,Bo,W"))


def test_two_chosen_columns_are_read_with_a_warning(history, warned):
    text = table("Spieler 1,Spieler 2,Spieler 3,Spieler 4,result", "Ann,Bo,Cy,Di,1")
    assert history(text, columns={"first": "Spieler 1", "second": "Spieler 3"}) == "Ann>Cy"
    assert "Only the chosen columns are rated" in warned()


@pytest.mark.parametrize(
    ("names", "are_teams"),
    [
        (["Ann & Bo", "Cy & Di"], True),
        (["Lee A./Roe B.", "Poe C./Orr D."], True),
        (["Ann, Bo", "Cy, Di", "Bo, Cy", "Di, Ann"], True),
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
