"""Metrics, forks, sweeps and uploads over HTTP. The commands and the library are the reference."""

import gzip

import pytest

import eloworld
from eloworld.web.limits import Limits
from tests.imports.test_formats import workbook
from tests.support.logs import stored_log
from tests.support.service import read, refusal, serving, start, wait_for_status
from tests.web.browsing import MARKUP, SMALL

pytestmark = pytest.mark.slow
TINY = {"until": 20, "agents": 6, "set": SMALL}
GERMAN = f"Tag;Heim;Gast;Tore;Gegentore\n01.02.2024;Ada;{MARKUP};2;1\n03.02.2024;Bo;Ada;0;0\n"
ROLES = {"first": "Heim", "second": "Gast", "first_score": "Tore", "second_score": "Gegentore"}


def upload(client, path, text, **query):
    return client.post(f"/api/imports{path}", content=text, params=query)


def test_metrics_and_milestones_are_those_of_the_commands(lab, cli):
    db = lab.database
    found = read(lab, "runs/base/measurements", metric="mean_rating,games", by_grade=True)
    given = {
        (each["metric"]["name"], course["who"], time): value
        for each in found["metrics"]
        for course in each["courses"]
        for time, value in zip(found["times"], course["values"], strict=True)
        if value is not None
    }
    rows = eloworld.metrics(1, metric="mean_rating,games", by_grade=True, over_time=True, db=db)
    who = [r["cohort"] or (f"grade {r['grade']}" if r["grade"] else "(all)") for r in rows]
    assert given == {
        (row["name"], its, row["time"]): row["value"]
        for row, its in zip(rows, who, strict=True)
        if row["value"] is not None
    }
    printed = cli("metrics", 1, "--over-time", "--format", "csv", "--db", db.location).stdout
    assert lab.get("/api/runs/base/measurements?format=csv").text == printed

    story = read(lab, "runs/base/agents/3/milestones")["items"]
    assert len(story) > 3
    assert story == list(eloworld.career(3, "base", story=True, db=db))


def test_a_fork_is_the_librarys_and_tells_who_paid(lab, cli):
    db, change = lab.database, {"reset.keep": 0.5}
    fork = start(lab, "runs/base/fork", at=30, set=change)
    assert wait_for_status(lab, fork, "finished")["parent_id"] == 1
    twin = eloworld.fork("base", at=30, settings=change, db=db)
    assert stored_log(db, fork) == stored_log(db, twin.id)

    found, [wanted] = read(lab, f"runs/{fork}/diff", limit=2), eloworld.diff(1, fork, db=db)
    assert (found["cohorts"], found["parted_at"]) == (wanted["cohorts"], 30)
    assert found["gainers"] == wanted["agents"][:2]
    assert found["losers"] == wanted["agents"][:-3:-1]
    assert found["gained"] + found["lost"] == found["compared"] == 12
    assert found["fork_keys"] == ['reset.toward="mean"', "reset.keep=0.5"]
    printed = cli("diff", 1, fork, "--format", "csv", "--db", db.location).stdout
    assert lab.get(f"/api/runs/{fork}/diff?format=csv").text == printed
    assert read(lab, f"runs/{fork}/diff", against=twin.name)["parted_at"] is None


def test_a_sweep_is_the_librarys_and_grows_when_repeated(lab, cli):
    db, vary = lab.database, {"rating.k": [16, 64]}
    sweep = start(lab, "sweeps", vary=vary, seeds=1, **TINY)
    assert start(lab, "sweeps", vary=["rating.k=16, 64"], seeds=2, **TINY) == sweep
    assert wait_for_status(lab, sweep, "finished", "sweeps")["counts"] == {"finished": 4}
    assert read(lab, "sweeps")["items"][0]["varied"] == {"rating.k": ["16", "64"]}
    cell = read(lab, "runs", sweep=sweep, setting="rating.k=64")["items"]
    assert [(run["changed"]["rating.k"], run["sweep_seed"]) for run in cell] == [
        ("64", 2),
        ("64", 1),
    ]
    alone = eloworld.run(db=db, seed=2, until=20, agents=6, settings=SMALL | {"rating.k": 64})
    assert stored_log(db, cell[0]["id"]) == stored_log(db, alone.id)

    asked = {"metric": "mean_rating", "cohort": "low"}
    found = read(lab, f"sweeps/{sweep}/comparison", baseline="rating.k=64", over_time=True, **asked)
    wanted = eloworld.compare(sweep, baseline={"rating.k": 64}, db=db, **asked)
    [measure] = found["measures"]
    assert [each["is_baseline"] for each in found["settings"]] == [False, True]
    assert [(c["value"]["high"], c["difference"]["low"]) for c in measure["cells"]] == [
        (row["high"], row["difference_low"]) for row in wanted
    ]
    assert measure["course"][-1] == {"time": 20, "cells": measure["cells"]}
    printed = cli("compare", sweep, "--format", "csv", "--db", db.location).stdout
    assert lab.get(f"/api/sweeps/{sweep}/comparison?format=csv").text == printed
    assert "means:games" in lab.get(f"/api/sweeps/{sweep}/report?metric=games").text
    nobody = eloworld.run("flat", db=db, until=1, settings={"cohorts.players.joins_at": 2})
    report = lab.get(f"/api/runs/{nobody.id}/report")  # which has no plots, and so is quick
    assert f"<h1>Run {nobody.id}: " in report.text
    assert report.headers["Content-Disposition"] == f'attachment; filename="run-{nobody.id}.html"'
    assert refusal(lab.get(f"/api/runs?sweep={sweep}&setting=rating.k=32"))[0] == 422


def test_an_upload_is_shown_corrected_and_only_then_stored(lab, tmp_path):
    db, text = lab.database, gzip.compress(GERMAN.encode("utf-8-sig"))
    before = len(eloworld.list_runs(db=db))
    puzzled = upload(lab, "/preview", text, filename="liga.csv.gz").json()
    assert puzzled["titles"] == ["Tag", "Heim", "Gast", "Tore", "Gegentore"]
    assert puzzled["rows"][0] == ["01.02.2024", "Ada", MARKUP, "2", "1"]
    assert puzzled["problem"].startswith("liga.csv.gz: cannot tell which")

    columns = ROLES | {"date": "Tag"}
    query = {"column": list(map("=".join, columns.items())), "date_format": "%d.%m.%Y"}
    shown = upload(lab, "/preview", text, **query).json()
    assert (shown["roles"], shown["problem"], shown["contents"]["players"]) == (columns, None, 3)
    assert shown["contents"]["first_games"][1]["date"] == "2024-02-03"
    bad = upload(lab, "", f"{GERMAN}04.02.2024;Bo;Bo;1;0\n", **query)
    remedy = "It is the only bad row; correct it, or add skip_bad_rows=true"
    assert refusal(bad) == (422, f"games, line 4: 'Bo' is on both sides. {remedy}")
    [warning] = upload(lab, "/preview", text, set="rating.tau=1", **query).json()["warnings"]
    assert refusal(upload(lab, "", text, set="rating.tau=1", strict=True, **query)) == (
        409,
        warning,
    )
    assert len(eloworld.list_runs(db=db)) == before

    run = upload(lab, "", text, set="rating.k=40", **query).json()["id"]
    (file := tmp_path / "liga.csv").write_text(GERMAN)
    options = {"columns": columns, "date_format": "%d.%m.%Y", "settings": {"rating.k": 40}}
    assert stored_log(db, run) == stored_log(db, eloworld.import_games(file, db=db, **options).id)
    assert read(lab, f"runs/{run}")["epoch"] == "2024-02-01"


def test_an_upload_takes_the_options_of_an_import_and_names_them_as_parameters(lab):
    rows = "g1,Zoë,Bo,Zoë", "g1,Zoë,Bo,Zoë", "g2,Bo,Cy,", "g3,Bo,Bo,Bo", "g4,Bo,Cy,Cyy"
    text = "\n".join(["game_id,white,black,winner", *rows]).encode("cp1252")
    assert "as in encoding=cp1252" in refusal(upload(lab, "", text))[1]
    _, detail = refusal(upload(lab, "", text, encoding="cp1252"))
    assert detail.startswith("2 bad rows; correct them, or add skip_bad_rows=true:\ngames, line 5")
    assert "column=result=HEADER" in detail
    query = {"encoding": "cp1252", "skip_bad_rows": True}
    contents = upload(lab, "/preview", text, **query).json()["contents"]
    assert (contents["games"], contents["left_out"]) == (1, {"unplayed": 1, "bad": 2, "repeat": 1})
    run = upload(lab, "", text, keep_repeats=True, blank_is_draw=True, **query).json()["id"]
    totals = eloworld.query(
        f"select games, draws from run_totals where run_id = {run}", db=lab.database
    )
    assert totals == [{"games": 3, "draws": 1}]


def test_a_game_is_not_taken_for_the_header_unsaid(lab):
    games = "2024-01-01,C,D,1,0\n2024-01-06,Team A,Team B,0,0\n"
    assert upload(lab, "/preview", f"Tag,Heim,Gast,TH,TG\n{games}").json()["header_line"] == 1
    columns = ["first=C", "second=D", "first_score=1", "second_score=0"]
    [warning] = upload(lab, "/preview", games, column=columns).json()["warnings"]
    assert "its header looks like a game" in warning


def test_a_fork_names_a_later_change_that_undoes_it(lab):
    later = {"changes.calm": {"at": 9, "set": {"rating.k": 8}}}
    run = eloworld.run("duel", db=lab.database, until=12, settings=later)
    for path in ("fork", "futures"):
        wish = {"at": 3, "set": {"rating.k": 99}, "strict": True}
        _, detail = refusal(lab.post(f"/api/runs/{run.id}/{path}", json=wish))
        assert "rating.k holds only until time 9, when changes.calm sets it again" in detail


def test_a_workbook_of_races_is_uploaded(lab):
    finishes = {"Spa": ["Ann", "Bo", "Cy"], "Monza": ["Cy", "Ann", "Bo"]}
    rows = [
        {"track": track, "driver": name, "place": place}
        for track, names in finishes.items()
        for place, name in enumerate(names, 1)
    ]
    book = workbook({"2023": rows[:3], "2024": rows})
    assert "as in sheet=2023" in refusal(upload(lab, "", book))[1]
    shown = upload(lab, "/preview", book, sheet="2024").json()
    assert shown["roles"] == {"game": "track", "player": "driver", "rank": "place"}
    assert [game["second"] for game in shown["contents"]["first_games"]] == ["Bo, Cy", "Ann, Bo"]
    run = upload(lab, "", book, sheet="2024").json()["id"]
    assert read(lab, f"runs/{run}")["totals"]["games"] == 2
    assert read(lab, f"runs/{run}/summary")["top"][0]["name"] == "Ann"


def test_an_upload_has_a_limit_and_names_no_path(lab):
    assert refusal(upload(lab, "", "x" * 100_001)) == (
        413,
        "the file is over the limit of 100,000 bytes",
    )
    packed = gzip.compress(b"winner,loser\n" + b"A,B\n" * 25_000)
    problem = "games takes the import past its limit of 100,000 bytes, unpacked"
    assert refusal(upload(lab, "", packed)) == (422, problem)
    assert upload(lab, "/preview", packed).json()["problem"] == problem
    for name in ("../games.csv", "..", "a\0b", ""):
        assert refusal(upload(lab, "", "winner,loser\nA,B\n", filename=name))[0] == 422
    assert upload(lab, "/preview", "", filename="é" * 300).json()["problem"].endswith("é is empty")


ROSTER = "cohorts.low.roster"
TOO_MANY = {"cohorts.crowd": {"count": 10_001, "skill": 0.5}}


@pytest.mark.parametrize(
    ("path", "wish", "cause"),
    [
        ("sweeps", {"scenario": "world.toml"}, "no preset named"),
        ("sweeps", {"set": {ROSTER: "club.csv"}}, "file paths are not allowed"),
        ("sweeps", {"vary": [f"{ROSTER}=none,club.csv"]}, "file paths are not allowed"),
        ("sweeps", {"vary": {"cohorts.low": [{"roster": "club.csv"}]}}, "file paths are not"),
        ("sweeps", {"vary": ["rating.k=1,2"], "seeds": 501}, "1,002 runs in the sweep"),
        ("sweeps", {"seeds": 1000, "until": 2000}, "turns in all the sweep's runs"),
        ("sweeps", {"vary": ["cohorts.low.count=1,900000"]}, "agents at once"),
        ("sweeps", {"set": ["changes.a.at=1"], "vary": ["changes.a.every=9,0.1"]}, "9,990 changes"),
        ("sweeps", {"name": "12"}, "name"),
        (
            "runs/base/futures",
            {"at": 9, "set": {"cohorts.x.roster": "a.csv"}},
            "file paths are not",
        ),
        ("runs/base/futures", {"at": 9, "set": ["rating.k=8"], "seeds": 501}, "1,002 runs"),
        ("runs/base/futures", {"at": 9, "set": TOO_MANY}, "agents at once"),
        ("runs/base/fork", {"at": 9, "set": {"cohorts.x.roster": "a.csv"}}, "file paths are not"),
        ("runs/base/fork", {"at": 9, "set": TOO_MANY}, "agents at once"),
        ("runs/base/fork", {"at": 9, "set": {"world.width": 9}}, "cannot change in mid-run"),
        ("runs/base/fork", {"at": 9, "name": "base"}, "already a run named"),
        ("runs/base/fork", {"at": 60}, "give the fork a later one"),
        ("runs/base/fork", {"at": 61}, "at: "),
        ("runs/base/change", {"until": 70}, "give a key to change"),
        ("runs/base/change", {"until": 70, "set": {"cohorts.x.roster": "a.csv"}}, "file paths"),
        ("runs/base/change", {"until": 70, "set": TOO_MANY}, "agents at once"),
        ("runs/base/change", {"until": 70, "set": {"rating.system": "nope"}}, "no rating system"),
    ],
)
def test_bad_and_costly_questions_store_nothing(lab, path, wish, cause):
    def contents():
        return [eloworld.query(f"select * from {t}", db=lab.database) for t in ("runs", "sweeps")]

    before = contents()
    status, detail = refusal(lab.post(f"/api/{path}", json=wish))
    assert (status, contents()) == (422, before)
    assert cause in detail


@pytest.mark.parametrize(
    ("path", "wish"),
    [
        ("sweeps", {}),
        ("runs/base/fork", {"at": 9}),
        ("runs/base/futures", {"at": 9}),
        ("runs/base/change", {"until": 70}),
    ],
)
def test_strict_holds_back_a_key_without_effect(lab, path, wish):
    response = lab.post(f"/api/{path}", json={"set": {"rating.tau": 1}, "strict": True, **wish})
    [warning] = response.json()["warnings"]
    assert response.status_code == 409
    assert "rating.tau has no effect" in warning


def test_a_long_past_is_refused_and_so_is_a_finished_runs_change(varied):
    with serving(varied, limits=Limits(fork_events=50)) as client:
        assert "before the fork" in refusal(client.post("/api/runs/3/fork", json={"at": 99}))[1]
        late = client.post("/api/runs/3/change", json={"set": {"rating.k": 9}})
        assert refusal(late) == (409, "run 3 has reached its end; fork it, or give a later until")
        assert "imported games" in refusal(client.post("/api/runs/dated/fork", json={"at": 1}))[1]
