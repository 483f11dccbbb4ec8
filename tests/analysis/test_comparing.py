"""Which runs of a sweep are compared, over which span, and with what."""

import json

import pytest

import eloworld
from eloworld.analysis.metrics.built_in import compute_metrics
from eloworld.store import schema
from eloworld.store.runs.catalog import find_run, update_run
from eloworld.store.runs.sweeps import find_sweep
from eloworld.sweeps.enrolment import enrol
from eloworld.sweeps.futures import make_futures
from eloworld.sweeps.grid import make_grid
from eloworld.sweeps.values import parse_varied
from tests.analysis.test_measuring_runs import overall
from tests.support.comparing import compare

pytestmark = pytest.mark.usefixtures("few_samples")
GAMES = {"metrics": ["games"], "cohorts": ["players"]}


def enrolled(database, *vary, seeds=2, until=10, scenario="flat", fixed=None):
    grid = make_grid(scenario, parse_varied(vary), seeds, fixed, until=until, agents=8)
    return enrol(database, grid, "it", {}).sweep


def finished(database, sweep):
    for run in eloworld.list_runs(db=database):
        eloworld.resume(run.id, db=database)
    return sweep


def futures(database, *vary):
    parent = eloworld.run(
        eloworld.load_scenario("seasons", agents=9, until=20), db=database, seed=1
    )
    grid = make_futures(database, parent, 10, parse_varied(vary), 2, {})
    return finished(database, enrol(database, grid, "it", {}).sweep)


def forget_horizons(database, sweep):
    definition = {
        key: value for key, value in json.loads(sweep.definition).items() if key != "until"
    }
    with database.write() as connection:
        connection.execute(schema.sweeps.update(), {"definition": json.dumps(definition)})
    return find_sweep(database, sweep.id)


@pytest.mark.slow
def test_extending_runs_changes_nothing(sqlite):
    sweep = finished(sqlite, enrolled(sqlite, "rating.k=16,16.5"))
    before, caveats = (first := compare(sqlite, sweep)).rows().dicts(), first.caveats
    eloworld.resume(2, db=sqlite, until=30)
    eloworld.resume(4, db=sqlite, until=30, settings={"rating.k": 99})
    with sqlite.write() as connection:
        update_run(connection, 2, status="stopped", until=90)
        connection.execute(schema.metrics.delete().where(schema.metrics.c.run_id == 4))
    after = compare(sqlite, sweep)
    assert (after.rows().dicts(), after.caveats) == (before, caveats)
    old = compare(sqlite, forget_horizons(sqlite, sweep), metrics=["games"]).rows().dicts()
    assert old == [row for row in before if row["metric"] == "games"]


def test_an_old_sweep_that_varies_until_keeps_each_end(sqlite):
    sweep = finished(sqlite, enrolled(sqlite, "until=4,8", seeds=1, until=None))
    eloworld.resume(1, db=sqlite, until=20)
    rows = compare(sqlite, forget_horizons(sqlite, sweep), **GAMES, start=1).rows().dicts()
    assert [(row["n"], row["end"]) for row in rows] == [(1, 4), (1, 8)]


@pytest.mark.slow
@pytest.mark.parametrize("key", ["rating.k", "changes.season.reset.keep"])
def test_a_run_whose_rules_were_changed_early_is_left_out_and_named(sqlite, key):
    season = {"changes.season": {"at": 5, "reset": {"toward": 1000, "keep": 0.5}}}
    sweep = enrolled(sqlite, seeds=3, fixed=season)
    eloworld.resume(2, db=sqlite, settings={key: 1})
    comparison = compare(sqlite, finished(sqlite, sweep), **GAMES, start=1)
    assert [run.id for run in comparison.runs] == [1, 3]
    assert comparison.caveats == ["Runs excluded: 1 with rules changed before time 10 (run 2)."]


@pytest.mark.slow
def test_futures_are_paired_by_their_own_seeds_from_the_fork_on(sqlite):
    sweep = futures(sqlite, "rating.k=8,64", "world.sight=9")
    comparison = compare(sqlite, sweep, metrics=["games"])
    unchanged, changed, _ = comparison.rows().dicts()[:3]
    games = [
        overall(compute_metrics(sqlite, find_run(sqlite, run_id), ["games"], 10))[20]["games"]
        for run_id in (2, 5, 3, 6)
    ]
    assert (unchanged["setting"], unchanged["mean"]) == ("unchanged", sum(games[:2]) / 2)
    assert (changed["baseline"], changed["pairs"]) == ("unchanged", 2)
    assert changed["difference"] == (sum(games[2:]) - sum(games[:2])) / 2
    assert "from time 10 (the fork) to 20" in comparison.heading and not comparison.caveats


@pytest.mark.slow
def test_a_baseline_holds_the_other_keys_equal(sqlite):
    sweep = finished(
        sqlite, enrolled(sqlite, "cohorts.players.rating=1000,1100", "rating.k=8,16", seeds=1)
    )
    chosen = {"metrics": ["mean_rating"], "cohorts": ["players"], "start": 1}
    rows = (
        compare(sqlite, sweep, **chosen, baseline={"cohorts.players.rating": 1100.0}).rows().dicts()
    )
    assert [row["difference"] for row in rows] == [-100, -100, None, None]
    assert [row["baseline"] for row in rows[:2]] == [row["setting"] for row in rows[2:]]
    with pytest.raises(eloworld.InputError, match="choose from 8, 16"):
        compare(sqlite, sweep, baseline={"rating.k": "32"})


@pytest.mark.slow
def test_a_query_or_a_function_measures_a_span_or_says_that_it_cannot(database):
    count = "select run_id, count(*) as value from games where {} group by run_id"
    within = count.format("ended_at >= :start and ended_at < :end and ':end' <> '' -- :run_id\n")
    eloworld.register_metric("own")(within.replace("where", "where run_id = :run_id and"))
    eloworld.register_metric("whole")(count.format("true"))
    eloworld.register_metric("length")(lambda run, start, end: end - start)
    eloworld.register_metric("ending")(lambda run, start: run.time)
    sweep = finished(database, enrolled(database))
    eloworld.resume(2, db=database, until=20)
    comparison = compare(database, sweep, metrics=["games", "custom"], sql=within, start=2)
    rows = [row for row in comparison.rows().dicts() if row["cohort"] is None]
    found = {row["metric"]: (row["n"], row["mean"]) for row in rows}
    games = found.pop("games")
    assert found == {"own": games, "sql": games, "length": (2, 8), "ending": (1, 10)}
    assert [each.partition(",")[0] for each in comparison.caveats] == [
        "Metric 'whole' cannot start at time 2",
        "Metric 'ending' cannot end at time 10",
    ]


def test_a_query_that_is_no_metric_is_refused(sqlite):
    sweep = finished(sqlite, enrolled(sqlite, seeds=1, until=2))
    for sql, problem in {
        "select 1": "columns run_id, value",
        "select run_id, rating as value from agents": "two values",
        "select 1 as run_id, 'high' as value": "finite number",
        "select 'it' as run_id, 1 as value": "a run's id",
        "select 1 as run_id, 1 as value, 'nobody' as cohort": "no cohort 'nobody'",
        "delete from agents": "read-only",
    }.items():
        with pytest.raises(eloworld.InputError, match=problem):
            compare(sqlite, sweep, sql=sql)


def test_a_comparisons_html_is_escaped(sqlite):
    sweep = finished(sqlite, enrolled(sqlite, "description=<i>,<b>", seeds=1, until=2))
    html = compare(sqlite, sweep, sql="select id as run_id, 7 as value from runs").html()
    assert "<td>&lt;b&gt;</td><td>1</td><td>7</td>" in html and "<b>" not in html
