"""What the map's canvas shows, read from the strokes of its last frame."""

from math import dist

from playwright.sync_api import expect

import eloworld
from tests.web.browsing import button, settle, visit

# Each stroke or fill, with its colour and the points of its path. A frame begins with a transform.
RECORDER = """
const pen = CanvasRenderingContext2D.prototype;
const before = (name, note) => {
  const original = pen[name];
  pen[name] = function (...values) {
    if (this.canvas.closest(".map")) note(this, ...values);
    return original.apply(this, values);
  };
};
let [points, shape] = [[], ""];
before("setTransform", () => { window.painted = []; });
before("beginPath", () => { [points, shape] = [[], ""]; });
for (const name of ["moveTo", "lineTo", "arc", "roundRect"]) {
  before(name, (_, x, y) => { points.push([x, y]); shape = name; });
}
before("fill", ({ fillStyle }) => painted.push({ colour: fillStyle, shape, points }));
before("stroke", ({ strokeStyle }) => painted.push({ colour: strokeStyle, shape, points }));
"""
BAND, ITEM, SPOTLIGHT, OVERVIEW_DOTS = "#69779a", "#5fe3a1", "#ffffff", "#8f9bb1"


def last_frame(page):
    settle(page)
    return page.evaluate("painted")


def test_a_click_on_a_game_shows_its_players_together(page, viewer, varied):
    [game] = eloworld.query(
        "select g.challenger_id as id, g.ended_at from games g join moves m on m.run_id = g.run_id"
        " and m.agent_id = g.challenger_id and m.time = g.ended_at"
        " where g.run_id = 3 order by g.seq limit 1",
        db=varied,
    )  # its challenger steps away at the very time that it ends
    page.add_init_script(RECORDER)
    visit(page, viewer, f"runs/learning?t=0&agent={game['id']}")
    button(page, "Games").click()
    expect(page.locator(".event .rejection")).to_have_count(0)
    page.locator(".event", has=page.get_by_text(f"{game['ended_at']:.1f}", exact=True)).click()
    page.wait_for_url(f"**?t={game['ended_at'] + 1e-6:.6f}&*")
    frame = last_frame(page)
    followed = next(each for each in frame if each["colour"] == SPOTLIGHT)["points"][-1]
    ends = [end for each in frame if each["colour"] == BAND for end in each["points"]]
    assert min(dist(followed, end) for end in ends) < 1


def test_items_lie_over_the_agents_and_the_overview_under_them(page, viewer):
    page.add_init_script(RECORDER)
    visit(page, viewer, "runs/duel?t=5")
    settle(page)
    for key in "+++":
        page.keyboard.press(key)
    page.wait_for_function("painted.some((each) => each.shape === 'roundRect')")
    page.keyboard.press("-")
    page.keyboard.press("-")
    kinds = [
        {(ITEM, "lineTo"): "item", (OVERVIEW_DOTS, "arc"): "overview"}.get(
            (each["colour"], each["shape"]), "agent" if each["shape"] == "arc" else None
        )
        for each in last_frame(page)
    ]
    assert list(dict.fromkeys(filter(None, kinds))) == ["overview", "agent", "item"]
    assert "agent" not in kinds[kinds.index("item") :]
