"""Seeded schemathesis: whatever is sent, the answer is documented, and never a 500."""

import re

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

import eloworld
from eloworld.errors import InputError
from eloworld.scenario.overrides import Data
from eloworld.sweeps.enrolment import enrol
from eloworld.sweeps.grid import make_grid
from eloworld.web.limits import Limits
from eloworld.web.requests import NewRun
from eloworld.web.vetting import scenario_of
from tests.support.service import serving

QUICK = settings(phases=[Phase.generate], suppress_health_check=list(HealthCheck))
# Slow, and alike on both databases. Chance seldom makes a good request of them; other tests do.
IN_WORKERS = re.compile(
    r".*/(measurements|fork|futures|change|diff|comparison|imports.*|whatif|answer|rate|leaderboard)"
    r"|POST /api/sweeps|DELETE .*"
)


@pytest.fixture
def service(request, location):
    """Under Postgres it has an ordinary role, so that the queries reach the database."""
    if "://" in location:
        location = request.getfixturevalue("new_ordinary_url")()
    with eloworld.open_database(location, create=True) as database:
        eloworld.run("arena", db=database, seed=1, until=30)
        enrol(database, make_grid("duel", {}, 1, until=5), None, [])
        with serving(database) as client:
            yield client


def modes_for(operation):
    """No request is invalid where the only parameters are names, which may be any text."""
    can_be_invalid = len(operation.query) or len(operation.body)
    return GenerationMode if can_be_invalid else [GenerationMode.POSITIVE]


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(service):
    checks.load_all_checks()
    wanted = checks.CHECKS.get_by_names(
        ["not_a_server_error", "status_code_conformance", "response_schema_conformance"]
    )
    schema = schemathesis.openapi.from_dict(service.get("/api/openapi.json").json())
    successes = set()
    operations = [
        result.ok() for result in schema.exclude(path_regex="/report$").get_all_operations()
    ]
    operations.sort(key=lambda each: each.method.upper() == "DELETE")  # the others need run 1
    quick = [each for each in operations if not IN_WORKERS.fullmatch(each.label)]
    is_sqlite = service.get("/api/service").json()["dialect"] == "sqlite"
    for operation in operations if is_sqlite else quick:
        for mode in modes_for(operation):

            @settings(QUICK, max_examples=5 if operation in quick else 3)
            @given(operation.as_strategy(mode), st.sampled_from([True, True, True, False]))
            def attempt(case, is_real):
                if is_real and case.path_parameters:  # else nearly all would stop at "no such run"
                    case.path_parameters = dict.fromkeys(case.path_parameters, "1")
                response = case.call_and_validate(base_url=str(service.base_url), checks=wanted)
                if response.status_code < 300:
                    successes.add(case.operation.label)

            attempt()
    assert len({each.label for each in quick} - successes) <= 2


def dotted_keys(table: Data):
    for key, value in table.items():
        yield key
        if isinstance(value, dict):
            yield from (f"{key}.{inner}" for inner in dotted_keys(value))


KEYS = st.sampled_from(list(dotted_keys(eloworld.load_scenario("arena").model_dump())))
WORDS = st.sampled_from(
    ["none", "distribution", "normal", "mean", "rate", "every", "count", "name"]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.floats(0, 2) | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=4,
)


@pytest.mark.slow
@settings(QUICK, max_examples=200)
@given(st.dictionaries(KEYS, VALUES, min_size=1, max_size=2))
def test_any_value_of_a_real_setting_is_taken_or_refused(changes):
    """Schemathesis cannot guess the keys inside `set`."""
    try:
        scenario = scenario_of(NewRun(scenario="arena", set=changes), Limits())
    except InputError as error:
        assert str(error)
    else:
        assert eloworld.Scenario.from_json(scenario.to_json()) == scenario
