"""Installs an extra at the moment that something first imports one of its packages.

environment.py has every Python process of the checkout's environment call `activate` as it starts.
"""

import os
import sys


class Installer:
    """An import hook that finds nothing itself: it installs, and Python's own finders go on."""

    def __init__(self) -> None:
        self.sources = read_sources()

    def find_spec(self, module: str, path: object = None, target: object = None) -> None:
        # The pinned packages have all that they need, and only try whether others are there.
        if self.sources.get(module) and importing_package() not in self.sources:
            install(self.sources[module], module)
            self.sources = read_sources()


def read_sources() -> dict[str, str]:
    """Each pinned module, with the set of pins that has it, or "" if it is installed."""
    try:
        with open(os.path.join(sys.prefix, "modules.txt")) as lines:
            return dict(line.strip().split("=") for line in lines)
    except FileNotFoundError:  # the first setup has not finished
        return {}


def importing_package() -> str:
    frame = sys._getframe(2)
    while "importlib" in frame.f_code.co_filename and frame.f_back:
        frame = frame.f_back
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def install(name: str, module: str) -> None:
    import importlib
    import subprocess

    script = os.path.join(os.path.dirname(os.path.realpath(__file__)), "environment.py")
    if subprocess.run([sys.executable, "-I", script, name]).returncode:
        from eloworld.errors import EloworldError

        class NotInstalledError(EloworldError, ImportError):
            """Commands tell of it in one line, and code that can do without it may catch it."""

        raise NotInstalledError(f"this needs {module}, but the {name} packages were not installed")
    importlib.invalidate_caches()


def activate() -> None:
    # Nothing is compiled when it is installed, so every command would compile all that it imports.
    sys.dont_write_bytecode = False
    if "ELOWORLD_INSTALLING" not in os.environ:  # a package being built would wait for itself
        sys.meta_path.insert(0, Installer())  # first, or a half-installed package would be found
