"""An answer claims no more than it has shown, and names what it had to guess."""

from pathlib import Path
from random import Random

import pytest

import eloworld
from eloworld.analysis.intervals import Interval
from eloworld.analysis.metrics.registry import METRICS
from eloworld.answer import sentences, wording
from eloworld.answer.effects import REAL, SIMULATED, Effect
from tests.support.terminal import printed


def told(subject, change, **options):
    return " ".join(eloworld.whatif(subject, change, seeds=2, **options).sentences)


def everybodys(rows, metric):
    [row] = [r for r in rows if (r["metric"], r["group"]) == (metric, None)]
    return row


@pytest.fixture
def growing():
    """Equal players, of whom one joins every 20 games and one leaves."""
    random = Random(1)
    pairs = (random.sample(range(n // 20, n // 20 + 6), 2) for n in range(200))
    Path("growing.csv").write_text("winner,loser\n" + "".join(f"p{a},p{b}\n" for a, b in pairs))
    return "growing.csv"


def test_a_figure_that_does_not_change_keeps_its_digits():
    same = Effect(REAL, "", "log_loss", METRICS["log_loss"], None, "", 0, 0, Interval(9, 0, 0, 0))
    assert wording.number(same, 0.693147) == "0.6931"


@pytest.mark.parametrize(("margin", "is_told"), [(0.01, True), (0.03, False)])
def test_real_games_without_a_verdict_can_still_contradict_the_simulation(margin, is_told):
    def effect(source, name, *interval):
        return Effect(source, "", name, METRICS[name], None, "", 0, 0, Interval(*interval))

    real = effect(REAL, "log_loss", 300, -0.02, -0.02 - margin, -0.02 + margin)
    simulated = effect(SIMULATED, "rating_error", 10, 9, 8, 10)._replace(verdict="worse")
    assert sentences.disagree(real, [simulated]) is is_told


def test_a_fitted_value_is_not_passed_off_as_todays_rule(club):
    asked = {"until": 50}
    assert "The fit guessed today's queue.window" in told(club, {"queue.window": 50}, **asked)
    assert "guessed" not in told(club, {"queue.window": 50}, now={"queue.window": 90}, **asked)


def test_another_pairing_keeps_the_real_pace(club):
    rows = eloworld.whatif(club, {"schedule.pairing": "swiss"}, seeds=2)
    games = everybodys(rows, "games_per_agent")
    assert games["mean"] == pytest.approx(games["baseline_mean"], rel=0.1)


def test_groups_keep_their_order_when_some_have_no_games(club):
    answer = eloworld.whatif(club, {"schedule.pairing": "swiss"}, until=200, seeds=2)
    rows = answer._analysis.sections[0].table_by_group.rows
    assert [row[0].split()[0] for row in rows] == ["bottom", "second", "middle", "fourth", "top"]


def test_the_newcomers_starting_rating_can_be_asked_about(growing):
    text = told(growing, {"cohorts.players.rating": 800})
    assert "change cohorts.newcomers.rating" in text and "This does nothing" in text
    rows = eloworld.whatif(growing, {"cohorts.newcomers.rating": 800}, seeds=2)
    assert everybodys(rows, "mean_rating")["difference"] < -50


def test_a_fitted_world_without_drift_says_what_that_favours(growing):
    assert "favours slow ratings" in told(growing, {"rating.k": 40})


def test_the_terminal_does_not_hide_the_fits_warnings(cli):
    Path("few.csv").write_text("winner,loser\n" + "a,b\nb,c\nc,d\na,c\n" * 3)
    text = printed(cli("whatif", "few.csv", "--set", "rating.k=40", "--seeds", 2))
    assert "Fitting the world gave" in text


def test_no_change_and_no_value_are_not_called_unclear(cli):
    words = "whatif", "league", "--until", 10, "--seeds", 2
    assert "0 ± 0 same" in printed(cli(*words, "--vary", "rating.scale=400,300"))
    text = printed(cli(*words, "--set", "rating.k=90", "--metric", "mean_wait"))
    assert "None of these metrics has a value here" in text


def test_a_simulation_that_shows_nothing_says_so(club):
    assert "In the simulation, nothing" in told(club, {"rating.provisional_k": 60}, until=50)


def test_it_says_which_system_starts_out_unsure(cli, club):
    words = "whatif", club, "--seeds", 2, "--until", 200
    text = printed(cli(*words, "--vary", "rating.system=glicko2,weng-lin"))
    assert "upheaval of the switch" in text
    assert "forecast error, simulated" in text.partition("side by side")[2]
    text = printed(cli(*words, "--now", "rating.system=glicko2", "--set", "rating.system=elo"))
    assert "upheaval" not in text and "without how sure glicko2 was" in text
