"""Imported games of more than two, once they are stored."""

import random

import pytest

import eloworld
from eloworld import InputError
from tests.imports.histories import others_file, write_games
from tests.support.terminal import printed

HEADER = "date,red1,red2,blue1,blue2,red_score,blue_score"


def ratings(run):
    return {row["name"]: row["rating"] for row in eloworld.standings(run)}


def mixed_games(count):
    draw = random.Random(1)
    for number in range(count):
        a, b, c, d = draw.sample(["Ann", "Bo", "Cy", "Di", "Ed", "Flo"], 4)
        b, d = (draw.choice([name, name, ""]) for name in (b, d))
        scores = f"{draw.randrange(4)},{draw.randrange(4)}"
        yield f"2024-03-{1 + number // 10:02},{a},{b},{c},{d},{scores}"


def test_elo_rates_a_side_at_its_mean():
    file = write_games("2024-03-01,Ann,Bo,Cy,Di,10,4", "2024-03-02,Ann,Cy,Bo,,10,7", header=HEADER)
    gain = 20 * (1 - 1 / (1 + 10 ** (10 / 400)))
    expected = {"Ann": 1010 + gain, "Bo": 1010 - gain, "Cy": 990 + gain, "Di": 990}
    assert ratings(eloworld.import_games(file)) == pytest.approx(expected)


@pytest.mark.parametrize("system", ["elo", "glicko2", "weng-lin"])
def test_a_mixed_history_verifies(system, location):
    settings = {"rating.system": system, "changes.x": {"at": 3, "reset": {"keep": 0.5}}}
    file = write_games(*mixed_games(60), header=HEADER)
    run = eloworld.import_games(file, db=location, settings=settings)
    assert (run.totals.games, run.totals.joined) == (60, 6)
    assert not eloworld.verify(run)


def test_scores_and_partners_are_kept(cli):
    rows = "2024-03-01,Ann,Bo,Cy,Di,10,4", "2024-03-02,Ann,,Bo,,7,10"
    cli("import", write_games(*rows, header=HEADER))
    seats = eloworld.query("select score from seats order by seq, side")
    assert [seat["score"] for seat in seats] == [10, 10, 4, 4, 7, 10]
    career = printed(cli("career", "Ann"))
    assert "with Bo against Cy and Di, and won, 10 to 4" in career
    assert "Bo and lost, 7 to 10" in career


def test_each_member_may_have_a_rating():
    file = write_games("Ann,Bo,Cy,,1200,1400,1300", header="w1,w2,l1,l2,r1,r2,r3")
    run = eloworld.import_games(file, columns={"first_rating": "r1+r2", "second_rating": "r3"})
    assert ratings(run) == {"Ann": 1210, "Bo": 1410, "Cy": 1290}


def test_a_plugin_that_rates_only_duels_is_refused():
    @eloworld.register_rating_system("duels-only")
    class DuelsOnly(eloworld.RatingSystem):
        def update(self, player, opponent, points, expected):
            return player.rating, None

    file = write_games(*mixed_games(9), header=HEADER)
    with pytest.raises(InputError, match=r"has no method rate\(sides\)"):
        eloworld.import_games(file, settings={"rating.system": "duels-only"})


@pytest.mark.parametrize(
    ("file", "size", "leader", "rating", "log_loss"),
    [
        ("beach_volleyball_2010.csv", (3_860, 1_380), "Todd Rogers", 1399.467034, 0.64983),
        ("formula1_2023.csv", (22, 22), "Max Verstappen", 1160.987345, 0.63303),
    ],
)
def test_real_files(file, size, leader, rating, log_loss):
    run = eloworld.import_games(others_file(file), skip_bad_rows=True)
    assert (run.totals.games, run.totals.joined) == size
    assert ratings(run)[leader] == max(ratings(run).values()) == pytest.approx(rating, abs=1e-6)
    row = next(row for row in eloworld.metrics(run) if row["name"] == "log_loss")
    assert row["value"] == pytest.approx(log_loss, abs=1e-5)
