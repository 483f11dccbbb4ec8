"""Schedules, drift, the first seat's advantage and activity, against theory."""

from collections import Counter, defaultdict
from itertools import combinations, pairwise, permutations
from math import sqrt
from pathlib import Path
from statistics import correlation, fmean, pstdev

import pytest
import sqlalchemy as sa

import eloworld
from eloworld import InputError, load_scenario
from tests.support.simulating import simulate

SEATS = ("challenger", "opponent")
EQUALS = {"skill": 0.5, "rating": 1400, "drift": None}
ROSTER = [{"name": name} for name in ("Ann", "Bo", "Cy")]


def league(until, teams=None, seed=1, **keys):
    keys = {key.replace("__", "."): value for key, value in keys.items()}
    return simulate("league", seed, {"cohorts.teams": teams or {}, **keys}, until=until)


def rounds_of(log):
    rounds = defaultdict(list)
    for game in log.games:
        rounds[game["started_at"]].append((game["challenger_id"], game["opponent_id"]))
    return list(rounds.values())


def true_ratings(log):
    """By agent, at each of its games."""
    found = defaultdict(list)
    for game in log.games:
        for seat in SEATS:
            found[game[f"{seat}_id"]].append(200 + 2400 * game[f"{seat}_skill"])
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("k", "error"), [(5, 74.2), (10, 65.7), (20, 62.4), (40, 70.7), (80, 95.7)]
)
def test_the_steady_error_of_a_drifting_rating(k, error):
    teams = EQUALS | {"count": 200, "drift": {"sd": 100, "half_life": 100}}
    fair = {"game": {"advantage": 0, "draw_rate": 0}, "rating": {"k": k, "advantage": 0}}
    log = league(2000, teams, schedule__pairing="random", **fair)
    errors = [
        game[f"{seat}_before"] - 200 - 2400 * game[f"{seat}_skill"]
        for game in log.games
        if game["ended_at"] > 400
        for seat in SEATS
    ]
    assert len(log.games) == 100 * 2000
    assert sqrt(fmean(each**2 for each in errors)) == pytest.approx(error, rel=0.03)


@pytest.mark.parametrize("every", [1, 5])
def test_drift_has_its_spread_and_half_life_however_often_games_come(every):
    teams = EQUALS | {"count": 200, "drift": {"sd": 80, "half_life": 5, "toward": 1700}}
    paths = true_ratings(league(40 + 60 * every, teams, schedule__every=every)).values()
    steady = [path[-60:] for path in paths]
    values = [value for path in steady for value in path]
    assert (fmean(values), pstdev(values)) == pytest.approx((1700, 80), rel=0.05, abs=0)
    lagged = [pair for path in steady for pair in zip(path, path[5 // every :], strict=False)]
    assert correlation(*zip(*lagged, strict=True)) == pytest.approx(0.5, abs=0.04)


def test_drift_without_a_target_stays_around_the_agents_own_level():
    teams = {"count": 4, "skill": [0, 1], "drift": {"sd": 20, "half_life": 1, "toward": None}}
    log = league(300, teams)
    for agent in log.agents:
        level = 200 + 2400 * agent["initial_skill"]
        assert fmean(true_ratings(log)[agent["id"]]) == pytest.approx(level, abs=8)


def test_drift_takes_no_draws_from_the_pairing():
    steady, drifting = (league(20, each, schedule__pairing="random") for each in (EQUALS, {}))
    assert rounds_of(steady) == rounds_of(drifting)


def test_the_first_seat_is_worth_its_advantage_unless_the_ground_is_neutral():
    fixtures = [
        {"time": 0, "first": "Ann", "second": "Bo"},
        {"time": 1, "first": "Ann", "second": "Bo", "neutral": True},
    ]
    schedule = {"pairing": "fixtures", "fixtures": fixtures, "repeat": 2}
    log = league(8000, EQUALS | {"roster": ROSTER}, schedule=schedule, game__advantage=200)
    for neutral, points in ((None, 1 / (1 + 10**-0.5)), (True, 0.5)):
        results = [game["result"] for game in log.games if game["neutral"] is neutral]
        assert (len(results), fmean(results)) == (4000, pytest.approx(points, abs=0.02))


@pytest.mark.parametrize("count", [2, 5, 6, 20])
def test_two_cycles_of_a_round_robin_have_each_pair_at_home_and_away(count):
    length = count - 1 + count % 2
    rounds = rounds_of(league(2 * length, {"count": count}))
    ids = range(1, count + 1)
    assert [len(pairs) for pairs in rounds] == [count // 2] * 2 * length
    first_cycle = [pair for pairs in rounds[:length] for pair in pairs]
    assert sorted(tuple(sorted(pair)) for pair in first_cycle) == list(combinations(ids, 2))
    assert sorted(pair for pairs in rounds for pair in pairs) == list(permutations(ids, 2))
    homes = Counter(home for home, _ in first_cycle)
    assert max(homes[each] for each in ids) - min(homes[each] for each in ids) <= 1


def test_a_round_robin_counts_the_games_of_one_who_has_left():
    log = league(3, {"count": 3}, cohorts__brief={"count": 1, "skill": 0.5, "lifetime": 0.75})
    assert (len(log.games), log.totals.skipped) == (4, 2)


def test_random_rounds_are_uniform_and_one_of_an_odd_number_sits_out():
    rounds = rounds_of(league(3000, {"count": 5}, schedule__pairing="random"))
    assert {len(pairs) for pairs in rounds} == {2}
    counts = Counter(pair for pairs in rounds for pair in pairs)
    assert sorted(counts.values()) == pytest.approx([300] * 20, rel=0.2)


@pytest.mark.parametrize("count", [32, 33])
@pytest.mark.parametrize("seed", range(3))
def test_swiss_pairs_equal_scores_without_rematches_and_evens_out_seats(count, seed):
    teams = {"count": count, "rating": [1000, 2000]}
    log = league(10, teams, seed, schedule={"pairing": "swiss", "rounds": 5}, game__draw_rate=0)
    ranking = [a["id"] for a in sorted(log.agents, key=lambda agent: -agent["initial_rating"])]
    halves = zip(ranking[:16], ranking[16:32], strict=True)
    assert set(map(frozenset, rounds_of(log)[0])) == set(map(frozenset, halves))
    for tournament in (log.games[:80], log.games[80:]):
        pairs = [(game["challenger_id"], game["opponent_id"]) for game in tournament]
        assert len(set(map(frozenset, pairs))) == 80
        scores, seats, gaps = Counter(), Counter(), []
        for game, (first, second) in zip(tournament, pairs, strict=True):
            gaps.append(abs(scores[first] - scores[second]))
            scores.update({first: game["result"], second: 1 - game["result"]})
            seats.update({first: 1, second: -1})
        assert gaps.count(0) >= 68
        assert max(map(abs, seats.values())) <= 2
        assert min(Counter(each for pair in pairs for each in pair).values()) >= 4


def test_a_fixture_waits_for_a_busy_player_and_is_skipped_for_one_who_has_left():
    games = [(0, "Ann", "Bo"), (1, "Bo", "Cy"), (1, "Ann", "Cy"), (20, "Ann", "Di")]
    fixtures = [dict(zip(("time", "first", "second"), game, strict=True)) for game in games]
    log = league(
        30,
        {"roster": ROSTER},
        schedule={"pairing": "fixtures", "fixtures": fixtures},
        timing__game=3,
        cohorts__brief={"roster": [{"name": "Di"}], "lifetime": 10},
    )
    assert [game["started_at"] for game in log.games] == [0, 3, 6]
    assert log.totals.skipped == 1


def test_activity_divides_the_rest():
    cohorts = {"count": 50, "skill": 0.5}
    keys = {"queue": {"window": 1e6, "rest": 12}, "timing.game": 0.001, "memory.opponent_time": 0}
    keys |= {"cohorts.players": cohorts, "cohorts.keen": cohorts | {"activity": 4}}
    log = simulate("flat", 1, keys, until=100)
    rests = defaultdict(set)
    for agent in log.agents:
        waits = [wait for wait in log.wait_log if wait["agent_id"] == agent["id"]]
        rests[agent["activity"]] |= {
            round(b["entered_at"] - a["left_at"]) for a, b in pairwise(waits)
        }
    assert rests == {None: {12}, 4: {3}}


def test_each_seed_draws_a_rosters_skills_only_if_the_column_is_named():
    rows = "".join(f"p{n},0.5,0.1\n" for n in range(400))
    Path("club.csv").write_text(f"name,skill,skill_sd\n{rows}")

    def skills(seed, **more):
        log = league(0.1, {"roster": "club.csv", **more}, seed)
        return [agent["initial_skill"] for agent in log.agents]

    one, other = (skills(seed, columns={"skill_sd": "skill_sd"}) for seed in (1, 2))
    assert set(skills(1)) == {0.5}
    assert pstdev(one) == pytest.approx(0.1, rel=0.1)
    assert abs(correlation(one, other)) < 0.15


def test_a_drift_returns_to_the_rosters_level():
    Path("club.csv").write_text("name,skill,level\nAnn,0.6,0.4\nBo,0.3,\n")
    drift = {"sd": 0, "half_life": 0.5, "toward": None}
    log = league(20, {"roster": "club.csv", "columns": {"level": "level"}, "drift": drift})
    assert [agent["initial_skill"] for agent in log.agents] == [0.6, 0.3]
    assert [agent["skill"] for agent in log.agents] == pytest.approx([0.4, 0.3])


@pytest.fixture
def fixtures_file():
    Path("club.csv").write_text("name,rating\nAnn,1500\nBo,1400\nCy,1300\n")
    Path("club.toml").write_text(
        'extends = "league"\nuntil = 20\ncohorts.teams.roster = "club.csv"\n'
        'schedule = { pairing = "fixtures", fixtures = "games.csv", repeat = 5 }'
    )
    return Path("games.csv")


@pytest.mark.parametrize(
    "text",
    [
        "time,first,second,neutral\n0.5,Ann,Bo,\n2,Cy,Ann,true\n",
        "\ufeffNeutral;Second;First;Time\r\nno;Bo;Ann;0,5\r\n\r\nYES; Ann ;Cy;2\r\n",
    ],
)
def test_fixtures_are_stored_with_the_run_and_shown_in_careers(text, fixtures_file, cli):
    fixtures_file.write_text(text, encoding="utf-8")
    cli("run", "club.toml", "--seed", "1", "--until", "3")
    fixtures_file.unlink()
    cli("resume", "--until", "8")
    assert eloworld.verify() == []
    lines = [line.split("  played ")[1] for line in cli("career", "Ann").stdout.splitlines()[-4:]]
    assert [line.partition(" and ")[0] for line in lines] == [
        *("Bo at home", "Cy on neutral ground")
    ] * 2


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,Ann,Bob", "'Bob' is in no roster; did you mean 'Bo'"),
        ("1,Ann,Ann", "line 2: 'Ann' cannot play itself"),
        ("2024-01-01,Ann,Bo", "line 2, column 'time': must be a time"),
        ("1,Ann,", "line 2, column 'second': is empty"),
        ("6,Ann,Bo", "schedule.repeat: must be at least the last fixture's time, 6"),
    ],
)
def test_a_bad_fixture_is_named(row, cause, fixtures_file):
    fixtures_file.write_text(f"time,first,second\n{row}\n")
    with pytest.raises(InputError, match=cause):
        load_scenario("club.toml")


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ("challenger_skill = challenger_skill + 0.3", "cannot have drifted so far"),
        ("started_at = started_at + 0.25", "between two rounds"),
        ("neutral = 1", "only a fixture can be neutral"),
    ],
)
def test_the_audit_knows_the_rules_of_a_schedule(change, problem, sqlite):
    eloworld.run("league", seed=1, until=5, db=sqlite)
    with sqlite.write() as connection:
        connection.execute(sa.text(f"update game_log set {change} where seq = 25"))
    found = {row["check"]: row["problem"] for row in eloworld.verify(db=sqlite)}
    assert problem in found["audit"]


def test_fixtures_replace_an_inherited_pairing():
    Path("games.csv").write_text("time,first,second\n0,Ann,Bo\n")
    Path("mine.toml").write_text('extends = "league"\nschedule.fixtures = "games.csv"')

    def pairing(source, settings):
        teams = {"cohorts.teams": {"roster": ROSTER, "count": 3}}
        return load_scenario(source, teams | settings).schedule.pairing

    assert pairing("mine.toml", {}) == "fixtures"
    assert pairing("league", {"schedule.fixtures": "games.csv"}) == "fixtures"
    assert pairing("mine.toml", {"schedule.pairing": "swiss"}) == "swiss"
