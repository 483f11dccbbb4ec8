"""A game counts once, and two games count twice."""

import pytest

import eloworld
from tests.imports.histories import pgn, random_rows, table, write_games

LEAGUE = "date,home,away,result"
DAY = "2024-03-01"


@pytest.mark.parametrize(
    ("title", "away", "home"),
    [
        ("venue", "Away", "Home"),
        ("home_away", "A", "H"),
        ("H/A", "V", "H"),
        ("is_home", "0", "1"),
        ("away", "yes", "no"),
        ("", "@", ""),
        ("color", "black", "white"),
    ],
)
def test_a_row_for_each_side_takes_its_seats_from_the_venue(title, away, home, history, warned):
    rows = f"{DAY},Ann,{away},Bo,3,1 2024-03-02,Ann,{home},Cy,0,0 {DAY},Bo,{home},Ann,1,3"
    assert history(table(f"date,team,{title},opponent,gf,ga", rows)) == "Bo<Ann Ann=Cy"
    assert not history.games.is_all_neutral
    assert not warned()


def test_with_no_venue_such_games_are_neutral_and_a_double_header_stays_two(history):
    text = table("date,team,opp,W/L", f"{DAY},Ann,Bo,W_3-1 " * 2 + f"{DAY},Bo,Ann,L_1-3 " * 2)
    assert history(text) == "Ann>Bo Ann>Bo"
    assert history.games.is_all_neutral
    assert history(text, keep_repeats=True) == "Ann>Bo Ann>Bo Bo<Ann Bo<Ann"


def test_each_player_may_have_a_file(history):
    ann, bo = (table("player,opponent,result", rows) for rows in ("Ann,Bo,W Ann,Cy,L", "Bo,Ann,L"))
    assert history(ann, bo) == "Ann>Bo Ann<Cy"


def test_sides_that_disagree_are_named(history, warned):
    rows = f"{DAY},Ann,Bo,H,W {DAY},Bo,Ann,A,L 2024-03-02,Ann,Bo,H,W 2024-03-02,Bo,Ann,A,W"
    assert history(table("date,team,opponent,venue,result", rows)) == "Ann>Bo Ann>Bo Ann<Bo"
    assert "no matching row from the opponent's side (2, from a, line 4)" in warned()


@pytest.mark.parametrize("header", ["date,white,black,result", "date,player,opponent,result"])
def test_a_return_game_is_no_repeat(header, history, warned):
    rows = f"{DAY},Ann,Bo,1 {DAY},Bo,Ann,0 " + "".join(f"2024-03-0{n},Ann,Bo,1 " for n in (2, 3, 4))
    assert len(history(table(header, rows)).split()) == 5
    assert not warned()


@pytest.mark.parametrize("header", ["date,team1,team2,result", "date,team,opponent,result"])
def test_equal_rows_are_separate_games_but_a_file_full_of_them_is_odd(header, history, warned):
    rows = " ".join(f"{row} {row}" for row in random_rows(6, games_a_day=1))
    assert len(history(table(header, rows)).split()) == 12
    assert "nearly every game has several rows" in warned()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"Site": "https://lichess.org/abcd1234"}, {"GameId": "abcd1234"}),
        ({"Site": "https://lichess.org/abcd1234"}, {"Site": "https://lichess.org/abcd1234/black"}),
        (
            {"Link": "https://www.chess.com/game/live/1234"},
            {"Link": "https://chess.com/live/game/1234"},
        ),
    ],
)
def test_a_link_is_an_id(one, other, history):
    assert history(pgn("Ann", "Bo", "1-0", **one) + pgn("Ann", "Bo", "1-0", **other)) == "Ann>Bo"


def test_a_site_is_no_id_and_different_ids_are_different_games(history, warned):
    site = {"Site": "https://lichess.org/broadcast/cup/round-1/abcd1234", "Date": "2024.03.01"}
    assert history(pgn("Ann", "Bo", "1-0", **site) * 2) == "Ann>Bo Ann>Bo"
    files = [pgn("Ann", "Bo", "1-0", GameId=name, **site) for name in ("g1", "g2")]
    assert history(*files) == "Ann>Bo Ann>Bo"
    assert not warned()


def test_an_id_counts_once_even_if_its_player_was_renamed(warned):
    for name in ("Ann", "Anna"):
        write_games(f"x7,{name},Bo", header="key,winner,loser", name=name)
    run = eloworld.import_games(["Ann", "Anna"], columns={"id": "key"})
    assert (run.totals.games, run.totals.joined) == (1, 2)
    assert "Anna, line 2 has the id of Ann, line 2, but other players" in warned()
    assert eloworld.verify(run) == []


def test_numbers_that_begin_again_and_the_id_of_a_match_are_not_ids(history, warned):
    seasons = [table(f"id,{LEAGUE}", f"1,{year}-03-01,Ann,Bo,H") for year in (2023, 2024)]
    assert history(*seasons) == "Ann>Bo Ann>Bo"
    maps = table("match_id,map,team1,team2,winner", "7,Dust,Ann,Bo,Ann 7,Nuke,Ann,Bo,Ann")
    assert history(maps) == "Ann>Bo Ann>Bo"
    assert not warned()


def test_exports_that_overlap_give_the_whole_history_however_they_are_cut(history):
    rows = list(random_rows(60, players=20))
    whole = history(table(LEAGUE, " ".join(rows)))
    for step in (1, -1):
        early, late = (table(LEAGUE, " ".join(part[::step])) for part in (rows[:35], rows[25:]))
        assert history(early, late) == history(late, early) == whole
    assert len(history(early, late, keep_repeats=True).split()) == 70


def test_the_file_with_most_equal_games_decides_their_number(history):
    once, twice = (table(LEAGUE, f"{DAY},Ann,Bo,H " * times) for times in (1, 2))
    assert history(once, twice) == history(twice, once) == "Ann>Bo Ann>Bo"
    assert history(once, table("date,winner,loser", f"{DAY}_19:00,Ann,Bo")) == "Ann>Bo"
    assert history(once, once, keep_repeats=True) == "Ann>Bo Ann>Bo"


@pytest.mark.parametrize(
    ("header", "one", "other"),
    [
        (LEAGUE, f"{DAY},Ann,Bo,H", f"{DAY},Bo,Ann,A"),
        (LEAGUE, f"{DAY}_10:00,Ann,Bo,H", f"{DAY}_11:00,Ann,Bo,H"),
        (f"{LEAGUE},round", f"{DAY},Ann,Bo,H,1", f"{DAY},Ann,Bo,H,3"),
        ("date,home,away,hg,ag", f"{DAY},Ann,Bo,1,0", f"{DAY},Ann,Bo,2,0"),
        ("winner,loser,note", "Ann,Bo,x", "Ann,Bo,y"),
    ],
)
def test_what_tells_the_games_of_two_files_apart(header, one, other, history):
    assert len(history(table(header, one), table(header, other)).split()) == 2


def test_undated_files_that_overlap_get_a_warning(history, warned):
    rows = [row.partition(",")[2] for row in random_rows(60)]
    history(*(table("home,away,result", " ".join(part)) for part in (rows[:30], rows[30:])))
    assert not warned()
    history(*(table("home,away,result", " ".join(part)) for part in (rows[:40], rows[30:])))
    assert "from b, line 2 are like those from a, line 32" in warned()


def test_seconds_do_not_tell_two_exports_apart(history, warned):
    files = (table(LEAGUE, f"{DAY}_{time},Ann,Bo,H") for time in ("10:00", "10:00:31"))
    assert history(*files) == "Ann>Bo"
    assert not warned()


def test_exports_that_may_be_in_two_zones_get_a_warning(history, warned):
    history(*(table(LEAGUE, f"{DAY}_{time},Ann,Bo,H") for time in ("10:00", "11:00")))
    assert "b, line 2 has the players, result and date of a, line 2, but another time" in warned()


def test_a_row_for_each_side_under_other_titles_gets_a_warning(history, warned):
    rows = f"{DAY},Ann,Bo,W {DAY},Ann,Cy,D {DAY},Bo,Ann,L {DAY},Cy,Ann,D"
    history(table("date,player1,player2,result", f"{rows} {DAY},Bo,Cy,W"))
    assert not warned()
    assert len(history(table("date,player1,player2,result", rows)).split()) == 4
    assert "title the two columns 'player' and 'opponent'" in warned()
    assert history(table("date,player,opponent,result", rows)) == "Ann>Bo Ann=Cy"


def test_a_team_with_another_name_as_an_opponent_is_pointed_out(history, warned):
    header = "date,team,venue,opponent,gf,ga"
    rows = f"{DAY},Leeds,Home,Wolves,3,1 2024-03-02,Hull,Away,Leeds,0,0"
    assert history(table(header, rows)) == "Leeds>Wolves Leeds=Hull"
    assert not warned()
    history(table(header, f"{rows} {DAY},Wolverhampton,Away,Leeds,1,3"))
    assert "a, line 2 and a, line 4 may be one game" in warned()
    assert warned().endswith("throughout: 'Wolves' and 'Wolverhampton'")


@pytest.mark.parametrize("way", [1, -1])
def test_exports_that_overlap_within_one_file_are_pointed_out(way, history, warned):
    rows = list(random_rows(40, games_a_day=2))[::way]
    history(table(LEAGUE, " ".join(rows[20:] + rows[:20])))
    assert not warned()
    history(table(LEAGUE, " ".join(rows[:24] + rows[20:])))
    assert "the games from a, line 26 are like those from line 22" in warned()
