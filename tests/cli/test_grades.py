"""Grades show only where they decide something."""

import re

import pytest

OWN_GRADES = "grades.G={up_to=100, k=1, differential=99}"


@pytest.mark.parametrize(
    ("words", "are_shown"),
    [
        (["flat"], True),
        (["flat", "--set", "rating.k=16"], False),
        (["flat", "--set", "rating.system=glicko2"], False),
        (["queue"], False),
        (["queue", "--set", OWN_GRADES], True),
    ],
)
def test_a_world_with_one_k_needs_no_grades(words, are_shown, cli):
    printed = [cli("run", *words, "--seed", 1, "--until", 60, "--agents", 20).stdout]
    for command in (["show"], ["standings"], ["career", 1], ["career", 1, "--story"]):
        printed.append(cli(*command).stdout)
    mentions = [bool(re.search(r"(?i)grade|\d \(\w\)", each)) for each in printed]
    assert mentions == [are_shown] * 5
    assert "grade" in cli("standings", "--format", "csv").stdout
    assert "grades" in cli("show", "--format", "json").stdout
