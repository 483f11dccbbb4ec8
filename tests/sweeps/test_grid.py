import pytest

from eloworld.errors import InputError
from eloworld.scenario.loading import load_scenario
from eloworld.sweeps.grid import make_grid
from eloworld.sweeps.values import parse_varied


@pytest.mark.parametrize(
    ("listed", "values"),
    [
        ("16, 32", ["16", "32"]),
        ("[1,2],[3, 4],0", ["[1,2]", "[3, 4]", "0"]),
        ("{every=5,count=2},none", ["{every=5,count=2}", "none"]),
        ("[[0,0],[1,1]],[[2,2]]", ["[[0,0],[1,1]]", "[[2,2]]"]),
        (r""" "a,]\",b",'c,d' """, [r'"a,]\",b"', "'c,d'"]),
        ("O'Brien,D'Arcy", ["O'Brien", "D'Arcy"]),
    ],
)
def test_values_may_hold_commas(listed, values):
    assert parse_varied([f"key={listed}"]) == {"key": values}


@pytest.mark.parametrize("options", [["k"], ["=1"], ["k="], ["k=1,,2"], ["k=1", "k=2"]])
def test_a_malformed_option_is_refused(options):
    with pytest.raises(InputError):
        parse_varied(options)


def test_every_setting_gets_every_seed_and_is_what_run_would_load():
    varied = parse_varied(["rating.k=16,32", 'game.dice="capped",logistic'])
    grid = make_grid("classic", varied, 3, {"world.width": 9}, until=5, agents=12)
    assert [seed for seed, _ in grid] == [1] * 4 + [2] * 4 + [3] * 4
    third = grid.settings[2]
    assert third.labels == {"rating.k": "32", "game.dice": "capped"}
    alone = {"world.width": 9, "rating.k": 32, "game.dice": "capped"}
    assert third.scenario == load_scenario("classic", alone, until=5, agents=12)


def test_only_the_seeds_leave_the_digest_alone():
    def digest(values, seeds, **options):
        return make_grid("classic", {"rating.k": values}, seeds, **options).definition()["digest"]

    assert digest([8, 16], 2) == digest([8, 16], 9)
    assert len({digest([8], 2), digest([9], 2), digest([8], 2, until=7)}) == 3
