import random
from collections import Counter

import pytest

from eloworld import load_scenario
from eloworld.model.curve import expected_points
from eloworld.model.dice import make_dice


def dice(kind, **settings):
    return make_dice(load_scenario("classic", {"game": {"dice": kind, **settings}}))


@pytest.mark.parametrize(
    ("skills", "slides", "capped"),
    [
        ((0.5, 0.5), (0.32, 0.36, 0.32), (0.32, 0.36, 0.32)),
        ((0.6, 0.4), (0.8125, 1 / 6, 1 / 48), (0.5, 0.3125, 0.1875)),
        ((0.8, 0.2), (1, 0, 0), (0.75, 0.21875, 0.03125)),
        ((0.9, 0.9), (0, 1, 0), (0, 1, 0)),
        ((1, 1), (0, 1, 0), (0, 1, 0)),
        ((1, 0), (1, 0, 0), (0.9, 0.1, 0)),
    ],
)
def test_the_closed_form_gives_the_reference_odds(skills, slides, capped):
    assert dice("slides").odds(*skills) == pytest.approx(slides, abs=1e-12)
    assert dice("capped").odds(*skills) == pytest.approx(capped, abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["slides", "capped", "logistic"])
@pytest.mark.parametrize("skills", [(0.5, 0.5), (0.6, 0.4), (0, 0.1), (0.93, 1), (0, 0), (1, 0)])
def test_rolls_follow_the_closed_form(kind, skills):
    game, roll, count = dice(kind, draw_rate=0.3), random.Random(1).random, 20_000
    results = Counter(game.play(*skills, roll)[2] for _ in range(count))
    shares = [results[points] / count for points in (1, 0.5, 0)]
    assert shares == pytest.approx(game.odds(*skills), abs=4 * 0.5 / count**0.5)
    assert game.odds(*skills) == pytest.approx(game.odds(*reversed(skills))[::-1])


@pytest.mark.parametrize("draw_rate", [0, 0.4, 1])
def test_a_logistic_game_pays_what_the_true_ratings_expect(draw_rate):
    game = dice("logistic", draw_rate=draw_rate)
    win, draw, loss = game.odds(0.55, 0.5)
    assert game.true_rating(0.55) - game.true_rating(0.5) == pytest.approx(120)
    assert win + draw / 2 == pytest.approx(expected_points(120))
    assert loss > -1e-12
    assert game.odds(0.3, 0.3)[1] == pytest.approx(draw_rate)
