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
    },
)


@st.composite
def scenarios(draw):
    preset = draw(st.sampled_from(["flat", "arena"]))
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
    return load_scenario(preset, settings)
