"""Rating games of teams, against worked answers and openskill."""

import random
from math import sqrt

import pytest
from openskill.models import PlackettLuce

from eloworld import load_scenario
from eloworld.model.curve import expected_points
from eloworld.model.rating_book import RatingBook, Scorecard


def seated(ratings, **settings):
    book = RatingBook(load_scenario("race", {"rating": settings}))
    teams = [[Scorecard(0, "", "", rating, 0) for rating in side] for side in ratings]
    for team in teams:
        for player in team:
            book.enrol(player)
    return book, teams


def ratings_of(teams):
    return [player.rating for team in teams for player in team]


def test_elo_rates_a_side_at_its_mean_and_gives_each_its_own_k():
    book, teams = seated([[1300, 1500], [1000, 1000, 1000]], k=22, provisional_k=44)
    teams[0][1].games = 100
    book.settle_sides(teams, [2, 1], 0, False)
    assert ratings_of(teams) == pytest.approx([1260, 1480, 1040, 1040, 1040])


def test_elo_averages_over_the_other_sides_and_a_tie_counts_half():
    book, teams = seated([[1400], [1000], [1000]], k=22)
    settled = book.settle_sides(teams, [2, 1, 2], 0, False)
    assert [each.side.points for each in settled] == [0.25, 1, 0.25]
    assert ratings_of(teams) == pytest.approx([1385.5, 1015.5, 999])
    assert [(p.wins, p.draws, p.losses, p.points) for [p] in teams] == [
        (0, 0, 1, 0.25),
        (1, 0, 0, 1),
        (0, 0, 1, 0.25),
    ]


@pytest.mark.parametrize("system", ["elo", "glicko2", "weng-lin"])
@pytest.mark.parametrize(("points", "ranks"), [(1, [1, 2]), (0.5, [1, 1]), (0, [2, 1])])
def test_a_duel_is_two_sides_of_one(system, points, ranks):
    (book, teams), (_, [[first], [second]]) = (
        seated([[1300], [1450]], system=system, advantage=40) for _ in range(2)
    )
    [settled, _] = book.settle_sides(teams, ranks, 0, False)
    assert settled.side.expected == pytest.approx(book.settle(first, second, points)[0])
    assert ratings_of(teams) == pytest.approx([first.rating, second.rating])
    assert teams[0][0].rating_state == pytest.approx(first.rating_state)


@pytest.mark.parametrize(
    ("size", "ranks"), [(5, [2, 1]), (2, [1, 1]), (1, [3, 1, 4, 2]), (2, [1, 2, 2])]
)
def test_weng_lin_is_openskills_team_update(size, ranks):
    dice = random.Random(1)
    ratings = [[dice.gauss(1400, 150) for _ in range(size)] for _ in ranks]
    book, teams = seated(ratings, system="weng-lin")
    for team in teams:
        for player in team:
            player.rating_state = dice.uniform(1, 8)
    model = PlackettLuce(beta=size * PlackettLuce().beta)
    unit = book.system.points_per_mu * sqrt(2 / len(ranks))
    theirs = [[model.rating(p.rating / unit, p.rating_state) for p in team] for team in teams]
    theirs = [player for team in model.rate(theirs, ranks=ranks) for player in team]
    book.settle_sides(teams, ranks, 0, False)
    assert ratings_of(teams) == pytest.approx([player.mu * unit for player in theirs])
    sigmas = [player.rating_state for team in teams for player in team]
    assert sigmas == pytest.approx([player.sigma for player in theirs])


@pytest.mark.parametrize("system", ["glicko2", "weng-lin"])
def test_with_no_doubt_left_the_forecast_is_elos(system):
    book, teams = seated([[1300, 1700], [1400, 1400]], system=system)
    for player in (*teams[0], *teams[1]):
        player.rating_state = 0.0 if system == "weng-lin" else [0.0, 0.06]
    assert book.system.forecast(*teams) == pytest.approx(expected_points(100))
