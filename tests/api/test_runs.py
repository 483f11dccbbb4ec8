import gc
import sys

import numpy as np
import pytest

import eloworld
from tests.support.terminal import json_rows


def test_a_run_knows_its_database(location):
    other = eloworld.run("duel", until=5)
    mine = eloworld.run("classic", db=location, until=5)
    assert len(eloworld.standings(mine)) == 75
    assert eloworld.resume(mine, until=10).time == 10
    assert eloworld.list_runs() == [other]
    with pytest.raises(eloworld.InputError, match="is not the run 'classic-1'"):
        eloworld.resume(mine, db="eloworld.db", until=20)


def test_numpy_values_are_taken():
    settings = {"world.width": np.int64(5), "timing": {"game": np.array([1, 3])}}
    scenario = eloworld.load_scenario("flat", settings, agents=np.int64(4), until=np.int64(2))
    assert (scenario.world.width, scenario.timing.game.plain()) == (5, [1, 3])
    assert eloworld.run(scenario, seed=np.int64(7)).totals.joined == 4
    with pytest.raises(eloworld.InputError, match="agents: must be a whole number"):
        eloworld.load_scenario(agents=3.5)


def test_the_callers_interpreter_is_left_as_it_is():
    def settings(_=None):
        return gc.get_threshold(), sys.getswitchinterval()

    during = []
    eloworld.run(until=5, on_progress=lambda _: during.append(settings()))
    assert set(during) == {settings()}


def test_a_kept_progress_keeps_its_totals():
    kept = []
    run = eloworld.run(until=150, on_progress=kept.append)
    assert kept[0].totals.games < kept[-1].totals.games == run.totals.games


def test_standings_over_time_are_the_commands(cli):
    eloworld.run(until=10, seed=1)
    assert eloworld.standings(every=5) == json_rows(cli, "standings", "--every", 5)


def test_equal_ratings_rank_by_id():
    eloworld.run("flat", until=1)
    assert [row["agent_id"] for row in eloworld.standings(at=0)] == list(range(1, 76))


def test_a_run_that_nobody_has_joined_says_so():
    eloworld.run(eloworld.load_scenario("flat", {"cohorts.players.joins_at": 5}), until=1)
    with pytest.raises(eloworld.InputError, match="which nobody has joined yet"):
        eloworld.career(1)
