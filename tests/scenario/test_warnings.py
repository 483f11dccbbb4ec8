"""Keys that clash, have no effect or would give a false label."""

from pathlib import Path

import pytest

import eloworld
from eloworld import InputError, load_scenario
from eloworld.errors import collecting_warnings
from eloworld.scenario.overrides import parse_assignments
from eloworld.sweeps.grid import make_grid
from eloworld.sweeps.values import parse_varied


def warnings_of(preset, *assignments, **options):
    with collecting_warnings() as found:
        load_scenario(preset, parse_assignments(assignments), **options)
    return found


def grid_warnings(preset, *varied, **options):
    with collecting_warnings() as found:
        make_grid(preset, parse_varied(varied), 1, **options)
    return list(dict.fromkeys(found))


@pytest.mark.parametrize(
    ("assignments", "options", "warning"),
    [
        (["rating.k=8", "rating.k=16"], {}, "rating.k is set twice: 8 is ignored, and 16 is used"),
        (["rating={k=8}", "rating.k=16"], {}, "rating.k is set twice: 8 is ignored"),
        (["until=5"], {"until": 9}, "until is set twice: 5 is ignored, and 9 is used"),
        (["cohorts.low.count=50"], {"agents": 30}, "cohorts.low.count is 15, not 50"),
        (["rating.system=glicko2", "rating.k=8"], {}, "rating.k has no effect: rating.system is"),
        (["rating.k=8", "grades.A.k=1"], {}, "grades.A.k has no effect"),
        (["rating.tau=1"], {}, "rating.tau has no effect"),
        (["game.draw_rate=0.5"], {}, "game.draw_rate has no effect: game.dice is slides"),
        (["spite.time_price=1"], {}, "has no items"),
        (["strategies.protector.margin=1"], {}, "no cohort has the strategy protector"),
    ],
)
def test_a_key_that_is_not_used_is_named(assignments, options, warning):
    [found] = warnings_of("classic", *assignments, **options)
    assert warning in found


def test_keys_that_agree_or_count_pass_quietly():
    assert warnings_of("classic", "rating.k=8", "rating.k=8.0", "rating={floor=5}") == []
    assert grid_warnings("classic", "rating.k=8,16", "world.width=5,9", agents=9) == []


def test_the_command_prints_a_warning_and_goes_on(cli):
    result = cli("run", "--until", 1, "--set", "rating.k=8", "--set", "rating.k=16")
    assert result.stderr.count("warning: rating.k is set twice") == 1
    assert eloworld.list_runs()[0].settings.rating.k == 16


@pytest.mark.parametrize(
    ("varied", "options"),
    [
        (["cohorts.players.count=5,10"], {"agents": 8}),
        (["rating={k=8},{k=16}", "rating.k=32,64"], {}),
        (["cohorts.players.arrivals.every=5,9", "cohorts.players.arrivals.rate=1,2"], {}),
    ],
)
def test_a_false_label_is_refused(varied, options):
    with pytest.raises(InputError, match="would not use the value that labels them"):
        grid_warnings("flat", *varied, **options)


def test_settings_that_cannot_differ_are_named():
    Path("club.csv").write_text("name,rating\nfirst,1500\nsecond,1600\n")
    assert grid_warnings("flat", "rating.k=8,8.0") == [
        "the settings rating.k=8 and rating.k=8.0 are the same"
    ]
    assert grid_warnings("flat", "rating.k=8,16", "rating.system=elo,glicko2") == [
        "rating.k has no effect where rating.system is glicko2"
    ]
    roster = {"cohorts.players.roster": "club.csv"}
    assert grid_warnings("flat", "cohorts.players.count=5,9", fixed=roster)[:1] == [
        "cohorts.players.count has no effect: the roster gives the cohort's size"
    ]


def test_only_the_real_controls_keep_smurfs_out(sqlite):
    [warning] = grid_warnings("smurfs", "cohorts.smurfs.count=0,2")
    assert "still arrive" in warning and "cohorts.smurfs=false" in warning
    without, kept = make_grid("smurfs", parse_varied(["cohorts.smurfs=false,true"]), 1).settings
    assert ("smurfs" in without.scenario.cohorts, kept.scenario) == (False, load_scenario("smurfs"))
    closed = {"cohorts.smurfs": {"joins_at": 0, "arrivals": {"rate": 0}}}
    run = eloworld.run(load_scenario("smurfs", closed, agents=10), db=sqlite, until=100)
    assert run.totals.joined == 10


def test_short_lives_do_not_hide_a_crowd():
    flood = {"arrivals": {"every": 0.001, "count": 100_000}, "lifetime": 0.001}
    with pytest.raises(InputError, match="agents would be present at once"):
        load_scenario("classic", {"cohorts.low": flood})
