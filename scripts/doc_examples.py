"""Run the long examples of the manual, and write their real output into the pages.

usage: doc_examples.py [--check]    with --check, change nothing, and fail if a page is out of date
"""

import re
import shlex
import subprocess
import sys
import tempfile
from difflib import unified_diff
from functools import partial
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
PAGES = ("tutorial.md", "queue.md", "teams.md")
STEP = re.compile(r'(?m)^\$ eloworld ((?:"[^"]*"|.)*)\n((?:(?!\$|```).*\n)*)')
LEGEND = re.compile(r"\nEach mean over seeds.*\n")  # the pages explain it in their own words


def with_output(folder: str, step: re.Match[str]) -> str:
    """A command that the page shows without output stays so."""
    words = shlex.split(step[1])
    if words[0] in ("report", "export"):
        return step[0]
    if words[:2] == ["sweep", "farming"]:  # quicker, and no figure needs the moves
        words += ["--set", "record.moves=false"]
    command = [sys.executable, "-m", "eloworld", *words]
    output = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True)
    return f"$ eloworld {step[1]}\n{LEGEND.sub('', output.stdout)}" if step[2] else step[0]


def main() -> None:
    for path in (DOCS / page for page in PAGES):
        shown = path.read_text(encoding="utf-8")
        with tempfile.TemporaryDirectory() as folder:
            real = STEP.sub(partial(with_output, folder), shown)
        if sys.argv[1:] != ["--check"]:
            path.write_text(real, encoding="utf-8")
        elif real != shown:
            lines = shown.splitlines(keepends=True), real.splitlines(keepends=True)
            sys.exit("".join(unified_diff(*lines, path.name, "its real output")))


if __name__ == "__main__":
    main()
