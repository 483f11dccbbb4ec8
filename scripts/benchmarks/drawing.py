"""How long the app takes to draw a frame of the map, in Chromium."""

from argparse import Namespace
from pathlib import Path
from statistics import median

from browser import find_chromium
from measuring import SkippedError, report, simulate
from playwright.sync_api import sync_playwright
from reading import served

CROWD, USUAL, UNTIL = 2_000, 75, 120
# The times from frame to frame over four seconds of play.
GAPS = """async () => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) < times[0] + 4000) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, index) => time - times[index]);
}"""
# What the app's own script spends on each frame, without the browser's painting.
STOPWATCH = """
const request = requestAnimationFrame;
window.costs = [];
window.requestAnimationFrame = (draw) => request((now) => {
  const began = performance.now();
  draw(now);
  if (draw.name) costs.push(performance.now() - began);
});
"""


def drawing(options: Namespace, folder: Path) -> None:
    """A frame of the map in play, with 2,000 agents against 75."""
    if not (program := find_chromium()):
        raise SkippedError("Chromium is not installed")
    files = [folder / f"map-{agents}.db" for agents in (CROWD, USUAL)]
    for db, agents in zip(files, (CROWD, USUAL), strict=True):
        simulate(db, agents, UNTIL, 1)
    with served(*files) as addresses, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)

        def frame(db: Path, start: int) -> tuple[float, float]:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.add_init_script(STOPWATCH)
            page.goto(f"{addresses[db]}/#/runs/1?t={start}")
            page.wait_for_selector(".map[aria-busy=false] .legend")
            page.keyboard.press("Space")
            page.evaluate("costs.length = 0")
            gaps, costs = page.evaluate(GAPS), page.evaluate("costs")
            page.close()
            return sum(gaps) / len(gaps), median(costs)

        pairs = [[frame(db, 40 + seed % 60) for db in files] for seed in options.seeds]
    for part, label in enumerate(("time from frame to frame", "script in a frame")):
        report(f"{label}: 2,000 / 75 agents", [(a[part], b[part]) for a, b in pairs], "ms")
