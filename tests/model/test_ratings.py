import random
from statistics import fmean

import pytest

from eloworld import load_scenario
from eloworld.model.curve import expected_points
from eloworld.model.dice import make_dice
from eloworld.model.grades import GradeScale
from eloworld.model.rating_book import RatingBook, Scorecard
from eloworld.model.ratings.base import RatingSystem

SYSTEMS = ["elo", "glicko2", "weng-lin"]
ELO_EXAMPLE = [(1609, 0), (1477, 0.5), (1388, 1), (1586, 1), (1720, 0)]


def book(**rating):
    return RatingBook(load_scenario("classic", {"rating": rating}))


def enrolled(book, rating, games=0):
    standing = Scorecard(0, "", "", rating, games)
    book.enrol(standing)
    return standing


def test_elo_reference_values():
    expected = sum(expected_points(1613 - other) for other, _ in ELO_EXAMPLE)
    assert expected == pytest.approx(2.867, abs=5e-4)
    assert round(1613 + 32 * (2.5 - expected)) == 1601
    elo = book(k=32)
    player = enrolled(elo, 1613)
    for other, points in ELO_EXAMPLE:
        elo.settle(player, enrolled(elo, other), points)
    assert player.rating == pytest.approx(1603.19, abs=0.005)


@pytest.mark.parametrize(
    ("rating", "grade", "k", "differential"),
    [
        (-1e6, "F", 32, 1000),
        (500, "F", 32, 1000),
        (500.001, "E", 24, 800),
        (1500, "D", 16, 600),
        (2000, "C", 8, 400),
        (2500, "B", 4, 200),
        (2500.001, "A", 2, 100),
    ],
)
def test_a_grade_includes_its_top(rating, grade, k, differential):
    assert GradeScale(load_scenario().grades).band(rating) == (grade, k, differential)


@pytest.mark.parametrize(
    ("settings", "newcomer", "veteran"),
    [({}, 64, 16), ({"k": 10}, 10, 10), ({"k": 10, "provisional_k": 40}, 40, 10)],
)
def test_k_is_provisional_for_thirty_games(settings, newcomer, veteran):
    elo = book(**settings)
    settled = elo.settle(enrolled(elo, 1200, games=29), enrolled(elo, 1200, games=30), 1)
    assert settled == (0.5, newcomer, veteran)


@pytest.mark.parametrize("system", ["elo", "weng-lin"])
def test_rating_both_seats_at_once_is_rating_each(system):
    rater = book(system=system)
    both, each = ([enrolled(rater, 987.6, 40), enrolled(rater, 1234.5)] for _ in range(2))
    assert rater.system._settle(*both, 0.5) == RatingSystem._settle(rater.system, *each, 0.5)
    assert [p.rating for p in both] == pytest.approx([p.rating for p in each], abs=1e-10)


def test_glicko2_reference_values():
    glicko = book(system="glicko2").system
    rating, deviation, volatility = glicko.period(
        1500, 200, 0.06, [(1400, 30, 1), (1550, 100, 0), (1700, 300, 0)]
    )
    assert (rating, deviation) == pytest.approx((1464.0507, 151.5165), abs=1e-4)
    assert volatility == pytest.approx(0.0599960, abs=1e-7)
    rating, deviation, volatility = glicko.period(1500, 50, 0.06, [(1500, 50, 0)] * 20)
    assert (rating, deviation) == pytest.approx((1395.6101, 42.8501), abs=1e-4)
    assert volatility == pytest.approx(0.0606207, abs=1e-7)


def test_weng_lin_reference_values():
    weng_lin = book(system="weng-lin")
    winner, loser = enrolled(weng_lin, 1500), enrolled(weng_lin, 1500)
    weng_lin.settle(winner, loser, 1)
    mus = [25 + (p.rating - 1500) / weng_lin.system.points_per_mu for p in (winner, loser)]
    assert mus == pytest.approx([27.63539, 22.36461], abs=1e-5)
    assert (winner.rating_state, loser.rating_state) == pytest.approx((8.06590,) * 2, abs=1e-5)


@pytest.mark.parametrize(("system", "certain"), [("glicko2", [0, 0.06]), ("weng-lin", 0)])
def test_without_doubt_every_scale_is_elos(system, certain):
    players = Scorecard(0, "", "", 1700, 0, certain), Scorecard(0, "", "", 1500, 0, certain)
    assert book(system=system).system.expected(*players) == pytest.approx(expected_points(200))


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("points", [0, 0.5, 1])
@pytest.mark.parametrize("gap", [0, 170, 1e6])
def test_swapping_seats_mirrors_a_result(system, points, gap):
    rater = book(system=system)
    one, other = ([enrolled(rater, 1000, 50), enrolled(rater, 1000 + gap)] for _ in range(2))
    expected, *_ = rater.settle(*one, points)
    mirrored, *_ = rater.settle(*reversed(other), 1 - points)
    assert expected + mirrored == pytest.approx(1)
    assert [p.rating for p in one] == pytest.approx([p.rating for p in other], abs=1e-7)
    assert (one[0].rating - 1000) * (points - expected) >= 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "games"),
    [
        ("glicko2", 300_000),  # its volatility can creep; the others settle early
        ("elo", 15_000),
        ("weng-lin", 15_000),
        pytest.param("elo", 300_000, marks=pytest.mark.exhaustive),
        pytest.param("weng-lin", 300_000, marks=pytest.mark.exhaustive),
    ],
)
def test_many_games_between_equals_stay_bounded(system, games):
    rater, roll, farthest = book(system=system), random.Random(2).random, 0
    first, second = enrolled(rater, 1500), enrolled(rater, 1500)
    for _ in range(games):
        rater.settle(first, second, float(roll() < 0.5))
        farthest = max(farthest, abs(first.rating - 1500))
    assert 10 < farthest < 600


@pytest.mark.slow
@pytest.mark.parametrize("k", [16, 32])
def test_elos_steady_error_is_as_theory_says(k):
    scenario = load_scenario("classic", {"game.dice": "logistic", "rating.k": k})
    elo, dice, chance = RatingBook(scenario), make_dice(scenario), random.Random(3)
    skills = [chance.uniform(0.45, 0.55) for _ in range(100)]
    players = [enrolled(elo, dice.true_rating(skill)) for skill in skills]
    squares = []
    for game in range(120_000):
        a, b = chance.sample(range(100), 2)
        elo.settle(players[a], players[b], dice.play(skills[a], skills[b], chance.random)[2])
        if game > 20_000:
            squares.append((players[a].rating - dice.true_rating(skills[a])) ** 2)
    assert fmean(squares) ** 0.5 == pytest.approx((86.86 * k) ** 0.5, rel=0.05)
