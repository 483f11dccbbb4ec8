import gzip
import json
import re
import tracemalloc
from collections import deque
from datetime import datetime
from pathlib import Path

import pytest

from eloworld import InputError
from eloworld.imports.games import read_games

LEAGUE = (
    "\ufeffDiv,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTR,PH,PA,,\r\n"
    "X0,11/08/23,20:00,North,South,0,3,A,H,1.5,2,,\r\n"
    ",,,,,,,,,,,,\r\n"
    "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTR,PH,PA,,\r\n"
    "X0,19/08/2023,15:00,South, East ,1,1,D,A,,,,,,,\r\n"
    "X0,26/08/2023,15:00,East,North\r\n"
    "X0,26/08/2023,15:00,South,BYE,1,0,H\r\n"
)


@pytest.mark.parametrize("content", [LEAGUE, gzip.compress(LEAGUE.encode(), mtime=0)], ids=type)
def test_a_league_reads_the_same_every_time(content, source):
    games = source(content)
    for _ in range(2):
        assert [game[1:7] for game in games] == [
            (2, "North", "South", 0, datetime(2023, 8, 11, 20), False),
            (5, "South", "East", 0.5, datetime(2023, 8, 19, 15), False),
        ]
        tally = games.tally
        assert (tally.games, len(tally.players)) == (2, 3)
        assert tally.left_out == {"unplayed": 1, "bye": 1}


def test_json_lines(source):
    lines = [
        {"model_a": "m", "model_b": 7, "winner": "model_b", "tstamp": 1674401400.5, "chat": [{}]},
        {"tags": {"hard": True}, "winner": "tie", "model_b": "n", "model_a": "m", "tstamp": 1.7e9},
        {"model_a": "m", "model_b": "n", "winner": None},
    ]
    games = source("\n\n".join(map(json.dumps, lines)), name="arena")
    assert [game[1:6] for game in games] == [
        (1, "m", "7", 0, datetime(2023, 1, 22, 15, 30, 0, 500_000)),
        (3, "m", "n", 0.5, datetime(2023, 11, 14, 22, 13, 20)),
    ]
    assert games.describe()[0].endswith("ignored 'chat', 'tags.hard'")


def test_nested_json_values_have_dotted_titles(source):
    text = '{"white": {"name": "Ada", "elo": 2000}, "black": {"name": "Bo"}, "result": 1}'
    [game] = source(text, first_rating="white.elo")
    assert (game.first, game.second, game.first_rating) == ("Ada", "Bo", 2000)


def test_names_stay_text(source):
    names = ["007", "7", "NA", "None", "=x", "1e3", "nan", "-"]
    games = source("winner,loser\n" + "".join(f"{name},z\n" for name in names))
    assert [game.first for game in games] == names


def test_names_that_look_alike_get_one_warning(source, caplog):
    games = source("winner,loser\nAda Li,Bo\nada  li,Bo \nZoë,Bo\nZoe\u0308,Ada\xa0Li")
    assert list(games) == list(games)
    assert len(games.tally.players) == 4
    [warning] = caplog.messages
    assert warning.startswith("'Ada Li' and 'ada  li' differ only in case or spacing")


def test_files_follow_each_other_and_a_copy_is_read_once(caplog):
    Path("a.csv").write_text("date,winner,loser\n2024-03-01,Ada,Bo\n")
    Path("copy.gz").write_bytes(gzip.compress(Path("a.csv").read_bytes()))
    Path("b.pgn").write_text('[White "Bo"][Black "Cy"] 0-1')
    games = list(read_games(["a.csv", "copy.gz", "b.pgn"]))
    assert [(game.path.name, game.neutral, game.date.day) for game in games] == [
        ("a.csv", True, 1),
        ("b.pgn", False, 1),
    ]
    assert "copy.gz is the same as a.csv" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("home,away,result\na,b,1\na,b,7", "games.csv, line 3, column 'result': '7' is not a"),
        ("home,away,result\na,b,0\na,b,2", "line 3, column 'result': '2' is not a result"),
        (
            "home,away,winner\na,b,a\na,b,c",
            "line 3, column 'winner': the winner 'c' is neither player",
        ),
        ("home,away,winner\nx,y,1\nx,y,0", "line 3, column 'winner': '0' is not a result"),
        ("home,away,result\na,b,1\n,b,1", "line 3, column 'home': a name cannot be blank"),
        ("home,away,result\na,b,1\na,a,1", "line 3: 'a' is on both sides"),
        ("home,away,result\na,b,1\na,b,c,1", "line 3, column 4: more cells than the header"),
        ('home,away,result\na,"b,1\nc,d,1', "line 2: a double quote is not closed"),
        ("team1,team2,score1,score2\na,b,1,", "line 2, columns 'score1' and 'score2': one score"),
        ("team1,team2,score1,score2\na,b,1,inf", "'inf' is not a score"),
        ("home,away,result,neutral\na,b,1,maybe", "line 2, column 'neutral': 'maybe' is neither"),
        ("home,away,result\na,b,1\nSource: the club", "line 3: this is not a game"),
        ("home,away,result\na,b,*", "no game with two players and a result in games.csv"),
        ('{"winner": "a", "loser": "b"}\n{"winner": ', "line 2: not valid JSON"),
        ('{"winner": "a", "loser": "b"}\n3', "line 2: each game must be a JSON object"),
        ('{"winner": [["a"]], "loser": "b"}', "line 1: 'winner' is a list or an object"),
        ('[\n{"winner": "a", "loser": "b"}', "line 2: not valid JSON, or cut short"),
        ("winner,loser\nZoë,b".encode("cp1252"), "save it as UTF-8"),
        (gzip.compress(b"winner,loser\na,b", mtime=0)[:-5], "damaged or unfinished gzip"),
        ("", "is empty"),
    ],
)
def test_bad_input_is_named(content, message, source):
    with pytest.raises(InputError, match=re.escape(message)):
        list(source(content))


@pytest.mark.parametrize(
    ("path", "message"),
    [("missing.csv", "cannot read missing.csv"), (".", "is a folder"), ("a.7z", "unpack it")],
)
def test_what_is_no_file_of_games(path, message):
    Path("a.7z").touch()
    with pytest.raises(InputError, match=message):
        read_games([path])


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("formats.sheets.MAX_COLUMNS", "over 2 columns"),
        ("formats.text.MAX_LINE", "a line of over 2 characters"),
        ("games.MAX_IMPORTED_GAMES", "line 4: past the limit of 2 games"),
        ("players.MAX_PLAYERS", "at most 2 players"),
    ],
)
def test_limits(limit, message, source, monkeypatch):
    monkeypatch.setattr("eloworld.imports.formats.text.BLOCK", 1)
    monkeypatch.setattr(f"eloworld.imports.{limit}", 2)
    with pytest.raises(InputError, match=message):
        list(source("winner,loser,x\na,b\nb,c\nc,a\n"))


def test_the_limit_counts_unpacked_bytes_before_any_row_is_read():
    text = b"no header\n" * 1_000
    Path("a.gz").write_bytes(gzip.compress(text))
    Path("b.csv").write_text("winner,loser\na,b\n")
    with pytest.raises(InputError, match=r"a\.gz takes the import past its limit of 10,010 bytes"):
        read_games(["b.csv", "a.gz"], most_bytes=10_010)
    with pytest.raises(InputError, match="cannot tell which"):
        read_games(["a.gz"], most_bytes=len(text))


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games(source, monkeypatch):
    for module in ("games", "memo"):
        monkeypatch.setattr(f"eloworld.imports.{module}.MOST_REMEMBERED", 100)
    monkeypatch.setattr("eloworld.imports.formats.text.BLOCK", 1000)
    rows = (f"{1_700_000_000_000 + n},a,b,{n},7\n" for n in range(10_000))
    games = source("tstamp,team1,team2,score1,score2\n" + "".join(rows))
    tracemalloc.start()
    try:
        deque(games, maxlen=0)
        assert tracemalloc.get_traced_memory()[1] < 400_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("text", "points", "scores"),
    [
        ("home,away,home_goals,away_goals\nA,B,1,3", 0, (1, 3)),
        ("home,away,result\nA,B,3-1", 1, (3, 1)),
        ("home,away,result,score\nA,B,H,2:2", 1, (2, 2)),
        ("white,black,result\nA,B,1-0", 1, (None, None)),
        ("winner,loser,score\nA,B,7-10", 1, (10, 7)),
        ("player1,player2,winner,score\nA,B,B,3-1", 0, (1, 3)),
        ("team,opponent,result\nA,B,W 3-1", 1, (3, 1)),
        ("team,opponent,result\nA,B,L 24-17 (OT)", 0, (17, 24)),
        ("home,away,result,score\nA,B,A,3-1", 0, (3, 1)),
        ("winner,loser,winner_score,loser_score\nA,B,2,2", 1, (2, 2)),
        ("Winner,Loser,WPts,LPts\nA,B,900,4000", 1, (None, None)),
        ("team,opponent,venue,score,opponent_score\nA,B,away,1,3", 1, (3, 1)),
    ],
)
def test_scores_are_kept_whatever_decides(text, points, scores, source):
    [game] = source(text)
    assert (game.points, (game.first_score, game.second_score)) == (points, scores)


@pytest.mark.parametrize(("won", "lost"), [("t", "f"), ("Yes", "No")])
def test_a_result_may_be_true_or_false(won, lost, source):
    games = source(f"player,opponent,result\nA,B,{won}\nA,C,{lost}")
    assert [game.points for game in games] == [1, 0]


@pytest.mark.parametrize("score", ["02-Jan", "Mar-00", "2024-01-02", "02:01:00"])
def test_a_score_that_a_spreadsheet_has_converted(score, source):
    with pytest.raises(InputError, match=r"line 3.*a spreadsheet has made a score into a date"):
        list(source(f"home,away,score\nA,B,3-0\nA,B,{score}"))
