"""In Chromium: finding people and times, teams and leagues, and what fits on a phone."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

import eloworld
from eloworld.analysis.report.drawing import COLOURS
from eloworld.store.runs.attendance import attending
from eloworld.sweeps.enrolment import enrol
from eloworld.sweeps.futures import make_futures
from eloworld.sweeps.grid import make_grid
from tests.support.service import read, serving
from tests.web.browsing import SMALL, button, downloaded, link, visit

LONG = "Saint Vincent and the Grenadines"
NATIONS = f"""date,home,away,result
2018-07-01,Curaçao,São Tomé and Príncipe,1-0
2018-07-05,{LONG} A,{LONG} B,0-1
2018-07-20,Åland Islands,Tromsø,1-0
""" + "".join(f"2018-08-01,club {n},club {n + 501},1-0\n" for n in range(501))
# Nobody quits but after a loss, or after a wait.
QUITTING = {
    "queue": {"window": 20, "widen": 2, "patience": 8},
    "cohorts.regulars.quitting": {"per_loss": 0.3, "per_abandon": 0.3},
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replaying")
    (folder / "nations.csv").write_text(NATIONS)
    with eloworld.open_database(folder / "replaying.db", create=True) as db:
        eloworld.import_games(folder / "nations.csv", db=db, name="Åland cup")
        eloworld.run("churn", db=db, seed=1, until=40, agents=80, settings=QUITTING, name="churn")
        eloworld.run("league", db=db, seed=1, until=16, agents=6, name="league")
        eloworld.run("squads", db=db, seed=1, until=20, agents=60, name="squads")
        late = {"cohorts.smurfs.joins_at": 1, "cohorts.novices.lifetime": 2, **SMALL}
        vary = {"rating.k": [16, 32, 64]}
        eloworld.sweep("smurfs", vary=vary, seeds=2, until=12, settings=late, jobs=1, db=db)
        with serving(db) as client:
            client.database = db
            yield client


def test_names_and_dates_are_found_as_people_type_them(page, service):
    with closing(page):
        for text in ("16/07/2018", "2018-06-31", "20180716"):
            visit(page, service, f"runs/1?t={text}")
            expect(page.get_by_role("alert")).to_contain_text(f"“{text}”, but it must be a date")
            expect(button(page, "Play")).to_be_visible()
        page.get_by_label("Go to a date").fill("2018-07-16")
        expect(page.locator(".clock")).to_have_text("2018-07-16")
        search, rungs = page.get_by_label("Find an agent"), page.locator("button.rung:visible")
        for typed, found in {
            "Sao Tome": "São Tomé",
            "åland": "Islandslater",
            "tromso": "ø",
        }.items():
            search.fill(typed)
            expect(rungs).to_contain_text([found])
        search.fill("club")
        expect(page.get_by_text("More than 1,000 match")).to_be_visible()
        search.fill("Curacao")
        search.press("Enter")
        expect(page.locator(".agent h2")).to_have_text("Curaçao")

        link(page, "Metrics").click()
        button(page, "Ratings").click()
        link(page, "Replay").click()
        expect(page.locator(".clock")).to_have_text("2018-07-16")
        expect(page.locator(".agent h2")).to_have_text("Curaçao")
        link(page, "Metrics").click()
        expect(button(page, "Ratings")).to_have_attribute("aria-pressed", "true")
        page.locator(".plot .u-over").first.click()
        expect(page.locator(".agent h2")).to_have_text("Curaçao")
    assert [run["id"] for run in read(service, "runs", search="aland")["items"]] == [1]


def test_routes_take_dates_and_give_them(service):
    by_date, by_time = (read(service, "runs/1/standings", at=at) for at in ("2018-07-16", 15))
    assert by_date == by_time
    assert len(by_date["items"]) == 4
    span = {"from": "1990-01-01", "to": "2018-07-02"}
    [game] = read(service, "runs/1/agents/1/career", **span)["items"]
    [frame] = read(service, "runs/1/frames", **span)["frames"]
    first = read(service, "runs/1/agents/1/milestones")["items"][0]
    assert game["date"] == frame["date"] == first["date"] == "2018-07-01"
    assert read(service, "runs/1/grades")["dates"][-1] == read(service, "runs/1")["date"]
    assert read(service, "runs/1/agents/5")["joined_on"] == "2018-07-20"
    assert [row["points"] for row in read(service, "runs/1/table", **span)["items"]] == [1, 0]
    for run, at, cause in (1, "16/07/2018", "such as 2018-07-16"), (3, "2018-07-16", "no dates"):
        refusal = service.get(f"/api/runs/{run}/standings", params={"at": at})
        assert (refusal.status_code, cause in refusal.json()["detail"]) == (422, True)


def test_those_who_quit_are_listed_with_the_reason(page, service):
    agents = read(service, "runs/churn/agents", limit=1000)["items"]
    gone = [each for each in agents if each["left_reason"] == "quit" and each["left_at"] < 30]
    last = max(gone, key=lambda each: each["left_at"])
    reasons = {read(service, f"runs/churn/agents/{each['id']}")["quit_after"] for each in gone}
    assert {"a loss", "giving up a wait in the queue"} <= reasons
    with closing(page):
        visit(page, service, "runs/churn?t=30")
        page.get_by_label("Who is listed").select_option("Quit")
        expect(page.locator(".ladder header")).to_contain_text(f"{len(gone)} agents")
        page.locator("button.rung").first.click()
        expect(page.locator(".agent h2")).to_have_text(last["name"])
        expect(page.locator(".agent")).to_contain_text(re.compile("Quit at time .*, after "))
        page.get_by_label("Who is listed").select_option("Present")
        page.get_by_label("Find an agent").fill(last["name"])
        expect(page.locator("button.rung").first).to_have_text(f"{last['name']}quit")

        visit(page, service, "runs/churn?t=9")
        waits = page.locator("button.waiter:visible > :last-child")
        expect(waits.first).to_be_visible()
        before = list(map(float, waits.all_text_contents()))
        assert before != sorted(before, reverse=True)
        button(page, "Waited").click()
        expect(button(page, "Waited")).to_have_attribute("aria-pressed", "true")
        after = list(map(float, waits.all_text_contents()))
        assert after == sorted(after, reverse=True)


def test_a_league_has_a_table_and_a_team_game_its_sides(page, service):
    def rows(query):
        return [tuple(row.values()) for row in eloworld.query(query, db=service.database)]

    def expect_table(start):
        leaders = rows(
            "select name, count(*), sum(points = 1), sum(points = 0.5), sum(points = 0),"
            " sum(points) from seats join (select id, name from agents where run_id = 3)"
            f" on id = agent_id where run_id = 3 and time >= {start} and time < 14"
            " group by id order by 6 desc, 3 desc, id"
        )
        texts = [name + "".join(f"{each:g}" for each in rest) for name, *rest in leaders]
        expect(page.locator("button.placing:visible")).to_contain_text(texts)

    with closing(page):
        visit(page, service, "runs/league?t=14")
        expect_table(10)  # six teams meet twice in ten rounds
        page.locator(".league").get_by_role("button", name="All").click()
        expect_table(0)

        visit(page, service, "runs/squads?t=20")
        seats = rows(
            "select name from seats join agents a on a.run_id = seats.run_id and id = agent_id"
            " where a.run_id = 4 and seq = (select max(seq) from seats where run_id = 4)"
            " order by rank, side"
        )
        sides = page.locator(".pairing").first.locator(".side")
        expect(sides.locator(".name")).to_have_count(10)
        for side, wanted in zip(sides.all(), (seats[:5], seats[5:]), strict=True):
            assert set(side.locator(".name").all_text_contents()) == {name for (name,) in wanted}
        sides.last.locator(".seat").last.click()
        expect(page.locator(".event", has_text=", with ").first).to_be_attached()


def test_a_cohort_keeps_its_colour_and_nothing_is_cut_on_a_phone(page, service):
    page.set_viewport_size({"width": 390, "height": 800})
    cohorts = ["novices", "regulars", "sandbaggers", "smurfs"]
    with closing(page):
        for metric, shown in ("games", cohorts), ("mean_rating", cohorts[1:]):
            visit(page, service, f"sweeps/1?metric={metric}")
            keys = page.locator(".plot").first.locator(".key .clip")
            expect(keys).to_have_text(["(all)", *shown])
            for name in shown:
                colour = bytes.fromhex(COLOURS[cohorts.index(name)][1:])
                stroke = page.locator(".key", has_text=name).first.locator(".stroke")
                expect(stroke).to_have_css("color", f"rgb{tuple(colour)}")
        assert page.locator(".compared").evaluate("box => box.scrollWidth - box.clientWidth") == 0

        visit(page, service, "runs/1?t=2018-07-16")
        names = page.locator(".name:visible", has_text=LONG)
        expect(names).to_have_count(4)
        is_whole = "e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight + 2"
        assert all(name.evaluate(is_whole) for name in names.all())
        assert page.evaluate("document.querySelector('main').scrollWidth") == 390


def test_a_download_has_the_rows_that_are_shown(page, service):
    page.refusals += [422]
    with closing(page):
        visit(page, service, "sql")

        def run(query):
            page.get_by_label("Query").fill(query)
            button(page, "Run query").click()

        run("select random() as luck")
        shown = page.locator("td").inner_text()
        assert downloaded(page, "Download CSV").split() == ["luck", shown]
        run("select nothing")
        expect(page.get_by_role("alert")).to_be_visible()
        expect(button(page, "Download CSV")).to_be_disabled()
        run("select id from agents where run_id = 1")
        expect(page.get_by_text("The first 500 rows")).to_be_visible()
        assert len(downloaded(page, "Download CSV").split()) == 501
        assert len(downloaded(page, "Run again and download all").split()) == 1009


def test_forks_say_what_changed_and_outlive_their_parent(page, sqlite):
    parent = eloworld.run("flat", db=sqlite, seed=1, until=9, agents=4, settings={"rating.k": 32})
    eloworld.fork(parent.id, at=5, settings={"rating.k": 16}, db=sqlite)
    futures = make_futures(sqlite, parent, 5, None, 1, {"rating.k": 16, "reset.keep": 0.5})
    enrol(sqlite, futures, None, [])
    words = "K 32 → 16 at time 5"
    with serving(sqlite) as client, closing(page):
        lineage = page.locator(".lineage")
        visit(page, client, "sweeps")
        expect(page.locator(".entry")).to_contain_text(f"{words} · reset toward the mean")
        for source, links in ("run 1", 1), ("a deleted run", 0):
            for place in ("runs/2", "sweeps/1"):
                visit(page, client, place)
                expect(lineage).to_contain_text(re.compile(f"rom {source}.*{words}"))
                expect(lineage).not_to_contain_text("{")
                expect(lineage.locator("a[href*='runs/']")).to_have_count(links)
            if links:
                eloworld.delete(parent.id, db=sqlite)


def test_a_sweep_runs_for_as_long_as_its_command_lives(page, sqlite):
    with serving(sqlite) as client, closing(page):
        pill = page.locator(".run-header .pill")
        with attending(sqlite) as attend:
            enrol(sqlite, make_grid("classic", {}, 2, SMALL, until=9), None, [], attend)
            visit(page, client, "sweeps/1")
            expect(pill).to_have_text("running")
            expect(button(page, "Resume sweep")).to_be_hidden()
        expect(pill).to_have_text("queued")
        expect(button(page, "Resume sweep")).to_be_visible()


def test_a_sweep_of_the_service_is_not_queued_between_its_runs(lab):
    body = {"seeds": 8, "until": 5, "agents": 4}
    sweep, seen = lab.post("/api/sweeps", json=body).json()["id"], set()
    while (state := read(lab, f"sweeps/{sweep}"))["status"] != "finished":
        if state["counts"].get("finished"):
            seen.add(state["status"])
    assert seen <= {"running"}
