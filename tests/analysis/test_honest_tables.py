"""A table never hides a row, stars a rounding error, or leaves a blank without its cause."""

import pytest

import eloworld
from eloworld.analysis.intervals import Interval
from eloworld.analysis.metrics.notes import grades_of_a_run, grades_of_a_sweep
from eloworld.analysis.metrics.registry import METRICS
from tests.analysis.test_comparing import enrolled, finished
from tests.support.comparing import compare

pytestmark = pytest.mark.usefixtures("few_samples", "plain_figures")
BY_K = "select run_id, {} as value from run_settings where key = 'rating.k'"


@pytest.fixture
def sweep(sqlite):
    return finished(sqlite, enrolled(sqlite, "rating.k=16,32", seeds=3, until=30))


def test_rows_of_grades_say_that_they_hold_different_players(sweep, cli):
    for form in ("table", "csv", "json"):
        assert grades_of_a_sweep() in cli("compare", 1, "--by-grade", "--format", form).stderr
    assert "holds different players" in cli("compare", 1, "--by-grade").stdout
    assert "holds different players" in eloworld.compare(1, metric="transition_to")._repr_html_()
    assert grades_of_a_sweep() not in eloworld.compare(sweep).caveats
    assert grades_of_a_run() in eloworld.metrics(1, by_grade=True, over_time=True).caveats


@pytest.mark.parametrize(
    "sql",
    [
        "select run_id, avg(rating - initial_rating) as value from agents group by 1",
        "select run_id, sum(rating) * 1e6 as value from agents group by 1",
        BY_K.format("value * 1e-14"),
        BY_K.format("1e9 + value * 1e-7"),
    ],
)
def test_rounding_noise_is_no_difference(sqlite, sweep, sql):
    [(first, second)] = compare(sqlite, sweep, sql=sql).estimates.values()
    assert first.value == second.value  # so a heat map has one colour
    assert (second.difference, second.show_difference()) == ((3, 0, 0, 0), "0 ± 0")


def test_a_small_difference_that_is_starred_can_be_read(sqlite, sweep):
    [(_, second)] = compare(sqlite, sweep, sql=BY_K.format("value * 1e-8")).estimates.values()
    assert second.show_difference() == "+0.0000001600 ± 0 *"
    assert Interval(3, 3e-7, 2e-7, 4e-7).show() == "0.00000030 ± 0.00000010"


def test_an_only_cohorts_own_value_is_shown_beside_everybodys(sqlite, sweep, cli):
    sql = "select id as run_id, null as cohort, 1 as value from runs union select id, 'players', 2"
    table = compare(sqlite, sweep, sql=f"{sql} from runs").tables()["sql"]
    assert {(row[0], row[3]) for row in table.rows} == {("(all)", "1 ± 0"), ("players", "2 ± 0")}
    eloworld.register_metric("both")(lambda run: {None: 1, "players": 2})
    assert cli("metrics", "--metric", "both").stdout.split()[-3:] == ["both", "1", "2"]


@pytest.mark.parametrize(
    "metric, cause",
    [
        ("rating_error", "game.dice is slides"),
        ("mean_wait", "there is no queue"),
        ("spiteful_share", "no item was taken"),
        ("cohort_assortativity", "fewer than two cohorts"),
        ("nothing", "the query or function gives none"),
    ],
)
def test_an_undefined_metric_is_given_its_cause(sweep, metric, cause):
    eloworld.register_metric("nothing")(lambda run: None)
    for result in (
        eloworld.metrics(1, metric=metric),
        eloworld.metrics(1, metric=metric, over_time=True),
        eloworld.compare(sweep, metric=metric),
        eloworld.report(sweep, metric=metric),
    ):
        [caveat] = result.caveats
        assert caveat.startswith(f"{metric} has no value where {cause}")


def test_a_metric_that_one_setting_lacks_or_that_is_dropped_is_explained(sqlite):
    sweep = finished(sqlite, enrolled(sqlite, "game.dice=logistic,capped"))
    assert any("rating_error" in c and "is capped" in c for c in eloworld.compare(sweep).caveats)
    assert eloworld.metrics(1, metric="rating_error").caveats == []


def test_every_metric_has_a_meaning_and_tables_say_which_way_is_better(sweep, cli):
    assert all(each.meaning.endswith(".") for each in METRICS.built_in.values())
    eloworld.register_metric("mine", meaning="My own.", better="higher")(lambda run: 1)
    assert "My own. Higher is better." in cli("compare", 1, "--metric", "mine").stdout
    assert "Lower is better: log_loss." in cli("metrics", "--metric", "log_loss,games").stdout
    with pytest.raises(eloworld.InputError, match="better must be"):
        eloworld.register_metric("other", better="more")


def test_a_metric_of_the_whole_world_says_why_a_cohort_lacks_it():
    run = eloworld.run("classic", until=30, seed=1)
    [caveat] = eloworld.metrics(run, metric="modularity", cohort="low").caveats
    assert caveat.endswith("as it describes the whole world.")
