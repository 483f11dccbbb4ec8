import csv
from datetime import date, timedelta
from random import Random

import pytest

import eloworld
from eloworld.errors import collecting_warnings
from tests.fitting.histories import ladder

MARGIN = {"rating.k": 10, "rating.margin": 0.5}
DUELS = "date,home,away,home_score,away_score"
TEAMS = "date,red_1,red_2,blue_1,blue_2,red_score,blue_score"
SIDES = {"first": "red_1+red_2", "second": "blue_1+blue_2"}
SIDES |= {"first_score": "red_score", "second_score": "blue_score"}


def import_rows(titles, rows, settings, **options):
    with open("games.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([titles.split(","), *rows])
    columns = SIDES if titles == TEAMS else None
    return eloworld.import_games("games.csv", settings=settings, columns=columns, **options)


def scored_games(count, size=1, players=16):
    """Strengths wander, and a lead in points is the true lead with noise."""
    random, strengths = Random(1), ladder(players)
    for number in range(count):
        seated = random.sample(list(strengths), 2 * size)
        for player in seated:
            strengths[player] = 0.98 * strengths[player] + random.gauss(0, 30)
        lead = sum(strengths[each] * (1 if n < size else -1) for n, each in enumerate(seated))
        lead = round(lead / 25 + random.gauss(0, 6))
        yield date(2020, 1, 1) + timedelta(number // 4), *seated, 50 + lead, 50


def rows_of(table, run):
    rows = eloworld.query(
        f"select * from {table} where run_id = {run.id} order by 2, 4", db=run._home
    )
    return [row | {"run_id": None} for row in rows]


@pytest.mark.parametrize(("scores", "factor"), [((9, 0), 3), ((1, 0), 1), ((0.5, 0.25), 1)])
@pytest.mark.parametrize(("titles", "players"), [(DUELS, "ab"), (TEAMS, "abcd")])
def test_k_is_multiplied_by_the_margin_to_a_power(titles, players, scores, factor):
    settings = MARGIN | {"rating.advantage": 400}
    run = import_rows(titles, [("2020-01-01", *players, *scores)], settings)
    for change in rows_of("rating_changes", run):
        gain = factor * 10 / 11 * (1 if change["points"] else -1)
        assert (change["rating_after"], change["k"]) == pytest.approx((1000 + gain, 10 * factor))
    assert eloworld.verify(run) == []


def test_it_is_named_wherever_it_does_nothing():
    def warnings_of(deed):
        with collecting_warnings() as warnings:
            deed()
        return [each for each in warnings if each.startswith("rating.margin has no effect")]

    game, race = [("2020-01-01", "a", "b", 9, 0)], [(1, n, 5 * len(n)) for n in ("a", "bb", "ccc")]
    assert not warnings_of(lambda: import_rows(DUELS, game, MARGIN))
    assert not warnings_of(lambda: eloworld.rate(settings=MARGIN, system="elo"))
    assert warnings_of(lambda: import_rows(DUELS, game, MARGIN | {"rating.system": "glicko2"}))
    for titles, rows in (("winner,loser", ["ab"]), ("game,player,score", race)):
        assert warnings_of(lambda: import_rows(titles, rows, MARGIN))  # noqa: B023
        assert warnings_of(lambda: eloworld.rate(settings=MARGIN))
    assert warnings_of(lambda: eloworld.load_scenario("flat", MARGIN))


def test_the_dice_of_a_simulated_game_are_no_margin():
    plain, other = (
        eloworld.run("classic", seed=1, agents=9, until=40, settings=keys)
        for keys in ({"rating.k": 10}, MARGIN)
    )
    assert rows_of("rating_changes", plain) == rows_of("rating_changes", other)
    assert eloworld.verify(other) == []
    assert eloworld.rate(plain, system="elo") == eloworld.rate(other, system="elo")


def test_tuning_adds_a_row_that_fits_it_and_saves_the_best():
    games = list(scored_games(1500, players=400))
    run = import_rows(DUELS, games, {})
    plain, fitted = eloworld.rate(run, system="elo", tune=True, save="tuned")
    assert (plain["system"], fitted["system"]) == ("elo", "elo+margin")
    assert "rating.margin" not in plain["settings"]
    assert 0.3 < fitted["settings"]["rating.margin"] <= 2
    assert fitted["log_loss"] < plain["log_loss"]
    _, saved = eloworld.list_runs()
    again = import_rows(DUELS, games, fitted["settings"])
    assert (saved.name, saved.origin, saved.epoch) == ("tuned", "import", run.epoch)
    assert rows_of("rating_changes", saved) == rows_of("rating_changes", again)
    assert len(eloworld.rate(run, system="elo", tune=True, settings=MARGIN)) == 1


@pytest.mark.parametrize(("titles", "size"), [(DUELS, 1), (TEAMS, 2)])
def test_a_saved_run_is_an_import_with_the_best_rows_settings(titles, size, location):
    games = list(scored_games(120, size))
    rules = {"rating.margin": 0.5, "changes.year": {"at": 10, "reset": {"keep": 0.8}}}
    run = import_rows(titles, games, rules, db=location)
    rows = eloworld.rate(run, system="elo", vary={"rating.k": [900, 8, 0]}, save="best")
    assert min(rows, key=lambda row: row["log_loss"])["rating.k"] == 8
    _, saved = eloworld.list_runs(db=location)
    again = import_rows(titles, games, rules | {"rating.k": 8}, db=location)
    for table in ("agents", "games", "seats", "rating_changes", "run_totals"):
        assert rows_of(table, saved) == rows_of(table, again)
    assert saved.config == again.config
    assert eloworld.verify(saved) == []
    with pytest.raises(eloworld.InputError, match="already a run named 'best'"):
        eloworld.rate(run, save="best")


@pytest.mark.parametrize("preset", ["inflation", "race"])
def test_a_simulated_runs_games_can_be_saved(preset, cli):
    change = {"at": 5, "seed": 3, "set": {"rating.k": 9, "timing.game": 0.4}}
    run = eloworld.run(preset, seed=1, agents=16, until=30, settings={"changes.a": change})
    result = cli("rate", "--system", "glicko2", "--save", "kept")
    assert "players enter at their first game" in result.stderr
    _, saved = eloworld.list_runs()
    assert (saved.totals.games, saved.settings.rating.system) == (run.totals.games, "glicko2")
    assert eloworld.verify(saved) == []


@pytest.mark.slow
def test_calibrating_folds_the_margin_into_k():
    games = [(*game[:3], 9 * (game[3] > 50), 9 * (game[3] <= 50)) for game in scored_games(40)]
    eloworld.calibrate(import_rows(DUELS, games, MARGIN), out="world.toml", pairing="fixtures")
    rating = eloworld.load_scenario("world.toml").rating
    assert (rating.k, rating.margin) == (30, 0)
    with open("world.toml", encoding="utf-8") as file:
        assert "K is multiplied by 3," in file.read()


@pytest.mark.slow
def test_a_what_if_folds_it_into_the_k_that_is_asked_about():
    games = [(*game[:3], 9 * (game[3] > 50), 9 * (game[3] <= 50)) for game in scored_games(40)]
    run = import_rows(DUELS, games, MARGIN)
    answer = eloworld.whatif(run, settings={"rating.k": 16}, seeds=2, jobs=1)
    assert {row["setting"] for row in answer} == {"rating.k=48.0"}
    assert "48 for 16" in answer._repr_html_()
    real = next(row for row in answer if row["source"] == "real")
    scores = eloworld.rate(run, system="elo", vary={"rating.k": [10, 16]})
    assert [real["baseline_mean"], real["mean"]] == pytest.approx([s["log_loss"] for s in scores])
