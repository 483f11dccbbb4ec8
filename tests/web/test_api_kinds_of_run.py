"""Queues, changes, forks and imported games through the API."""

import pytest

import eloworld
from tests.support.service import read, read_all, refusal, serving


@pytest.mark.slow
@pytest.mark.parametrize("run", ["queue", "fork", "dated", "7"])
def test_every_route_answers(viewer, varied, run):
    for path in ("summary", "grades", "frames", "marks", "agents", "agents/1", "agents/1/career"):
        assert read(viewer, f"runs/{run}/{path}")
    rows = [{k: v for k, v in r.items() if k != "date"} for r in eloworld.standings(run, db=varied)]
    assert read_all(viewer, f"runs/{run}/standings") == rows


def test_what_an_import_does_not_know_is_null(viewer):
    run, agent = read(viewer, "runs/dated"), read(viewer, "runs/dated/agents/Ada")
    assert (run["seed"], run["epoch"], run["has_map"]) == (None, "2019-12-30", False)
    assert (agent["skill"], agent["x"], agent["strategies"]) == (None, None, [])
    assert {row["skill"] for row in read_all(viewer, "runs/dated/agents/Ada/career")} == {None}
    assert read_all(viewer, "runs/dated/agents/Ada/trail") == []
    assert "resumed" in refusal(viewer.post("/api/runs/dated/resume", json={"until": 999}))[1]
    assert (run["changed"], read(viewer, "runs/7")["changed"]) == ({}, {"rating.k": "40"})


def test_an_extension_is_held_to_the_limit_on_changes(viewer):
    response = viewer.post("/api/runs/seasons/resume", json={"until": 50_000})
    assert "2,499 changes" in refusal(response)[1]


def test_a_window_and_a_career_have_every_wait(database):
    scenario = eloworld.load_scenario("churn", {"queue": {"window": 5, "widen": 2}}, until=12)
    eloworld.run(scenario, db=database, seed=1)
    waits = eloworld.query("select * from waits order by agent_id, entered_at", db=database)
    with serving(database) as client:
        window = read(client, "runs/1/frames", start=6, to=9)
        career = read_all(client, "runs/1/agents/41/career", event="wait", floor=True)
    assert (
        window["open_waits"]
        == [
            {"agent_id": wait["agent_id"], "entered_at": wait["entered_at"]}
            for wait in waits
            if wait["entered_at"] < 9 and (wait["left_at"] is None or wait["left_at"] >= 9)
        ]
        != []
    )
    assert 0 < max(game["time"] for game in window["earlier_games"]) < 6
    own = [wait for wait in waits if wait["agent_id"] == 41 and wait["outcome"]]
    lengths = [round(wait["left_at"] - wait["entered_at"], 6) for wait in own]
    assert [row["waited"] for row in career] == lengths != []


def test_lifts_to_the_floor_join_a_career_on_request(reader, stocked):
    sql = "select agent_id from rating_changes where run_id = 2 and reason = 'floor'"
    path = f"runs/2/agents/{eloworld.query(sql, db=stocked)[0]['agent_id']}/career"
    plain, lifts = read_all(reader, path), read_all(reader, path, event="floor")
    assert {row["rating_after"] for row in lifts} == {600}
    merged = sorted(plain + lifts, key=lambda row: row["seq"])
    assert read_all(reader, path, floor=True, limit=20) == merged
    assert read_all(reader, path, floor=True, order="desc") == merged[::-1]


def test_marks_count_every_spiteful_pickup(reader):
    marks, totals = read_all(reader, "runs/2/marks"), read(reader, "runs/2")["totals"]
    assert sum(mark["count"] for mark in marks) == totals["spiteful_pickups"] > 0


def test_searches_ignore_case_and_take_wildcards_as_text(reader):
    assert [run["id"] for run in read_all(reader, "runs", search="ARENA")] == [2]
    assert read_all(reader, "runs/1/agents", search="LOW-2")[0]["name"] == "low-2"
    assert (
        read_all(reader, "runs", search="%") == read_all(reader, "runs/1/agents", search="_") == []
    )
    assert reader.get("/api/runs?search=%00").status_code == 422
