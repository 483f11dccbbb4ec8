from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from eloworld import load_scenario
from eloworld.scenario.printing import as_toml
from tests.support.simulating import scenarios

TEXT = st.text(st.characters(exclude_categories=["Cs"]), max_size=8)
EDITS = st.fixed_dictionaries(
    {},
    optional={
        "grades.E": st.just(False),
        "grades.F": st.just(False),
        'grades."a.b"': st.just({"up_to": 77.5, "k": 1, "differential": 1e-7}),
        "spite.archetypes.hurt": st.just(False),
        "spite.horizon": st.just(3),
        "resources.luck": st.just({"weight": 0.1}),
        "rating.options.x": st.one_of(TEXT, st.just(2.0), st.booleans()),
        "description": TEXT,
        "cohorts.first.roster": st.just([{"name": 'O"Neil\\', "rating": 1500.5}]),
    },
)


@pytest.mark.slow
@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(scenarios(), EDITS)
def test_print_then_load_is_the_identity(scenario, edits):
    scenario = load_scenario(scenario, edits)
    Path("printed.toml").write_text(as_toml(scenario), encoding="utf-8")
    labels = {"name": scenario.name, "description": scenario.description}
    again = load_scenario("printed.toml", labels)
    assert again == scenario
    assert again.to_json() == scenario.to_json()
