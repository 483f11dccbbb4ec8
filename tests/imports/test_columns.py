import re

import pytest

from eloworld import InputError

WIN_DRAW_LOSS = [("Ada", "Bo", 1), ("Bo", "Cy", 0.5), ("Cy", "Ada", 0)]


def outcomes(games):
    return [(game.first, game.second, game.points) for game in games]


def three_games(header, win, draw, loss):
    return f"{header}\nAda,Bo,{win}\nBo,Cy,{draw}\nCy,Ada,{loss}\n"


@pytest.mark.parametrize(
    "parts",
    [
        ("first,second,result", "1", "0.5", "0"),
        ("team1,team2,result1", "1.0", ".5", "0.0"),
        ("White,Black,Result", "1-0", "1/2-1/2", "0-1"),
        ("White,Black,Result", "+ - -", "½ - ½", "0–1"),
        ("white_id,black_id,winner", "white", "draw", "Black"),
        ("HomeTeam,AwayTeam,HTR,FTR", "A,H", "H,D", "H,A"),
        ("Home,Away,HTHG,HTAG,FTHG,FTAG", "0,1,10,9", "1,0,1,1", "1,0,1,2"),
        ("home,away,result", "1", "X", "2"),
        ("home,away,result", "Home win", "Draw", "Away win"),
        ("Home team,Visitor team,Home pts,Visitor pts", '"1,204",999', "2½,2.5", "-1,0"),
        ("Team 1,Team 2,FT", "2-1", "0-0", "9:10"),
        ("model_a,model_b,winner", "model_a", "tie (bothbad)", "model_b"),
        ("model_a,model_b,winner", "A", "tie", "B"),
        ("team_a,team_b,result", "H", "D", "A"),
        ("model_a,model_b,winner_model_a,winner_model_b,winner_tie", "1,0,0", "0,0,1", "0,1,0"),
        ("left,right,winner", "left", "tie", "right"),
        ("left,right,result", "L", "tie", "R"),
        ("player,opponent,result", "W", "D", "L"),
        ("player1,player2,winner", "Ada", "Draw", "ada"),
        ("p1,p2,winner", "1", "tie", "2"),
        ("home,away,winner,home_score,away_score", "Ada,1,1", ",2,2", "Ada,,"),
        ("home_name,away_name,home_id,away_id,result", "7,8,1", "8,9,0.5", "9,7,0"),
    ],
)
def test_usual_headers_and_results(parts, source):
    assert outcomes(source(three_games(*parts))) == WIN_DRAW_LOSS


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("home,away,result\nA,B,A\nB,A,H\n", [0, 1]),
        ("home,away,winner\nA,B,A\nA,B,B\nB,A,A\n", [1, 0, 0]),
        ("player1,player2,winner\n2,1,1\n3,1,3\n", [0, 1]),
        ("player1,player2,winner\n2,1,1\n3,4,2\n", [1, 0]),
        ("left,right,winner\nNA,None,NA\nNA,None,None\nx,y,NA\nx,y,x\ny,z,tie", [1, 0, 1, 0.5]),
    ],
)
def test_the_whole_column_tells_names_from_seats(text, points, source):
    assert [game.points for game in source(text)] == points


def test_a_column_can_be_declared_the_winner_or_the_result(source):
    assert outcomes(source("home,away,x\nA,B,A", winner="x")) == [("A", "B", 1)]
    assert outcomes(source("home,away,winner\nA,B,0", result="winner")) == [("A", "B", 0)]


def test_tennis_has_no_seats(source):
    games = source(
        "tourney_id,draw_size,tourney_date,winner_id,winner_name,loser_id,loser_name,score\n"
        "2023-1,32,20230102,101,Ada,102,Bo,6-4 6-3\n2023-1,32,20230102,103,Cy,101,Ada,W/O\n"
    )
    assert outcomes(games) == [("Ada", "Bo", 1), ("Cy", "Ada", 1)]
    assert all(game.neutral for game in games)
    assert games.describe() == [
        "games.csv: read winner from 'winner_name', loser from 'loser_name', date from "
        "'tourney_date'; ignored 'tourney_id', 'draw_size', 'winner_id', 'loser_id', 'score'"
    ]


def test_a_winner_and_loser_may_have_drawn(source):
    assert [game.points for game in source("winner,loser,draw\na,b,no\na,b,TRUE")] == [1, 0.5]


def test_chosen_columns(source):
    text = "Liga\nHeim;Gast;TH;TG;N;RH;RG;date\nAda;Bo;2;1;yes;1850P;;x\n"
    roles = {"first": "heim", "second": "Gast", "first_score": "TH", "second_score": "TG"}
    [game] = source(text, **roles, neutral="N", first_rating="RH", second_rating="RG", date="")
    assert game[1:-2] == (3, "Ada", "Bo", 1, None, True, 1850, None, 2, 1)


def test_seats_chosen_the_other_way_round_keep_their_meaning(source):
    for text in ("home,away,result\nAda,Bo,H", "home,away,home_score,away_score\nAda,Bo,2,1"):
        assert outcomes(source(text, first="away", second="home")) == [("Bo", "Ada", 0)]


def test_ratings_are_read_only_when_asked_for(source):
    [game] = source("white,black,result,white_rating,black_rating\nAda,Bo,1-0,2000,1900")
    assert (game.first_rating, game.second_rating) == (None, None)


def test_a_result_that_the_scores_contradict_gets_a_warning(source, caplog):
    text = "home,away,result,home_score,away_score\nAda,Bo,H,0,2"
    assert outcomes(source(text)) == [("Ada", "Bo", 1)]
    assert "line 2: the result and the scores disagree" in caplog.text
    assert outcomes(source(text, result="")) == [("Ada", "Bo", 0)]


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("x,y,result\na,b,1", {}, "add --column first=HEADER --column second=HEADER"),
        ("home,away,x\na,b,1", {}, "says who won; add --column result=HEADER"),
        ("home,away,white,black,result", {}, "--column first=white --column second=black"),
        ("home,away,result,Match date,Game date", {}, "--column 'date=Match date'"),
        ("home,away,home,result", {}, "the column 'home' appears twice"),
        ("home,away,result", {"frist": "home"}, "no role 'frist'; did you mean 'first'?"),
        ("home,away,result", {"date": "day"}, "there is no column 'day'"),
        ("home,away,result", {"date": "home"}, "the column 'home' cannot be"),
        ("home,away,x", {"first_score": "x"}, "add --column second_score=HEADER"),
        ("home,away,x", {"loser": "x"}, "add --column winner=HEADER"),
    ],
)
def test_a_doubtful_column_names_the_flag(text, columns, message, source):
    with pytest.raises(InputError, match=re.escape(message)):
        source(text, **columns)


def test_a_row_of_scores_is_no_header_of_teams(source):
    with pytest.raises(InputError, match="which of 'Heim', 'Punkte', 'Gast', 'Zuschauer'"):
        source("Heim,Punkte,Gast,Zuschauer,Minuten\nAnn,107,Bo,119,21\n")
