"""Loading users' plugins. Only the user's own command names them."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from weakref import WeakKeyDictionary

from eloworld.errors import InputError, notices
from eloworld.model.guards import describe_failure
from eloworld.model.registry import REGISTRIES, plugins_used
from eloworld.runs.fingerprints import Plugin, fingerprint
from eloworld.scenario.settings import Scenario
from eloworld.store.runs.catalog import Run
from eloworld.store.runs.plugin_uses import Fingerprints, latest_fingerprints
from eloworld.words import world_time

ENTRY_POINTS = "eloworld.plugins"
# The file that gives a worker each class that was loaded here. An installed one needs none.
LOADED_FROM: WeakKeyDictionary[Plugin, dict[str, bytes]] = WeakKeyDictionary()
# In a worker, each class's fingerprint as its sender took it, so that all of a sweep's agree.
SENT_AS: WeakKeyDictionary[Plugin, str] = WeakKeyDictionary()


def load_plugins(files: Iterable[str | os.PathLike[str]]) -> dict[str, bytes]:
    """Run Python files that register plugins. Give their texts by name, for workers to load."""
    sources = {os.fspath(file): read_plugin(file) for file in files}
    for name, source in sources.items():
        load_plugin_source(name, source)
    return sources


def read_plugin(file: str | os.PathLike[str]) -> bytes:
    try:
        return Path(file).read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the plugin {file}: {error.strerror}") from None


def load_plugin_source(filename: str, source: bytes) -> None:
    """Run a plugin from its text, which is how one reaches a worker that lacks the file."""
    module = ModuleType(f"eloworld_plugin_{sha256(source).hexdigest()[:16]}")
    module.__file__ = filename
    sys.modules[module.__name__] = module
    try:
        with _noting_origin({filename: source}):
            exec(compile(source, filename, "exec"), module.__dict__)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"the plugin {filename} did not load: {describe_failure(error)}"
        ) from error


@cache
def load_installed_plugins() -> None:
    """Import every installed plugin, wanted or not, so that no scenario chooses an import."""
    for entry in entry_points(group=ENTRY_POINTS):
        try:
            with _noting_origin({}):
                entry.load()
        except Exception as error:
            notices.warning(
                "the installed plugin '%s' did not load: %s", entry.name, describe_failure(error)
            )


def fingerprints_of(scenario: Scenario) -> Fingerprints:
    """Of its plugins as they are now."""
    plugins = {(kind, name): REGISTRIES[kind][name] for kind, name in plugins_used(scenario)}
    return {key: SENT_AS.get(plugin) or fingerprint(plugin) for key, plugin in plugins.items()}


def warn_of_edited_plugins(run: Run, now: Fingerprints, outcome: str) -> None:
    for (kind, name), then in latest_fingerprints(run).items():
        if now.get((kind, name), then) != then:
            notices.warning(
                f"the {kind} '{name}' has changed since run {run.id} used it, up to time "
                f"{world_time(run.time)}; {outcome}"
            )


@contextmanager
def _noting_origin(files: dict[str, bytes]) -> Iterator[None]:
    def registered() -> set[Plugin]:
        return {plugin for each in REGISTRIES.values() for plugin in each.plugins.values()}

    before = registered()
    yield
    LOADED_FROM.update(dict.fromkeys(registered() - before, files))
