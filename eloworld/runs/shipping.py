"""Getting plugins to workers: a file as its text, and any other class by value."""

import os
import pickle
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from eloworld.errors import InputError, require_extra
from eloworld.model.guards import describe_failure
from eloworld.model.registry import REGISTRIES, plugins_used
from eloworld.runs.fingerprints import fingerprint
from eloworld.runs.plugins import LOADED_FROM, load_installed_plugins, load_plugin_source
from eloworld.scenario.settings import Scenario

INTERPRETER = uuid.uuid4()  # a process id alone may recur on another machine


class PickledPlugin(NamedTuple):
    kind: str
    name: str
    pickled: bytes
    fingerprint: str


def _this_process() -> tuple[uuid.UUID, int]:
    return INTERPRETER, os.getpid()


@dataclass(frozen=True)
class Shipment:
    files: Mapping[str, bytes] = field(default_factory=dict)  # each one's name and text
    classes: tuple[PickledPlugin, ...] = ()
    sender: tuple[uuid.UUID, int] = field(default_factory=_this_process)

    def digests(self) -> list[str]:
        """They are the same for the same plugins, in any process."""
        of_files = [sha256(source).hexdigest() for source in self.files.values()]
        return sorted(of_files + [f"{each.name}:{each.fingerprint}" for each in self.classes])

    def unpack(self) -> None:
        """Register all of it, over whatever an earlier job left under the same names."""
        for filename, source in self.files.items():
            load_plugin_source(filename, source)
        load_installed_plugins()  # now, so that none replaces a class that was sent
        if self.sender == _this_process():  # unpickling would rewrite the user's own classes
            return
        for kind, name, pickled, _ in self.classes:
            try:
                REGISTRIES[kind].add(name, pickle.loads(pickled))
            except Exception as error:
                raise InputError(
                    f"the {kind} '{name}' did not load in a worker: {describe_failure(error)}"
                ) from error


def pack_plugins(scenarios: Iterable[Scenario], files: Mapping[str, bytes]) -> Shipment:
    """These files, which are loaded already, and whatever else the scenarios name."""
    earlier_files: dict[str, bytes] = {}
    classes = []
    for kind, name in sorted({used for each in scenarios for used in plugins_used(each)}):
        plugin = REGISTRIES[kind][name]
        if plugin in LOADED_FROM:
            earlier_files |= LOADED_FROM[plugin]
        else:
            classes.append(_pickled(kind, name, plugin))
    others = {name: source for name, source in earlier_files.items() if name not in files}
    return Shipment({**others, **files}, tuple(classes))


def _pickled(kind: str, name: str, plugin: type) -> PickledPlugin:
    require_extra("analysis", "cloudpickle")
    import cloudpickle

    try:
        return PickledPlugin(kind, name, cloudpickle.dumps(plugin), fingerprint(plugin))
    except Exception as error:
        raise InputError(
            f"the {kind} '{name}' cannot be sent to workers: {error}. It must not use a variable "
            "that holds an open file, a connection or a lock; open those inside its methods"
        ) from error
