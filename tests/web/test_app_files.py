"""What the app and the manual state about the service, held to the service."""

import re
from dataclasses import asdict
from itertools import combinations

import numpy as np
import pytest
from jsonschema import Draft202012Validator

from eloworld import load_scenario
from eloworld.analysis.report.drawing import COLOURS
from eloworld.scenario.loading import PRESETS
from eloworld.web.limits import Limits
from eloworld.web.service import APP, create_app

# Linear RGB as each kind of dichromat sees it: Machado, Oliveira and Fernandes (2009), severity 1.
VISIONS = {
    "typical": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


@pytest.fixture
def openapi(sqlite):
    return create_app(sqlite).openapi()


def as_lab(colour, vision):
    rgb = np.array(list(bytes.fromhex(colour))) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    x, y, z = np.cbrt(TO_XYZ @ np.clip(vision @ linear, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS)
def test_grade_colours_are_far_apart_for_everyone(vision):
    line = re.search(r"const GRADES = .*", (APP / "lib" / "palette.js").read_text())[0]
    colours = [as_lab(each, np.array(VISIONS[vision])) for each in re.findall(r"#(\w{6})", line)]
    assert len(colours) == 6
    assert min(np.linalg.norm(a - b) for a, b in combinations(colours, 2)) > 20


def test_the_app_and_reports_have_the_same_colours():
    listed = re.search(r"(?s)const COLOURS = .*?;", (APP / "lib" / "palette.js").read_text())[0]
    assert tuple(re.findall(r"#\w{6}", listed)) == COLOURS


def test_every_kind_of_scenario_fits_its_description(openapi):
    described = openapi["components"]["schemas"]["RunInFull"]["properties"]["settings"]
    validator = Draft202012Validator(described | {"components": openapi["components"]})
    club = load_scenario("flat", {"cohorts.players.roster": [{"name": "Ada", "rating": 1500}]})
    for scenario in (*map(load_scenario, PRESETS), club):
        validator.validate(scenario.model_dump(mode="json"))
    assert described["title"] == "Scenario"  # by which the app's reference folds it away
    assert not validator.is_valid(club.model_dump(mode="json") | {"world": {"width": "wide"}})


def test_the_manual_lists_every_operation_and_limit(openapi, manual):
    operations = {
        f"{method.upper()} {path}"
        for path, methods in openapi["paths"].items()
        for method in methods
    }
    assert set(re.findall(r"`((?:GET|POST|DELETE) \S+)`", manual)) == operations
    stated = dict(re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", manual, re.MULTILINE))
    assert stated == {name: f"{value:,}" for name, value in asdict(Limits()).items()}
