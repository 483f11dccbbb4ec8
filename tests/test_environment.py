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

SCRIPTS = "scripts/eloworld", "scripts/environment.py", "scripts/on_demand.py", "eloworld/errors.py"
INTERPRETER = Path(sys.executable).resolve()
# The command prints the Python that runs it.
MAIN = "import base, os, sys; print(os.path.realpath(sys.executable))"
NFS = """
import errno, fcntl, os

def flock(file, operation, flock=fcntl.flock):
    if fcntl.fcntl(file, fcntl.F_GETFL) & os.O_ACCMODE == os.O_RDONLY:
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    open("locked", "w").close()
    flock(file, operation)

fcntl.flock = flock
"""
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
    Path("eloworld/__main__.py").write_text(MAIN)
    Path("bin").mkdir()
    Path("bin/python3").symlink_to(INTERPRETER)


def command(**variables):
    """Runs scripts/eloworld, with no index to reach."""
    usual = {
        "PATH": f"{Path.cwd()}/bin:{os.defpath}",
        "HOME": str(Path.cwd() / "home"),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": "wheels",
    }
    return subprocess.run(
        ["scripts/eloworld"], env=usual | variables, capture_output=True, text=True
    )


def assert_runs(installs, python=INTERPRETER, **variables):
    result = command(**variables)
    assert (result.returncode, result.stdout) == (0, f"{python}\n"), result.stderr
    assert ("Installing the core packages" in result.stderr) == installs


def site_packages():
    [folder] = Path(".venv").glob("lib/*/site-packages")
    return folder


def remove_package(name):
    (site_packages() / f"{name}.py").unlink()
    shutil.rmtree(site_packages() / f"{name}-1.dist-info")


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
    assert (status, output) == (1, "") and "pip could not install" in messages

    # A pinned package that only tries an import does not cause an install.
    assert_installed_once("core", together("import base", "import base"), "")
    packages = site_packages()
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


ELSEWHERE = {
    "user": "1",
    "prefix": "elsewhere",
    "target": "elsewhere",
    "root": "elsewhere",
    "dry-run": "1",
    "python": "elsewhere/python",
}


@pytest.mark.slow
@pytest.mark.parametrize("where", ["variable", "global", "install"])
def test_pips_settings_do_not_send_packages_elsewhere(where, checkout):
    """Those for where packages come from still count: only pip.conf names the wheels."""
    variables = {"PIP_CONFIG_FILE": "pip.conf", "PIP_FIND_LINKS": ""}
    lines = ["[install]", "find-links = wheels"]
    if where == "variable":
        variables |= {f"PIP_{key.upper().replace('-', '_')}": v for key, v in ELSEWHERE.items()}
    else:
        lines += ["[global]"] * (where == "global") + [f"{k} = {v}" for k, v in ELSEWHERE.items()]
    Path("pip.conf").write_text("\n".join(lines))
    assert_runs(installs=True, **variables)
    assert not Path("elsewhere").exists() and not Path("home/.local").exists()


@pytest.mark.slow
def test_variables_for_another_platform_are_ignored(checkout):
    assert_runs(installs=True, PIP_TARGET="other", PIP_PLATFORM="win32", PIP_PYTHON_VERSION="3.9")


@pytest.mark.slow
def test_a_pip_that_succeeds_and_installs_nothing_is_not_believed(checkout):
    assert_runs(installs=True)
    remove_package("base")
    (site_packages() / "pip" / "__main__.py").write_text("")
    result = command()
    assert result.returncode == 1 and "pip did not put base==1 in" in result.stderr


@pytest.mark.exhaustive
def test_a_set_that_is_marked_as_installed_and_is_not_there_is_installed(checkout):
    assert_runs(installs=True)
    remove_package("base")
    assert_runs(installs=True)
    assert_installed_once("more", together(NEEDS_THE_EXTRA), "began\n7\n")
    remove_package("extra")
    assert together(NEEDS_THE_EXTRA)[0][:2] == (0, "began\n7\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    "old_python", ["replaced", pytest.param("removed", marks=pytest.mark.exhaustive)]
)
def test_an_upgraded_python_gets_a_new_environment(old_python, checkout):
    assert_runs(installs=True)
    site_packages().parent.rename(".venv/lib/python3.0")
    if old_python == "removed":
        Path(".venv/bin/python").unlink()
        Path(".venv/bin/python").symlink_to("python3.0")
    assert_runs(installs=True)
    assert_runs(installs=False)


@pytest.mark.exhaustive
def test_a_named_python_is_used_and_stays_until_another_is_named_or_it_is_upgraded(checkout):
    other = Path.cwd().resolve() / "other" / "bin" / "python3"
    other.parent.mkdir(parents=True)
    shutil.copy(INTERPRETER, other)
    Path("other/lib").symlink_to(Path(sys.base_prefix, "lib"))

    assert_runs(installs=True)
    assert_runs(installs=False, PYTHON="python3")
    assert_runs(installs=True, python=other, PYTHON=str(other))
    assert_runs(installs=False, python=other, PYTHON=str(other))
    assert_runs(installs=False, python=other)
    # By hand, the script is not run by the Python that PYTHON names.
    by_hand = [INTERPRETER, "scripts/environment.py", "core"]
    assert subprocess.run(by_hand, env={"PYTHON": str(other)}, capture_output=True).stderr == b""

    site_packages().parent.rename(".venv/lib/python3.0")
    assert_runs(installs=True)


@pytest.mark.slow
def test_the_lock_is_one_that_nfs_allows(checkout):
    Path("nfs").mkdir()
    Path("nfs/sitecustomize.py").write_text(NFS)
    assert_runs(installs=True, PYTHONPATH="nfs")
    assert Path("locked").exists()


@pytest.mark.slow
def test_a_copy_made_of_hard_links_is_kept_and_leaves_its_original_alone(checkout, monkeypatch):
    def contents():
        return {path: path.read_bytes() for path in original.rglob("*") if path.is_file()}

    assert_runs(installs=True)
    original = Path(".venv").resolve()
    before = contents()
    for folder in (".venv", "scripts", "eloworld", "bin"):
        shutil.copytree(folder, f"copy/{folder}", symlinks=True, copy_function=os.link)
    monkeypatch.chdir("copy")
    assert_runs(installs=True)  # with no wheels to install from
    assert contents() == before


def test_each_extra_has_pins_that_hold_the_core_and_agree_with_the_rest():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert SETS.keys() == {"core", "dev", *project["optional-dependencies"]}
    pins = {
        name: {line.split()[0] for line in path.read_text().splitlines()}
        for name, path in SETS.items()
    }
    for extra in project["optional-dependencies"]:
        assert pins["core"] < pins[extra] <= pins["all"] < pins["dev"], extra
