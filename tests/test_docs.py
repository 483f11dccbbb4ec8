"""The manual says what the product does."""

import re
import shlex
from pathlib import Path
from typing import get_args

import pytest

from eloworld import Scenario, load_scenario
from eloworld.scenario.fields import Section
from eloworld.scenario.loading import PRESETS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(name, language):
    return re.findall(f"```{language}\n(.*?)```", page(name), re.DOTALL)


def keys(section, prefix=""):
    for name, field in section.model_fields.items():
        kinds = (field.annotation, *get_args(field.annotation))
        inner = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Section)]
        is_named = getattr(field.annotation, "__origin__", None) is dict
        if inner:
            yield from keys(inner[0], f"{prefix}{name}.{'NAME.' * is_named}")
        else:
            yield prefix + name


def test_every_key_and_preset_is_listed():
    text = page("scenarios.md")
    assert [name for name in (*keys(Scenario), *PRESETS) if f"`{name}`" not in text] == []


@pytest.mark.parametrize(
    "name", ["scenarios.md", "rules.md", "changes.md", "queue.md", "leagues.md", "teams.md"]
)
def test_the_example_scenarios_load(name):
    example = blocks(name, "toml")[0]
    Path("example.toml").write_text(example)
    assert list(load_scenario("example.toml").timeline.cohorts)[-1] in example


def test_the_example_roster_loads():
    Path("club.csv").write_text(*blocks("rules.md", "csv"))
    assert load_scenario("flat", {"cohorts.players.roster": "club.csv"}).starting_agents == 3


def test_the_spite_page_shows_real_output(cli):
    for block in blocks("spite.md", "console"):
        commands = re.findall(r"^\$ eloworld (.*)\n", block, re.MULTILINE)
        *_, last = [cli(*shlex.split(command)) for command in commands]
        assert last.stdout == block.split(f"{commands[-1]}\n")[1]


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    contents = (ROOT / "README.md").read_text().partition("## Manual")[2]
    assert [path.name for path in PAGES[1:] if f"(docs/{path.name})" not in contents] == []


def test_the_manual_stays_short():
    words = {path.name: len(path.read_text().split()) for path in PAGES}
    assert sum(words.values()) < 35_000, words
