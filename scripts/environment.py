"""Install a set of pins in the checkout's own virtual environment, then run a command in it.

usage: environment.py SET [PYTHON_ARGUMENT...]

SET names a file in scripts/requirements. on_demand.py installs the others when they are imported.
"""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PIP = VENV / "bin" / "pip"
SETS = {path.stem: path for path in sorted((ROOT / "scripts" / "requirements").glob("*.txt"))}
PIPS = 3  # that share a set: each spends most of its time on one core, reading lists of releases
# The pinned packages that are not imported by their own names.
MODULES = {
    "fonttools": "fontTools",
    "markdown-it-py": "markdown_it",
    "pillow": "PIL",
    "python-dateutil": "dateutil",
    "pyyaml": "yaml",
}


def prepare(name: str) -> None:
    if is_installed(name):
        return
    with open(__file__) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # commands started together set up once
        if is_installed(name):
            return
        print(f"Installing the {name} packages in {VENV}, once.", file=sys.stderr)
        if not (PYTHON.exists() and PIP.exists()):
            create()
        install(SETS[name], lock.fileno())
        link_checkout()
        record(name)


def is_installed(name: str) -> bool:
    return stamp(name).exists() and PYTHON.exists()


def stamp(name: str) -> Path:
    inputs = b"".join(path.read_bytes() for path in SETS.values()) + bytes(ROOT)
    return VENV / f"{name}.{hashlib.sha256(inputs).hexdigest()[:16]}.installed"


def site_packages() -> Path:
    return next(VENV.glob("lib/python*/site-packages"))


def create() -> None:
    """Unpack the pip that comes with Python; ensurepip takes many seconds to do the same."""
    import venv  # here, so that no later command waits for it

    wheels = sysconfig.get_config_var("WHEEL_PKG_DIR")  # where a Linux distribution keeps it
    folder = Path(wheels or Path(sysconfig.get_path("stdlib"), "ensurepip", "_bundled"))
    if not (wheel := max(folder.glob("pip-*.whl"), default=None)):
        sys.exit("error: this Python has no pip; on Debian or Ubuntu, install python3-venv")
    venv.create(VENV, clear=True, symlinks=True)
    shutil.unpack_archive(wheel, site_packages(), "zip")
    (next(site_packages().glob("pip-*.dist-info")) / "INSTALLER").touch()
    PIP.write_text('#!/bin/sh\nexec "$(dirname "$0")/python" -m pip "$@"\n')
    PIP.chmod(0o755)


def install(pins: Path, lock: int) -> None:
    # pip writes INSTALLER last, but would take a package that it had half unpacked for whole.
    for package in site_packages().glob("*.dist-info"):
        if not (package / "INSTALLER").exists():
            shutil.rmtree(package)
    # Python compiles what is imported, which is a small part of what pip would compile.
    options = "--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile"
    packages = pins.read_text().splitlines()
    pips = [
        subprocess.Popen(
            [PYTHON, "-I", "-m", "pip", "install", *options, *packages[first::PIPS]],
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            env={**os.environ, "ELOWORLD_INSTALLING": "1"},
            pass_fds=[lock],  # a pip that outlives this process still keeps others out
        )
        for first in range(min(PIPS, len(packages)))
    ]
    if {pip.wait() for pip in pips} != {0}:
        sys.exit(f"error: pip could not install {pins}; check the network, and repeat the command")


def link_checkout() -> None:
    """Do what an editable install does, with no build backend, and start on_demand.py."""
    hook, link = ROOT / "scripts" / "on_demand.py", site_packages() / "_eloworld_on_demand.py"
    if link.resolve() != hook:
        link.unlink(missing_ok=True)
        link.symlink_to(hook)
    # The link leads nowhere while an older commit is checked out.
    start = f"import os; os.path.exists({str(link)!a}) and __import__('{link.stem}').activate()"
    replace(site_packages() / "eloworld.pth", f"{ROOT}\n{start}\n")


def record(name: str) -> None:
    """Note that a set is in place, and tell on_demand.py which set has each missing module."""
    current = {stamp(each) for each in SETS}
    for outdated in set(VENV.glob("*.installed")) - current:
        outdated.unlink()
    modules = {each: modules_of(pins) for each, pins in SETS.items()}
    sources = {}
    for module in modules["all"]:
        sets = [each for each in SETS if module in modules[each]]
        is_present = name in sets or any(map(is_installed, sets))
        sources[module] = "" if is_present else min(sets, key=lambda each: len(modules[each]))
    replace(VENV / "modules.txt", "".join(f"{module}={each}\n" for module, each in sources.items()))
    stamp(name).touch()


def modules_of(pins: Path) -> list[str]:
    packages = (line.partition("==")[0] for line in pins.read_text().splitlines())
    return [MODULES.get(package, package.replace("-", "_")) for package in packages]


def replace(path: Path, text: str) -> None:
    """A process that starts meanwhile reads the old text or the new."""
    draft = path.with_suffix(".draft")
    draft.write_text(text)
    draft.replace(path)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - whatever python3 is runs this file
        sys.exit("error: Eloworld needs Python 3.11 or newer; name one with PYTHON=python3.11")
    try:
        prepare(sys.argv[1])
    except KeyboardInterrupt:
        print("Installing was interrupted; repeat the command to finish it.", file=sys.stderr)
        sys.exit(130)
    except OSError as error:
        sys.exit(f"error: cannot set up {VENV}: {error}")
    if arguments := sys.argv[2:]:
        os.execv(PYTHON, [str(PYTHON), *arguments])


if __name__ == "__main__":
    main()
