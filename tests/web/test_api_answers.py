"""What-ifs, tuning, leaderboards, added games and deleting, over HTTP and in Chromium."""

import re
from datetime import date
from pathlib import Path
from threading import Event

import httpx
import pytest
from playwright.sync_api import expect

import eloworld
from eloworld.web.errors import BusyError
from eloworld.web.limits import Limits
from eloworld.web.tasks.runner import TaskRunner
from eloworld.web.timed_workers import TimedWorkers
from tests.support.logs import wait_for
from tests.support.service import read, refusal, serving, start, wait_for_status
from tests.web.browsing import button, downloaded, visit

pytestmark = pytest.mark.slow
CLUB = Path(__file__).parents[2] / "docs" / "examples" / "club_games.csv"
HEADER, *GAMES = CLUB.read_text().splitlines(keepends=True)
FROM_APP = {"X-Eloworld-Front": "app"}


def tab(page, name):
    return page.locator("main").get_by_role("link", name=name, exact=True)


def choose_file(page, games):
    file = {
        "name": "club.csv",
        "mimeType": "text/csv",
        "buffer": "".join([HEADER, *games]).encode(),
    }
    page.get_by_label("File of games").set_input_files(file)


def test_from_an_uploaded_file_to_an_answer_and_a_tuned_ladder(page, lab):
    db = lab.database
    visit(page, lab, "import")
    choose_file(page, GAMES[:300])
    page.get_by_label("Name").fill("my club")
    button(page, "Import games").click()
    expect(page.get_by_text("Now it is 20.")).to_be_visible()
    page.get_by_label("New K").fill("80")
    page.get_by_text("More options").click()
    page.get_by_label("Seeds").fill("3")
    with page.expect_request("**/api/whatif"):
        button(page, "Find out").click()
    page.reload()
    expect(page.locator(".verdict .title")).to_have_text("What if rating.k is 80, not 20?")
    wanted = eloworld.whatif("my club", vary={"rating.k": [80]}, seeds=3, db=db)
    assert page.url.endswith(f"sweeps/{wanted.sweep.id}/answer")
    assert read(lab, f"sweeps/{wanted.sweep.id}/answer")["rows"] == list(wanted)
    leads = page.locator(".verdict .lead").all_inner_texts()
    assert leads
    assert set(leads) <= set(wanted.sentences)
    assert page.locator(".verdict img").first.evaluate(
        "async i => (await i.decode(), i.naturalWidth)"
    )
    assert not re.search(r"--\w|eloworld ", page.locator(".verdict").inner_text())
    assert "Who gains and who pays" in downloaded(page, "Download this page")
    tab(page, "Comparison").click()
    expect(page.locator(".verdict .lead")).to_have_text(leads)
    page.get_by_label("Metric").select_option("log_loss")
    expect(page.get_by_text("tossing a coin scores 0.693. Lower is better.")).to_be_visible()
    button(page, "Delete").click()
    page.refusals += [404]  # of a poll that was under way
    button(page, "Delete for good").click()
    expect(page).to_have_url(re.compile("#/sweeps$"))
    assert eloworld.query(f"select * from runs where sweep_id = {wanted.sweep.id}", db=db) == []

    visit(page, lab, "runs/my club/tune")
    button(page, "Find the best settings").click()
    best = min(eloworld.rate("my club", tune=True, db=db), key=lambda row: row["log_loss"])
    expect(page.locator("tbody tr").first).to_contain_text(f"{best['log_loss']:.4f}")
    button(page, "Save as a new run").click()
    expect(page.locator("h1").first).to_have_text("my club-tuned")
    eloworld.rate("my club", tune=True, save="by the library", db=db)
    ours, theirs = (eloworld.standings(name, db=db) for name in ("my club-tuned", "by the library"))
    assert ours == theirs

    tab(page, "Add games").click()
    choose_file(page, GAMES[290:])
    button(page, "Add games").click()
    expect(page.get_by_text(f"Added {len(GAMES) - 300} games.")).to_be_visible()
    tab(page, "See the leaderboard").click()
    first, *_ = eloworld.leaderboard("my club-tuned", db=db)
    told = f"{first['name']}{first['rating']:.0f}{first['low']:.0f} to {first['high']:.0f}"
    expect(page.locator("tbody tr").first).to_contain_text(told)


def test_a_whatif_on_a_preset_or_a_run_is_the_librarys(lab):
    db, change = lab.database, {"rating.k": 8}
    for subject, asked in ("flat", {"scenario": "flat"}), ("base", {"run": "base"}):
        until = 20 if subject == "flat" else 70
        body = asked | {"set": change, "seeds": 2, "until": until}
        sweep = lab.post("/api/whatif", json=body).json()["sweep"]
        wait_for_status(lab, sweep["id"], "finished", "sweeps")
        wanted = eloworld.whatif(subject, change, seeds=2, until=until, db=db)
        assert wanted.sweep.id == sweep["id"]
        assert read(lab, f"sweeps/{sweep['id']}/answer")["rows"] == list(wanted)
    pages = lab.get(f"/api/sweeps/{sweep['id']}/answer?format=html").text, wanted.html()
    assert len({re.sub("data:image[^>]*", "", each) for each in pages}) == 1
    idle = lab.post("/api/whatif", json={"scenario": "flat", "set": {"queue.window": 5}}).json()
    assert idle["sweep"] is None
    assert "this world has no queue" in idle["idle"][0]


def test_the_new_routes_keep_the_limits_and_read_no_file(sqlite):
    eloworld.import_games(CLUB, db=sqlite, name="club")
    eloworld.run("duel", db=sqlite, until=5, name="duel")
    roster = {"cohorts.players.roster": str(CLUB)}
    with serving(sqlite, limits=Limits(upload_games=len(GAMES) - 1)) as client:
        for path, body, named in [
            ("whatif", {"scenario": "flat"}, "name a change"),
            ("whatif", {"scenario": "flat", "set": roster}, "not allowed"),
            ("whatif", {"scenario": "flat", "set": {"rating.k": 1}, "now": roster}, "not allowed"),
            ("whatif", {"scenario": "flat", "vary": {"cohorts.players.count": [20_000]}}, "limit"),
            ("whatif", {"run": "duel", "set": {"rating.k": 1}, "seeds": 2000}, "limit"),
            ("whatif", {"run": "duel", "scenario": "flat", "set": {"rating.k": 1}}, "not both"),
            ("whatif", {"run": "club", "set": {"rating.k": 1}}, "455 games, and the service's"),
            ("runs/club/rate", {}, "455 games, and the service's"),
        ]:
            status, detail = refusal(client.post(f"/api/{path}", json=body))
            assert (status, named in detail) == (422, True), detail
        later = HEADER + GAMES[-1].replace("2025", "2026")
        for run, named in ("club", "456 games, and the service's"), ("duel", "is simulated"):
            assert named in refusal(client.post(f"/api/imports?into={run}", content=later))[1]
        assert read(client, "sweeps")["items"] == []
        assert read(client, "runs/club")["totals"]["games"] == len(GAMES)


def test_a_leaderboard_takes_dates_and_a_deleted_run_is_gone(database):
    run = eloworld.import_games(CLUB, db=database)
    with serving(database) as client:
        found = read(client, "runs/1/leaderboard", start="2024-01-01", limit=3)
        from_python = eloworld.leaderboard(run, start=date(2024, 1, 1))
        assert found["items"] == [row | {"group": None} for row in from_python[:3]]
        elsewhere = {"Origin": "http://elsewhere.example"}
        assert client.delete("/api/runs/1", headers=elsewhere).status_code == 403
        assert client.delete("/api/runs/1").status_code == 204
        assert client.delete("/api/runs/1").status_code == 404
    assert eloworld.query("select count(*) as n from games", db=database) == [{"n": 0}]


def test_a_call_outlasts_a_reload_and_makes_way_once_it_is_left(sqlite, monkeypatch):
    calls, may_end = [], Event()

    def of(_, function, is_unwanted):
        def work(name):
            calls.append(name)
            while not (may_end.wait(0.01) or is_unwanted()):
                pass
            return name

        return work

    monkeypatch.setattr(TaskRunner, "of", of)
    runner = TaskRunner("tests", 1, sqlite, None)
    for name in ("stopped", "reloaded"):
        while name not in calls:
            with pytest.raises((eloworld.EloworldError, BusyError)):
                runner.lasting(len, has_hung_up=lambda: True)(name)
    assert runner.lasting(len, has_hung_up=may_end.set)("reloaded") == "reloaded"
    assert runner.lasting(len, has_hung_up=bool)("reloaded") == "reloaded"
    assert calls == ["stopped", "reloaded", "reloaded"]


def test_a_whatifs_advice_names_only_what_its_page_has(lab):
    def ask(path, **body):
        return lab.post(f"/api/{path}", json=body, headers=FROM_APP).json()

    (idle,) = ask("whatif", scenario="flat", set=["queue.window=5"])["idle"]
    assert idle.endswith("To give it one, set that key in “Today's rules”")
    assert ask("whatif", scenario="flat", set=["until=5"])["detail"].endswith("leave it out")
    run = eloworld.import_games(CLUB, db=lab.database).id
    later = ["changes.x={at=5, set={rating={system='glicko2'}}}"]
    assert ask(f"runs/{run}/rate", set=later)["detail"].endswith("with rating.system alone")
    sweep = ask("whatif", run=run, set=["queue.window=50"], seeds=2, until=100)["sweep"]["id"]
    wait_for_status(lab, sweep, "finished", "sweeps")
    blocks = lab.get(f"/api/sweeps/{sweep}/answer?page=true", headers=FROM_APP).json()["blocks"]
    told = " ".join(each["text"] for each in blocks)
    assert "guessed today's queue.window; give your own in “Today's rules”." in told
    assert "--" not in told


def test_adding_games_warns_and_names_new_players_before_it_stores(page, lab):
    run = eloworld.import_games(CLUB, db=lab.database).id
    visit(page, lab, f"import?into={run}")
    choose_file(page, ["2005-04-03,Fable <b>Twon,Cloud City,1,0,no\n"])
    expect(page.get_by_text("2005-04-03 is far from all the other dates")).to_be_visible()
    expect(page.get_by_text("1 new player, unless misspelt: Fable <b>Twon")).to_be_visible()
    expect(button(page, "Add games")).to_be_enabled()
    assert read(lab, f"runs/{run}")["totals"]["games"] == len(GAMES)


def test_a_leaderboard_names_a_date_that_it_cannot_read(page, viewer):
    visit(page, viewer, "runs/dated/leaderboard?from=16/07/2018")
    expect(page.get_by_text("from=16/07/2018 is ignored")).to_be_visible()


@pytest.mark.parametrize(("run", "left"), [("club", []), ("duel", ["stopped"])])
def test_a_whatif_that_is_stopped_leaves_nothing_waiting(sqlite, monkeypatch, run, left):
    eloworld.import_games(CLUB, db=sqlite, name="club")
    eloworld.run("duel", db=sqlite, until=5, name="duel")
    ended, call = Event(), TimedWorkers.call

    def noting_its_end(*arguments, **options):
        try:
            return call(*arguments, **options)
        finally:
            ended.set()

    monkeypatch.setattr(TimedWorkers, "call", noting_its_end)
    monkeypatch.setattr("eloworld.web.tasks.runner.GRACE_SECONDS", 300)
    body = {"run": run, "set": {"rating.k": 40}, "seeds": 2}
    with serving(sqlite) as client:
        with pytest.raises(httpx.ReadTimeout):  # long before a worker has started
            client.post("/api/whatif", json=body, timeout=httpx.Timeout(60, read=0.05))
        wait_for(ended.is_set)
        wait_for(lambda: [each["status"] for each in read(client, "sweeps")["items"]] == left)
        assert client.post("/api/whatif", json=body).json()["sweep"]["status"] == "queued"


@pytest.mark.parametrize(
    ("kind", "more"), [("runs", {}), ("sweeps", {"vary": {"rating.k": [8]}, "seeds": 2})]
)
def test_a_live_run_or_sweep_is_deleted_at_the_first_asking(lab, kind, more):
    before = read(lab, "runs", limit=1000)["items"]
    live = start(lab, kind, scenario="classic", until=50_000, **more)
    wait_for(lambda: any(each["time"] for each in read(lab, "runs", status="running")["items"]))
    assert lab.delete(f"/api/{kind}/{live}").status_code == 204
    assert read(lab, "runs", limit=1000)["items"] == before


def test_a_presets_season_reset_comes_once_there_are_leads(page, lab):
    visit(page, lab, "whatif?scenario=duel")
    page.get_by_text("Season reset").click()
    page.get_by_text("More options").click()
    page.get_by_label("Seeds").fill("2")
    button(page, "Find out").click()
    expect(page.locator(".verdict .title")).to_contain_text("at time 250 and then every 250")
    expect(page.locator(".verdict")).not_to_contain_text("Nothing that was measured changed")
