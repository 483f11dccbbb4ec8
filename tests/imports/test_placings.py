"""Files that give each player a place or a score."""

import pytest

from eloworld import InputError
from tests.imports.histories import table


@pytest.mark.parametrize(
    ("header", "rows", "games"),
    [
        ("race,driver,position", "Spa,Ann,2 Spa,Bo,1 Spa,Cy,3", "Bo>Ann>Cy"),
        ("game_id,player,score", "1,Ann,50 1,Bo,40 1,Cy,50 2,Ann,-1 2,Bo,0", "Ann=Cy>Bo Ann<Bo"),
        ("track,name,place", "Spa,Ann,DNF Spa,Bo,1st Spa,Cy,NC Spa,Di,T2", "Bo>Di>Ann=Cy"),
        ("race,helm,finish", "1,Ann,DNF(mast) 1,Bo,1 1,Cy,DSQ-foul 1,Di,2", "Bo>Di>Ann=Cy"),
        ("race,driver,place", "1,Ann,0 1,Bo,1 1,Cy,0 1,Di,2", "Bo>Di>Ann=Cy"),
        ("race,driver,position,finish", "1,Ann,1,3 1,Bo,2,1 1,Cy,3,2", "Bo>Cy>Ann"),
        ("match,team,player,goals_for", "1,A,Al,2 1,A,Bo,2 1,B,Cy,9 1,B,Di,9", "Al+Bo<Cy+Di"),
        ("raceId,driverId,position", r"7,1,\N 7,2,1 7,3,2", "2>3>1"),
        ("heat,runner,pos", "1,Ann,0 1,Bo,1 1,Cy,2 2,Ann,1 2,Bo,2", "Bo>Cy>Ann Ann>Bo"),
        ("date,player,points", "2024-03-01,Ann,3 2024-03-01,Bo,4", "Ann<Bo"),
        ("game,player,won", "1,Ann,no 1,Bo,yes 1,Cy,", "Bo>Ann=Cy"),
        ("game,player,winner", "1,Ann,Cy 1,Bo,Cy 1,Cy,Cy", "Cy>Ann=Bo"),
        ("game,player,rank,score", "1,Ann,412,3 1,Bo,87,2 1,Cy,9,1", "Ann>Bo>Cy"),
        ("game,player,position,win", "1,Ann,top,0 1,Bo,mid,1 1,Cy,top,0", "Bo>Ann=Cy"),
        ("game,player,place", "1,Ann,1 ,Bo,2 2,Bo,1 ,Ann,2", "Ann>Bo Bo>Ann"),
        ("player1,player2,player3,score1,score2,score3", "A,B,C,5,4,9 A,B,,1,2,", "C>A>B A<B"),
        ("p1,p1_place,p2,p2_place,p3,p3_place", "Ann,3,Bo,1,Cy,2", "Bo>Cy>Ann"),
        ("player1,player2,player3,winner", "Ann,Bo,Cy,Bo", "Bo>Ann=Cy"),
        ("first,second,third,fourth", "Ann,Bo,Cy,Di Di,Cy,,", "Ann>Bo>Cy>Di Di>Cy"),
    ],
)
def test_usual_titles_need_no_flag(header, rows, games, history, warned):
    assert history("Season 3\n" + table(header, rows)) == games
    assert not warned()


@pytest.mark.parametrize(
    ("header", "rows", "games"),
    [
        ("team,result", "A,red,W B,blue,L C,red,W D,blue,L", "A+C>B+D"),
        ("team,winner", "A,1,2 B,1,2 C,2,2 D,2,2", "A+B<C+D"),
        ("team,win", "A,1,0 B,1,0 C,2,1 D,2,1", "A+B<C+D"),
        ("team,win", "A,1,1 B,1,1 C,0,0 D,0,0", "A+B>C+D"),
        ("side,score", "A,away,3 B,home,2 C,home,2", "B+C<A"),
        ("team,place", "A,x,2 B,x,2 C,y,1 D,y,1 E,,3", "C+D>A+B>E"),
        ("team,place", "A,x,1 B,x,3 C,y,2 D,y,4", "A>C>B>D"),
        ("hero,win", "A,x,true B,y,false C,z,true D,w,false", "A+C>B+D"),
    ],
)
def test_a_team_is_a_side_if_its_members_share_a_result(header, rows, games, history):
    assert history(table(f"match,player,{header}", f"1,{rows.replace(' ', ' 1,')}")) == games


def test_only_named_seats_have_an_advantage(history):
    rows = "1,Ann,away,1 1,Bo,home,2 2,Ann,,1 2,Bo,,2"
    assert history(table("game,player,side,score", rows)) == "Bo>Ann Ann<Bo"
    assert [row[4] for row in history.rows] == [False, True]


def test_members_scores_are_added_up_only_when_asked(history, warned):
    text = table("game,player,team,score", "1,A,x,5 1,B,x,1 1,C,y,4 1,D,y,3")
    assert history(text) == "A>C>D>B"
    assert "add --column side=team" in warned()
    assert history(text, columns={"side": "team"}) == "A+B<C+D"


def test_any_number_can_be_a_rank(history):
    text = table("Tag,Wer,Par,Zeit", "1,Ann,0,59:59.5 1,Bo,-3,1:00:02 1,Cy,+2,DNF")
    columns = {"game": "Tag", "player": "Wer"}
    assert history(text, columns=columns | {"rank": "Par"}) == "Bo>Ann>Cy"
    assert history(text, columns=columns | {"rank": "Zeit"}) == "Ann>Bo>Cy"
    with pytest.raises(InputError, match="--column rank=HEADER if lower is better"):
        history(text, columns=columns)


def test_a_row_for_each_crew(history):
    text = table("stage,driver,navigator,place", "1,Ann,Bo,2 1,Cy,Di,1")
    assert history(text, columns={"player": "driver+navigator"}) == "Ann+Bo<Cy+Di"


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("track,driver,pos", "Spa,A,1 Spa,B,2 Imola,C,1 Imola,D,2 Spa,B,1 Spa,A,2"),
        ("year,track,driver,pos", "1,Spa,A,1 1,Spa,B,2 2,Spa,C,1 2,Spa,D,2 3,Spa,B,1 3,Spa,A,2"),
        ("round,table,name,pos", "1,1,A,1 1,1,B,2 1,2,C,1 1,2,D,2 2,1,B,1 2,1,A,2"),
        ("game_id,name,pos", "1,A,1 2,C,1 3,B,1 1,B,2 2,D,2 3,A,2"),
    ],
)
def test_which_rows_are_one_game(header, rows, history):
    assert history(table(header, rows)) == "A>B C>D B>A"


def test_a_mistyped_game_loses_only_its_row(history, warned):
    text = table("track,driver,pos", "Spa,Ann,1 Spa,Bo,2 Sap,Cy,3 Spa,Di,4")
    assert history(text) == "Ann>Bo>Di"
    assert "only one side (1, from a, line 4)" in warned()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2,Ann,3", "line 6: 'Ann' is in the game twice, as also on line 4"),
        ("2,Cy,thrid", "line 6, column 'place': 'thrid' is not a place"),
        ("2,,3", "line 6, column 'player': a name cannot be blank"),
        ("2,Cy,3,4", "line 6, column 4: more cells"),
    ],
)
def test_a_bad_row_takes_its_game_with_it(row, cause, history):
    text = table("game,player,place", f"1,Ann,1 1,Bo,2 2,Ann,1 2,Bo,2 {row} 3,Bo,1 3,Cy,2")
    with pytest.raises(InputError, match=cause):
        history(text)
    assert history(text, skip_bad_rows=True) == "Ann>Bo Bo>Cy"


def test_races_in_two_files_count_once_and_go_by_date(history):
    header = "date,race,driver,position"
    march = "2024-03-01,Spa,A,1 2024-03-01,Spa,B,2 2024-03-01,Spa,C,3"
    april = "2024-04-01,Spa,C,1 2024-04-01,Spa,B,2 2024-04-01,Spa,A,3"
    backwards = " ".join(reversed(f"{march} {april}".split()))
    assert history(table(header, backwards), table(header, march)) == "A>B>C C>B>A"


def test_a_game_too_large_to_rate_is_refused(history):
    rows = " ".join(f"1,p{place},{place}" for place in range(1, 1_002))
    with pytest.raises(InputError, match="at most 1,000 players"):
        history(table("race,runner,place", rows))


def test_places_that_may_count_from_zero_get_a_warning(history, warned):
    assert history(table("race,driver,place", "1,Ann,1 1,Bo,0 1,Cy,2")) == "Bo>Ann>Cy"
    assert "read as the winner's" in warned()


def test_winners_who_are_always_several_get_a_warning_whose_advice_works(history, warned, caplog):
    rows = " ".join(f"{n},A,10 {n},B,{n} {n},C,10 {n},D,{n}" for n in range(1, 5))
    text = table("game,player,goals", rows)
    assert history(text) == " ".join(["A=C>B=D"] * 4)
    assert "if they are a team, add --column side=HEADER" in warned()
    caplog.clear()
    assert history(text, columns={"side": "goals", "score": "goals"}) == " ".join(["A+C>B+D"] * 4)
    assert not warned()


def test_a_refusal_offers_the_layout_of_a_row_for_each_player(history):
    text = table("race,runner,time", "1,Ann,59:10 1,Bo,58:02 1,Cy,DNF")
    with pytest.raises(InputError, match=r"each row is one player's, .*rank=HEADER"):
        history(text)
    assert history(text, columns={"rank": "time"}) == "Bo>Ann>Cy"


@pytest.mark.parametrize(
    "times", ["1:30:00 +2.5 +1:02.1 DNF", "9.81 +0.05 +0.2 DQ", "-3 0 +2 CUT", "+1 +2 +4 WD"]
)
def test_a_time_with_a_plus_is_behind_the_winners(times, history):
    rows = " ".join(f"1,{name},{time}" for name, time in zip("ABCD", times.split(), strict=True))
    assert history(table("race,driver,time", rows), columns={"rank": "time"}) == "A>B>C>D"
