"""Sweeps of listed points, and their results as tidy rows."""

import io
import re
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import eloworld
from tests.support.logs import stored_log
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import assert_refused, json_rows, printed
from tests.test_docs import blocks

pytestmark = pytest.mark.usefixtures("few_samples", "plain_figures")
SMALL = {"agents": 6, "until": 20}
SWEEP = "sweep", "flat", "--points", "points.csv", "--agents", 6, "--until", 20, "--name", "p"
POINTS = """\
rating.k,rating.system,timing.game,record.moves,world.width
16,elo,"[1,2]",true,12
20.5,elo,1,false,
,glicko2,1,true,14
"""


@pytest.fixture(autouse=True)
def inline(monkeypatch):
    run_jobs_inline(monkeypatch)


def test_each_row_is_a_setting_of_an_ordinary_sweep(cli):
    Path("points.csv").write_text(POINTS)
    assert "3 runs finished" in printed(cli(*SWEEP, "--seeds", 1))
    assert "already has 3" in cli(*SWEEP, "--seeds", 2).stderr
    keys = {"rating.k": 20.5, "timing.game": 1, "record.moves": False}
    alone = eloworld.run("flat", settings=keys, seed=2, **SMALL)
    assert stored_log(None, 5) == stored_log(None, alone.id)
    compared = json_rows(cli, "compare", "p", "--metric", "games")
    widths = [row["world.width"] for row in compared if row["cohort"] is None]
    assert widths == ["12", str(alone.settings.world.width), "14"]  # a blank is what was used
    assert "rating.k is 20.5, not 16?" in printed(cli("compare", "p"))
    report = eloworld.report(sweep="p", metric="games")
    assert len(report.figure("scatter:games").axes) >= 5 and "at 3 points" in report.html()


@pytest.mark.parametrize(
    "text",
    [
        "rating.k,record.moves,world.width\n16.5,false,12\n0.25,true,14\n",
        ",rating.k,record.moves,world.width\n0,16.5,False,12.0\n1,.25,True,14.0\n",
        "My design\n\nrating.k;record.moves;world.width\n16,5;FALSE;12\n\n2,5E-01;TRUE;14\n",
        "\ufeffrating.k\trecord.moves\tworld.width\r\n 16.50 \tfalse\t12\r\n25%\ttrue\t14\r\n",
        "rating.k,record.moves,world.width\n16.5,false,12\n0.25,true,14\n16.5,false,12\n",
    ],
)
def test_a_file_gives_the_same_sweep_however_it_was_saved(text):
    Path("points.csv").write_text(text, "utf-8", newline="")
    columns = {"rating.k": [16.5, 0.25], "record.moves": [False, True], "world.width": [12, 14]}
    frame = pd.DataFrame(columns)
    forms = "points.csv", frame, pl.DataFrame(columns), frame.to_dict("records")
    assert {eloworld.sweep("flat", points=each, seeds=1, **SMALL).id for each in forms} == {1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("rating.k\n16\n-3\n", "points.csv, line 3: rating.k"),
        ("rating.k,rating.system\n16,elo\n8,eloo\n", "points.csv, line 3:"),
        ("k,world.width\n16,12\n", "did you mean 'rating.k'"),
        ("rating.k,rating.k\n1,2\n", "appears twice"),
        ("rating.k,\n1,2\n", "line 2: column 2 has a value"),
        ("rating.k;world.width\n1.500;12\n", "line 2: rating.k: '1.500' could be"),
        ("rating.k,seed\n16,1\n", "use --seeds"),
        ("rating.k\n", "lists no settings"),
        ("rating.k\n" + "1\n" * 10_001, "the limit of 10,000"),
    ],
    ids=range(9),
)
def test_a_bad_row_is_named_before_anything_runs(cli, text, cause):
    Path("points.csv").write_text(text)
    assert_refused(cli(*SWEEP), cause)
    assert not Path("eloworld.db").exists()


def test_each_point_is_tried_with_each_varied_value():
    points = [{"rating.k": 8, "world.width": 9}, {"rating.k": 9, "world.width": 10}]
    sweep = eloworld.sweep("flat", {"world.height": [7, 8]}, points=points, seeds=1, **SMALL)
    used = [(r.settings.rating.k, r.settings.world.height) for r in eloworld.list_runs()]
    assert used == [(8, 7), (8, 8), (9, 7), (9, 8)]
    assert sweep.settings[1] == {"rating.k": "8", "world.width": "9", "world.height": "8"}


def test_a_sweeps_metrics_load_with_no_cleaning(cli):
    Path("points.csv").write_text(POINTS)
    printed(cli(*SWEEP, "--seeds", 2))
    eloworld.register_metric("seven")(lambda run: 7 * run.seed)
    rows = eloworld.metrics(sweep="p")
    text = printed(cli("metrics", "--sweep", "p", "--format", "csv"))
    assert rows == json_rows(cli, "metrics", "--sweep", "p")
    keys = POINTS.splitlines()[0].split(",")
    kinds = [pl.Float64, pl.String, pl.String, pl.Boolean, pl.Int64]
    schema = {"run_id": pl.Int64, "seed": pl.Int64, **dict(zip(keys, kinds, strict=True))}
    schema |= {"cohort": pl.String, "name": pl.String, "value": pl.Float64}
    assert list(pl.DataFrame(rows).schema.items()) == list(schema.items())
    assert pl.read_csv(io.StringIO(text)).schema == schema | {"record.moves": pl.Int64}
    assert pd.read_csv(io.StringIO(text))["rating.k"].dtype == float
    own = [(r["cohort"], r["name"], r["value"]) for r in rows if r["run_id"] == 5]
    assert own == [(r["cohort"], r["name"], r["value"]) for r in eloworld.metrics(5)]
    assert (None, "seven", 14) in own
    assert {(r["seed"], r["rating.k"]) for r in rows if r["run_id"] == 5} == {(2, 20.5)}


def test_futures_have_their_own_seeds_and_the_value_that_was_unchanged():
    run = eloworld.run("flat", settings={"rating.k": 30}, seed=9, **SMALL)
    sweep = eloworld.futures(run, {"rating.k": [10]}, at=10, seeds=2)
    rows = [r for r in eloworld.metrics(sweep, metric="games") if r["cohort"] is None]
    assert [(r["seed"], r["rating.k"]) for r in rows] == [(1, 30), (1, 10), (2, 30), (2, 10)]
    assert rows[0]["value"] == eloworld.metrics(2, metric="games", start=10)[0]["value"]


def test_only_the_chosen_metrics_are_stored_and_others_are_computed():
    sweep = eloworld.sweep("flat", seeds=1, metric="games", **SMALL)
    assert eloworld.query("select distinct name from metrics") == [{"name": "games"}]
    assert {row["name"] for row in eloworld.metrics(sweep)} == {"games"}
    assert eloworld.metrics(sweep, metric="agents")[0]["value"] == 6
    timed = eloworld.metrics(sweep, over_time=True, by="skill")
    assert list(timed[0]) == ["run_id", "seed", "time", "cohort", "group", "name", "value"]


@pytest.mark.slow
def test_the_manual_finds_the_key_that_matters_most(capsys):
    [example] = blocks("sweeps.md", "python")
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall("(?m)^# (.*)", example)
