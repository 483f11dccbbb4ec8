"""The app in real Chromium. Any console error, and any request to elsewhere, fails a test."""

import csv
from contextlib import closing

import pytest
from playwright.sync_api import expect

import eloworld
from eloworld.web.access import Access
from eloworld.web.limits import Limits
from tests.support.service import read, serving, start
from tests.web.browsing import MARKUP, button, expect_ladder


def test_start_scrub_follow_and_query(page, sqlite):
    with serving(sqlite, workers=1) as client, closing(page):
        page.goto(str(client.base_url))
        expect(page.get_by_text("No runs yet")).to_be_visible()
        page.get_by_label("Until time").fill("150")
        page.get_by_label("Seed").fill("3")
        page.get_by_label("Width").fill("20")
        page.get_by_label("Rating system").select_option("glicko2")
        button(page, "Start run").click()
        expect(page.locator(".pill")).to_have_text("finished")
        expect(page.locator(".clock")).not_to_have_text("0.0")  # it plays by itself
        button(page, "Pause").click()
        [run] = eloworld.list_runs(db=sqlite)
        settings = run.settings
        assert (run.seed, settings.world.width, settings.rating.system) == (3, 20, "glicko2")

        expect(page.get_by_role("img", name="Population by grade")).to_be_visible()
        page.asked.clear()
        page.get_by_label("Time", exact=True).fill("100")
        expect_ladder(page, sqlite, 1, 100)
        jump = [url.partition("/api/runs/1/")[2] for url in page.asked if "/api/runs/1/" in url]
        assert jump[-1:] == ["frames?from=99&to=104"]

        leader = eloworld.standings(1, db=sqlite, at=100)[0]
        page.locator("button.rung").first.click()
        expect(page.locator(".agent h2")).to_have_text(leader["name"])
        expect(page.locator(".rival")).to_have_count(3)
        page.wait_for_url(f"**/#/runs/1?t=100&agent={leader['agent_id']}")
        event = eloworld.career(leader["agent_id"], db=sqlite, end=100)[-2]
        page.locator(".event[aria-current] + .event").click()
        expect(page.locator(".clock")).to_contain_text(f"{int(event['time'])}.")
        expect(page.locator(".figures dd").first).to_have_text(f"{event['rating_after']:.0f}")

        button(page, "Extend to 300").click()
        expect(page.locator(".time")).to_contain_text("of 300")

        page.get_by_role("link", name="Query").click()
        button(page, "Top of the ladder").click()
        expect(page.locator("td").first).to_have_text(eloworld.standings(db=sqlite)[0]["name"])
        page.get_by_role("link", name="API").click()
        expect(page.get_by_text("/api/runs/{run}/frames")).to_be_visible()


@pytest.mark.parametrize("stocked", ["sqlite"], indirect=True)
def test_the_keyboard_and_playing_through_every_kind_of_event(page, stocked):
    # Small windows, so that playing crosses many of them.
    with serving(stocked, limits=Limits(window_rows=200)) as client, closing(page):
        page.goto(f"{client.base_url}/#/runs/eventful?t=40&agent=spiteful-1")
        expect(page.locator(".agent h2")).to_have_text("spiteful-1")
        page.locator(".rung[aria-pressed=true]").hover()  # the ladder has scrolled to it
        page.keyboard.press("Escape")  # or it would scroll back after each jump
        expect(page.locator(".agent")).to_be_hidden()
        page.mouse.wheel(0, -2000)
        expect_ladder(page, stocked, 2, 40)
        for key, time in [("ArrowRight", 41), ("Shift+ArrowLeft", 16), ("Home", 0)]:
            page.keyboard.press(key)
            expect(page.locator(".clock")).to_have_text(f"{time}.0")
            expect_ladder(page, stocked, 2, time)
        for key in [*"]]]]", "Space"]:
            page.keyboard.press(key)
        expect(page.locator(".clock")).to_have_text("150.0")
        expect(button(page, "Play")).to_be_visible()
        expect_ladder(page, stocked, 2, 150)
        page.keyboard.press("ArrowDown")
        expect(page.locator(".agent h2")).to_have_text(eloworld.standings(2, db=stocked)[0]["name"])


def test_a_click_on_the_map_follows_and_names_stay_text(page, sqlite):
    alone = {
        "cohorts": {"players": False, MARKUP: {"count": 1, "skill": 0.5}},
        "world": {"width": 1, "height": 1},
    }
    scenario = eloworld.load_scenario("flat", alone)
    eloworld.run(scenario, db=sqlite, until=5, name=MARKUP)
    with serving(sqlite) as client, closing(page):
        page.goto(f"{client.base_url}/#/runs/1?t=2")
        expect(page.locator("h1")).to_have_text(MARKUP)
        expect(page.locator("button.rung .name").first).to_have_text(f"{MARKUP}-1")
        page.locator(".map canvas").click()  # in its centre, where the only agent is
        expect(page.locator(".agent h2")).to_have_text(f"{MARKUP}-1")
        expect(page.get_by_text("No games yet.")).to_be_visible()
        page.get_by_role("link", name="Runs").click()
        expect(page.locator(".entry strong")).to_have_text(MARKUP)
        page.get_by_role("link", name="SQL").click()
        page.get_by_label("Query").fill("select name from runs")
        page.keyboard.press("Control+Enter")
        expect(page.locator("td")).to_have_text(MARKUP)
        with page.expect_download() as download:
            button(page, "Download CSV").click()
        lines = download.value.path().read_text().splitlines()
        assert list(csv.reader(lines)) == [["name"], [f"'{MARKUP}"]]


def test_the_token_and_the_error_states(page, sqlite):
    page.refusals += [401, 404, 422]
    token = "0123456789abcdef"
    with serving(sqlite, Access("0.0.0.0", token)) as client, closing(page):
        client.headers["Authorization"] = f"Bearer {token}"
        page.goto(f"{client.base_url}/#/runs/1")
        for attempt, outcome in (("wrong", "That token was refused."), (token, "Not found")):
            page.get_by_label("Token").fill(attempt)
            button(page, "Enter").click()
            expect(page.get_by_text(outcome)).to_be_visible()
        page.get_by_role("link", name="See the runs").click()
        page.get_by_text("More settings, one on each line").click()
        page.locator("textarea").fill("rating.kk = 3")
        button(page, "Start run").click()
        expect(page.get_by_role("alert")).to_contain_text("rating.kk: unknown key")

        start(client)
        page.locator(".entry").click()
        expect(page.get_by_text("Waiting for a worker")).to_be_visible()
        button(page, "Stop run").click()
        expect(button(page, "Resume run")).to_be_enabled()
        assert read(client, "runs/1")["status"] == "stopped"
        page.get_by_role("link", name="SQL").click()
        expect(page.get_by_text("SQL is off on this service")).to_be_visible()


def test_the_form_names_a_key_given_twice_before_it_starts(page, sqlite):
    page.refusals.append(409)
    with serving(sqlite) as client, closing(page):
        page.goto(str(client.base_url))
        page.get_by_label("Width").fill("20")
        page.get_by_text("More settings").click()
        page.get_by_role("textbox", name="More settings").fill("world.width = 30")
        button(page, "Start run").click()
        expect(page.get_by_role("alert")).to_contain_text("20 is ignored, and 30 is used")
        assert eloworld.list_runs(db=sqlite) == []
        button(page, "Start run").click()
        expect(page.locator(".pill")).to_have_text("queued")
        assert eloworld.list_runs(db=sqlite)[0].settings.world.width == 30
