"""The checkout's environment, with the real pip and two tiny packages in a local folder."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from scripts.environment import ROOT, SETS

SCRIPTS = "scripts/environment.py", "scripts/on_demand.py", "eloworld/errors.py"
PINS = {"core": "base==1\n", "more": "extra==1\n", "all": "base==1\nextra==1\n"}
PACKAGES = {"base": "try:\n    import extra\nexcept ImportError:\n    pass\n", "extra": "x = 7\n"}
NEEDS_THE_EXTRA = "print('began'); import extra; print(extra.x)"


def write_wheel(name, source):
    with zipfile.ZipFile(f"wheels/{name}-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{name}.py", source)
        about = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n"
        wheel.writestr(f"{name}-1.dist-info/METADATA", about)
        wheel.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{name}-1.dist-info/RECORD", "")


@pytest.fixture
def checkout():
    for folder in ("scripts/requirements", "eloworld", "wheels"):
        os.makedirs(folder)
    for script in SCRIPTS:
        shutil.copy(ROOT / script, script)
    for name, pins in PINS.items():
        Path(f"scripts/requirements/{name}.txt").write_text(pins)
    for name, source in PACKAGES.items():
        write_wheel(name, source)


def together(*programs, wheels="wheels"):
    """The exit status, the output and the messages of each."""
    variables = {
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": wheels,
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = sys.executable, "scripts/environment.py", "core", "-c"
    processes = [subprocess.Popen([*command, each], env=variables, **pipes) for each in programs]
    outputs = [process.communicate() for process in processes]
    return [(each.returncode, *output) for each, output in zip(processes, outputs, strict=True)]


def assert_installed_once(name, results, output):
    assert [result[:2] for result in results] == [(0, output)] * len(results), results
    [message] = "".join(messages for *_, messages in results).splitlines()
    assert message.startswith(f"Installing the {name} packages")


@pytest.mark.slow
def test_each_set_is_installed_once_when_it_is_needed_whatever_went_wrong_before(checkout):
    """One story, since each pip takes a second."""
    [(status, output, messages)] = together("print('began')", wheels="scripts")
    assert (status, output) == (1, "") and "check the network, and repeat" in messages

    # A pinned package that only tries an import does not cause an install.
    assert_installed_once("core", together("import base", "import base"), "")
    [packages] = Path(".venv").glob("lib/*/site-packages")
    assert list(packages.glob("__pycache__/base.*.pyc")) and not (packages / "extra.py").exists()

    # As a pip that was killed leaves it.
    with zipfile.ZipFile("wheels/extra-1-py3-none-any.whl") as wheel:
        wheel.extractall(packages)
    (packages / "extra.py").write_text("")
    careful = "try:\n    import extra\nexcept ImportError as error:\n    print(error)"
    [(_, output, _)] = together(careful, wheels="scripts")
    assert output == "this needs extra, but the more packages were not installed\n"

    assert_installed_once("more", together(NEEDS_THE_EXTRA, NEEDS_THE_EXTRA), "began\n7\n")
    assert together(NEEDS_THE_EXTRA, wheels="scripts") == [(0, "began\n7\n", "")]

    # After any change of the pins, what is there is checked again, which needs no network.
    Path("scripts/requirements/all.txt").write_text(PINS["all"] + "other==1\n")
    assert_installed_once("core", together("import base", wheels="scripts"), "")
    assert "extra=more" in Path(".venv/modules.txt").read_text()


def test_each_extra_has_pins_that_hold_the_core_and_agree_with_the_rest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert SETS.keys() == {"core", "dev", *project["optional-dependencies"]}
    pins = {
        name: {line.split()[0] for line in path.read_text().splitlines()}
        for name, path in SETS.items()
    }
    for extra in project["optional-dependencies"]:
        assert pins["core"] < pins[extra] <= pins["all"] < pins["dev"], extra
