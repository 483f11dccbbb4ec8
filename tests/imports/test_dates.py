import re
from datetime import datetime

import pytest

from eloworld import InputError


def table(*dates, title="date"):
    return f"{title};home;away;result\n" + "".join(f"{date};a;b;1\n" for date in dates)


def days(games):
    return [game.date.date().isoformat() for game in games]


@pytest.mark.parametrize(
    "text",
    [
        *("2023-01-22", "2023/1/22", "2023.01.22", "20230122", "20230122.0", "22/01/23"),
        *("22.1.2023", "1/22/2023", "22-Jan-23", "22nd January 2023", "Sun Jan 22, 2023"),
    ],
)
def test_usual_dates(text, source):
    assert [game.date for game in source(table(text))] == [datetime(2023, 1, 22)]


@pytest.mark.parametrize(
    "text",
    [
        *("2023-01-22T15:30:00Z", "2023-01-22 17:30+02:00", "22/01/2023 15:30"),
        *("1/22/2023 3:30 PM", "22 Jan 2023 10:30 -0500", "1674401400.0", "1674401400000"),
    ],
)
def test_a_time_of_day_is_kept_in_utc(text, source):
    assert [game.date for game in source(table(text))] == [datetime(2023, 1, 22, 15, 30)]


def test_the_whole_file_settles_day_or_month_first(source):
    early = ["01/02/2024"] * 1500
    day_first = source(table(*early, "13/02/24", "30/07/66"))
    assert days(day_first)[-3:] == ["2024-02-01", "2024-02-13", "1966-07-30"]
    assert day_first.describe()[0].endswith("dates have the day first")
    assert days(source(table(*early, "02/13/2024")))[0] == "2024-01-02"


@pytest.mark.parametrize(
    ("date_format", "texts"),
    [
        ("%d/%m/%Y", ["01/02/2024", "1/2/24", "01/02/2024 15:00"]),
        ("%m/%d/%y", ["02/01/24"]),
        ("%y-%m-%d", ["24-02-01"]),
    ],
)
def test_a_given_format(date_format, texts, source):
    assert set(days(source(table(*texts), date_format=date_format))) == {"2024-02-01"}


@pytest.mark.parametrize(
    ("texts", "date_format", "message"),
    [
        (["01/02/2024", "03/04/2024"], None, "--date-format %d/%m/%Y or --date-format %m/%d/%Y"),
        (["23-01-15"], None, "could begin or end with its year"),
        (["13/02/2024", "02/14/2024"], None, "line 3, column 'date': '02/14/2024' is not a date"),
        (["2024-02-30"], None, "line 2, column 'date': '2024-02-30' is not a date"),
        (["4500"], None, "'4500' is not a date of a usual form"),
        (["2024-02-01"], "%Y%m%d", "does not fit --date-format %Y%m%d"),
        (["2024-02-01"], "DD/MM/YYYY", "is not a format with a year"),
    ],
)
def test_a_doubtful_date_is_refused(texts, date_format, message, source):
    with pytest.raises(InputError, match=re.escape(message)):
        list(source(table(*texts), date_format=date_format))


def test_a_game_without_a_date_keeps_its_place(source, caplog):
    games = source(table("", "2024-03-01", "2024-03-05", "NA"))
    assert days(games) == ["2024-03-01", "2024-03-01", "2024-03-05", "2024-03-05"]
    assert "games without a date (2, from games.csv, line 2)" in caplog.text


def test_a_column_called_time_is_the_date_only_if_it_holds_dates(source):
    assert not source(table("15:00", title="Time")).is_dated
    assert days(source(table("2024-03-01 15:00", title="Time"))) == ["2024-03-01"]


@pytest.mark.parametrize(
    "texts",
    [
        ["202301221530", "20230122153000"],
        ["2023-01-22 15:30-17:00", "2023-01-22 15:30 - 17:00", "22 Jan 2023 3:30-5:00 pm"],
        ["2023-01-22 10:30-05:00", "2023-01-22T04:30-11:00", "2023-01-23 05:30:00+14:00"],
    ],
    ids=["stamps", "ranges", "zones"],
)
def test_numbers_and_ranges_of_times(texts, source):
    assert {game.date for game in source(table(*texts))} == {datetime(2023, 1, 22, 15, 30)}


def test_one_sure_range_settles_the_others(source):
    games = source(table("2024-03-15 09:00-11:00", "2024-03-15 19:00-21:00"))
    assert [game.date.hour for game in games] == [9, 19]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["2024-03-15 09:00-11:00"], "could be a range of times, or a time and its zone"),
        (["2024-03-15T09:00:00+21:00"], "is not a date"),
        (["2024031599"], "begins like a date, but does not end in a time of day"),
        (["202403151"], "begins like a date"),
        (["24/03/01", "24/03/08", "24/03/15"], "add --date-format %y/%m/%d or"),
    ],
)
def test_what_could_pass_for_another_date_is_refused(texts, message, source):
    with pytest.raises(InputError, match=re.escape(message)):
        list(source(table(*texts)))


MARCH = [f"2023-03-{day:02}" for day in range(1, 29)]


@pytest.mark.parametrize(
    ("texts", "warning"),
    [
        ([*MARCH, "2032-03-29"], "line 30: 2032-03-29 is far from all the other dates"),
        (["1970-01-01", *MARCH, "1900-01-01"], "line 2: 1970-01-01 is far from all"),
        (
            [*MARCH[:9], "2022-03-10", *MARCH[10:]],
            "line 11: 2022-03-10 is far from the dates before",
        ),
        (["30/07/49", "31/07/49"], "line 3: 2049-07-31 is in the future"),
        ([*MARCH, "2023-03"], "line 30: '2023-03' has no day"),
        (["2010-06-11", "2014-06-12", "2018-06-14"], None),
        ([*MARCH, *(day.replace("2023", "2033") for day in MARCH)], None),
        (["2023-03", "2023-04"], None),
    ],
)
def test_an_unlikely_date_gets_a_warning(texts, warning, history, warned):
    history(table(*texts))
    assert warning in warned() if warning else not warned()
