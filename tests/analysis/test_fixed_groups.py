"""`--by`: groups that hold the same players throughout, and under every setting."""

from statistics import fmean

import pytest

import eloworld
from eloworld.analysis.metrics.survey import scattered_times
from eloworld.analysis.sampling.fixed_groups import FIFTHS
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.analysis.sweep_groups import OTHER_PLAYERS
from tests.analysis.test_comparing import enrolled, finished
from tests.support.sweeps import run_jobs_inline
from tests.support.terminal import json_rows

pytestmark = pytest.mark.usefixtures("few_samples", "plain_figures")


def by_group(rows, column="value"):
    return {row["group"]: row[column] for row in rows if row[column] is not None}


def fifths(players, key):
    ranked, size = sorted(players, key=key), len(players) // 5
    return {name: ranked[n * size : (n + 1) * size] for n, name in enumerate(FIFTHS)}


@pytest.mark.parametrize("by", ["rating", "skill", "games"])
def test_fifths_agree_with_the_standings_and_the_log(sqlite, by):
    run = eloworld.run("queue", seed=1, agents=20, until=80)
    skills = {a["id"]: a["skill"] for a in eloworld.query("select id, skill from agents")}
    then = [row | {"skill": skills[row["agent_id"]]} for row in eloworld.standings(run, at=40)]
    groups = fifths(then, lambda row: (row[by], row["agent_id"]))
    for metric, sql in {
        "mean_rating": "select avg(rating) v from agents where id in ({})",
        "points_per_game": "select avg(points) v from seats where time >= 40 and agent_id in ({})",
    }.items():
        found = by_group(eloworld.metrics(run, metric=metric, by=by, start=40))
        assert list(found) == [None, *FIFTHS]
        for name, members in groups.items():
            [row] = eloworld.query(sql.format(",".join(str(m["agent_id"]) for m in members)))
            assert found[name] == pytest.approx(row["v"])


def test_groups_change_no_other_value_and_are_not_stored(sqlite):
    run = eloworld.run("smurfs", seed=1, until=30, agents=20)
    grouped = eloworld.metrics(run, metric="all", by="skill", by_grade=True)
    assert eloworld.query("select * from metrics") == []
    plain = eloworld.metrics(run, metric="all", by_grade=True)
    assert "group" not in plain[0]
    ungrouped = [{k: v for k, v in r.items() if k != "group"} for r in grouped if not r["group"]]
    assert ungrouped == [row for row in plain if not row["cohort"] or ":" in row["name"]]


def test_a_crowd_has_a_top_percent_and_later_joiners_are_newcomers(sqlite, cli):
    settings = {"cohorts.players.arrivals": {"every": 1, "count": 3}}
    run = eloworld.run("flat", seed=1, agents=200, until=2.5, settings=settings)
    sizes = by_group(json_rows(cli, "metrics", "--metric", "agents", "--by", "skill"))
    assert sizes == {None: 206, **dict.fromkeys(FIFTHS, 40), "top 1%": 2, "newcomers": 6}
    assert by_group(eloworld.metrics(run, metric="agents", by="cohort"))["players"] == 206
    assert "arbitrary" in eloworld.metrics(run, metric="agents", by="rating").caveats[0]


def test_those_in_a_grade_at_the_fork_are_followed(sqlite, monkeypatch):
    run_jobs_inline(monkeypatch)
    run = eloworld.run(seed=1, until=20, agents=30)
    sweep = eloworld.futures(run, at=20, until=20.001, settings={"reset.keep": 0.5}, seeds=2)
    ladder = eloworld.standings(run)
    centre = fmean(row["rating"] for row in ladder)
    gains = by_group(eloworld.compare(sweep, metric="mean_rating", by="grade"), "difference")
    for grade in {row["grade"] for row in ladder}:
        level = fmean(row["rating"] for row in ladder if row["grade"] == grade)
        assert gains[grade] == pytest.approx((centre - level) / 2)


def test_settings_that_start_from_other_ratings_keep_the_first_ones_groups(sqlite):
    sweep = enrolled(sqlite, "cohorts.low.rating=100,3000", scenario="classic", until=0.5)
    rows = eloworld.compare(finished(sqlite, sweep), metric="mean_rating", by="rating")
    gains = by_group(rows, "difference")
    assert (gains["bottom fifth"], gains["top fifth"], rows.caveats) == (2900, 0, [])


def test_other_players_are_noted(sqlite, monkeypatch):
    run_jobs_inline(monkeypatch)
    sweep = eloworld.sweep("flat", {"cohorts.players.count": [5, 10]}, seeds=2, until=2)
    rows = eloworld.compare(sweep, metric="agents", by="skill")
    assert rows.caveats == [OTHER_PLAYERS] and by_group(rows, "difference")["top fifth"] == 1


def test_groups_are_fixed_at_the_change_in_which_whole_runs_part(sqlite, cli):
    reset = {"changes.x": {"at": 12, "reset": {"keep": 1}}}
    finished(sqlite, enrolled(sqlite, "changes.x.reset.keep=1,0", until=20, fixed=reset))
    text = cli("compare", "it", "--by", "rating", "--metric", "mean_rating").stdout
    assert "groups fixed by rating at time 12" in text and "top fifth" in text


@pytest.mark.slow
def test_reports_plot_the_groups(sqlite):
    sweep = finished(sqlite, enrolled(sqlite, "rating.k=16,32"))
    assert "top fifth" in eloworld.report(sweep, metric="mean_rating", by="skill").html()
    [key] = eloworld.report(1, by="rating", start=5).figure("by_group").legends
    assert [text.get_text() for text in key.get_texts()] == list(FIFTHS)


def test_an_unknown_grouping_and_unknown_skills_are_refused(sqlite, cli, tmp_path):
    (tmp_path / "g.csv").write_text("winner,loser\na,b\nb,c\n")
    eloworld.import_games("g.csv")
    assert "did you mean 'rating'" in cli("metrics", "--by", "ratings").stderr
    assert "nobody knows" in cli("metrics", "--by", "skill").stderr


@pytest.mark.parametrize("cycles", [1, 2, 4, 5, 10, 20, 40, 60])
def test_scattered_times_cover_any_cycle_evenly(cycles):
    period = 1000 / cycles
    phases = [time % period / period for time in scattered_times(TimeSpan(0, 1000))[1:-1]]
    assert fmean(phases) == pytest.approx(0.5, abs=0.08)


def test_a_sweep_stores_only_the_metrics_asked_for(sqlite, monkeypatch, cli):
    run_jobs_inline(monkeypatch)
    command = "sweep", "flat", "--until", 5, "--seeds", 2, "--metric", "games"
    cli(*command)
    assert eloworld.query("select distinct name from metrics") == [{"name": "games"}]
    assert "already has 2" in cli(*command).stderr
    assert eloworld.compare(1, metric="agents")[0]["mean"] == 75
