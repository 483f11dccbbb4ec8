"""The form, the list of runs, the SQL box and the token, in Chromium."""

from contextlib import closing

import psutil
import pytest
from playwright.sync_api import expect

import eloworld
from eloworld.runs.lifecycle import Plan
from eloworld.web.access import Access
from eloworld.web.limits import Limits
from tests.support.logs import wait_for
from tests.support.service import read, serving
from tests.web.browsing import button, visit

ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n"
TOKEN = "0123456789abcdef"


@pytest.fixture(scope="module")
def patient(varied):
    """Only a cancelled query makes room here for the next."""
    with serving(varied, limits=Limits(sql_seconds=600, sql_at_once=1)) as client:
        yield client


def test_the_form_and_the_list(page, sqlite):
    page.set_viewport_size({"width": 1366, "height": 680})
    with sqlite.write() as connection:
        for seed in range(21):
            Plan(eloworld.load_scenario("duel"), seed).enqueue(connection, "sweep")
    with serving(sqlite) as client, closing(page):
        visit(page, client, "")
        page.get_by_text("More settings").click()
        more = page.get_by_role("textbox", name="More settings")
        more.fill("rating.k = 99")
        page.get_by_text("More settings").click()
        page.get_by_role("radio", name="queue").check()
        expect(more).to_be_visible()
        expect(page.get_by_label("Width")).to_have_count(0)
        page.get_by_label("Window", exact=True).fill("40")
        for control in page.locator(".fields input, .new-run button").all():
            expect(control).to_be_in_viewport(ratio=1)

        button(page, "Older").click()
        page.reload()
        expect(page.locator(".entry")).to_contain_text(["seed 0"])
        expect(page.get_by_label("Window", exact=True)).to_have_value("40")
        held = []
        page.route("**/api/runs", lambda route: held.append(route))
        button(page, "Start run").click()
        expect(button(page, "Starting…")).to_be_disabled()
        page.locator(".entry").click()
        expect(page.get_by_text("waits for its sweep's command")).to_be_visible()
        with page.expect_response("**/api/runs"):
            held[0].continue_()
        button(page, "Run it here").click()
        expect(page.get_by_text("Waiting for a worker")).to_be_visible()
        expect(page.locator("h1")).to_have_text("duel-1")
        assert read(client, "runs/1")["origin"] == "serve"

        page.get_by_role("link", name="Runs").click()
        page.get_by_label("Status").select_option("live")
        page.get_by_label("Find a run").fill("queue")
        expect(page.locator(".entry")).to_have_count(1)
        expect(page.locator(".entry")).to_contain_text("rating.k = 99 · queue.window = 40")
        page.get_by_label("Status").select_option("failed")
        expect(page.get_by_text("No run matches.")).to_be_visible()


def test_the_sql_box(page, patient):
    page.refusals += [404]
    with closing(page):
        visit(page, patient, "sql?run=duel")
        editor, long = page.get_by_label("Query"), "x" * 300
        typed = f"select 9007199254740993, 1e999, '{long}' from games limit 99"
        editor.fill(typed)
        page.reload()
        button(page, "run_totals").click()
        expect(page.locator("td").first).to_have_text("4")
        button(page, "Back to my query").click()
        expect(editor).to_have_value(typed)
        for _ in range(2):
            page.locator(".result").evaluate("result => result.scrollTo(0, 900)")
            button(page, "Run query").click()
            expect(page.get_by_text("99 rows")).to_be_visible()
        expect(page.locator("td").first).to_be_in_viewport()
        assert page.locator("td").all_text_contents()[:2] == ["9007199254740993", "inf"]
        page.locator("td summary").first.click()
        expect(page.locator("td p").first).to_be_visible()

        editor.fill(ENDLESS)
        with page.expect_download() as download:
            button(page, "Download CSV").click()
        assert download.value.path().read_text().count(long) >= 99

        def status():
            return patient.post("/api/sql", json={"query": "select 1"}).status_code

        button(page, "Run query").click()
        children = psutil.Process().children()
        workers = [each for each in children if "eloworld.web.sql_box" in each.cmdline()]
        wait_for(lambda: any(each.status() == psutil.STATUS_RUNNING for each in workers))
        button(page, "Cancel").click()
        expect(page.get_by_text("Cancelled")).to_be_visible()
        assert wait_for(lambda: status() == 200)
        visit(page, patient, "sql?run=99")
        expect(page.get_by_text("No run '99'")).to_be_visible()


def test_a_changed_token_and_an_outage(page, varied):
    page.refusals += [401, 503]
    with serving(varied, Access("0.0.0.0", TOKEN)) as client, closing(page):

        def sign_in():
            expect(page.get_by_label("Token")).to_be_focused()
            expect(page.locator(".run, .page")).to_have_count(0)
            page.keyboard.type(f"{TOKEN}\n")

        visit(page, client, "runs/duel?t=5")
        sign_in()
        expect(page.locator("h1")).to_have_text("duel")
        page.route("**/agents/**", lambda route: route.fulfill(status=503, json={"detail": "down"}))
        page.locator("button.rung").first.click()
        expect(page.locator(".agent [role=alert]")).to_have_text("down")
        page.unroute("**/agents/**")
        expect(page.locator(".event").first).to_be_visible()
        expect(page.locator(".agent [role=alert]")).to_be_hidden()

        page.evaluate("localStorage.setItem('eloworld-token', 'no-longer-the-one')")
        sign_in()
        page.get_by_role("link", name="API").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="the OpenAPI document").click()
        assert '"/api/runs"' in download.value.path().read_text()
        button(page, "Sign out").click()
        expect(page.get_by_label("Token")).to_be_focused()
        assert page.evaluate("localStorage.length") == 0
