"""Test what the pinned environment cannot, each time in a temporary environment.

usage: compatibility.py lowest    the lowest version of each dependency that pyproject.toml allows
       compatibility.py newer     each newer Python on PATH or under pyenv
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PINS = ROOT / "scripts" / "requirements" / "dev.txt"
TEST_TOOLS = ("pytest", "hypothesis")

LOWEST_TESTS = ("tests/test_dependencies.py", "tests/model/test_ratings.py")
NEWER_PYTHONS = ("3.12", "3.13")
NEWER_TESTS = (
    "tests/released/test_results.py",
    "tests/released/test_second_release.py",
    "tests/store/test_released.py",
)
NEWER_EXTRAS = ("ratings",)
# For -k. These need no other extra.
NEWER_SELECTION = "(log or upgraded) and not postgres and not futures"


def requirements(extras: Sequence[str]) -> list[str]:
    optional = (each for extra in extras for each in PROJECT["optional-dependencies"][extra])
    return [*PROJECT["dependencies"], *optional]


def at_lower_bound(requirement: str) -> str:
    if not (bound := re.match(r"(.+?)>=([\w.]+)", requirement)):
        sys.exit(f"error: {requirement} in pyproject.toml has no lower bound")
    return f"{bound[1]}=={bound[2]}"


def test_lowest() -> None:
    extras = [extra for extra in PROJECT["optional-dependencies"] if extra != "all"]
    lowest = list(map(at_lower_bound, requirements(extras)))
    print("Testing with", *lowest, flush=True)
    test(sys.executable, [*lowest, "httpx"], LOWEST_TESTS)


def test_newer() -> None:
    for version in NEWER_PYTHONS:
        if python := find_python(version):
            print(f"Testing on Python {version}", flush=True)
            packages = [*requirements(NEWER_EXTRAS), "--constraint", str(PINS)]
            test(python, packages, [*NEWER_TESTS, "-k", NEWER_SELECTION, "-m", "not exhaustive"])
        else:
            print(f"Skipped Python {version}: it is not on PATH or under pyenv.", flush=True)


def find_python(version: str) -> str | None:
    # pyenv's shims are on PATH for every version, but run only the one that this names.
    if not (command := shutil.which(f"python{version}")):
        return None
    found = subprocess.run(
        [command, "-c", "import sys; print(sys.executable, end='')"],
        env={**os.environ, "PYENV_VERSION": version},
        capture_output=True,
        text=True,
    )
    return found.stdout or None


def test(python: str, packages: Sequence[str], selection: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="eloworld-compatibility-") as folder:
        inside, uv = f"{folder}/bin/python", f"{folder}/installer/bin/uv"
        run(python, "-m", "venv", "--without-pip", folder)
        # uv installs in seconds what takes pip minutes.
        pip = sys.executable, "-m", "pip", "install", "-qq", "--no-user"
        run(*pip, "--target", f"{folder}/installer", "uv")
        run(uv, "pip", "install", "--quiet", "--python", inside, *TEST_TOOLS, *packages)
        run(
            inside, "-m", "pytest", "-q", "--disable-warnings", "-p", "no:cacheprovider", *selection
        )


def run(*command: str) -> None:
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    if status := subprocess.run(command, cwd=ROOT, env=environment).returncode:
        sys.exit(status)


if __name__ == "__main__":
    steps = {"lowest": test_lowest, "newer": test_newer}
    steps[sys.argv[1]]() if len(sys.argv) == 2 and sys.argv[1] in steps else sys.exit(__doc__)
