"""A name that a spreadsheet would evaluate is written escaped, and read back as it was."""

from pathlib import Path

import pytest

from eloworld import InputError
from eloworld.files.cells import escaped
from eloworld.scenario.csv_files.fixtures import read_fixtures
from eloworld.scenario.csv_files.roster import read_roster


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@ann", "'@ann"),
        ("-Bo-", "'-Bo-"),
        ("+Cy", "'+Cy"),
        ("'=1+1", "''=1+1"),
        ("'t Hooft", "'t Hooft"),
    ],
)
def test_rosters_and_fixtures_give_the_name_back(name, cell):
    assert escaped(name) == cell
    Path("roster.csv").write_text(f"name,rating\n{cell},1500\n")
    Path("fixtures.csv").write_text(f"time,first,second\n1,{cell},Di\n2,Di,{cell}\n")
    assert read_roster(Path("roster.csv"))[0]["name"] == name
    home, away = read_fixtures(Path("fixtures.csv"))
    assert home["first"] == away["second"] == name


def test_a_name_is_the_same_with_and_without_its_apostrophe():
    Path("roster.csv").write_text("name,rating\n@ann,1500\n'@ann,1400\n")
    with pytest.raises(InputError, match="is on line 2 too"):
        read_roster(Path("roster.csv"))
