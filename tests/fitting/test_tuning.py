import shlex
from math import log
from statistics import fmean

import pytest

import eloworld
from eloworld.engine.recount import Recount
from eloworld.fitting.recorded import log_losses
from eloworld.fitting.rerating import rate
from eloworld.scenario.loading import build_scenario
from tests.fitting.histories import SEASONS, imported, invented, ladder, recorded
from tests.support.terminal import json_rows, printed

pytestmark = pytest.mark.slow


def later_loss(run):
    query = f"select result s, expected e from game_log where run_id = {run.id} order by seq"
    games = eloworld.query(query)
    later = games[len(games) * 4 // 5 :]
    return fmean(-g["s"] * log(g["e"]) - (1 - g["s"]) * log(1 - g["e"]) for g in later)


def test_the_later_games_cannot_move_the_fit(sqlite):
    earlier = invented(240, advantage=80)  # which end in mid-day
    strangers = {f"new {name}": strength for name, strength in ladder(30).items()}
    endings = invented(60, after=240), invented(60, strangers, advantage=-300, after=240)
    one, other = (rate(sqlite, imported(earlier + e, SEASONS), tune=True) for e in endings)
    assert [row["flags"] for row in one] == [row["flags"] for row in other]
    assert all(a["log_loss"] != b["log_loss"] for a, b in zip(one, other, strict=True))
    keys = [{key.rpartition(".")[2] for key in row["settings"]} for row in one]
    shared = {"system", "advantage", "keep"}
    assert keys == [shared | {"k"}, shared | {"deviation", "period", "volatility"}, shared]


def test_the_flags_give_the_score_that_was_reported(cli):
    games = invented(100, advantage=80)
    untuned = imported(games, SEASONS)
    rows = json_rows(cli, "rate", "--tune", "--set", "rating.floor=900")
    for row in rows:
        flags = shlex.split(row["flags"])
        assert later_loss(imported(games, SEASONS, *flags[1::2])) == pytest.approx(row["log_loss"])
        [again] = json_rows(cli, "rate", untuned.id, "--tune", *flags)
        assert again["log_loss"] == again["untuned_log_loss"] == row["log_loss"]
    [elo] = json_rows(cli, "rate", untuned.id, "--tune", "--system", "elo")
    assert (elo["games"], elo["untuned_log_loss"]) == (20, pytest.approx(later_loss(untuned)))
    assert elo["flags"] in printed(cli("rate", untuned.id, "--tune", "--system", "elo"))


def test_no_neighbour_of_the_fit_is_better(sqlite):
    seasons = (
        invented(420, ladder(seed=n), advantage=120, seed=n, after=420 * n) for n in range(5)
    )
    games = [game for season in seasons for game in season]
    run = imported(games, "changes.year={at=60,every=60,reset.keep=1}")
    [row] = rate(sqlite, run, systems=["elo"], tune=True)
    fit, earlier = row["settings"], recorded(sqlite, run).first(1680)

    def loss(settings):
        forecasts = earlier.rerate(Recount(build_scenario(run.settings, settings))).forecasts
        return log_losses(earlier.points, forecasts).sum()

    assert fit["rating.advantage"] == pytest.approx(120, abs=30)
    assert fit["changes.year.reset.keep"] < 0.3  # strengths are drawn afresh each year
    assert row["log_loss"] < row["untuned_log_loss"] - 2 * row["standard_error"]
    for key, step in {
        "rating.k": 4,
        "rating.advantage": 10,
        "changes.year.reset.keep": 0.1,
    }.items():
        for value in (fit[key] + step, max(fit[key] - step, 0)):
            assert loss(fit | {key: value}) >= loss(fit)


def test_only_what_is_free_and_can_matter_is_fitted(sqlite):
    games = [game._replace(neutral=True) for game in invented(100)]
    run = imported(games, "changes.late={at=13,reset.keep=0.5}")
    elo, *glicko = rate(
        sqlite, run, systems=["elo", "glicko2"], vary={"rating.period": [1, 7]}, tune=True
    )
    assert list(elo["settings"]) == ["rating.system", "rating.k"]
    assert [row["settings"]["rating.period"] for row in glicko] == [1, 7]


def test_a_plugin_is_tuned_by_the_keys_that_it_reads(sqlite):
    @eloworld.register_rating_system("plain")
    class Plain(eloworld.RatingSystem):
        def update(self, player, opponent, points, expected):
            return player.rating + (self.settings.k or 1) * (points - expected), None

    run = eloworld.run(eloworld.load_scenario("flat", agents=20, until=100), db=sqlite, seed=1)
    [row] = rate(sqlite, run, systems=["plain"], tune=True)
    assert list(row["settings"]) == ["rating.system", "rating.k", "rating.advantage"]
    assert row["log_loss"] < row["untuned_log_loss"]
