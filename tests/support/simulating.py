"""Running the engine without a database, and random scenarios to run it on."""

from collections import defaultdict
from types import SimpleNamespace

from hypothesis import strategies as st

from eloworld import load_scenario
from eloworld.engine.records import AgentRow
from eloworld.engine.simulation import Simulation
from eloworld.events import KINDS
from eloworld.model.registry import RATING_SYSTEMS, STRATEGIES

# With times of a few ticks, many events share a tick.
CROWDED_TICKS = {
    "world": {"width": 3, "height": 3},
    "timing": {"seek": [0, 2e-6], "step": [1e-6, 3e-6], "challenge": [0, 2e-6], "game": [0, 3e-6]},
    "memory": {"opponent_time": 4e-6, "rejection_time": 2e-6},
    "until": 150e-6,
}


def simulate(scenario="classic", seed=1, settings=None, stops=(), **options):
    """The log as lists of dicts. At each stop the run is rebuilt from its snapshot."""
    scenario = load_scenario(scenario, settings, **options)
    rows, saved = defaultdict(list), None
    for time in (*stops, scenario.until):
        simulation = Simulation(scenario, seed, saved)
        while simulation.advance(time):
            pass
        batch = simulation.take_batch()
        saved = batch.snapshot
        for event, found in batch.log.rows.items():
            rows[KINDS[event].table] += [event(*row)._asdict() for row in found]
        rows["agents"] += batch.log.retired
    agents = sorted(rows.pop("agents") + batch.present)
    return SimpleNamespace(
        agents=[AgentRow(*row)._asdict() for row in agents],
        games=rows.pop("game_log"),
        totals=batch.log.totals,
        **rows,
    )


def _times(*fixed):
    drawn = [[0.2, 1.5], {"distribution": "exponential", "mean": 0.7}]
    return st.sampled_from([*fixed, *drawn, {"distribution": "normal", "mean": 1, "sd": 0.5}])


DRIFT_TOWARD = {"sd": 50, "half_life": 2, "toward": 1000}
_cohorts = st.fixed_dictionaries(
    {
        "count": st.integers(1, 6),
        "skill": st.sampled_from([0, 1, 0.5, [0, 1]]),
        "rating": st.sampled_from([1000, [200, 2600], [900, 1300], 1_000_000]),
        "strategy": st.sampled_from(sorted(STRATEGIES.built_in)),
        "pickup": st.sampled_from(["worth", "all", "none"]),
        "spite": st.sampled_from([0, 1, [0, 3]]),
    },
    optional={
        "joins_at": st.sampled_from([3, 7.5]),
        "arrivals": st.sampled_from([{"every": 6, "count": 2}, {"rate": 0.4, "until": 20}]),
        "lifetime": st.sampled_from([9, [2, 25]]),
        "learning": st.just({"rate": 0.1, "ceiling": [0.4, 1]}),
        "breaks": st.just({"after_games": [1, 3], "length": [0, 4]}),
        "quitting": st.just({"per_game": 0.05, "per_streak": 0.3, "per_abandon": 0.2}),
        "drift": st.sampled_from([{"sd": 200, "half_life": 5}, DRIFT_TOWARD]),
        "activity": st.sampled_from([3, [0.2, 5]]),
    },
)

queues = st.fixed_dictionaries(
    {
        "window": st.sampled_from([0, 30, 400]),
        "widen": st.sampled_from([0, 20, 300]),
        "consent": st.sampled_from(["both", "either"]),
        "rest": _times(0, 1),
    },
    optional={
        "max_window": st.just(500),
        "wave": st.sampled_from([0.5, 2]),
        "patience": _times(1, 3),
    },
)


@st.composite
def schedules(draw):
    """With the cohorts that they need."""
    pairing = draw(st.sampled_from(["random", "round-robin", "swiss", "fixtures"]))
    if pairing != "fixtures":
        every = draw(st.sampled_from([0.5, 1, 3]))
        return {"schedule": {"pairing": pairing, "every": every, "rounds": 3}}
    fixture = st.tuples(st.sampled_from([0, 1, 1.5, 6]), st.permutations("abcd"), st.booleans())
    fixtures = [
        {"time": time, "first": names[0], "second": names[1], "neutral": neutral}
        for time, names, neutral in draw(st.lists(fixture, min_size=1, max_size=8))
    ]
    roster = [{"name": name, "rating": 1000, "skill_sd": 0.1} for name in "abcd"]
    return {
        "schedule": {"fixtures": fixtures, "repeat": draw(st.sampled_from([None, 6, 10]))},
        "cohorts.listed": {**draw(_cohorts), "roster": roster, "arrivals": None},
    }


_EDITS = [
    {"rating.k": 40, "rating.floor": 1100},
    {"rating.system": "glicko2", "rating.period": 2},
    {"rating.system": "weng-lin"},
    {"rating.period": None, "rating.advantage": 50, "rating.scale": 300},
    {"grades.D": {"k": 50, "differential": 20}, "memory.opponent_time": 1},
    {"timing": {"game": 2.5, "step": 2, "challenge": 0.25}},
    {"world.sight": 1, "game.draw_margin": 0.3, "game.draw_rate": 0.8},
    {"spite": {"timed_items": 1, "estimate": "mean", "time_price": 0.01}},
    {"cohorts.first": {"strategy": "sandbagger", "quitting": {"per_loss": 0.3}}},
    {"cohorts.first": {"arrivals": {"every": 2.5}, "breaks": {"after_games": 2, "length": 3}}},
    {"cohorts.first.arrivals": None},
    {"cohorts.late": {"count": 2, "skill": 0.9, "arrivals": {"rate": 0.3}}},
]


def _changes(edits):
    change = st.fixed_dictionaries(
        {"at": st.sampled_from([0, 3, 6, 7.5, 12.25, 40]), "set": st.sampled_from([{}, *edits])},
        optional={
            "every": st.sampled_from([3, 9]),
            "reset": st.sampled_from([{"toward": 900, "keep": 0.5}, {"keep": 0}]),
            "seed": st.just(5),
        },
    )
    return st.dictionaries(st.sampled_from("abc"), change)


@st.composite
def teams(draw):
    """With the cohorts that they need."""
    sides, size = draw(st.sampled_from([(2, 2), (2, 3), (3, 1), (3, 2)]))
    in_queue = {"queue": draw(queues), "schedule": False, "timing.game": draw(_times(1, 0.25))}
    in_queue["queue"] |= {
        "balance": draw(st.sampled_from(["even", "random"])),
        "party_handicap": 40,
    }
    party = draw(st.integers(1, size))
    return draw(st.sampled_from([in_queue, in_queue, {"schedule.pairing": "random"}])) | {
        "match": {"sides": sides, "size": size},
        "game": {"dice": "logistic", "carry": draw(st.sampled_from([0, 0.5])), "party_bonus": 30},
        "cohorts.solo": {**draw(_cohorts), "count": sides * size},
        "cohorts.parties": {**draw(_cohorts), "party": party, "arrivals": None},
    }


@st.composite
def scenarios(draw):
    kind = draw(st.sampled_from(["flat", "arena", "queue", "league", "teams"]))
    preset = "league" if kind == "teams" else kind
    first, *others = draw(st.lists(_cohorts, min_size=1, max_size=3))
    cohorts = dict.fromkeys(load_scenario(preset).cohorts, False)
    cohorts |= {"first": {**first, "joins_at": 0}} | {f"c{n}": c for n, c in enumerate(others)}
    settings = {
        "until": 30,
        "cohorts": cohorts,
        "world.width": draw(st.sampled_from([1, 3, 9])),
        "world.height": draw(st.sampled_from([1, 4])),
        "world.movement": draw(st.sampled_from(["pursue", "pursue", "drift"])),
        "world.sight": draw(st.sampled_from([None, None, 0, 2])),
        "timing.seek": draw(_times(0, 0.5, 3)),
        "timing.step": draw(_times(1, 0.5)),
        "timing.challenge": draw(_times(0, 0.5, 2)),
        "timing.game": draw(_times(0, 1)),
        "game.dice": draw(st.sampled_from(["slides", "capped", "logistic"])),
        "game.draw_rate": 0.3,
        "rating.system": draw(st.sampled_from(["elo", *sorted(RATING_SYSTEMS.built_in)])),
        "rating.floor": draw(st.sampled_from([None, 990])),
        "memory.opponent_time": draw(st.sampled_from([0, 2, 5])),
        "memory.rejection_time": draw(st.sampled_from([0, 3])),
        "strategies.sandbagger": {"throw_games": 2, "climb_games": 2},
    }
    if preset == "arena":
        settings |= {"items.armor.respawn": 3, "spite.sight": 2}
    if preset == "queue":
        settings |= {"queue": draw(queues), "timing.game": draw(_times(1, 0.25))}
    if kind == "league":
        settings |= draw(schedules())
    if kind == "teams":
        del settings["game.dice"]
        settings |= draw(teams())
    more = [{"queue": {"widen": 75, "wave": 1.5, "patience": 2}}] * 3 if preset == "queue" else []
    if kind == "league":
        more = [{"schedule": {"pairing": "swiss", "every": 2}}, {"game.advantage": -200}]
    if kind == "teams":
        more = [{"game": {"carry": 1, "party_bonus": -50}}]
        more += [{"queue": {"party_handicap": 300, "wave": 1.5}}] * ("queue" in settings)
    return load_scenario(preset, settings | {"changes": draw(_changes(_EDITS + more))})
