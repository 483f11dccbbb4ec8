"""What the tests in a browser share."""

from playwright.sync_api import expect

import eloworld

MARKUP = "=<img src=x onerror=alert(1)>"
SMALL = {"world.width": 4, "world.height": 4}  # so that a few agents soon play


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


def expect_ladder(page, database, run, at):
    """The browser rebuilds the ladder from frames and events; the command's is the reference."""
    rows = eloworld.standings(run, db=database, at=at)[:8]
    wanted = [
        f"{row['rank']}{row['grade']}{row['name']}{row['games']}{row['rating']:.0f}" for row in rows
    ]
    expect(page.locator("button.rung:nth-child(-n+8)")).to_have_text(wanted)


def visit(page, client, place):
    """Load the app afresh at this address."""
    page.goto("about:blank")
    page.goto(f"{client.base_url}/#/{place}")


def downloaded(page, label):
    with page.expect_download() as download:
        button(page, label).click()
    return download.value.path().read_text()


def settle(page):
    expect(page.locator(".map")).to_have_attribute("aria-busy", "false")
