"""A user's own metrics, in `metrics`, `compare` and `report`."""

import json
from pathlib import Path

import pytest

import eloworld
from tests.cli.test_analysing import Report, rows, sweep
from tests.support.sweeps import run_jobs_inline

pytestmark = pytest.mark.usefixtures("few_samples", "plain_figures")

PLUGIN = """
import eloworld

@eloworld.register_metric("top", title="Top rating", unit="rating points")
def top(run):
    sql = f"select cohort, max(rating) as top from agents where run_id = {run.id} group by cohort"
    return {row["cohort"]: row["top"] for row in run.query(sql)}

@eloworld.register_metric("mine")
def mine(run):
    return ANSWER
"""


def plugin(answer="run.seed"):
    Path("mine.py").write_text(PLUGIN.replace("ANSWER", answer))
    return "--plugin", "mine.py"


def values(cli, *arguments):
    return {(row["name"], row["cohort"]): row["value"] for row in rows(cli, "metrics", *arguments)}


@pytest.fixture
def run():
    return eloworld.run("flat", seed=7, until=5)


def test_a_number_and_a_dict_by_cohort(cli, database):
    run = eloworld.run("flat", db=database, seed=7, until=5)
    top = eloworld.standings(run)[0]["rating"]
    found = values(cli, "--metric", "custom", *plugin(), "--db", database.location)
    assert found == {("top", "players"): top, ("mine", None): 7}


def test_they_are_shown_unasked_and_are_never_stored_or_stale(cli, run):
    table = cli("metrics", *plugin()).stdout.partition("Custom")[2]
    assert [line.split()[0] for line in table.splitlines()[3:]] == ["top", "mine"]
    assert values(cli, *plugin("8"))["mine", None] == 8
    stored = {row["name"] for row in eloworld.query("select name from metrics")}
    assert "games" in stored and not stored & {"top", "mine"}


def test_one_that_is_not_shown_must_be_asked_for(cli, run):
    key = "changed_partner_share", None
    assert key not in values(cli) | values(cli, "--metric", "all")
    assert 0 <= values(cli, "--metric", key[0])[key] <= 1


@pytest.mark.parametrize("answer", ["None", "float('nan')"])
def test_an_undefined_value_is_null(cli, run, answer):
    assert values(cli, "--metric", "mine", *plugin(answer)) == {("mine", None): None}


@pytest.mark.slow
@pytest.mark.parametrize(
    "answer, problem",
    [
        ("1 / 0", "ZeroDivisionError: division by zero (mine.py, line 11)"),
        ("'high'", "a value must be a finite number"),
        ("float('inf')", "a value must be a finite number"),
        ("{'players': 1, 'nobody': 2}", "there is no cohort 'nobody'"),
        ("run.query('delete from agents')", "InputError"),
    ],
)
def test_a_failing_one_is_named_and_harms_nothing(cli, run, answer, problem):
    result = cli("metrics", "--format", "json", *plugin(answer))
    names = {row["name"] for row in json.loads(result.stdout)}
    assert f"the plugin metric 'mine' on run 1 failed: {problem}" in result.stderr
    assert {"top", "games"} <= names and "mine" not in names
    assert cli("verify").returncode == 0


@pytest.mark.exhaustive
def test_the_real_command_names_a_failure_on_stderr(eloworld_process, run):
    process = eloworld_process("metrics", "--metric", "mine", *plugin("1 / 0"))
    assert "metric 'mine' on run 1 failed" in process.communicate()[1]


@pytest.mark.parametrize(
    "name", ["games", "transition_to", "ratings", "all", "a:b", "a,b", "", len]
)
def test_names_that_are_taken_or_unusable_are_refused(name):
    with pytest.raises(eloworld.InputError, match="name"):
        eloworld.register_metric(name)(lambda run: 1)


@pytest.mark.slow
def test_compare_and_both_reports(cli, sqlite):
    sweep(sqlite, seeds=2)
    compared = rows(cli, "compare", "pay", "--metric", "mine", *plugin())
    assert [(row["mean"], row["difference"]) for row in compared] == [(1.5, None), (1.5, 0)]
    cli("report", "--sweep", "pay", "--metric", "top", "--out", "sweep.html", *plugin())
    assert "Top rating (rating points)" in Report("sweep.html").labels
    cli("report", "--out", "run.html", *plugin("4321"))
    assert "4,321" in Report("run.html").text


def test_a_sweeps_plugin_may_hold_a_metric_even_a_failing_one(cli, monkeypatch):
    run_jobs_inline(monkeypatch)
    assert cli("sweep", "duel", "--seeds", 1, "--until", 5, *plugin("1 / 0")).returncode == 0
    assert len(rows(cli, "compare", 1, "--metric", "top", *plugin())) == 2
