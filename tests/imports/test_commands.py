"""The commands, the library and the service on an import."""

import re
import shlex
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import eloworld
from tests.imports.histories import CLUB, ROOT, SEASONS, write_games
from tests.support.service import refusal, serving
from tests.support.terminal import assert_refused, json_rows, printed


@pytest.fixture(scope="module")
def club_db(tmp_path_factory):
    db = str(tmp_path_factory.mktemp("club") / "club.db")
    eloworld.import_games(CLUB, db=db, name="club", settings=SEASONS)
    return db


@pytest.fixture
def club(club_db, monkeypatch):
    monkeypatch.setenv("ELOWORLD_DB", club_db)
    return eloworld.list_runs()[0]


def test_import_says_what_it_read_and_left_out(cli):
    rows = "1.2.2024,N,S,H", "2.2.2024,N,bye,H", "3.2.2024,S,N,"
    file = write_games(*rows, header="date,Heim,Gast,result")
    flags = "--column first=Heim --column second=Gast --date-format %d.%m.%Y --set rating.k=32"
    result = cli("import", file, *flags.split())
    assert "from 2024-02-01 to 2024-02-01\n2 players, 1 game, 0 draws" in printed(result)
    assert "1016" in result.stdout
    assert "read first from 'Heim'" in result.stderr
    assert "Left out: 1 bye, 1 unplayed game." in result.stderr
    assert "eloworld career N --run 1 --story" in result.stderr
    assert_refused(cli("import", file, "--column", "Heim"), "is not ROLE=HEADER")


@pytest.mark.parametrize(
    "command",
    [
        "runs",
        "show",
        "standings",
        "career 1",
        "career 1 --story",
        "replay 1 --speed 999",
        "diff 1 1",
    ],
)
def test_pages_give_dates_and_invent_nothing(cli, club, command):
    text = printed(cli(*command.split()))
    assert re.search(r"202\d-\d\d-\d\d", text)
    invented = r"None|nan|seed |seeds|skill|challenged|accepted|[Rr]ejection|climber|[Tt]ime \d"
    assert not re.search(invented, text)


def test_a_date_is_the_start_of_its_day(cli, club):
    rows = json_rows(cli, "standings", "--at", "2021-03-13")
    assert {(row["time"], row["date"], row["games"]) for row in rows} == {(7, "2021-03-13", 1)}
    assert rows == eloworld.standings(at=date(2021, 3, 13)) == eloworld.standings(at=7)
    games = json_rows(cli, "career", "Cloud City", "--from", "1999-01-01", "--to", "2021-03-20")
    assert [row["date"] for row in games] == ["2021-03-06", "2021-03-13"]
    assert games == eloworld.career("Cloud City", end=date(2021, 3, 20))
    assert_refused(cli("standings", "--at", "2021-03-05"), "(2021-03-06 to 2025-07-06), not 2021")
    assert "neither a time nor a date" in cli("standings", "--at", "2021-02-30").stderr


@pytest.mark.slow
def test_a_replay_starts_from_any_date_of_a_story(cli, club):
    story = printed(cli("career", "Cloud City", "--story"))
    dates = re.findall(r"^\d{4}-\d\d-\d\d", story, re.MULTILINE)
    assert dates == [row["date"] for row in json_rows(cli, "career", "Cloud City", "--story")]
    for day in (dates[0], dates[len(dates) // 2], dates[-1]):
        assert printed(cli("replay", "Cloud City", "--from", day, "--to", day)).startswith(day)


def test_names_stay_text(cli, database, location, monkeypatch):
    monkeypatch.setenv("ELOWORLD_DB", location)
    eloworld.import_games(write_games("1860,=x", "1,José", header="winner,loser"))
    for name in ("1860", "=x", "1"):
        assert printed(cli("career", name, "--story")).startswith(f"{name}, agent")
    assert "the id is that of '1860'" in cli("career", "1").stderr
    assert [eloworld.career(who)[0]["agent_id"] for who in (1, "1", "2", "Jose\u0301")] == [
        1,
        3,
        2,
        4,
    ]
    assert ",'=x," in printed(cli("standings", "--format", "csv"))
    assert_refused(cli("career", "jose"), "did you mean 'José'?")


def test_imports_are_compared_on_one_date_or_else_at_their_ends(cli):
    eloworld.import_games(write_games("2024-01-01,N,S,H", "2024-01-05,N,S,H", "2024-01-09,N,S,H"))
    eloworld.import_games(write_games("2024-01-05,S,N,H"))
    eloworld.import_games(write_games("2025-01-05,S,N,H"))
    [overlap] = json_rows(cli, "diff", 1, 2)
    assert (overlap["date"], overlap["settings"]) == ("2024-01-06", [])
    assert [(a["name"], round(a["difference"])) for a in overlap["agents"]] == [
        ("S", 29),
        ("N", -29),
    ]
    apart = cli("diff", 1, 3)
    assert "each at its end" in printed(apart)
    assert "fork" not in apart.stderr


@pytest.mark.slow
def test_it_is_exported_stopped_and_deleted(cli, database, location, monkeypatch):
    monkeypatch.setenv("ELOWORLD_DB", location)
    eloworld.import_games(CLUB)
    printed(cli("export", "--out", "out", "--format", "parquet"))
    assert pq.read_table("out/games.parquet")["neutral"].to_pylist().count(True) == 5
    assert "is not running" in cli("stop", 1).stderr
    printed(cli("delete", 1, "--yes"))
    assert eloworld.query("select * from games") == eloworld.list_runs() == []


@pytest.mark.parametrize("command", ["resume", "fork --at 2022-01-01", "fork --at 5 --seeds 2"])
def test_the_commands_that_simulate_point_to_calibrate(cli, club, command):
    assert_refused(cli(*command.split()), "eloworld calibrate 1")


@pytest.mark.slow
def test_so_do_the_library_and_the_service(club, club_db):
    for attempt in (lambda: eloworld.resume(club), lambda: eloworld.fork(club, at=5)):
        with pytest.raises(eloworld.InputError, match="eloworld calibrate 1"):
            attempt()
    with eloworld.open_database(club_db) as database, serving(database) as client:
        status, detail = refusal(client.post("/api/runs/1/resume"))
    assert 400 <= status < 500
    assert "eloworld calibrate 1" in detail


def test_the_manual_shows_real_output(cli):
    Path("docs").symlink_to(ROOT / "docs")
    page = Path("docs/import.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ eloworld (.*)\n([^$`]*)", page, re.MULTILINE)
    assert examples
    for command, shown in examples:
        result = cli(*shlex.split(command))
        lines = set(printed(result).splitlines() + result.stderr.splitlines())
        assert set(shown.splitlines()) - {"", "..."} <= lines
