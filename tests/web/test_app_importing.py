"""In Chromium: the menus over a file's columns, and messages in the page's own words."""

import gzip
import io
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import eloworld
from tests.web.browsing import button, visit

CLUB = Path(__file__).parents[2] / "docs" / "examples" / "club_games.csv"
FROM_THE_APP = {"X-Eloworld-Front": "app"}
FLAG_OR_COMMAND = re.compile(r"--[a-z]|eloworld [a-z]|command|column=|HEADER|_format|=true")


def choose(page, text, name="games.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.get_by_label("File of games").set_input_files(file)
    expect(page.get_by_text(f"Check the columns of {name}")).to_be_visible()


def roles(page):
    expect(page.locator(".answer")).to_have_attribute("aria-busy", "false")
    return page.locator(".column select").evaluate_all("menus => menus.map(menu => menu.value)")


def test_a_menu_changes_only_its_own_column(page, lab):
    page.refusals += [429]
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, lab, "import")
    choose(page, CLUB.read_text(), CLUB.name)
    store, alert = button(page, "Import games"), page.get_by_role("alert")
    expect(store).to_be_enabled()
    detected, sample = roles(page), page.locator(".rows").inner_text()
    for title, there, back, complaint in (
        ("neutral", ["ArrowUp"], ["ArrowDown"], "Only one column can be the date"),
        ("home", ["ArrowDown"] * 2, ["ArrowUp"] * 2, "Choose a first player"),
    ):
        page.get_by_label(f"Read {title} as").focus()
        for key in there:
            page.keyboard.press(key)
        expect(alert).to_contain_text(complaint)
        expect(store).to_be_disabled()
        assert sum(now != before for now, before in zip(roles(page), detected, strict=True)) == 1
        for key in back:
            page.keyboard.press(key)
        expect(store).to_be_enabled()
        assert (roles(page), page.locator(".rows").inner_text()) == (detected, sample)
    overflow = "boxes => boxes.map(box => box.scrollWidth - box.clientWidth)"
    assert page.locator("main, .columns, .wide").evaluate_all(overflow) == [0, 0, 0]

    choose(page, "date,home,away,result\n01/02/2024,Ada,Bo,1-0\nsoon,Bo,Cy,0-1", "dates.csv")
    expect(alert).to_contain_text("choose “Day first” or “Month first”")
    assert roles(page) == ["date", "first", "second", "result"]
    button(page, "Month first").click()
    expect(alert).to_contain_text("'soon'")
    assert roles(page) == ["date", "first", "second", "result"]
    button(page, "Skip bad rows").click()
    expect(page.locator(".rows")).to_contain_text("2024-01-02AdabeatBo")
    page.get_by_label("Date format").fill("")

    choose(page, "date,home,score,away,score\n2024-02-01,Ada,0,Bo,1", "twins.csv")
    page.get_by_label("Read column 3 as").select_option("first_score")
    expect(page.get_by_label("Read column 5 as")).to_have_value("")
    page.get_by_label("Read column 5 as").select_option("second_score")
    expect(page.locator(".rows")).to_contain_text("Adalost toBo")
    assert roles(page) == ["date", "first", "first_score", "second", "second_score"]
    expect(store).to_be_enabled()


@pytest.mark.parametrize(
    ("path", "body", "words"),
    [
        ("imports/preview", b"a,b,c\nAda,Bo,1-0", "“first score” and “second score” in the"),
        ("imports/preview", b"white,black,result\nZo\xeb,Bo,1-0", "“Encoding: cp1252”"),
        (
            "imports/preview",
            b"white,black,result\nAl+Bo,Cy+Di,1-0\nAl+Cy,Bo+Di,1-0",
            "“Team separator: +”",
        ),
        ("sweeps", {"vary": ["seed=1,2"]}, "use “Seeds”"),
        ("sweeps", {"vary": ["rating.k=1", "rating.k=2"]}, "in one field"),
        ("sweeps", {"vary": ["cohorts.low.count=1,2"], "agents": 9}, "“Agents” replaces"),
        ("sweeps", {"seeds": 10**6}, "limit is"),
        ("runs", {"set": {"rating.system": "mine"}}, "no rating system"),
        ("runs/base/futures", {"at": 60}, "a later “Until time”"),
        ("runs/nothing/stop", {}, "no run 'nothing'"),
        ("sweeps/nothing/stop", {}, "no sweep 'nothing'"),
        ("sql", {"query": "select zzz from waits"}, "its columns are run_id"),
    ],
)
def test_a_message_names_what_the_page_has(lab, path, body, words):
    given = {"content" if isinstance(body, bytes) else "json": body}
    answer = lab.post(f"/api/{path}", headers=FROM_THE_APP, **given).json()
    told = answer.get("detail") or answer["problem"] or " ".join(answer["warnings"])
    assert words in told
    assert not FLAG_OR_COMMAND.search(told)


def test_an_upload_takes_what_an_import_does(lab, tmp_path):
    from openpyxl import Workbook

    duels = "white,black,result\nAda,Bo,1-0\nBo,Cy,0-1\n"
    book, sheets, archive = Workbook(), io.BytesIO(), io.BytesIO()
    for line in duels.split():
        book.active.append(line.split(","))
    book.save(sheets)
    with zipfile.ZipFile(archive, "w") as members:
        members.writestr("one.csv", duels)
        members.writestr("two.csv", "white,black,result\nDi,Bo,1-0\n")
    files = {
        "a.xlsx": sheets.getvalue(),
        "a.zip": archive.getvalue(),
        "a.csv.gz": gzip.compress(duels.encode()),
        "a.pgn": b'[White "Ada"]\n[Black "Bo"]\n[Result "0-1"]\n\n1. e4 0-1\n',
        "a.json": b'[{"winners": ["Ada", "Bo"], "losers": ["Cy", "Di"]}]',
        "races.csv": b"race,driver,position\n1,Ada,1\n1,Bo,2\n1,Cy,3\n2,Cy,1\n2,Ada,2\n2,Bo,3",
    }
    for name, contents in files.items():
        (tmp_path / name).write_bytes(contents)
        wanted = eloworld.import_games(tmp_path / name, db=tmp_path / "own.db")
        request = {"params": {"filename": name}, "content": contents}
        preview = lab.post("/api/imports/preview", **request).json()
        assert preview["contents"]["games"] == wanted.totals.games
        stored = lab.post("/api/imports", **request).json()["id"]
        assert eloworld.standings(stored, db=lab.database) == eloworld.standings(wanted)
