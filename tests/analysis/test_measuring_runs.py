"""Metrics of simulated runs, against replays, SciPy and networkx, and in worlds at the edge."""

import tracemalloc
from collections import Counter, defaultdict
from math import isfinite

import networkx as nx
import numpy as np
import pytest
from scipy.stats import spearmanr

import eloworld
from eloworld.analysis.metrics import survey
from eloworld.analysis.metrics.built_in import (
    agent_metrics,
    compute_metrics,
    load_metrics,
    store_metrics,
)
from eloworld.analysis.metrics.registry import METRICS, base_name
from eloworld.analysis.sampling import network, sample
from eloworld.analysis.sampling.groups import group_of
from eloworld.analysis.sampling.network import Network
from eloworld.errors import InputError, NotFoundError
from eloworld.events import Move
from eloworld.history.log import LogReader
from eloworld.history.playback import Playback
from eloworld.runs.lifecycle import Plan
from eloworld.scenario.loading import PRESETS
from eloworld.store import schema
from eloworld.store.metric_rows import read_metrics
from eloworld.store.runs.catalog import find_run, update_run
from eloworld.store.runs.deletion import delete_run
from eloworld.store.runs.status import HALF_DELETED

pytestmark = pytest.mark.slow

TURNOVER = {"cohorts.members.lifetime": [5, 60], "cohorts.members.arrivals": {"rate": 2}}


def simulate(database, preset="classic", settings=None, **options):
    return eloworld.run(eloworld.load_scenario(preset, settings, **options), db=database, seed=1)


def overall(rows):
    """Everybody's values, by time and name."""
    values = defaultdict(dict)
    for row in rows:
        if row.cohort is None and row.grade is None:
            values[row.time][row.name] = row.value
    return values


def count_rows(database):
    return eloworld.query("select count(*) as n from metrics", db=database)[0]["n"]


@pytest.mark.parametrize("preset, settings", [("classic", {}), ("inflation", TURNOVER)])
def test_each_sample_agrees_with_a_replay(sqlite, preset, settings):
    run = simulate(sqlite, preset, settings, until=200)
    assert len(eloworld.query("select time from keyframes", db=sqlite)) >= 2
    samples, playback = overall(compute_metrics(sqlite, run)), Playback(sqlite, run)
    assert list(samples) == list(range(0, 201, 10))
    for time, values in samples.items():
        playback.skip_to(time)
        agents = list(playback.moment.agents.values())
        ratings = [agent.rating for agent in agents]
        expected = {
            "agents": len(agents),
            "mean_rating": np.mean(ratings),
            "rating_sd": np.std(ratings),
            "distance_from_centre": np.mean([np.hypot(a.x - 24.5, a.y - 9.5) for a in agents]),
            "groups": max(group_of(playback.moment).values()),
        }
        if preset == "classic":
            expected["skill_correlation"] = spearmanr([a.skill for a in agents], ratings).statistic
        assert {name: values[name] for name in expected} == pytest.approx(expected)


def test_final_values_under_turnover_agree_with_sql(database):
    run = simulate(database, "inflation", TURNOVER, until=120)
    values = overall(compute_metrics(database, run))[120]
    (expected,) = eloworld.query(
        """select
            (select avg(rating - true_rating) from agents where left_at is null) as rating_bias,
            (select avg(wins + draws / 2.0) from agents) as points_per_agent,
            (select count(*) from games) as games,
            (select count(*) from rejections) as rejections,
            (select avg((points - expected) * (points - expected)) from rating_changes)
                as brier_score""",
        db=database,
    )
    assert run.totals.retired > 100
    assert {name: values[name] for name in expected} == pytest.approx(expected)


def test_skill_with_items_is_the_agents_own_and_not_its_kits(sqlite):
    settings = {"game.dice": "logistic", "cohorts.plain.learning": {"rate": 0}}
    run = simulate(sqlite, "arena", settings, until=100)
    for values in overall(compute_metrics(sqlite, run)).values():
        assert values["rating_bias"] == pytest.approx(values["mean_rating"] - 1400)


def test_the_network_agrees_with_networkx(sqlite):
    run = simulate(sqlite, agents=30, until=250)
    opponents = defaultdict(list)
    for row in eloworld.query("select * from rating_changes order by seq", db=sqlite):
        opponents[row["agent_id"]].append(row["opponent_id"])
    assert max(map(len, opponents.values())) > 50
    ties = [(agent, other) for agent, others in opponents.items() for other in others[-50:]]
    graph = nx.MultiDiGraph(ties + [tie[::-1] for tie in ties])
    weighted = nx.Graph((*tie, {"weight": n}) for tie, n in Counter(graph.edges()).items())
    agents = {row["agent_id"]: row for row in agent_metrics(sqlite, run).dicts()}
    nx.set_node_attributes(graph, agents)
    communities = nx.utils.groups({agent: agents[agent]["community"] for agent in graph})
    expected = {
        "rating_assortativity": nx.numeric_assortativity_coefficient(graph, "rating"),
        "cohort_assortativity": nx.attribute_assortativity_coefficient(graph, "cohort"),
        "modularity": nx.community.modularity(weighted, communities.values()),
        "partners": sum(len(set(others[-50:])) for others in opponents.values()) / 30,
    }
    values = overall(compute_metrics(sqlite, run))[250]
    assert {name: values[name] for name in expected} == pytest.approx(expected)
    capital = {agent: agents[agent]["social_capital"] for agent in graph}
    assert capital == pytest.approx(nx.effective_size(weighted))


def test_values_do_not_depend_on_the_database_or_on_keyframes(sqlite, postgres_url):
    with eloworld.open_database(postgres_url, create=True) as postgres:
        expected = compute_metrics(postgres, simulate(postgres, "inflation", TURNOVER, until=120))
    run = simulate(sqlite, "inflation", TURNOVER, until=120)
    with sqlite.write() as connection:
        assert connection.execute(schema.keyframes.delete()).rowcount
    assert compute_metrics(sqlite, run) == expected


def test_memory_does_not_grow_with_a_run_under_turnover(sqlite):
    settings = {"cohorts.members.lifetime": 4, "cohorts.members.arrivals": {"rate": 10}}

    def peak(until):
        run = simulate(sqlite, "inflation", settings, until=until)
        survey.survey_run(sqlite, run)  # fills the caches of the interpreter and the libraries
        tracemalloc.start()
        try:
            survey.survey_run(sqlite, run)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1000) < 1.3 * peak(250)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_gives_one_finite_value_or_null_for_each_key(sqlite, preset):
    run = simulate(sqlite, preset, until=20)
    rows = compute_metrics(sqlite, run)
    assert len({row[:4] for row in rows}) == len(rows)
    assert all(row.time == 20 if row.value is None else isfinite(row.value) for row in rows)
    assert overall(rows)[20]["games"] == run.totals.games


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "settings, expected",
    [
        ({"count": 1}, {"groups": 1, "brier_score": None, "relative_points": None}),
        ({"count": 1}, {"modularity": None, "communities": 0, "social_capital": 0}),
        ({"skill": 0.1}, {"skill_correlation": None, "cohort_assortativity": None}),
        ({"lifetime": 1}, {"agents": 0, "mean_rating": None, "groups": 0}),
        ({"joins_at": 99}, {"agents": 0, "games_per_agent": None, "games": 0}),
        ({"rating": [-1e9, 1e9], "whim": 1}, {"rejections": 0}),
    ],
)
def test_worlds_at_the_edge(sqlite, settings, expected):
    settings = {f"cohorts.players.{key}": value for key, value in settings.items()}
    values = overall(compute_metrics(sqlite, simulate(sqlite, "flat", settings, until=20)))[20]
    assert {name: values[name] for name in expected} == expected


def test_a_run_of_one_tick_and_a_queued_one(sqlite):
    assert list(overall(compute_metrics(sqlite, simulate(sqlite, until=1e-6)))) == [0, 1e-6]
    with sqlite.write() as connection:
        Plan(eloworld.load_scenario()).enqueue(connection)
    stored = count_rows(sqlite)
    assert overall(load_metrics(sqlite, find_run(sqlite)))[0]["agents"] == 0
    assert count_rows(sqlite) == stored


def test_without_moves_places_are_known_only_at_the_start_and_end(sqlite):
    full = overall(compute_metrics(sqlite, simulate(sqlite, until=100)))
    run = simulate(sqlite, "classic", {"record.moves": False}, until=100)
    bare = overall(compute_metrics(sqlite, run))
    assert [time for time in bare if "groups" in bare[time]] == [0, 100]
    assert (bare[0], bare[100]) == (full[0], full[100])


def test_a_crowds_network_is_measured_less_often(sqlite, monkeypatch):
    run = simulate(sqlite, agents=600, until=10)
    samples = overall(compute_metrics(sqlite, run))
    assert [time for time in samples if "partners" in samples[time]] == [0, 2.5, 5, 7.5, 10]
    assert samples[10]["modularity"] > 0
    monkeypatch.setattr(sample, "MOST_IN_COMMUNITIES", 1)
    assert overall(compute_metrics(sqlite, run))[10]["communities"] is None


def test_each_metric_alone_has_the_values_that_it_has_among_all(sqlite):
    run = simulate(sqlite, "arena", until=10)
    rows = compute_metrics(sqlite, run)
    for name in METRICS.built_in:
        assert compute_metrics(sqlite, run, [name]) == [
            r for r in rows if base_name(r.name) == name
        ]


@pytest.mark.parametrize(
    "name, needed",
    [
        ("mean_rating", set()),
        ("distance_from_centre", {Move}),
        ("groups", {Move, "find_groups"}),
        ("partners", {"Network"}),
        ("modularity", {"Network", "communities"}),
    ],
)
def test_only_the_parts_that_a_metric_needs_are_computed(sqlite, monkeypatch, name, needed):
    run, used = simulate(sqlite, until=10), set()

    def watch(owner, attribute):
        original = getattr(owner, attribute)

        def watched(*arguments):
            if owner is not LogReader or arguments[1] is Move:
                used.add(Move if owner is LogReader else attribute)
            return original(*arguments)

        monkeypatch.setattr(owner, attribute, watched)

    watch(LogReader, "columns")
    watch(Network, "communities")
    watch(sample, "find_groups")
    watch(sample, "Network")
    assert {row.name for row in load_metrics(sqlite, run, names=[name], start=1)} == {name}
    assert used == needed
    assert count_rows(sqlite) == 0


@pytest.mark.parametrize("preset", ["arena", "squads"])
def test_a_metric_alone_has_the_values_that_it_has_among_all(sqlite, preset):
    run = simulate(sqlite, preset, until=15)
    together = compute_metrics(sqlite, run)
    for name in METRICS.built_in:
        its_own = [row for row in together if base_name(row.name) == name]
        assert compute_metrics(sqlite, run, [name]) == its_own, name


@pytest.mark.parametrize("agents", [40, network.MOST_DENSE + 1, network.ROWS_AT_ONCE + 50])
def test_social_capital_is_networkxs_at_any_size(agents):
    ids, random = np.arange(1, agents + 1), np.random.default_rng(1)
    opponents = (ids[:, None] - 1 + random.integers(1, 12, (agents, 4))) % agents + 1
    graph = nx.Graph((one, other) for one, met in zip(ids, opponents, strict=True) for other in met)
    sizes = nx.effective_size(graph)
    assert Network(ids, opponents).effective_sizes() == pytest.approx([sizes[each] for each in ids])


@pytest.mark.parametrize("seed", range(40))
def test_communities_are_those_of_networkx(seed):
    random = np.random.default_rng(seed)
    agents, reach, games = random.integers((2, 2, 1), (400, 60, 30))
    ids = np.arange(1, agents + 1)
    opponents = (
        ids[:, None] + random.integers(min(reach, agents - 1), size=(agents, games))
    ) % agents + 1
    opponents[random.random(agents) < 0.2] = 0  # some are left without ties
    met = np.column_stack([ids.repeat(games), opponents.ravel()])
    ties = Counter(map(tuple, np.sort(met[met.all(axis=1)]).tolist()))
    graph = nx.empty_graph(sorted({end for tie in ties for end in tie}))
    graph.add_weighted_edges_from((*tie, weight) for tie, weight in sorted(ties.items()))
    found = nx.utils.groups(dict(zip(ids, Network(ids, opponents).communities(), strict=True)))
    assert found.pop(0, set()) == set(ids) - set(graph)
    expected = nx.community.louvain_communities(graph, seed=0)
    assert sorted(found.values(), key=min) == sorted(expected, key=min)


def test_communities_settle_where_rounding_makes_a_swap_seem_a_gain():
    opponents = [[2, 3, 5, 6, 2, 5], [3, 6], [4, 5], [6], [6], []]
    network = Network(np.arange(1, 7), np.array([(met + [0] * 6)[:6] for met in opponents]))
    assert set(network.communities()) == {1, 2}


def test_storing_replaces_and_extending_outdates(database):
    run = simulate(database, "duel", until=20)
    store_metrics(database, run)
    store_metrics(database, run)
    assert Counter(read_metrics(database, run)) == Counter(compute_metrics(database, run))
    longer = eloworld.resume(run, db=database, until=40)
    assert read_metrics(database, longer) == read_metrics(database, longer, final_only=True) == []
    assert {row.time for row in load_metrics(database, longer, final_only=True)} == {40}
    assert count_rows(database) == len(compute_metrics(database, longer))


def test_others_can_write_while_metrics_are_computed(database, monkeypatch):
    run, take = simulate(database, "duel", until=20), survey._Surveyor._sample

    def delete_meanwhile(self, time, step):
        if time == 5:
            delete_run(database, run.id)
        return take(self, time, step)

    monkeypatch.setattr(survey._Surveyor, "_sample", delete_meanwhile)
    with pytest.raises(NotFoundError):
        store_metrics(database, run)
    assert count_rows(database) == 0


def test_a_half_deleted_run_is_refused(sqlite):
    run = simulate(sqlite, "duel", until=5)
    with sqlite.write() as connection:
        update_run(connection, run.id, status="failed", error=HALF_DELETED)
    with pytest.raises(InputError, match="delete it again"):
        compute_metrics(sqlite, run)
