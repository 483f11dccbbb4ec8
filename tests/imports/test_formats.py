"""Whatever a file's format and packing, its games are the same."""

import bz2
import gzip
import json
import lzma
import sys
from datetime import date, datetime, time
from importlib import import_module
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pandas as pd
import pytest

import eloworld
from eloworld import InputError
from eloworld.imports.formats import json_arrays
from eloworld.imports.formats.packing import ZSTD
from eloworld.imports.games import read_games
from eloworld.imports.options import ReadingOptions
from tests.imports.histories import table

CSV = table("date,home,away,result", "2024-03-01,Ann,Bo,1 2024-03-02,Bo,Cy,0.5").encode()
GAMES = [
    {"date": "2024-03-01", "home": "Ann", "away": "Bo", "result": 1},
    {"date": "2024-03-02", "home": "Bo", "away": "Cy", "result": 0.5},
]
TOLD = "Ann>Bo Bo=Cy"


def zipped(files):
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def workbook(sheets, engine="openpyxl"):
    with pd.ExcelWriter(data := BytesIO(), engine=engine) as book:
        for name, rows in sheets.items():
            pd.DataFrame(rows).to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)
    return data.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zstd": import_module(ZSTD).compress,
    "zip": lambda data: zipped({"games.csv": data}),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_packed_files(kind, history):
    assert history(PACKERS[kind](CSV)) == TOLD
    with pytest.raises(InputError, match=f"^a is a damaged or unfinished {kind}"):
        history(PACKERS[kind](CSV)[:-5])


@pytest.mark.parametrize("pack", [*PACKERS.values(), lambda _: workbook({"x": GAMES * 200})])
def test_the_limit_counts_unpacked_bytes(pack):
    Path("a").write_bytes(pack(CSV + b"\n" * 20_000))
    with pytest.raises(InputError, match="limit of 15,000 bytes, unpacked"):
        read_games(["a"], most_bytes=15_000)


def test_every_file_of_games_in_a_zip_is_read(history, caplog):
    files = {"2.json.gz": gzip.compress(json.dumps(GAMES[1:]).encode()), "README.txt": "Hello"}
    files |= {"old/1.xlsx": workbook({"x": GAMES[:1]}), "__MACOSX/._1.csv": "\0"}
    assert history(zipped(files)) == TOLD
    assert "a: ignored 'README.txt'" in caplog.text
    with pytest.raises(InputError, match=r"^a/x.csv, line 4: 'Bo' is on both"):
        history(zipped({"x.csv": CSV + b"2024-03-03,Bo,Bo,1"}))


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_a_workbooks_cells_keep_their_meaning(engine, history):
    rows = [
        {"date": date(2024, 3, 1), "time": time(19, 30), "home": 1860, "away": "Bo, Jr"},
        {"date": datetime(2024, 3, 1, 6), "time": None, "home": "007", "away": 1860},
    ]
    sheets = {"Notes": [{"note": "none"}], "Games": [row | {"result": 1} for row in rows]}
    assert history(workbook(sheets, engine)) == "007>1860 1860>Bo, Jr"
    assert [row[0] for row in history.rows] == [0.25, 0.8125]


def test_the_sheet_of_games_comes_before_a_table_of_standings(history, caplog):
    sheets = {"Table": [{"rank": 1, "player": "Ann", "points": 3}], "Games": GAMES}
    assert history(workbook(sheets)) == TOLD
    assert "read the sheet 'Games'; ignored 'Table'" in caplog.text


def test_sheets_are_named_if_several_hold_games(history):
    book = workbook({"2023": GAMES[:1], "2024": [GAMES[1], GAMES[0] | {"away": "Ann"}]})
    with pytest.raises(InputError, match=r"any of the sheets '2023', '2024' .* --sheet 2023"):
        history(book)
    with pytest.raises(InputError, match=r"^a\[2024\], line 5: 'Ann' is on both sides"):
        history(book, sheets=["2023", "2024"])
    with pytest.raises(InputError, match="has no sheet '2025'"):
        history(book, sheets=["2025"])
    Path("club.xlsx").write_bytes(book)
    assert eloworld.import_games("club.xlsx", sheet="2023").name == "club-1"


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(GAMES),
        json.dumps(GAMES, indent=2),
        json.dumps({"games": GAMES}),
        json.dumps({"filters": {"season": "}"}, "league": {"area": {"id": 1}}, "matches": GAMES}),
        json.dumps({"name": "Cup", "size": 3, "matches": GAMES, "next": {"page": [2]}}, indent=1),
        "\n".join(json.dumps({"games": [game]}) for game in GAMES),
        "\n".join(json.dumps(game, indent=2) for game in GAMES),
        "\n".join(json.dumps(game | {"games": [{"set": 1}]}) for game in GAMES),
    ],
)
def test_json_in_any_arrangement(text, history):
    assert history(text) == history("\ufeff" + text) == TOLD


def test_a_long_array_is_read_a_piece_at_a_time(history, monkeypatch):
    monkeypatch.setattr(json_arrays, "BLOCK", 40)
    monkeypatch.setattr(json_arrays, "MAX_LINE", 200)
    assert history(json.dumps(GAMES[:1] * 30)) == " ".join(["Ann>Bo"] * 30)


@pytest.mark.parametrize(("indent", "line"), [(None, 3), (1, 14)])
def test_a_bad_game_in_an_array_is_named(indent, line, history):
    with pytest.raises(InputError, match=f"^a, line {line}: 'Ann' is on both"):
        history(json.dumps([*GAMES, GAMES[0] | {"away": "Ann"}], indent=indent))


def lichess(number, white, black, **more):
    seats = {"white": white, "black": black}
    players = {
        seat: {"user": {"name": name, "id": name.lower()}, "rating": 1500} if name else {}
        for seat, name in seats.items()
    }
    game = {"id": f"abcdefg{number}", "variant": "standard", "players": players}
    return json.dumps(game | {"createdAt": 1709290800_000 + 3600_000 * number, **more})


def test_an_export_from_lichess(history, caplog, warned):
    games = [
        lichess(5, "Ann", "", status="mate", winner="white"),
        lichess(4, "Ann", "Bo", status="aborted"),
        lichess(3, "Cy", "Ann", status="outoftime", winner="black"),
        lichess(2, "Bo", "Cy", status="outoftime"),
        lichess(1, "Ann", "Bo", status="resign", winner="white"),
    ]
    assert history("\n".join(games)) == "Ann>Bo Bo=Cy Cy<Ann"
    assert history.rows[0][:1] + history.rows[0][5:7] == (0.5, 1500, 1500)
    assert "1 game with an unknown player, 1 unplayed game" in caplog.text
    pgn = '[Site "https://lichess.org/abcdefg1"]\n[White "Ann"]\n[Black "Bo"]\n[Result "1-0"]\n'
    assert history(pgn + '[Date "2024.03.01"]\n', games[-1]) == "Ann>Bo"
    assert not warned()


def test_an_export_from_chess_com(history, warned):
    def game(number, white, black):
        seats = {"white": white.split(), "black": black.split()}
        players = {s: {"rating": 900, "username": n, "result": r} for s, (n, r) in seats.items()}
        url = f"https://www.chess.com/game/live/100{number}"
        return {"url": url, "end_time": 1709290800 + number, "rules": "chess", **players}

    games = [game(1, "Ann win", "Bo timeout"), game(2, "Bo repetition", "Cy repetition")]
    games.append(game(3, "Cy checkmated", "Ann win"))
    assert (
        history(*(json.dumps({"games": each}) for each in (games, games[:1]))) == f"{TOLD} Cy<Ann"
    )
    assert not warned()


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Datum", "45352.8125 45352.25"),
        ("date;time", "45352;0,8125 45352;0,25"),
    ],
)
def test_a_spreadsheets_serial_dates(header, rows, history):
    late, early = rows.split()
    assert history(table(f"winner;loser;{header}", f"A;B;{late} C;D;{early}")) == "C>D A>B"
    assert history.games.epoch == date(2024, 3, 1)
    assert [row[0] for row in history.rows] == [0.25, 0.8125]


def test_other_numbers_are_no_dates():
    Path("a").write_text(table("winner,loser,time", "A,B,45352"))
    assert not read_games(["a"], ReadingOptions()).is_dated


def test_numbered_files_without_dates(history, warned):
    weeks = {f"week{number}.csv": f"winner,loser\nA,p{number}" for number in (1, 10, 2)}
    assert (history(zipped(weeks)), warned()) == ("A>p1 A>p2 A>p10", "")
    for name, text in weeks.items():
        Path(name).write_text(text)
    eloworld.import_games(weeks)
    assert "week10.csv is rated before week2.csv" in warned()


@pytest.mark.parametrize(("day", "is_doubtful"), [(3, True), (23, False)])
def test_dates_that_a_spreadsheet_may_have_swapped(day, is_doubtful, history, warned):
    rows = {"date": [date(2024, 11, day), "13/03/2024"], "winner": ["A", "B"], "loser": ["B", "C"]}
    history(workbook({"games": rows}))
    assert ("may have swapped day and month" in warned()) == is_doubtful


def test_a_workbooks_own_dates_need_not_fit_the_format(history):
    rows = {"date": [date(2024, 3, 2), "1 of 03 2024"], "winner": ["A", "B"], "loser": ["B", "C"]}
    assert history(workbook({"games": rows}), date_format="%d of %m %Y") == "B>C A>B"


def test_json_by_columns_is_no_game_of_teams(history):
    with pytest.raises(InputError, match="holds columns, not games"):
        history(pd.DataFrame({"winner": ["A", "B"], "loser": ["C", "D"]}).to_json())


@pytest.mark.parametrize("name", ["games.xlsx", "games.csv.zst"])
def test_a_missing_extra_is_named(name, monkeypatch):
    is_workbook = name.endswith("xlsx")
    Path(name).write_bytes(workbook({"Games": GAMES}) if is_workbook else b"\x28\xb5\x2f\xfd0")
    if not is_workbook and sys.version_info >= (3, 14):
        pytest.skip("Python itself reads it")
    monkeypatch.setattr("eloworld.errors.find_spec", lambda _: None)
    with pytest.raises(InputError, match="the extra 'formats'"):
        eloworld.import_games(name)
