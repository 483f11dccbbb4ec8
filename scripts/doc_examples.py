"""Run the long examples of the manual, and write their real output into the pages.

usage: doc_examples.py [--check | PAGE]
with --check, change nothing, and fail if a page is out of date
"""

import re
import shlex
import subprocess
import sys
import tempfile
from difflib import unified_diff
from functools import partial
from pathlib import Path

from eloworld.cli.terminal.text import wrap

ROOT = Path(__file__).resolve().parents[1]
PAGES = ("README.md", "docs/tutorial.md", "docs/queue.md", "docs/teams.md", "docs/own-rules.md")
WIDTH = 100  # of the terminal that the pages show
STEP = re.compile(r'(?m)^\$ (?:scripts/)?eloworld ((?:"[^"]*"|.)*)\n((?:(?!\$|```).*\n)*)')
FILE = re.compile(r"(?s)```\w+\n# (\w+\.\w+)\n(.*?)```")  # a block that begins with its name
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
    lines = LEGEND.sub("", output.stdout).splitlines()
    if words[0] == "whatif":
        lines = [part for line in lines for part in wrap(line, WIDTH)]
    return "\n".join([step[0].removesuffix(f"\n{step[2]}"), *lines, ""]) if step[2] else step[0]


def main() -> None:
    for path in (ROOT / page for page in [p for p in PAGES if p in sys.argv] or PAGES):
        shown = path.read_text(encoding="utf-8")
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "docs").symlink_to(ROOT / "docs")
            for name, text in FILE.findall(shown):
                Path(folder, name).write_text(text, encoding="utf-8")
            real = STEP.sub(partial(with_output, folder), shown)
        if sys.argv[1:] != ["--check"]:
            path.write_text(real, encoding="utf-8")
        elif real != shown:
            lines = shown.splitlines(keepends=True), real.splitlines(keepends=True)
            sys.exit("".join(unified_diff(*lines, path.name, "its real output")))


if __name__ == "__main__":
    main()
