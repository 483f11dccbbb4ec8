import csv
import io
import re
import signal
from pathlib import Path

import pytest

import eloworld
from eloworld.cli.terminal.story import sparkline
from tests.support.terminal import assert_refused, json_rows, printed

READERS = [
    *("runs", "show", "standings", "sql select", "career 1", "replay", "export --out x"),
    *("delete 1 --yes", "db status", "resume", "stop 1"),
]
ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select i from n"


def career_lines(cli, *arguments):
    """The summary, and each event as [time, before, after, words]."""
    summary, table = re.split(r"\n-----[- ]+\n", printed(cli("career", *arguments)))
    return summary, [line.split(maxsplit=3) for line in table.splitlines()]


@pytest.mark.parametrize("command", READERS)
def test_reading_creates_no_database(cli, command, tmp_path):
    assert_refused(cli(*command.split()), "no database")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("show 99", "no run '99'"),
        ("standings nobody", "no run 'nobody'"),
        ("standings 1 --at 201", "0 to 200"),
        ("standings 1 --every 0", "between samples"),
        ("standings 1 --every 1 --at nan", "0 to 200"),
        ("career 999 --run 1", "no agent '999'"),
        ("career 1 --run 1 --from 9 --to 3", "after its end"),
        ("career 1 --run 1 --to nan --format json", "a time"),
        ("replay nobody --run 1", "no agent 'nobody'"),
        ("replay --run 1 --from 201", "0 to 200"),
        ("replay --run 1 --from 9 --to 3", "after its end"),
        ("replay --run 1 --to nan", "--to"),
        ("replay --run 1 --speed -1", "--speed"),
        ("replay --run unmoving", "record.moves"),
        ("sql nonsense", "the query failed"),
    ],
)
def test_bad_input(cli, recorded, command, cause):
    assert_refused(cli(*command.split()), cause)


def test_sql_cannot_write(cli, recorded):
    assert_refused(cli("sql", "delete from runs"), "read-only")
    assert [row["name"] for row in json_rows(cli, "runs")][:2] == ["classic", "duel"]


def test_sql_reads_a_query_from_standard_input(cli, recorded, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"-- a comment\nselect 2 as n;")))
    assert json_rows(cli, "sql", "-") == [{"n": 2}]


@pytest.mark.parametrize("command", ["runs", "show 1", "show 2", "standings 1 --every 100"])
def test_tables_fit_80_columns(cli, recorded_sqlite, command):
    lines = printed(cli(*command.split(), "--db", recorded_sqlite)).splitlines()
    assert max(map(len, lines)) <= 80


def test_show_agrees_with_the_log_in_every_format(cli, recorded):
    [shown] = json_rows(cli, "show", "floored")
    [counted] = eloworld.query("select count(*) as n from games where run_id = 3")
    ladder, ledger = eloworld.standings(3), shown["ledger"]
    assert shown["games"] == counted["n"]
    assert shown["top"][0]["name"] == ladder[0]["name"]
    assert ledger["floors"] > 0 > ledger["exits"]
    parts = sum(ledger[part] for part in ("entries", "exits", "games", "floors"))
    assert parts == pytest.approx(sum(row["rating"] for row in ladder))
    [flat] = csv.DictReader(io.StringIO(printed(cli("show", 3, "--format", "csv"))))
    assert float(flat["ledger.floors"]) == ledger["floors"]
    assert f"{ledger['floors']:.2f}" in printed(cli("show", 3))
    assert re.search(r"\d+ pickups, \d+ of them spiteful", printed(cli("show", "duel")))


def test_a_panel_adds_the_group_to_the_standings(cli, recorded):
    panel = json_rows(cli, "standings", 1, "--every", 100)
    assert list(panel[0])[-1] == "group"
    first = [row for row in panel if row["time"] == 0]
    for one in first:
        near = (o for o in first if max(abs(o["x"] - one["x"]), abs(o["y"] - one["y"])) <= 1)
        assert {other["group"] for other in near} == {one["group"]}
    assert len({row["group"] for row in first}) > 1
    assert panel == eloworld.standings(1, every=100)
    unknown = json_rows(cli, "standings", "unmoving", "--every", 5)
    assert {row["time"] for row in unknown if row["group"] is None} == {5}


def test_a_career_tells_every_row_of_careers(cli, recorded):
    span = ("--run", 1, "--from", 20, "--to", 150)
    rows = json_rows(cli, "career", "low-1", *span)
    assert rows == eloworld.query(
        "select * from careers where run_id = 1 and agent_id = 1"
        " and time >= 20 and time < 150 order by seq"
    )
    names = {row["agent_id"]: row["name"] for row in eloworld.standings(1)}
    summary, lines = career_lines(cli, 1, *span)
    for row, (_, _, after, words) in zip(rows, lines, strict=True):
        assert float(after) == round(row["rating_after"], 1)
        assert f" {names[row['other_id']]} " in words
        assert {1: "won", 0.5: "drew", 0: "lost", None: "rejected"}[row["points"]] in words
    assert f"{sum(row['points'] == 1 for row in rows)} won" in summary
    assert f"{sum('promoted' in line[3] for line in lines)} promotion" in summary


def test_a_career_says_why_each_item_was_taken(cli, recorded):
    pickups = eloworld.query("select * from pickups where run_id = 2 and agent_id = 1 order by seq")
    told = [line[3] for line in career_lines(cli, 1, "--run", 2)[1] if line[3].startswith("took")]
    assert {row["spiteful"] for row in pickups} == {0, 1}
    for row, words in zip(pickups, told, strict=True):
        assert words.startswith(f"took {row['item']}")
        assert ("to deny it" in words) == bool(row["spiteful"])
        assert f"own {row['own_gain']:.2f} + spite {row['spite_gain']:.2f}" in words


def test_floor_lifts_close_the_gaps_in_a_career(cli, recorded):
    [lifted] = eloworld.query(
        "select min(agent_id) as id from rating_changes where run_id = 3 and reason = 'floor'"
    )
    _, lines = career_lines(cli, lifted["id"], "--run", 3)
    assert any("lifted to the floor" in line[3] for line in lines)
    assert [line[1] for line in lines[1:]] == [line[2] for line in lines[:-1]]


def test_a_thrown_game_is_told_from_both_sides(cli):
    sandbagging = ("--set", "cohorts.spiteful.strategy=sandbagger")
    printed(cli("run", "duel", "--seed", 1, "--until", 60, *sandbagging))
    for agent, ending in ((1, "; threw it"), (2, "; the other threw it")):
        games = [line[3] for line in career_lines(cli, agent)[1] if " and " in line[3]]
        assert games
        assert all(ending in words for words in games)


def test_a_sparkline_picks_ratings_evenly_from_first_to_last():
    assert sparkline([100, 170, 140, 100, 110], cells=3) == "▁▅▂"
    assert sparkline([100, 170], cells=5) == "▁█"


@pytest.mark.slow
def test_names_stay_text(cli):
    names = ["=1+1", "[bold]x[/]", "山田", "a\u202eb"]
    Path("club.csv").write_text("\n".join(["name", *names]), encoding="utf-8")
    roster = ("--set", "cohorts.players.roster=club.csv")
    printed(cli("run", "flat", "--until", 60, "--name", "[red]", *roster))
    assert {row["name"] for row in json_rows(cli, "standings", "[red]")} == set(names)
    assert ",'=1+1," in printed(cli("standings", "--format", "csv"))
    for command in ("show", "standings", "career =1+1", "replay"):
        text = printed(cli(*command.split()))
        assert "[bold]x[/]" in text
        assert "\u202e" not in text


def test_a_closed_pipe_ends_quietly(eloworld_process, recorded_sqlite):
    process = eloworld_process("sql", ENDLESS, "--db", recorded_sqlite)
    assert process.stdout.readline().strip() == "i"
    process.stdout.close()
    assert process.stderr.read() == ""


def test_ctrl_c_ends_a_query_without_a_traceback(eloworld_process, recorded):
    process = eloworld_process("sql", ENDLESS, "--format", "csv")
    assert process.stdout.readline() == "i\n"
    process.send_signal(signal.SIGINT)
    assert process.communicate()[1].strip() == ""
    assert process.returncode == 130
