import pytest

from eloworld import load_scenario
from eloworld.model.agent import NEVER, Agent, Traits
from eloworld.model.dice import make_dice
from eloworld.model.resources import Resources, worth_timing
from eloworld.model.spite import Appraiser, Item, Kit
from eloworld.scenario.limits import TICKS_PER_UNIT as UNIT
from tests.support.simulating import simulate

FULL = {"health": 1, "armor": 1, "weapon": 1, "ammo": 1}


def values(settings=None):
    return {
        kind.name: kind.spite_value for kind in Resources(load_scenario("duel", settings)).kinds
    }


class Scene:
    """One agent at (0, 0), among items at given cells."""

    def __init__(self, cells, levels=FULL, spite=1, pickup="worth", settings=None):
        scenario = load_scenario("duel", settings)
        resources = Resources(scenario)
        kinds = {kind.name: kind for kind in resources.kinds}
        self.items = [Item(n, kinds[name], *cell) for n, (name, cell) in enumerate(cells, 1)]
        self.appraiser = Appraiser(scenario, resources, self.items)
        self.kit = Kit(pickup, resources.levels_of(levels))
        self.me, self.traits = at(0, 0), Traits(0.5, 0.5, 0, 0, 0, 0, 0, 0, spite)

    def choose(self, opponents=1, target=None, time=0):
        now = round(time * UNIT)
        return self.appraiser.choose(self.me, self.traits, self.kit, target, opponents, now)

    def see_taken(self, item, back_at):
        item.returns_at = back_at * UNIT
        self.appraiser.witness(self.kit, item)


def at(x, y):
    return Agent(1, "", "", "", 0, x, y, 0, 0, 0, NEVER)


def test_a_gain_is_the_sum_of_ten_games_odds():
    scenario = load_scenario("duel")
    expected = make_dice(scenario).expected

    def points(armor):
        def boost(game):
            health, ammo = max(1 - 0.1 * game, 0), 0.5 - 0.02 * game
            return 0.12 * (health - 1) + 0.12 * max(armor - 0.1 * game, 0) + 0.01 * (ammo - 0.5)

        return sum(expected(0.5 + boost(game), 0.5) for game in range(10))

    armor = next(kind for kind in Resources(scenario).kinds if kind.name == "armor")
    assert armor.gains["fresh"] == pytest.approx(points(0.5) - points(0))
    assert armor.gains["equipped"] == 0
    assert armor.spite_value == max(armor.gains.values())


def test_the_mean_weighs_the_archetypes():
    gains = Resources(load_scenario("duel")).kinds[0].gains
    settings = {"spite.estimate": "mean", "spite.weights.hurt": 2}
    assert values(settings)["health"] == pytest.approx((sum(gains.values()) + gains["hurt"]) / 4)


def test_ammo_is_worth_little():
    worth = values()
    assert worth.pop("ammo") < min(worth.values()) / 5


def test_a_weight_changes_the_ranking():
    worth = values({"resources.ammo.weight": 0.3})
    assert max(worth, key=worth.get) == "ammo"
    for settings, is_timed in (({}, False), ({"resources.ammo.weight": 0.3}, True)):
        scenario = load_scenario("duel", settings)
        assert ("ammo" in worth_timing(Resources(scenario).kinds, scenario)) == is_timed


def test_at_full_armor_it_takes_armor_in_a_duel_and_leaves_it_among_ten():
    scene = Scene([("armor", (2, 0))])
    errand = scene.choose(opponents=1)
    assert (errand.own_gain, errand.time_cost, errand.spiteful) == (0, pytest.approx(0.3), True)
    assert errand.spite_gain == values()["armor"]
    assert scene.choose(opponents=10) is None
    assert scene.choose(opponents=0) is None
    assert Scene([("armor", (2, 0))], spite=0).choose() is None


def test_a_needed_item_is_not_spiteful():
    assert not Scene([("armor", (1, 0))], levels={}).choose().spiteful


@pytest.mark.parametrize(("target", "steps"), [(None, 3), ((5, 0), 0), ((0, 1), 5), ((3, 0), 0)])
def test_the_detour_is_the_extra_way(target, steps):
    errand = Scene([("powerup", (3, 0))]).choose(target=target and at(*target))
    assert errand.time_cost == pytest.approx(0.15 * steps)


def test_all_takes_the_nearest_whatever_it_is():
    assert Scene([("powerup", (3, 0)), ("ammo", (2, 2))], pickup="all").choose().item_id == 2


def test_it_sets_out_for_a_timed_item_to_arrive_as_it_returns():
    scene = Scene([("powerup", (8, 0))], settings={"spite": {"max_wait": 0.5, "time_price": 0.05}})
    assert scene.choose() is None  # there, but out of sight
    scene.see_taken(scene.items[0], back_at=100)
    assert scene.choose(time=92) is None
    assert scene.choose(time=92.5).time_cost == pytest.approx(0.05 * 8.5)


def test_it_does_not_know_when_an_item_taken_unseen_returns():
    scene = Scene([("powerup", (1, 0))])
    scene.items[0].returns_at = UNIT
    assert scene.choose(time=0.9) is None
    assert scene.choose(time=1).item_id == 1


def test_only_the_three_most_valuable_are_timed_and_the_best_is_haunted():
    scene = Scene([(name, (9, n)) for n, name in enumerate(values())])
    assert scene.appraiser.haunt(scene.me, scene.kit) is None
    for item in scene.items:
        scene.see_taken(item, back_at=50)
    ranking = sorted(values(), key=values().get, reverse=True)
    assert {scene.items[i - 1].kind.name for i in scene.kit.timers} == set(ranking[:3])
    assert scene.appraiser.haunt(scene.me, scene.kit).kind.name == ranking[0]


def test_spite_0_never_gives_a_spiteful_pickup():
    spiteful = {1: 0, 2: 0}
    for seed in range(3):
        log = simulate("duel", seed)
        assert len([game for game in log.games if game["ended_at"] > 900]) > 5
        assert {pickup["agent_id"] for pickup in log.pickups} == {1, 2}
        for pickup in log.pickups:
            spiteful[pickup["agent_id"]] += pickup["spiteful"]
    assert spiteful[1] > 50
    assert spiteful[2] == 0


@pytest.mark.slow
def test_spiteful_pickups_per_agent_fall_as_opponents_rise():
    def per_agent(agents):
        logs = [simulate("arena", seed, agents=agents, until=500) for seed in range(4)]
        return sum(log.totals.spiteful_pickups for log in logs) / agents

    assert per_agent(2) > per_agent(4) > per_agent(12)


def test_a_crowd_on_one_cell_takes_an_item_once_for_each_respawn():
    settings = {
        "world": {"width": 1, "height": 1},
        "timing": {"step": 1e-6, "game": 0},
        "cohorts.plain.pickup": "all",
        "items": dict.fromkeys(["health", "weapon", "ammo", "powerup"], False),
        "items.armor": {"count": 1, "respawn": 10e-6},
    }
    pickups = simulate("arena", 1, settings, until=50e-6).pickups
    assert [round(pickup["time"] * UNIT) for pickup in pickups] == [0, 10, 20, 30, 40]


def test_items_that_nobody_takes_leave_the_moves_as_they_were():
    ignoring = {"cohorts.plain.pickup": "none", "cohorts.spiteful.pickup": "none"}
    log = simulate("duel", 1, ignoring, until=200)
    without = dict.fromkeys(values(), False)
    assert not log.pickups
    assert (
        log.moves == simulate("duel", 1, {"items": without, "resources": without}, until=200).moves
    )
