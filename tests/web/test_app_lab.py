"""Asking and answering in Chromium: metrics, stories, forks, sweeps and uploads."""

import csv
import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

import eloworld
from eloworld.analysis.report.page import Report
from eloworld.sweeps.enrolment import enrol
from eloworld.sweeps.grid import make_grid
from tests.support.service import read, serving, start
from tests.web.browsing import MARKUP, SMALL, button, downloaded, link, visit


def test_from_a_story_to_a_fork_to_its_metrics_and_intervals(page, lab):
    db = lab.database
    visit(page, lab, "runs/base?t=30&agent=3")
    story = eloworld.career(3, "base", story=True, db=db)
    button(page, "Story").click()
    expect(page.locator(".milestone > :last-child")).to_have_text([each["text"] for each in story])
    curve, dots = page.locator(".agent .u-over").bounding_box(), page.locator(".milestones .dot")
    boxes = [dot.bounding_box() for dot in dots.all()]
    for box, milestone in zip(boxes, story, strict=True):
        place = curve["x"] + curve["width"] * milestone["time"] / 60
        assert abs(box["x"] + box["width"] / 2 - place) < 1
    ratings = sorted((each["rating"], box["y"]) for each, box in zip(story, boxes, strict=True))
    assert ratings[-1][1] < ratings[0][1]

    button(page, "Fork here").click()
    page.keyboard.type("reset.keep = 0.5\n")
    page.get_by_role("dialog").get_by_label("Add agents").fill("2")
    button(page, "Fork").click()
    expect(page.locator(".headline")).to_contain_text("Of 12 agents")
    fork = int(re.search(r"runs/(\d+)/diff", page.url)[1])
    [wanted] = eloworld.diff("base", fork, db=db)
    assert (wanted["parted_at"], wanted["cohorts"][-1]["second_agents"]) == (30, 2)
    for title, agent in ("Gained most", wanted["agents"][0]), ("Paid most", wanted["agents"][-1]):
        row = page.locator("section", has_text=title).locator("tbody tr").first
        expect(row).to_contain_text(re.compile(f"{agent['name']}.*{abs(agent['difference']):.1f}"))
    expect(button(page, "Get an interval")).to_be_visible()

    link(page, "Metrics").click()
    [games] = (r for r in eloworld.metrics(fork, metric="games", db=db) if r["cohort"] == "low")
    plot = page.locator(".plot", has=page.get_by_text("games", exact=True))
    expect(plot.locator(".key", has_text="low")).to_have_text(f"low{games['value']:.0f}")
    assert ",low,,games," in downloaded(page, "Download CSV")
    button(page, "Ratings").click()
    page.reload()
    page.locator(".plot", has_text="Brier score").locator(".u-over").click()
    expect(page.locator(".clock")).to_have_text("30.0")

    visit(page, lab, "runs/base?t=55")
    expect(page.locator(".clock")).to_have_text("55.0")
    for key in ("a", "Escape", "r"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog").get_by_label("Add agents")).to_be_empty()
    page.keyboard.type("reset.keep = 0")
    page.get_by_label("Futures").select_option("10")
    button(page, "Fork").click()
    expect(link(page, "From run 1")).to_be_visible()
    expect(page.locator(".run-header .pill")).to_have_text("finished")
    sweep = int(page.url.rpartition("/")[2])
    _, paid = eloworld.compare(sweep, metric="mean_rating", cohort="high", db=db)
    expect(page.locator(".rows td:nth-child(3)")).to_have_text(["10"] * 8)
    shown = page.locator(".rows tr").last.locator("strong").inner_text()
    assert float(shown.split()[0].replace(",", "")) == pytest.approx(paid["difference"], abs=0.5)
    expect(page.locator(".gain-bar").last).to_have_class("gain-bar fall")
    page.get_by_label("Over time").check()
    expect(page.get_by_role("img", name="Difference of high over time")).to_be_visible()


def test_a_fork_at_the_end_offers_to_extend_its_parent(page, lab):
    parent = eloworld.run(db=lab.database, seed=2, until=20, agents=6, settings=SMALL)
    fork = start(lab, f"runs/{parent.id}/fork", at=20, until=30, set={"reset.keep": 0})
    visit(page, lab, f"runs/{fork}/diff")
    expect(page.locator(".headline")).to_contain_text("nothing to compare")
    button(page, "Run it to 30").click()
    expect(page.locator(".headline")).to_contain_text(re.compile("Of 6 agents, [1-5] gained"))


def test_a_sweep_of_two_keys(page, lab):
    visit(page, lab, "sweeps")
    for label, text in {
        "Vary": "rating.k",
        "Over the values": "64, 16, 32",
        "And vary": "game.dice",
        "Over its values": "slides, logistic",
        "Seeds": "2",
        "Agents": "6",
        "Until time": "20",
        "Width": "4",
        "Height": "4",
        "Name": MARKUP,
    }.items():
        page.get_by_label(label, exact=True).fill(text)
    page.reload()
    expect(page.get_by_label("Dice")).to_be_disabled()
    button(page, "Start sweep").click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".run-header .pill")).to_have_text("finished")
    page.get_by_label("Metric").select_option("games")
    page.get_by_label("Against").select_option("game.dice=slides")
    rows = eloworld.compare(MARKUP, metric="games", db=lab.database)[:6]
    cells = page.locator(".heat-map").first.locator("a")
    expect(cells).to_have_text([re.compile(rf"^{row['mean']:g}( \*)?$") for row in rows])
    expect(page.locator(".heat-map").first.locator(".baseline")).to_have_count(3)
    curve = page.locator(".plot", has_text="Mean of (all) by rating.k")
    expect(curve.locator(".keys")).to_contain_text("rating.k = 64")
    saved = list(csv.DictReader(downloaded(page, "Download CSV").splitlines()))
    assert [float(row["mean"]) for row in saved[:6]] == [row["mean"] for row in rows]
    assert saved[3]["baseline"] == "rating.k=16 game.dice=slides"

    cells.nth(3).click()
    expect(page.locator(".entry")).to_contain_text(["game.dice = logistic · rating.k = 16"] * 2)
    expect(page.locator(".entry")).to_have_count(2)
    page.locator(".entry").first.click()
    link(page, "Open its sweep").click()
    expect(page.locator("h1")).to_have_text(MARKUP)


def test_an_interrupted_sweep_is_resumed_and_stopped_and_a_waiting_run_changed(page, sqlite):
    enrol(sqlite, make_grid("classic", {}, 2, SMALL, until=9), "left", [])
    with serving(sqlite) as client, closing(page):
        visit(page, client, "sweeps")
        page.locator(".entry").click()
        expect(page.get_by_text("wait for the command that began this sweep")).to_be_visible()
        button(page, "Resume sweep").click()
        expect(button(page, "Resume sweep")).to_be_hidden()
        assert {run["origin"] for run in read(client, "runs")["items"]} == {"serve"}
        button(page, "Stop sweep").click()
        expect(page.locator(".run-header .pill")).to_have_text("stopped")
        expect(button(page, "Resume sweep")).to_be_enabled()

        page.refusals += [409]
        visit(page, client, "runs/1?agent=low-2")
        expect(page.get_by_text("This run has recorded nothing yet")).to_be_visible()
        page.keyboard.press("a")
        page.keyboard.type("3\n")
        expect(page.get_by_role("alert")).to_contain_text("will leave this run out")
        button(page, "Change").click()
        expect(page.get_by_text("Waiting for a worker")).to_be_visible()
        career = client.get("/api/runs/1/agents/2/career")
        assert career.json() == {"detail": "run 1 is queued, and has recorded nothing yet"}
        assert career.status_code == 409
        assert eloworld.resume(1, db=sqlite).totals.joined == 78
        expect(page.locator(".agent h2")).to_have_text("low-2")
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_file_is_corrected_before_it_is_stored(page, lab):
    def choose(name, text):
        file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
        page.get_by_label("File of games").set_input_files(file)

    def read_as(title, role):
        page.get_by_label(f"Read {title} as").select_option(label=role)
        expect(page.locator(".answer")).to_have_attribute("aria-busy", "false")

    page.refusals += [429]
    visit(page, lab, "import")
    expect(page.get_by_text("up to 0.1 MB")).to_be_visible()
    choose("large.csv", "x" * 200_000)
    expect(page.get_by_role("alert")).to_contain_text("has 0.2 MB, and the limit is 0.1 MB")
    choose("cup.csv", "home,away,home_score,away_score\nAda,Bo,3,1")
    read_as("home", "second player")
    read_as("away", "first player")
    read_as("home_score", "second score")
    read_as("away_score", "first score")
    expect(page.locator(".rows").last).to_contain_text("Bolost toAda")
    choose(
        "liga.csv", f"date,Heim,Gast,{MARKUP}\n2024-02-01,Ada,{MARKUP},0-1\n2024-02-03,Bo,Ada,1-0"
    )
    expect(page.get_by_role("alert")).to_contain_text("cannot tell which")
    expect(button(page, "Import games")).to_be_disabled()
    read_as("Heim", "first player")
    read_as("Gast", "second player")
    read_as(MARKUP, "result")
    expect(page.get_by_text("2 games between 3 players")).to_be_visible()
    expect(page.get_by_label("Read date as")).to_have_value("date")
    expect(page.locator(".rows").last).to_contain_text(f"2024-02-01Adalost to{MARKUP}")
    page.get_by_label("Date format").fill("%Y-%d-%m")
    expect(button(page, "Import games")).to_be_disabled()
    expect(page.locator(".rows").last).to_contain_text("2024-01-02Ada")
    read_as("date", "ignored")
    page.get_by_label("Name").fill("liga")
    page.get_by_role("textbox", name="Rating rules").fill("rating.k = 40")
    assert "liga" not in [run.name for run in eloworld.list_runs(db=lab.database)]
    button(page, "Import games").click()
    expect(page.locator(".lineage")).to_have_text("rating.k = 40")
    assert read(lab, "runs/liga")["epoch"] is None
    expect(button(page, "Fork here")).to_be_hidden()


def test_an_upload_has_the_options_of_an_import(page, lab):
    rows = "id,white,black,winner", *["g1,Zoë,Bo,Zoë"] * 2, "g2,Bo,Cy,", "g3,Bo,Cy,Cyy"
    file = {"name": "club.csv", "mimeType": "text/csv", "buffer": "\n".join(rows).encode("cp1252")}
    page.refusals += [409, 429]
    visit(page, lab, "import")
    page.get_by_label("File of games").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("is not UTF-8")
    page.get_by_label("Encoding").fill("cp1252")
    expect(page.get_by_role("alert")).to_contain_text("'Cyy' is neither player")
    for option, found in {
        "Skip bad rows": "1 game between 2",
        "Keep repeats": "2 games between 2",
        "A blank result is a draw": "3 games between 3",
    }.items():
        page.get_by_label(option).check()
        expect(page.get_by_text(found)).to_be_visible()
    page.get_by_label("Name").fill("options")
    button(page, "Import games").click()
    expect(page.get_by_role("alert")).to_contain_text("Skipped club.csv, line 5")
    button(page, "Import games").click()
    expect(page.locator("h1")).to_have_text("options")
    assert read(lab, "runs/options")["totals"]["games"] == 3


def test_teams_are_uploaded_by_naming_the_partners(page, lab):
    rows = "p1,p2,p3,p4,score1,score2", "Ann,Bo,Cy,Di,10,4", "Ann,Cy,Bo,Di,10,7"
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": "\n".join(rows).encode()}
    page.refusals += [429]
    visit(page, lab, "import")
    page.get_by_label("File of games").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("all name players")
    for title, role in {"p1": "first", "p3": "second", "p2": "+first", "p4": "+second"}.items():
        page.get_by_label(f"Read {title} as").select_option(role)
    expect(page.get_by_text("2 games between 4")).to_be_visible()
    expect(page.get_by_text("Ann + Cy")).to_be_visible()
    page.get_by_label("Name").fill("doubles")
    button(page, "Import games").click()
    expect(page.locator("h1")).to_have_text("doubles")
    assert read(lab, "runs/doubles")["totals"]["games"] == 2


def test_a_reports_plots_can_be_read_on_a_phone(page, lab):
    page.set_viewport_size({"width": 375, "height": 667})
    report = Report("One plot")
    with report.plot("line", "A line.", 1) as (panel,):
        panel.plot([1, 2])
    page.set_content(report.html())
    # Its text is 8 points high when it is 7.2 inches wide.
    assert page.locator("img").first.bounding_box()["width"] >= 7.2 * 96
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    page.asked.clear()
    for place, part in (
        ("runs/base/metrics", ".plot"),
        ("runs/base?t=9", ".rung"),
        ("sweeps", "form"),
    ):
        visit(page, lab, place)
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.querySelector('main').scrollWidth") == 375
