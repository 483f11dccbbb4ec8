"""Settings that are nested without end get a message, and no traceback."""

from functools import reduce
from pathlib import Path

import pytest

from eloworld import InputError, load_scenario
from tests.support.terminal import assert_refused

KEY = ".".join(["a"] * 2_000)
DEEP = "nested too deeply"


@pytest.mark.parametrize(
    "text",
    [
        f"{KEY} = 1",
        f"[{KEY}]",
        " . ".join(['"a"', "'b'"] * 100_000) + " = 1",
        f'[changes.x]\nat = 1\nset = {{ "{KEY}" = 1 }}',
        "a = " + "[" * 2_000 + "]" * 2_000,
        "a = " + "{ a.a.a.a.a.a.a.a = " * 200 + "1" + "}" * 200,
    ],
    ids=["key", "table", "quoted", "change", "lists", "tables"],
)
def test_in_a_file(text):
    Path("deep.toml").write_text(text)
    with pytest.raises(InputError, match=rf"deep\.toml: the settings are {DEEP}"):
        load_scenario("deep.toml")


@pytest.mark.parametrize(
    "assignment",
    [
        f"{KEY}=1",
        f"rating={{{KEY}=1}}",
        "a=" + "[" * 2_000 + "]" * 2_000,
        "a=" + "[" * 99 + "]" * 99,
    ],
    ids=["key", "table", "lists", "fewer lists"],
)
@pytest.mark.parametrize("command", ["run --set", "sweep flat --vary"])
def test_in_a_flag(cli, command, assignment):
    assert_refused(cli(*command.split(), assignment), DEEP)


def test_in_python():
    with pytest.raises(InputError, match=DEEP):
        load_scenario("flat", {"rating": reduce(lambda inner, _: {"a": inner}, range(2_000), 1)})
