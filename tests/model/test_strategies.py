import gc
import random
from types import FunctionType, ModuleType

import pytest

import eloworld
from eloworld.engine.simulation import Simulation
from eloworld.model.agent import NEVER, Agent, Traits
from eloworld.model.ladder import Ladder
from eloworld.model.registry import STRATEGIES
from eloworld.scenario.sections import Cohort
from tests.support.simulating import CROWDED_TICKS, simulate


@pytest.mark.parametrize("name", STRATEGIES.built_in)
@pytest.mark.parametrize("sight", [None, 1])
class TestContract:
    def settings(self, name, sight):
        return {**CROWDED_TICKS, "world.sight": sight, "cohorts.players.strategy": name}

    @pytest.mark.slow
    def test_it_is_deterministic_and_resumes_exactly(self, name, sight):
        whole = simulate("flat", 1, self.settings(name, sight), agents=20)
        stops = [n * 11e-6 for n in range(1, 13)]
        assert len(whole.games) > 20
        assert simulate("flat", 1, self.settings(name, sight), stops, agents=20) == whole

    @pytest.mark.slow
    def test_no_true_skill_can_be_reached_from_what_it_is_given(self, name, sight):
        simulation = Simulation(eloworld.load_scenario("flat", self.settings(name, sight)), 1)
        simulation.advance(20e-6)
        world = simulation.world
        skills = {traits.skill for traits in world.traits.values()}
        field = simulation._population._matchmaker._field
        reached, queue = {}, [world.strategies[name], field, *world.agents.values()]
        while queue:
            thing = queue.pop()
            if id(thing) not in reached and not isinstance(thing, type | ModuleType | FunctionType):
                reached[id(thing)] = thing
                queue += gc.get_referents(thing)
        assert not any(isinstance(thing, Traits | Cohort) for thing in reached.values())
        assert skills.isdisjoint(thing for thing in reached.values() if isinstance(thing, float))


def player(rating, whim=0.0):
    return Agent(int(rating), "", "", "", whim, 0, 0, rating, 0, 0, NEVER, differential=300)


def strategy(name):
    return STRATEGIES.built_in[name](eloworld.load_scenario().strategies)


@pytest.mark.parametrize(
    ("name", "others", "sought"),
    [
        ("climber", [700, 701, 960, 1050, 1299, 1300], 1299),
        ("farmer", [700, 701, 960, 1050, 1299, 1300], 701),
        ("peer", [700, 701, 960, 1050, 1299, 1300], 960),
        ("sandbagger", [701, 1299], 701),
        ("protector", [949, 950], 950),
        ("protector", [949, 1300], None),
        ("random", [9000], 9000),
    ],
)
def test_whom_each_seeks(name, others, sought):
    field, me = Ladder(random.random), player(1000)
    for agent in (me, *map(player, others)):
        field.add(agent)
    target = strategy(name).seek(me, field)
    assert (target and target.rating) == sought


@pytest.mark.parametrize(
    ("name", "challenger", "whim", "answer"),
    [
        ("climber", 701, 0, (True, "differential")),
        ("climber", 700, 0, (False, "differential")),
        ("climber", 700, 1, (True, "whim")),
        ("protector", 949, 1, (False, "protection")),
        ("protector", 950, 0, (True, "differential")),
        ("random", 9000, 0, (True, "open")),
    ],
)
def test_whom_each_accepts(name, challenger, whim, answer):
    field = Ladder(random.random)
    assert strategy(name).answer(player(1000, whim), player(challenger), field) == answer


def test_a_sandbagger_throws_and_climbs_by_turns():
    settings = {
        "world": {"width": 2, "height": 2},
        "cohorts.players": {"count": 4, "skill": 0.2},
        "cohorts.cheat": {"count": 1, "skill": 0.9, "strategy": "sandbagger"},
        "strategies.sandbagger": {"throw_games": 2, "climb_games": 3},
    }
    games = simulate("flat", 1, settings, until=100).games
    own = [g for g in games if 5 in (g["challenger_id"], g["opponent_id"])][:10]
    points = [g["result"] if g["challenger_id"] == 5 else 1 - g["result"] for g in own]
    assert points == [0, 0, 1, 1, 1] * 2
    assert [g["thrown_by"] is not None for g in own] == [not p for p in points]
