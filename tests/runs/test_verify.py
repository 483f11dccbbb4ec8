import shutil

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, given, settings

import eloworld
from eloworld.runs import lifecycle
from eloworld.runs.verification import verify
from eloworld.runs.verification.verify import verify_run
from eloworld.scenario.loading import PRESETS
from tests.support.simulating import CROWDED_TICKS, scenarios

pytestmark = pytest.mark.slow

EVERYTHING = {
    "cohorts.weak": {"count": 4, "skill": 0.1, "rating": 500, "whim": 0.1, "lifetime": [30, 90]},
    "rating.floor": 495,
    "until": 100,
}


@pytest.fixture(scope="module")
def sound_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("verify") / "sound.db"
    eloworld.run(eloworld.load_scenario("arena", EVERYTHING), db=path, seed=1)
    return path


@pytest.fixture
def sound(sound_file):
    with eloworld.open_database(shutil.copy(sound_file, "eloworld.db")) as database:
        yield database


def execute(database, sql):
    with database.write() as connection:
        assert connection.execute(sa.text(sql)).rowcount == 1


def a_seq(database, table):
    return eloworld.query(f"select seq from {table} order by seq", db=database)[3]["seq"]


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_verifies_after_a_resume(preset, sqlite):
    eloworld.run(eloworld.load_scenario(preset, agents=12), db=sqlite, seed=1, until=110)
    assert verify_run(sqlite, eloworld.resume(db=sqlite, until=240).id).discrepancies == {}


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(scenario=scenarios())
def test_any_true_log_verifies(scenario, sqlite):
    assert verify_run(sqlite, eloworld.run(scenario, db=sqlite, seed=1).id).discrepancies == {}


def test_a_log_full_of_ties_verifies(database):
    run = eloworld.run(eloworld.load_scenario("classic", CROWDED_TICKS), db=database, seed=1)
    assert verify_run(database, run.id).discrepancies == {}


@pytest.mark.parametrize(
    ("table", "change", "breaks_a_rule"),
    [
        ("game_log", "result = 1 - result + (result = 0.5) * 0.5", True),
        ("game_log", "challenger_after = challenger_after + 0.001", True),
        ("game_log", "opponent_before = 1", True),
        ("game_log", "opponent_k = 3", True),
        ("game_log", "challenger_skill = challenger_skill + 0.001", True),
        ("game_log", "challenger_score = 5", True),
        ("game_log", "challenger_score = challenger_score + 1e-12", False),
        ("game_log", "started_at = started_at - 1.5", True),
        ("game_log", "opponent_id = 999", True),
        ("game_log", "x = x + 1", True),
        ("rejections", "target_rating = 0", True),
        ("rejections", "reason = 'whim' || '?'", False),
        ("pickups", "spiteful = not spiteful", True),
        ("pickups", "time_cost = 99", True),
        ("pickups", "item = 'sword'", True),
        ("adjustments", "rating_after = 600", True),
    ],
)
def test_a_changed_event_is_named(table, change, breaks_a_rule, sound):
    seq = a_seq(sound, table)
    execute(sound, f"update {table} set {change} where seq = {seq}")
    discrepancies = verify_run(sound, 1).discrepancies
    assert set(discrepancies) == {"re-simulation", *["audit"] * breaks_a_rule}
    assert all(str(each).startswith(f"event {seq}, ") for each in discrepancies.values())
    assert f"{change.split()[0]} is " in str(discrepancies["re-simulation"])


@pytest.mark.parametrize("table", ["game_log", "rejections", "pickups", "adjustments"])
def test_a_removed_event_is_named(table, sound):
    seq = a_seq(sound, table)
    execute(sound, f"delete from {table} where seq = {seq}")
    discrepancies = verify_run(sound, 1).discrepancies
    assert str(discrepancies["re-simulation"]).startswith(f"event {seq}, ")
    assert str(discrepancies["re-simulation"]).endswith("is missing from the log")
    assert f"event {seq} should come here" in str(discrepancies["audit"])


@pytest.mark.parametrize(
    ("sql", "named"),
    [
        (
            "insert into rejections select 1, events+1, 99, 1, 2, 0, 0, 1, 1, '' from run_totals",
            "a rejection at time 99.0: was never simulated",
        ),
        (
            "insert into rejections select 1, max(seq), 7, 1, 2, 0, 0, 1, 1, '' from game_log",
            "a rejection at time 7.0: was never simulated",
        ),
        ("insert into moves values (1, 3, 20, 0, 0, null)", "agent 3 at time 20.0: was never"),
        ("delete from moves where time = (select min(time) from moves)", "is missing from the log"),
        ("update moves set x = 99 where time = (select min(time) from moves)", "x is 99, but"),
        ("update agents set whim = 0.9 where id = 2", "agent 2: whim is 0.9"),
        ("update agents set rating = 1 where id = 21", "agent 21: rating is 1.0"),
        ("delete from agents where id = 5", "agent 5: is missing"),
        ("update run_totals set draws = 0", "run_totals: draws is 0"),
        ("update items set x = 99 where id = 2", "item 2"),
        ("update runs set seed = 2", "item 1"),
        ("update runs set seed = -1", "impossible value"),
        ("update grades set up_to = 1200 where name = 'E'", "the table of grades"),
        ("delete from snapshots", "the snapshot"),
        ("update snapshots set state = cast(json_object('version', 1) as blob)", "corrupt"),
        (
            "update snapshots set state ="
            " cast(json_set(cast(state as text), '$.drawn.dice', 7) as blob)",
            "the snapshot",
        ),
        ("update game_log set result = 'won' where seq = (select max(seq) from game_log)", "'won'"),
    ],
)
def test_other_tampering_is_named(sql, named, sound, cli):
    execute(sound, sql)
    result = cli("verify")
    assert result.returncode == 1
    assert named in result.stdout


def test_a_changed_keyframe_is_named(sqlite, cli):
    eloworld.run(eloworld.load_scenario("arena", EVERYTHING), db=sqlite, seed=1, until=400)
    execute(sqlite, "update keyframes set seq = 1 where time = (select min(time) from keyframes)")
    result = cli("verify")
    assert (result.returncode, "keyframe" in result.stdout) == (1, True)


def test_a_failed_check_leaves_no_reader_open(sound, eloworld_process):
    execute(sound, f"update game_log set x = x + 1 where seq = {a_seq(sound, 'games')}")
    assert eloworld_process("verify").communicate()[1] == ""


def test_a_run_without_its_snapshot_is_not_resumed(sound):
    execute(sound, "delete from snapshots")
    with pytest.raises(eloworld.EloworldError, match="no snapshot at time 100"):
        eloworld.resume(db=sound, until=200)


def test_tampering_on_postgres(postgres_url, cli):
    eloworld.run(db=postgres_url, seed=1, until=50)
    assert cli("verify", "--db", postgres_url).returncode == 0
    with eloworld.open_database(postgres_url) as database:
        seq = a_seq(database, "games")
        execute(database, f"delete from game_log where seq = {seq}")
    result = cli("verify", "--db", postgres_url)
    assert (result.returncode, f"event {seq}, a game" in result.stdout) == (1, True)


def test_a_run_under_older_rules_is_audited_only_and_goes_on(sound, cli, monkeypatch):
    for module in (verify, lifecycle):
        monkeypatch.setattr(module, "RULES_VERSION", 2)
    eloworld.resume(db=sound, until=110)
    eloworld.resume(db=sound, until=120)
    changes = eloworld.query("select rules_version, time from rules_changes", db=sound)
    assert changes == [{"rules_version": 2, "time": 100}]
    result = cli("verify")
    assert (result.returncode, "only audited" in result.stderr) == (0, True)
    execute(sound, f"update game_log set opponent_k = 3 where seq = {a_seq(sound, 'games')}")
    assert cli("verify").returncode == 1


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        ("update adjustments set rating_after = 1 where agent_id = 2", "rating_after is 1"),
        ("delete from setting_changes", "a change of a key at time 20.0: is missing"),
        ("update setting_changes set new = '8'", "new is '8', but the rules give '9'"),
        ("update game_log set challenger_k = 24 where ended_at > 20", "but the rules give 9"),
    ],
)
def test_the_audit_knows_the_rules_of_each_time(sql, problem, sqlite):
    change = {"changes.season": {"at": 20, "set": {"rating.k": 9}}}
    eloworld.run(eloworld.load_scenario("seasons", change, agents=9), db=sqlite, seed=1, until=60)
    with sqlite.write() as connection:
        connection.exec_driver_sql(sql)
    assert problem in str(verify_run(sqlite, 1).discrepancies["audit"])
