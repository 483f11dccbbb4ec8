"""Verdicts against arithmetic, and against chance."""

import random
from dataclasses import replace
from functools import cache
from statistics import fmean

import pytest
from scipy import stats

import eloworld
from eloworld.analysis import comparison, sweep_groups, sweep_measuring
from eloworld.analysis.intervals import mean_interval
from eloworld.analysis.metrics.registry import METRICS
from eloworld.analysis.metrics.selection import Scope
from eloworld.analysis.sampling.fixed_groups import FIFTHS
from eloworld.analysis.sweep_runs import read_settings
from eloworld.answer import measuring
from eloworld.answer.effects import Effect, with_verdicts


def effect(differences, name="rating_error"):
    interval = mean_interval(differences)
    return Effect("simulated", "x", name, METRICS[name], None, "", 0, 0, interval)


def without_courses(*arguments, over_time, **options):
    return comparison.compare(*arguments, **options)


def test_just_after_a_reset_each_fifth_gains_what_arithmetic_says():
    run = eloworld.run("classic", agents=30, until=40, seed=1)
    ratings = sorted(row["rating"] for row in eloworld.query("select rating from agents"))
    answer = eloworld.whatif(run, {"reset.keep": 0.25}, until=40.0001, seeds=2)
    rows = {row["group"]: row for row in answer if row["metric"] == "mean_rating"}
    for place, group in enumerate(FIFTHS):
        before = fmean(ratings[6 * place : 6 * place + 6])
        gain = 0.75 * (fmean(ratings) - before)
        assert rows[group]["baseline_mean"] == pytest.approx(before)
        assert [rows[group][n] for n in ("low", "difference", "high")] == pytest.approx([gain] * 3)
        assert rows[group]["verdict"] == ("higher" if gain > 0 else "lower")
    assert (rows[None]["difference"], rows[None]["verdict"]) == (0, "unclear")
    told = " ".join(answer.sentences)
    assert "Who gains: the bottom fifth by rating (ratings are" in told
    assert "Who pays: the top fifth by rating (ratings are" in told


def test_verdicts_are_holms():
    draw = random.Random(1)
    samples = [[draw.gauss(shift / 12, 1) for _ in range(10)] for shift in range(30)]
    p_values = [stats.ttest_1samp(each, 0).pvalue for each in samples]
    passed = [p <= 0.05 / (30 - rank) for rank, p in enumerate(sorted(p_values))]
    limit = sorted(p_values)[passed.index(False)]
    verdicts = [each.verdict for each in with_verdicts(list(map(effect, samples)))]
    assert verdicts == ["worse" if p < limit else "unclear" for p in p_values]
    assert 5 < verdicts.count("worse") < sum(p < 0.05 for p in p_values)


def test_a_count_that_two_seeds_share_is_no_verdict():
    [few], [many] = (with_verdicts([effect([1] * n, "games_per_agent")]) for n in (2, 10))
    assert (few.verdict, many.verdict) == ("unclear", "higher")


def test_the_advised_seeds_mostly_find_a_difference_of_the_size_seen():
    seen = effect([-0.5, 1.5] * 5)
    seeds, draw = seen.seeds_to_settle(rows=20), random.Random(1)
    trials = [effect([draw.gauss(0.5, 1.054) for _ in range(seeds)]) for _ in range(200)]
    assert seeds == 100
    assert fmean(each.p_value < 0.05 / 20 for each in trials) > 0.8


def test_one_seed_of_the_changes_own_gives_no_verdict():
    run = eloworld.run("flat", agents=10, until=20, seed=1)
    keys = {"changes.luck.at": 21, "changes.luck.seed": 7}
    answer = eloworld.whatif(run, keys, seeds=3)
    assert {row["verdict"] for row in answer} == {"unclear"}
    assert "same luck" in answer.sentences[0]


@pytest.mark.exhaustive
def test_at_most_one_answer_in_twenty_has_a_verdict_by_chance(sqlite, monkeypatch):
    """A rest that is a thousandth longer only shuffles who meets. Each answer takes 10 of the 80
    seeds and 2 of the 4 settings, which are simulated and measured once."""
    rests = [[0, 12 + n / 250] for n in range(4)]
    sweep = eloworld.sweep(
        "queue", {"queue.rest": rests}, seeds=80, agents=40, until=120, metric="games", db=sqlite
    )
    settings, draw, known = read_settings(sqlite, sweep), random.Random(1), {}
    measure = sweep_measuring.measure_groups

    def measure_once(database, run, *others):
        if run.id not in known:
            rows = measure(database, run, *others)
            known[run.id] = [row for row in rows if row.cohort is row.grade is None]
        return known[run.id]

    monkeypatch.setattr(sweep_measuring, "measure_groups", measure_once)
    monkeypatch.setattr(measuring, "compare", without_courses)
    groups = cache(lambda run_id, *how: read_groups(sqlite, runs[run_id], *how))
    read_groups, runs = sweep_groups.read_groups, {r.id: r for s in settings for r in s.runs}
    monkeypatch.setattr(sweep_groups, "read_groups", lambda _, run, *how: groups(run.id, *how))
    with_any, with_stars, answers = 0, 0, 300
    for _ in range(answers):
        seeds = draw.sample(range(80), 10)
        pair = [replace(s, runs=[s.runs[n] for n in seeds]) for s in draw.sample(settings, 2)]
        for module in (sweep_measuring, measuring):
            monkeypatch.setattr(module, "read_settings", lambda *_, pair=pair: pair)
        found = measuring.gather(sqlite, sweep, Scope()).effects
        assert len(found) > 30
        with_any += any(each.is_clear for each in found)
        with_stars += any(each.p_value < 0.05 for each in found)
    print(f"{with_any} of {answers} have a verdict, and {with_stars} an interval that excludes 0")
    assert with_any / answers < 0.075  # 5%, and two standard errors
    assert with_stars / answers > 0.5
