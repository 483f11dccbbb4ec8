"""The API gives what the commands give, on both databases."""

import pytest

import eloworld
from eloworld.analysis.metrics.built_in import compute_metrics
from eloworld.history import census
from eloworld.scenario.loading import PRESETS
from eloworld.store.runs.catalog import find_run
from eloworld.web.limits import Limits
from tests.support.service import read, read_all, refusal, serving, start


def test_runs_are_paged_newest_first(reader):
    first = read(reader, "runs", limit=1)
    assert ([run["name"] for run in first["items"]], first["next_offset"]) == (["eventful"], 1)
    last = read(reader, "runs", limit=1, offset=1)
    assert ([run["name"] for run in last["items"]], last["next_offset"]) == (["classic-1"], None)
    assert read(reader, "runs", status="queued")["items"] == []


def test_a_run_is_read_by_id_or_name(reader, stocked):
    run = read(reader, "runs/1")
    assert run == read(reader, "runs/classic-1")
    assert (run["status"], run["time"], run["seed"], run["turn_time"]) == ("finished", 200, 1, 1)
    assert [grade["name"] for grade in run["grades"]] == list("FEDCBA")
    [counted] = eloworld.query("select count(*) as n from games where run_id = 1", db=stocked)
    assert run["totals"]["games"] == counted["n"]


def test_the_summary_agrees_with_the_ladder(reader, stocked):
    summary, ladder = read(reader, "runs/2/summary"), eloworld.standings(2, db=stocked)
    assert summary["present"] == len(ladder)
    assert [agent["name"] for agent in summary["top"]] == [row["name"] for row in ladder[:5]]


def test_the_service_describes_itself_without_its_password(reader):
    assert "choose-a-secret" not in reader.get("/api/service").text
    assert "glicko2" in read(reader, "service")["rating_systems"]
    assert tuple(preset["name"] for preset in read_all(reader, "scenarios", limit=4)) == PRESETS


@pytest.mark.parametrize("at", [{}, {"at": 0}, {"at": 123.456}])
def test_standings_are_those_of_the_command(reader, stocked, at):
    expected = eloworld.standings(1, db=stocked, **at)
    assert read_all(reader, "runs/1/standings", limit=30, **at) == expected


@pytest.mark.parametrize("span", [{}, {"start": 70.5}, {"to": 130}, {"start": 65, "to": 140}])
def test_a_career_is_that_of_the_command(reader, stocked, span):
    expected = eloworld.career(30, 1, db=stocked, start=span.get("start"), end=span.get("to"))
    career = read_all(reader, "runs/1/agents/medium-30/career", limit=40, **span)
    assert len(career) > 20
    of_sides = "teammates", "opponents", "rank", "sides"
    for key in career[0].keys() - {"other_name", "skill", "spiteful", "waited", *of_sides}:
        assert [row[key] for row in career] == [row[key] for row in expected]
    assert all(row["other_name"].endswith(f"-{row['other_id']}") for row in career)
    assert read_all(reader, "runs/1/agents/30/career", order="desc", **span) == career[::-1]
    games = [row for row in career if row["event"] == "game"]
    for row in games:
        rank = 1 + (row["points"] == 0)
        assert [row[key] for key in of_sides] == [[], [row["other_name"]], rank, 2]
    assert read_all(reader, "runs/1/agents/30/career", event="game", **span) == games


def test_an_agent_comes_with_its_story(reader):
    agent = read(reader, "runs/1/agents/30")
    story = agent["story"]
    assert story["wins"] + story["draws"] + story["losses"] == agent["games"] > 0
    assert story["curve"][0] == [0, agent["initial_rating"]]
    assert story["curve"][-1][1] == agent["rating"]


def test_a_trail_is_the_agents_moves(reader, stocked):
    sql = """select time, x, y, target_id from moves
        where run_id = 1 and agent_id = 7 and time >= 5 and time < 45 order by time"""
    trail = read_all(reader, "runs/1/agents/7/trail", start=5, to=45, limit=10)
    assert len(trail) > 10
    assert trail == eloworld.query(sql, db=stocked)


def test_frames_are_the_standings_at_their_times(reader, stocked):
    window = read(reader, "runs/2/frames", start=20, to=110, every=30)
    assert [frame["time"] for frame in window["frames"]] == [20, 50, 80]
    for frame in window["frames"]:
        ladder = eloworld.standings(2, db=stocked, at=frame["time"])
        assert {a["id"]: (a["x"], a["y"], a["rating"]) for a in frame["agents"]} == {
            row["agent_id"]: (row["x"], row["y"], row["rating"]) for row in ladder
        }
        assert len(frame["items"]) == 9


def test_a_window_holds_every_event_and_ends_with_the_log(reader):
    window, totals = read(reader, "runs/2/frames", to=1e6), read(reader, "runs/2")["totals"]
    kinds = [event["kind"] for event in window["events"]]
    assert window["to"] == 150
    assert {"join", "adjustment"} < set(kinds)
    counted = {"game": "games", "move": "moves", "pickup": "pickups", "leave": "retired"}
    for kind, total in {**counted, "rejection": "rejections"}.items():
        assert kinds.count(kind) == totals[total] > 0


@pytest.mark.slow
@pytest.mark.parametrize("every", [{}, {"every": 0.5}])
def test_windows_cut_short_join_up_exactly(reader, stocked, every):
    events, reached, windows = [], 10, 0
    with serving(stocked, limits=Limits(window_rows=300)) as client:
        while reached < 50:
            window = read(client, "runs/2/frames", start=reached, to=50, **every)
            assert window["frames"][0]["time"] == reached
            assert window["frames"][-1]["time"] < window["to"]
            events, reached, windows = events + window["events"], window["to"], windows + 1
    assert windows > 2
    assert events == read(reader, "runs/2/frames", start=10, to=50)["events"]


@pytest.mark.parametrize(("run", "scanned_rows"), [(1, 0), (2, 10**9)])
def test_grades_over_time_count_the_ladder(reader, stocked, monkeypatch, run, scanned_rows):
    monkeypatch.setattr(census, "SCANNED_ROWS", scanned_rows)
    found = read(reader, f"runs/{run}/grades")
    times = found["times"]
    assert (times[0], times[-1]) == (0, find_run(stocked, run).time)
    assert len(times) > 2
    # At the fifth of the way, in run 2, agents are just about to join.
    for index in (0, len(times) // 5, len(times) // 2, -1):
        grades = [row["grade"] for row in eloworld.standings(run, db=stocked, at=times[index])]
        counts = {name: counts[index] for name, counts in found["grades"].items()}
        assert counts == {name: grades.count(name) for name in "FEDCBA"}


@pytest.mark.slow
@pytest.mark.parametrize("stocked", ["sqlite"], indirect=True)
def test_metrics_are_computed_once_and_stored(reader, stocked):
    expected = {tuple(row) for row in compute_metrics(stocked, find_run(stocked, 2))}
    served = read_all(reader, "runs/2/metrics", limit=1000, final=True)
    assert {tuple(row.values()) for row in served} == {row for row in expected if row[0] == 150}
    [stored] = eloworld.query("select count(*) as n from metrics where run_id = 2", db=stocked)
    assert stored["n"] == len(expected)
    assert {row["name"] for row in read_all(reader, "runs/2/metrics", name="games")} == {"games"}


@pytest.mark.slow
def test_a_run_that_has_not_begun_reads_as_empty(sqlite):
    with serving(sqlite) as client:
        run = start(client)
        assert read(client, f"runs/{run}/standings")["items"] == []
        assert read(client, f"runs/{run}/summary")["present"] == 0
        assert read(client, f"runs/{run}/frames")["frames"][0]["agents"] == []
        assert read(client, f"runs/{run}/grades")["times"] == [0]
        assert not any(row["value"] for row in read_all(client, f"runs/{run}/metrics"))


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("runs/9", 404, "no run '9'"),
        (f"runs/{'9' * 30}", 404, "no run"),
        ("runs/a%00b", 404, "no run"),
        ("runs/1/agents/76", 404, "no agent '76'"),
        ("ladders", 404, "nothing at /api/ladders"),
        ("sql", 405, "does not take GET"),
        ("runs?limit=1001", 422, "limit: must be less than or equal to 1000"),
        ("runs?offset=-1", 422, "offset:"),
        ("runs/1/standings?at=201", 422, "covers the times from 0 to 200"),
        ("runs/1/standings?at=nan", 422, "at:"),
        ("runs/1/frames?from=5&to=4", 422, "after its end"),
        ("runs/1/frames?every=0", 422, "every:"),
        ("runs/1/agents/1/career?from=5&to=4", 422, "after its end"),
        ("runs/1/metrics?name=gamez", 422, "did you mean 'games'"),
    ],
)
def test_a_bad_request_is_told_its_cause(reader, path, status, cause):
    found, detail = refusal(reader.get(f"/api/{path}"))
    assert found == status
    assert cause in detail


def test_a_whole_runs_table_has_its_agents_records(reader):
    agents = read_all(reader, "runs/eventful/agents")
    records = {each["id"]: (each["wins"], each["draws"], each["losses"]) for each in agents}
    table = read_all(reader, "runs/eventful/table")
    served = {row["agent_id"]: (row["wins"], row["draws"], row["losses"]) for row in table}
    assert served == {agent: record for agent, record in records.items() if any(record)}
    assert [row["points"] for row in table] == [row["wins"] + row["draws"] / 2 for row in table]
    plain = [each for each in agents if each["cohort"] == "plain"]
    assert read_all(reader, "runs/eventful/agents", search="PLÄIN-") == plain
