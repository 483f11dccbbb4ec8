"""A calibrated world picks the K that real games do, or says that it does not."""

from pathlib import Path
from random import Random

import numpy as np
import pytest

import eloworld
from eloworld.fitting.calibration import check, strengths
from eloworld.fitting.calibration.calibrating import calibrate, fit_world
from tests.fitting.histories import imported, invented, ladder, recorded
from tests.support.terminal import json_rows


def seasons(count, kept, seed=2):
    """Not the world's model: strengths hold for a season, and then jump."""
    random, teams, games = Random(seed), ladder(20, 130), []
    for season in range(count):
        games += invented(400, teams, advantage=60, draw_rate=0, seed=season, after=400 * season)
        fresh = 130 * (1 - kept**2) ** 0.5
        teams = {name: kept * old + random.gauss(0, fresh) for name, old in teams.items()}
    return games


@pytest.fixture
def few_seeds(monkeypatch):
    monkeypatch.setattr(check, "MOST_SEEDS", 4)


@pytest.mark.slow
@pytest.mark.parametrize("pairing", ["queue", "fixtures"])
@pytest.mark.parametrize(("kept", "best"), [(0.6, (20, 40)), (1, (5, 10))])
def test_the_world_picks_about_the_real_k(few_seeds, sqlite, pairing, kept, best):
    made = fit_world(sqlite, imported(seasons(12, kept)), pairing)
    assert made.check.verdict == "agrees"
    assert made.check.real_k in best and made.check.simulated_k in best
    assert bool(made.scenario.cohorts["players"].drift) == (kept < 1)


@pytest.mark.slow
def test_the_later_games_are_scored_and_cannot_move_the_world(few_seeds, sqlite):
    games = seasons(4, 0.5)
    upsets = [game._replace(result=1 - game.result) for game in games[-320:]]
    one, other = (
        fit_world(sqlite, imported(games[:-320] + e)).check for e in (games[-320:], upsets)
    )
    assert (one.games, one.simulated) == (320, other.simulated)
    [own] = eloworld.rate(2, system="elo", tune=True)
    assert other.real[other.k.index(20)] == pytest.approx(own["untuned_log_loss"], abs=1e-5)


@pytest.mark.slow
def test_with_random_pairs_the_check_gives_what_a_sweep_does(sqlite, monkeypatch):
    monkeypatch.setattr(check, "MOST_SEEDS", 1)
    run = imported(seasons(3, 0.5))
    made = calibrate(sqlite, run, Path("mine.toml"))
    found = check.check_world(made.tables, recorded(sqlite, run))
    sweep = eloworld.sweep("mine.toml", vary={"rating.k": [5, 80]}, seeds=1, jobs=1)
    rows = eloworld.compare(sweep, metric="log_loss")
    swept = [row["mean"] for row in rows if row["cohort"] is None]
    assert swept == pytest.approx(found.simulated[::4], abs=1e-5)


@pytest.mark.slow
def test_a_world_that_is_wrong_says_so_first_and_in_its_file(few_seeds, cli, monkeypatch):
    monkeypatch.setattr(strengths, "EVIDENCE", np.inf)  # so that it misses the drift
    imported(seasons(12, 0))
    result = cli("calibrate", "--out", "mine.toml")
    said = [line for line in result.stderr.splitlines() if "This world" in line or "- " in line]
    assert said[0].startswith("warning: This world disagrees with the real games")
    assert eloworld.load_scenario("mine.toml").calibration.verdict == "disagrees"


@pytest.mark.slow
@pytest.mark.parametrize("count", [30, 400])
def test_a_short_history_gets_no_verdict(few_seeds, cli, count):
    imported(invented(count))
    *_, best_k = json_rows(cli, "calibrate", "--out", "mine.toml")
    assert (best_k["measure"], best_k["matched"]) == ("best_k", None)
    assert "too short to tell" in eloworld.load_scenario("mine.toml").calibration.summary


@pytest.mark.parametrize(
    ("means", "noise", "chosen", "verdict"),
    [
        ([0.03, 0.01, 0, 0.005, 0.03], 0.01, 3, "agrees"),
        ([0.03, 0.01, 0, 0.005, 0.03], 0.01, 1, "disagrees"),  # near, but costly
        ([0.003, 0.001, 0, 0.005, 0.03], 0.01, 0, "disagrees"),  # cheap, but far
        ([0.03, 0.01, 0, 0.005, 0.03], 2, 2, "too short"),
        ([0.03, 0.01, 0, 0.005, 0.03], 2, 0, "too short"),
    ],
)
def test_no_verdict_is_given_on_chance(means, noise, chosen, verdict):
    wobble = np.random.default_rng(1).normal(0, noise, (5, 1_000))
    losses = 0.6 + np.array(means)[:, None] + wobble - wobble.mean(axis=1, keepdims=True)
    assert check.judge(list(check.KS), losses, chosen) == verdict
