"""Games are rated in the order in which they were played."""

from datetime import timedelta

import pytest

from eloworld import InputError
from eloworld.imports.columns.times import parse_time
from eloworld.imports.ordering import by_round, spool
from tests.imports.histories import pgn, random_rows, table

LEAGUE = "date,home,away,result"
DAY = "2024-03-01"


def test_pages_of_newest_games_first(history, monkeypatch):
    monkeypatch.setattr(spool, "CHUNK_GAMES", 5)
    rows = list(random_rows(60, players=40))
    whole, backward = history(table(LEAGUE, " ".join(rows))), rows[::-1]
    pages = [table(LEAGUE, " ".join(backward[a:b])) for a, b in ((0, 25), (25, 28), (28, 60))]
    assert history(table(LEAGUE, " ".join(backward))) == whole
    assert history(*pages) == history(*pages[::-1]) == whole


def test_a_late_entry_does_not_turn_a_file_round(history):
    rows = f"{DAY},A,B,H 2024-03-09,A,C,H 2024-03-09,A,D,H 2024-03-02,A,E,H"
    assert history(table(LEAGUE, rows)) == "A>B A>E A>C A>D"


@pytest.mark.parametrize(
    "text",
    [
        *("19:30", "19:30:00", "7:30 PM", "7:30p", "7.30pm", "19.30", "19h30", "1930", "19:30 ET"),
        *("19:30-21:00", "7:30 - 9:00 pm", "19:30 (20:30)", "21:30 UTC+2", "19:30:00Z"),
    ],
)
def test_times_of_day(text):
    assert parse_time(text) == timedelta(hours=19, minutes=30)


@pytest.mark.parametrize(
    ("title", "late", "early"),
    [
        ("Kick-off", "1pm", "11am"),
        ("hour", "19", "9"),
        ("gametime", "20:20", "9:30"),
        ("start_time", "2024-03-02T00:30:00Z", "2024-03-01T23:00:00Z"),
        ("timestamp", "1709319600", "1709283600"),
        ("round", "10", "9"),
        ("Wk", "Week_10", "Week_9"),
        ("round", "F", "SF"),
        ("round", "R16", "R32"),
        ("round", "Quarter-finals", "Round_of_16"),
        ("round", "1st_Round", "Q2"),
        ("round", "1.2", "1.1"),
    ],
)
def test_another_column_orders_a_day(title, late, early, history, warned):
    rows = f"2024-02-28,A,D,H, {DAY},A,B,H,{late} {DAY},A,C,H,{early}"
    assert history(table(f"{LEAGUE},{title}", rows)) == "A>D A>C A>B"
    assert not warned()


@pytest.mark.parametrize(("long", "short"), [("2:45", "0:50"), ("1800", "600"), ("45:10", "31:00")])
def test_a_length_of_time_orders_nothing(long, short, history):
    assert history(table(f"{LEAGUE},time", f"{DAY},A,B,H,{long} {DAY},A,C,H,{short}")) == "A>B A>C"


@pytest.mark.parametrize(("time", "is_wrong"), [("TBD", False), ("11:75", True)])
def test_a_game_with_no_time_keeps_its_place(time, is_wrong, history, warned):
    rows = f"{DAY},A,B,H,10:00 {DAY},A,C,H,{time} {DAY},A,D,H,12:00"
    assert history(table(f"{LEAGUE},time", rows)) == "A>B A>C A>D"
    assert ("cannot be read (1, from a, line 3)" in warned()) == is_wrong


def test_rounds_order_only_their_own_event_also_across_files(history, monkeypatch):
    monkeypatch.setattr(by_round, "BATCH_GAMES", 1)

    def game(black, event, round_, date="2024.03.01"):
        return pgn("A", black, "1-0", Event=event, Round=round_, Date=date)

    files = game("B", "Cup", 10), game("C", "Cup", 2), game("D", "Blitz", 1), game("E", "Cup", "?")
    assert history(*files, game("F", "Cup", 1, "2024.03.02")) == "A>C A>B A>D A>E A>F"
    assert history(*files, columns={"round": ""}) == "A>B A>C A>D A>E"


def test_rounds_that_no_player_has_out_of_order_change_nothing(history):
    rows = f"{DAY},A,B,H,2 {DAY},C,D,H,3 {DAY},E,F,H,1"
    assert history(table(f"{LEAGUE},round", rows)) == "A>B C>D E>F"


@pytest.mark.parametrize(
    ("titles", "rows", "expected"),
    [
        ("week", "A,B,2 A,C,2 A,D,1", "A>D A>C A>B"),
        ("week", "A,B,1 A,C,3 D,E,1 D,A,2", "A>B D>E D>A A>C"),
        ("week", "A,B,1 A,C,2 A,D,1 A,E,2", "A>B A>C A>D A>E"),
        ("season,week", "A,B,2024,1 A,C,2024,2 A,D,2023,1 A,E,2023,2", "A>D A>E A>B A>C"),
    ],
    ids=["newest first", "by team", "two seasons", "named seasons"],
)
def test_weeks_order_games_that_have_no_dates(titles, rows, expected, history):
    assert history(table(f"winner,loser,{titles}", rows)) == expected
    assert [row[0] for row in history.rows] == list(range(1, len(history.rows) + 1))


@pytest.mark.parametrize(
    ("titles", "late", "early", "advice"),
    [
        ("played", "2024-03-02", DAY, "add --column date=played"),
        ("Y,year,month,day", "x,2024,3,2", "x,2024,3,1", "join them in one column"),
    ],
)
def test_dates_that_are_not_read_get_a_warning_if_out_of_order(
    titles, late, early, advice, history, warned
):
    history(table(f"winner,loser,{titles}", f"A,B,{early} A,C,{late}"))
    assert not warned()
    history(table(f"winner,loser,{titles}", f"A,B,{late} A,C,{early}"))
    assert advice in warned()


@pytest.mark.parametrize(
    ("titles", "late", "early", "role"),
    [
        ("date,Anstoß", f"{DAY},19:00", f"{DAY},09:00", "time"),
        ("date,time", f"{DAY},3:00", f"{DAY},1:00", "time"),
        ("date,game_no", f"{DAY},2", f"{DAY},1", "round"),
        ("place,id", "x,20001", "x,20000", "round"),
    ],
)
def test_a_column_that_may_give_the_order_is_named_with_its_flag(
    titles, late, early, role, history, warned
):
    header, title = f"winner,loser,{titles}", titles.partition(",")[2]
    history(table(header, f"A,C,{early} A,B,{late}"))
    assert not warned()
    text = table(header, f"A,B,{late} A,C,{early}")
    assert history(text) == "A>B A>C"
    assert f"{role}={title}" in warned()
    assert history(text, columns={role: title}) == "A>C A>B"


def test_numbers_may_count_down_in_a_file_that_is_read_from_its_end(history, warned):
    rows = f"A,B,{DAY},3 A,C,{DAY},2 A,D,2024-02-01,1"
    assert history(table("winner,loser,date,game", rows)) == "A>D A>C A>B"
    assert not warned()


def test_a_time_of_day_is_not_ignored_for_want_of_a_date(history):
    with pytest.raises(InputError, match="a time of day needs a date"):
        history(table("winner,loser,at", "A,B,10:00"), columns={"time": "at"})
