"""Make or update the checkout's own virtual environment, then run a command in it.

usage: environment.py REQUIREMENTS_FILE PYTHON_ARGUMENT...
"""

import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def prepare(requirements: Path) -> None:
    pins = sorted(requirements.parent.glob("requirements*.txt"))
    inputs = b"".join(path.read_bytes() for path in [*pins, ROOT / "pyproject.toml"])
    digest = hashlib.sha256(inputs + bytes(ROOT)).hexdigest()
    stamp = VENV / f"{requirements.stem}.{digest[:16]}.installed"
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # commands started together set up once
        if stamp.exists() and PYTHON.exists():
            return
        print(f"Setting up {VENV}; this takes a minute or two, once.", file=sys.stderr)
        if not (PYTHON.exists() and (VENV / "bin" / "pip").exists()):
            run(sys.executable, "-m", "venv", "--clear", VENV)
        install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        run(*install, "--requirement", requirements)
        run(*install, "--no-deps", "--editable", ROOT)
        run(PYTHON, "-m", "compileall", "-q", ROOT / "eloworld")
        for old in VENV.glob(f"{requirements.stem}.*.installed"):
            old.unlink()
        stamp.touch()


def run(*command: "str | os.PathLike[str]") -> None:
    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit(f"error: setting up failed at: {' '.join(map(str, command))}")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - whatever python3 is runs this file
        sys.exit("error: Eloworld needs Python 3.11 or newer; name one with PYTHON=python3.11")
    prepare(ROOT / "scripts" / sys.argv[1])
    os.execv(PYTHON, [str(PYTHON), *sys.argv[2:]])


if __name__ == "__main__":
    main()
