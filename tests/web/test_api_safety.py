"""Who is let in, and what cannot be asked for."""

import json
import socket

import pytest

import eloworld
from eloworld.errors import InputError
from eloworld.scenario.loading import PRESETS
from eloworld.web.access import Access
from eloworld.web.limits import Limits
from eloworld.web.server import listen
from tests.support.service import read, refusal, serving, start

TOKEN = "0123456789abcdef"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """Everything sent to it is refused, so it must end as empty as it began."""
    location = tmp_path_factory.mktemp("safety") / "empty.db"
    with eloworld.open_database(location, create=True) as database, serving(database) as client:
        yield client
        assert eloworld.list_runs(db=database) == []


@pytest.mark.parametrize(
    "settings",
    [{"host": "0.0.0.0"}, {"host": "::"}, {"host": ""}, {"host": "192.0.2.1"}, {"names": ("a.b",)}],
)
def test_beyond_loopback_needs_a_token_and_has_no_sql(settings):
    with pytest.raises(InputError, match="needs a token"):
        Access(**settings)
    assert not Access(**settings, token=TOKEN).allows_sql
    assert Access(**settings, token=TOKEN, sql=True).allows_sql


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_needs_no_token(host):
    assert Access(host).allows_sql
    assert not Access(host, sql=False).allows_sql


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--allow-host", "lab.example"], "needs a token"),
        (["--token", "short"], "at least 16 characters"),
        (["--token", TOKEN, "--allow-host", "http://lab.example"], "is not a host name"),
        (["--plugin", "missing.py"], "cannot read the plugin"),
    ],
)
def test_the_command_refuses_before_making_a_database(cli, tmp_path, arguments, cause):
    result = cli("serve", "--port", 0, *arguments)
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in result.stderr


def test_a_port_in_use_is_one_message(cli, tmp_path):
    with listen("127.0.0.1", 0) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "already in use; choose another" in result.stderr


@pytest.mark.slow
def test_an_exposed_service_guards_every_operation(sqlite):
    with serving(sqlite, Access("0.0.0.0", TOKEN, ("Lab.example",))) as client:
        paths = client.get("/api/openapi.json", headers=BEARER).json()["paths"]
        for path, methods in {**paths, "/api/openapi.json": ["get"]}.items():
            for method in methods:
                assert (
                    client.request(method, path.format(run=1, agent=1, sweep=1)).status_code == 401
                )
        for wrong in (b"Bearer", b"Bearer 0123", b"Bearer \xe9", f"Basic {TOKEN}"):
            assert client.get("/api/runs", headers={"Authorization": wrong}).status_code == 401
        assert client.get("/").status_code == 200
        for host, status in {
            "lab.example:8000": 200,
            "192.0.2.1": 200,
            socket.gethostname(): 200,
            "other.example": 403,
        }.items():
            assert client.get("/api/runs", headers={**BEARER, "Host": host}).status_code == status
        status, cause = refusal(client.post("/api/sql", json={"query": "select 1"}, headers=BEARER))
        assert status == 403
        assert "--sql" in cause


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "localhost@other.example"},
        {"Host": "192.0.2.1"},
        {"Host": "["},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_foreign_hosts_and_origins_are_refused(client, headers):
    assert client.get("/api/runs", headers=headers).status_code == 403
    assert client.post("/api/runs", json={}, headers=headers).status_code == 403


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1", "[::1]:9"])
def test_its_own_names_and_origin_are_accepted(client, host):
    response = client.get("/api/runs", headers={"Host": host, "Origin": f"http://{host}"})
    assert response.status_code == 200
    assert "access-control-allow-origin" not in response.headers


def test_pages_are_served_under_a_strict_policy(client):
    for path in ("/", "/app/main.js", "/api/runs", "/missing"):
        policy = client.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    for path in ("/app/%2e%2e/service.py", "/app/a%00b", f"/app/{'a' * 5000}"):
        assert client.get(path).status_code == 404
    assert client.get("/docs").headers["location"] == "/#/api"


def test_nothing_sent_names_a_file_or_imports_code(client, tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text("until = 5")
    (tmp_path / "club.csv").write_text("name\nAda\n")
    (tmp_path / "own_rules.py").write_text("open('imported', 'w').close()")
    monkeypatch.syspath_prepend(tmp_path)
    for wish, cause in [
        ({"scenario": "own.toml"}, "no preset named"),
        ({"scenario": "../presets/classic"}, "no preset named"),
        ({"set": {"cohorts.low.roster": "club.csv"}}, "file paths are not allowed"),
        ({"set": {"cohorts": {"low": {"roster": "club.csv"}}}}, "file paths are not allowed"),
        ({"set": ["cohorts.low.roster=club.csv"]}, "file paths are not allowed"),
        ({"set": {"extends": "own.toml"}}, "unknown key"),
        ({"set": {"cohorts.low.strategy": "own_rules:Mine"}}, "no strategy"),
        ({"set": {"rating.system": "own_rules"}}, "no rating system"),
        ({"plugin": "own_rules.py"}, "plugin: unknown key"),
    ]:
        status, detail = refusal(client.post("/api/runs", json=wish))
        assert status == 422
        assert cause in detail
    assert not (tmp_path / "imported").exists()


BRIEF_LIVES = {"cohorts.low.arrivals": {"rate": 100}, "cohorts.low.lifetime": 0.001}
NEVER_PAIRED = {"arrivals": {"rate": 500}, "quitting": {"per_game": 1}}
NO_REST = {"timing.game": 0, "cohorts.players.breaks": {"after_games": 1, "length": 0}}
LONG_MEMORY = {"memory.opponent_time": 1e6, "queue.consent": "either"}
LATE_CROWD = {"at": 5, "set": {"cohorts.crowd": {"count": 20_000, "skill": 0.5}}}


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"agents": 10_001}, "10,001 agents at once"),
        ({"agents": 10**30}, "agents:"),
        ({"set": {"cohorts.low.count": 20_000}}, "agents at once"),
        ({"set": {"cohorts.low.arrivals": {"rate": 50}}}, "agents at once"),
        ({"set": {**BRIEF_LIVES, "timing.step": 500}}, "agents at once"),
        ({"set": {"cohorts.low.arrivals": {"every": 1e-6, "count": 0}}}, "arrivals"),
        ({"until": 1e9}, "turns"),
        ({"set": {"timing.step": 1e-6}}, "turns"),
        ({"scenario": "arena", "set": {"items.ammo.count": 500}}, "items:"),
        ({"scenario": "arena", "set": {"spite.horizon": 1000}}, "spite.horizon:"),
        ({"scenario": "queue", "set": {"cohorts.players": NEVER_PAIRED}}, "agents at once"),
        ({"scenario": "queue", "set": {"timing.game": 0, "queue.rest": 0}}, "turns"),
        ({"scenario": "queue", "set": NO_REST}, "turns"),
        ({"scenario": "queue", "agents": 2000, "until": 9000, "set": LONG_MEMORY}, "turns"),
        ({"set": {"changes.a": LATE_CROWD}}, "agents at once"),
        ({"set": {"changes.a": {"at": 5, "set": {"timing.step": 1e-6}}}}, "turns"),
        ({"set": {"changes.a": {"at": 0, "every": 2, "set": {"rating.k": 9}}}}, "that set keys"),
        ({"scenario": "seasons", "set": {"changes.season.every": 1e-6}}, "the service's limit"),
        ({"set": {"changes.a": {"at": "soon"}}}, "changes.a.at"),
        ({"seed": -1}, "seed:"),
        ({"seed": True}, "seed:"),
        ({"until": float("nan")}, "until:"),
        ({"name": "123"}, "all digits"),
        ({"name": "\ud800"}, "name"),
        ({"set": {"\ud800": 1}}, ""),
        ({"set": {"world.widht": 3}}, "did you mean 'width'"),
        ({"set": {"world.width": 10**400}}, "world.width"),
        ({"set": {"cohorts.low.skill": 10**400}}, "cohorts.low.skill"),
        ({"set": {"a." * 5000: 1, "a." * 5000 + "b": 1}}, "nested too deeply"),
        ({"set": ["world.width"]}, "KEY=VALUE"),
        ({"set": 3}, "set:"),
        ([], "must be a JSON object"),
    ],
)
def test_costly_and_bad_runs_are_refused(client, wish, cause):
    status, detail = refusal(client.post("/api/runs", content=json.dumps(wish), headers=JSON))
    assert status == 422
    assert cause in detail


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset_is_within_the_limits(preset):
    assert Limits().check(eloworld.load_scenario(preset, agents=2000)) is None


@pytest.mark.parametrize(
    "body", [b"{", b"\xff\xfe{", b"[" * 50_000, b'{"seed": %s}' % (b"1" * 9000)]
)
def test_a_body_that_is_not_json_is_refused(client, body):
    status, detail = refusal(client.post("/api/runs", content=body, headers=JSON))
    assert status == 400
    assert "not valid JSON" in detail


def test_a_form_cannot_start_a_run(client):
    response = client.post("/api/runs", content=b"{}", headers={"Content-Type": "text/plain"})
    assert refusal(response) == (422, "the body must be a JSON object, sent as application/json")


def test_a_large_body_is_refused_declared_or_not(client):
    for content in (b" " * 70_000, iter([b" " * 10_000] * 7)):
        response = client.post("/api/runs", content=content, headers=JSON)
        assert refusal(response) == (413, "the body is over the limit of 65,536 bytes")


def test_the_queue_has_a_limit(database):
    with serving(database, limits=Limits(queued_runs=2)) as client:
        first, _ = start(client, name="first"), start(client)
        status, detail = refusal(client.post("/api/runs", json={}))
        assert status == 429
        assert "limit of 2 runs" in detail
        assert client.post(f"/api/runs/{first}/stop").json()["status"] == "stopped"
        assert "already a run named" in refusal(client.post("/api/runs", json={"name": "first"}))[1]
        start(client)
        assert client.post(f"/api/runs/{first}/resume").status_code == 429
        assert len(read(client, "runs")["items"]) == 3


def test_limits_hold_for_runs_from_elsewhere(sqlite):
    eloworld.run(db=sqlite, until=1)
    with serving(sqlite, limits=Limits(map_agents=50)) as client:
        assert "turns" in refusal(client.post("/api/runs/1/resume", json={"until": 1e9}))[1]
        assert (
            "already reached" in refusal(client.post("/api/runs/1/resume", json={"until": 0.5}))[1]
        )
        assert "the map's limit is 50" in refusal(client.get("/api/runs/1/frames"))[1]
        assert read(client, "runs/1")["until"] == 1
