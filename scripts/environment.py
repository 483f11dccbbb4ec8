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
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
PIP = VENV / "bin" / "pip"
LOCK = VENV / "lock"
# The one that an environment made by this process would link to.
INTERPRETER = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
SETS = {path.stem: path for path in sorted((ROOT / "scripts" / "requirements").glob("*.txt"))}
PIPS = 3  # that share a set: each spends most of its time on one core, reading lists of releases
# pip keeps the user's settings for where packages come from. These say where they go, or what for.
IGNORED_PIP_VARIABLES = {
    *("PIP_USER", "PIP_PREFIX", "PIP_TARGET", "PIP_ROOT", "PIP_PYTHON"),
    *("PIP_PLATFORM", "PIP_PYTHON_VERSION", "PIP_IMPLEMENTATION", "PIP_ABI"),
}
# Each option overrides one in pip.conf. An empty prefix would mean the root of the file system.
INSTALL_HERE = "--python=", "install", "--no-user", "--target=", "--root=/", f"--prefix={VENV}"
# The pinned packages that are not imported by their own names.
MODULES = {
    "backports-zstd": "backports",
    "fonttools": "fontTools",
    "markdown-it-py": "markdown_it",
    "pillow": "PIL",
    "python-dateutil": "dateutil",
    "pyyaml": "yaml",
}


def prepare(name: str) -> None:
    if is_ready(name):
        return
    VENV.mkdir(exist_ok=True)
    with LOCK.open("a") as lock:  # NFS locks only a file that is open for writing
        fcntl.flock(lock, fcntl.LOCK_EX)  # commands started together set up once
        if is_ready(name):
            return
        print(f"Installing the {name} packages in {VENV}, once.", file=sys.stderr)
        if not has_right_python():
            create()
        install(name, lock.fileno())
        link_checkout()
        record(name)


def is_ready(name: str) -> bool:
    stamped = [each for each in SETS if stamp(each).exists()]
    return name in stamped and has_right_python() and not any(map(missing, stamped))


def has_right_python() -> bool:
    """The environment's Python finds its packages, and PYTHON does not ask for another."""
    if not (PYTHON.exists() and PIP.exists()):
        return False
    if os.path.realpath(PYTHON) in (os.path.realpath(sys.executable), INTERPRETER):
        # After an upgrade, the same link leads to a Python that looks in another folder.
        return (VENV / "lib" / Path(sysconfig.get_path("stdlib")).name).exists()
    if named := os.environ.get("PYTHON"):
        interpreter = output_of(named, "import sys; print(sys._base_executable)")
        if interpreter and os.path.realpath(interpreter) == INTERPRETER:
            return False
    return bool(output_of(PYTHON, "import pip; print(pip.__version__)"))


def output_of(python: str | Path, program: str) -> str:
    return subprocess.run([python, "-I", "-c", program], capture_output=True, text=True).stdout[:-1]


def missing(name: str) -> list[str]:
    """The set's packages that are not there, leaving out those pinned only for some platforms."""
    found = (path.name.partition("-")[0] for path in site_packages().glob("*.dist-info"))
    present = {each.lower().replace(".", "-").replace("_", "-") for each in found}
    pins = (line for line in SETS[name].read_text().splitlines() if ";" not in line)
    return [pin for pin in pins if pin.partition("==")[0] not in present]


@cache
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
    if PIP.exists():
        print(
            f"It was made for another Python, so it starts anew with {INTERPRETER}.",
            file=sys.stderr,
        )
        PIP.unlink()  # written last, so it marks a whole environment
    for path in set(VENV.iterdir()) - {LOCK}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()
    venv.create(VENV, symlinks=True)
    shutil.unpack_archive(wheel, site_packages(), "zip")
    (next(site_packages().glob("pip-*.dist-info")) / "INSTALLER").touch()
    PIP.write_text('#!/bin/sh\nexec "$(dirname "$0")/python" -m pip "$@"\n')
    PIP.chmod(0o755)


def install(name: str, lock: int) -> None:
    # pip writes INSTALLER last, but would take a package that it had half unpacked for whole.
    for package in site_packages().glob("*.dist-info"):
        if not (package / "INSTALLER").exists():
            shutil.rmtree(package)
    # Python compiles what is imported, which is a small part of what pip would compile.
    options = "--quiet", "--disable-pip-version-check", "--no-deps", "--no-compile"
    packages = SETS[name].read_text().splitlines()
    kept = {key: value for key, value in os.environ.items() if key not in IGNORED_PIP_VARIABLES}
    pips = [
        subprocess.Popen(
            [PYTHON, "-I", "-m", "pip", *INSTALL_HERE, *options, *packages[first::PIPS]],
            stdin=subprocess.DEVNULL,
            stdout=sys.stderr,
            env={**kept, "PIP_DRY_RUN": "0", "ELOWORLD_INSTALLING": "1"},
            pass_fds=[lock],  # a pip that outlives this process still keeps others out
        )
        for first in range(min(PIPS, len(packages)))
    ]
    if {pip.wait() for pip in pips} != {0}:
        sys.exit(f"error: pip could not install {SETS[name]}; mend what it says above, and repeat")
    if absent := missing(name):
        sys.exit(f"error: pip did not put {absent[0]} in {VENV}; see `{PIP} config debug`")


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
    current = {stamp(each) for each in SETS if not missing(each)}
    for outdated in set(VENV.glob("*.installed")) - current:
        outdated.unlink()
    modules = {each: modules_of(pins) for each, pins in SETS.items()}
    sources = {}
    for module in modules["all"]:
        sets = [each for each in SETS if module in modules[each]]
        is_present = name in sets or any(stamp(each).exists() for each in sets)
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
