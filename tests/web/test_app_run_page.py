"""A run's page in Chromium, for each kind of run."""

import re

from playwright.sync_api import expect

import eloworld
from tests.support.service import read
from tests.web.browsing import MARKUP, button, expect_ladder, settle, visit

SHOWN = ".waiter:visible, .pairing:visible, .figures, .agent header, .time"


def play_to_the_end(page):
    settle(page)
    for key in [*"]]]", "Space"]:
        page.keyboard.press(key)
    scrubber = page.get_by_label("Time", exact=True)
    expect(scrubber).to_have_value(scrubber.get_attribute("max"))
    expect(button(page, "Play")).to_be_visible()


def expect_the_same_on_opening(page, skill):
    expect(page.locator(".figures dd").last).to_have_text(f"{skill:.2f}")
    settle(page)
    played, time = page.locator(SHOWN).all_text_contents(), page.locator(".clock").inner_text()
    page.wait_for_url(re.compile(rf"t={float(time):g}&"))
    page.reload()
    expect(page.locator(SHOWN)).to_have_text(played)


def find(page, name):
    page.get_by_label("Find an agent").fill(name)
    page.keyboard.press("Enter")


def test_a_queue_shows_who_waits_and_how_widely(page, viewer, varied):
    visit(page, viewer, "runs/queue?t=10")
    settle(page)
    for time, window in (10, 5), (14, 9), (30, 9):
        page.get_by_label("Time", exact=True).fill(str(time))
        entered = eloworld.query(
            f"select agent_id, entered_at from waits where run_id = 1 and entered_at < {time}"
            f" and (left_at is null or left_at >= {time})",
            db=varied,
        )
        waited = {wait["agent_id"]: time - wait["entered_at"] for wait in entered}
        ladder = eloworld.standings("queue", db=varied, at=time)
        rows = [
            f"{row['grade']}{row['name']}{row['rating']:.0f}"
            f"±{min(window + 2 * wait, 14):.0f}{wait:.1f}"
            for row in ladder
            if (wait := waited.get(row["agent_id"]))
        ]
        expect(page.locator(".queue header")).to_contain_text(f"{len(rows)} of {len(ladder)}")
        expect(page.locator("button.waiter:nth-child(-n+4)")).to_have_text(rows[:4])

    find(page, "smurfs-51")
    expect(page.locator(".agent header")).to_contain_text("sandbagger")
    expect(page.locator(".event", has_text="waited").first).to_be_attached()
    page.keyboard.press("Home")
    expect(page.locator(".agent header")).to_contain_text("climber")
    play_to_the_end(page)
    expect_the_same_on_opening(page, read(viewer, "runs/queue/agents/51")["skill"])
    expect(page.locator("main")).not_to_contain_text(re.compile("null|NaN|undefined|rejection"))


def test_imported_games_are_shown_by_date_or_by_number(page, viewer):
    visit(page, viewer, "runs/dated?t=2020-06-01&agent=Ada")
    expect(page.locator(".time")).to_have_text("start of 2020-06-01")
    names = [MARKUP, "Ada", "Bo", MARKUP, "Ada", "Bo"]
    expect(page.locator(".pairing:visible .name")).to_have_text(names)
    page.locator(".event", has_text="beat Di").click()
    page.wait_for_url("**?t=2021-03-02&agent=1")
    expect(page.locator(".pairing").first).to_contain_text(re.compile("2021-03-01Ada.*beatDi"))
    expect(page.locator(".action")).to_be_hidden()
    expect(page.locator("main")).not_to_contain_text(re.compile("null|NaN|undefined|seed|skill"))

    visit(page, viewer, "runs/50%?t=2")
    expect(page.locator(".time")).to_have_text("before game 2 of 3")
    expect(page.locator(".lineage")).to_have_text("rating.k = 40")
    play_to_the_end(page)
    expect(page.locator(".pairing:visible")).to_have_count(3)


def test_changes_forks_floors_and_spite_are_marked(page, viewer):
    visit(page, viewer, "runs/fork?t=35&agent=1")
    expect(page.locator(".marks .change")).to_have_count(3)
    expect(page.locator(".event", has_text="reset to")).to_have_count(2)
    expect(page.locator(".event", has_text="lifted to the floor").first).to_be_attached()
    page.keyboard.press("g")
    discs = page.locator(".legend .disc")
    expect(discs).to_have_text(["w", "m", "s", "W"])
    assert len({disc.get_attribute("style") for disc in discs.all()}) == 4
    page.get_by_role("button", name="cohorts.wanderers joins").click()
    expect(page.locator(".ladder header")).to_contain_text("11 agents")
    page.get_by_role("link", name="Forked from run 2 at time 30").click()
    expect(page.locator("h1")).to_have_text("seasons")

    visit(page, viewer, "runs/duel?t=5&agent=1")
    taken = page.locator(".event", has_text="weapon")
    expect(taken).to_have_text(["3.5took weapon, out of spite", "1.5took weapon"])
    expect(page.locator(".event.ahead").first).to_have_css("opacity", "1")
    expect(page.locator(".legend .spite")).to_be_visible()
    page.locator(".marks .spite").click()
    expect(page.locator(".clock")).to_have_text("3.515162")


def test_playing_and_pausing_show_the_time_on_the_clock(page, viewer, varied):
    learner = eloworld.query(
        "select id, skill from agents where run_id = 3 and cohort = 'low' and left_at is null",
        db=varied,
    )[0]
    visit(page, viewer, f"runs/learning?t=60&agent={learner['id']}")
    game = read(viewer, f"runs/3/agents/{learner['id']}/career", start=60, event="game")["items"][0]
    expect(page.locator(".figures dd").last).to_have_text(f"{game['skill']:.2f}")
    page.locator(".timeline .u-over").click(position={"x": 301, "y": 10})
    expect(page.locator(".clock")).to_have_text(re.compile(r"^(?!60\.0)\d+\.\d$"))
    scrubbed = page.locator(".clock").inner_text()
    page.keyboard.press("Space")
    expect(page.locator(".clock")).not_to_have_text(scrubbed)
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()
    time = page.locator(".clock").inner_text()
    assert re.fullmatch(r"\d+\.\d", time)
    page.wait_for_url(f"**?t={float(time):g}&*")
    page.keyboard.press("Escape")
    page.locator(".ladder .scroller").evaluate("list => list.scrollTo(0, 0)")
    expect_ladder(page, varied, 3, float(time))

    visit(page, viewer, f"runs/learning?t=90&agent={learner['id']}")
    settle(page)
    play_to_the_end(page)
    expect(page.locator(".figures dd").last).to_have_text(f"{learner['skill']:.2f}")


def test_agents_are_found_and_kept_in_sight(page, viewer, varied):
    page.set_viewport_size({"width": 1100, "height": 680})
    visit(page, viewer, "runs/learning?t=15")
    find(page, "low-1")
    expect(page.locator(".agent h2")).to_have_text("low-1")
    find(page, "nobody")
    expect(page.get_by_text("No agent matches")).to_be_visible()
    expect(page.locator(".agent h2")).to_have_text("low-1")

    [gone] = eloworld.query(
        "select name, left_at from agents where run_id = 3 and left_at < 80 limit 1", db=varied
    )
    page.get_by_label("Time", exact=True).fill("80")
    find(page, gone["name"])
    expect(page.locator(".rung[aria-pressed=true]:visible")).to_contain_text("retired")
    page.get_by_label("Find an agent").fill("")
    button(page, "Play").click()
    page.get_by_text("Go there").click()
    expect(button(page, "Play")).to_be_visible()
    expect(page.locator(".rung[aria-pressed=true]:visible")).to_be_in_viewport()

    page.locator(".rival").first.click()
    expect(page.locator(".agent h2")).not_to_have_text(gone["name"])
    page.go_back()
    expect(page.locator(".agent h2")).to_have_text(gone["name"])


def test_the_ladder_holds_still_under_the_pointer(page, viewer):
    visit(page, viewer, "runs/learning?t=1&agent=30")
    settle(page)
    events = page.locator(".event")
    expect(events.first).to_be_attached()
    shown = events.count()
    button(page, "Later events").click()
    expect(events.nth(shown)).to_be_attached()

    page.locator(".ladder .scroller").hover()
    names, games = page.locator("button.rung .name"), page.locator("button.rung :nth-child(4)")
    order = names.all_text_contents()
    page.keyboard.press("]")
    page.keyboard.press("Space")
    expect(games.first).to_have_text(re.compile(r"[3-9]|\d\d"))
    assert names.all_text_contents() == order
