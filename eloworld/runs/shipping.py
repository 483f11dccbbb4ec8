"""Getting plugins to workers: a file as its text, and any other class as a pickle.

What a worker imports starts afresh, so it is also sent the variables that the plugins reach there.
"""

import inspect
import os
import pickle
import sys
import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from hashlib import sha256
from importlib import import_module
from typing import Any, NamedTuple

from eloworld.errors import InputError, require_extra
from eloworld.model.guards import describe_failure
from eloworld.model.registry import REGISTRIES, plugins_used
from eloworld.runs.fingerprints import Plugin, Reach, Variable, fingerprint
from eloworld.runs.plugins import (
    LOADED_FROM,
    SENT_AS,
    load_installed_plugins,
    load_plugin_source,
)
from eloworld.scenario.settings import Scenario

INTERPRETER = uuid.uuid4()  # a process id alone may recur on another machine
# The digest that each variable was last brought to here. A cache may have grown since.
_matched: dict[str, str] = {}


class SentVariable(NamedTuple):
    module: str
    holder: str
    name: str
    digest: str
    pickled: bytes | None
    is_code: bool  # which pickles as its name, and so may come back as other code

    @property
    def path(self) -> str:
        return ".".join(filter(None, (self.module, self.holder, self.name)))


class SentPlugin(NamedTuple):
    kind: str
    name: str
    fingerprint: str
    pickled: bytes | None  # None if a file or an installed package gives it
    variables: list[SentVariable]


def _this_process() -> tuple[uuid.UUID, int]:
    return INTERPRETER, os.getpid()


@dataclass(frozen=True)
class Shipment:
    files: Mapping[str, bytes] = field(default_factory=dict)  # each one's name and text
    plugins: tuple[SentPlugin, ...] = ()
    sender: tuple[uuid.UUID, int] = field(default_factory=_this_process)

    def digests(self) -> list[str]:
        return sorted(sha256(source).hexdigest() for source in self.files.values())

    def unpack(self) -> None:
        """Register all of it, over whatever an earlier job left under the same names."""
        for filename, source in self.files.items():
            load_plugin_source(filename, source)
        load_installed_plugins()  # now, so that none replaces a class that was sent
        if self.sender == _this_process():  # unpickling would rewrite the user's own classes
            return
        # All are loaded first, since an import may register other classes under these names.
        for sent, plugin in [(each, _received(each)) for each in self.plugins]:
            SENT_AS[REGISTRIES[sent.kind].add(sent.name, plugin)] = sent.fingerprint


def pack_plugins(scenarios: Iterable[Scenario], files: Mapping[str, bytes]) -> Shipment:
    """These files, which are loaded already, and whatever else the scenarios name."""
    require_extra("analysis", "cloudpickle")
    earlier_files: dict[str, bytes] = {}
    sent = []
    for kind, name in sorted({used for each in scenarios for used in plugins_used(each)}):
        plugin = REGISTRIES[kind][name]
        earlier_files |= LOADED_FROM.get(plugin, {})
        try:
            pickled = None if plugin in LOADED_FROM else _pickle(plugin)
        except Exception as error:
            raise InputError(
                f"the {kind} '{name}' cannot be sent to workers: {error}. It must not use a "
                "variable that holds an open file, a connection or a lock; open those inside its "
                "methods"
            ) from error
        variables = [_packed(each) for each in Reach(plugin).variables() if _is_imported(each)]
        sent.append(SentPlugin(kind, name, fingerprint(plugin), pickled, variables))
    others = {name: source for name, source in earlier_files.items() if name not in files}
    return Shipment({**others, **files}, tuple(sent))


def _pickle(value: object) -> bytes:
    import cloudpickle

    return bytes(cloudpickle.dumps(value))


def _is_imported(variable: Variable) -> bool:
    """Whether a worker has its own. The others travel inside a pickle, or in a file's text."""
    module = sys.modules.get(variable.module)
    with suppress(AttributeError, KeyError):
        if variable.module != "__main__" and module and module.__spec__:
            return _value(variable) is variable.value
    return False


def _holder(variable: Variable | SentVariable) -> Any:
    names = filter(None, variable.holder.split("."))
    return reduce(getattr, names, import_module(variable.module))


def _value(variable: Variable | SentVariable) -> Any:
    return vars(_holder(variable))[variable.name] if variable.name else _holder(variable)


def _packed(variable: Variable) -> SentVariable:
    module, holder, name, value, digest = variable
    pickled = None
    with suppress(Exception):  # such as a lock, of which a worker makes its own
        pickled = _pickle((value, _caches(value))) if name else None
    is_code = inspect.isroutine(value) or isinstance(value, type | property)
    return SentVariable(module, holder, name, digest, pickled, is_code)


def _caches(value: object) -> list[dict[Any, Any]]:
    """The dicts that a function keeps to itself, which its pickle leaves out."""
    if not inspect.isfunction(value):
        return []
    held = *(value.__defaults__ or ()), *inspect.getclosurevars(value).nonlocals.values()
    return [each for each in held if type(each) is dict]


def _received(sent: SentPlugin) -> Plugin:
    """The class as its sender has it, or else an error."""
    subject = f"the {sent.kind} '{sent.name}'"
    try:
        plugin: Plugin = (
            pickle.loads(sent.pickled) if sent.pickled else REGISTRIES[sent.kind][sent.name]
        )
        differing = _match_variables(Reach(plugin), sent.variables)
    except Exception as error:
        raise InputError(
            f"{subject} did not load in a worker: {describe_failure(error)}"
        ) from error
    if differing:
        raise InputError(
            f"{subject} would not run as it does here, since a worker imports another "
            f"{max(differing, key=len)}. If its file was edited, restart Python, and any cluster's "
            "workers"
        )
    return plugin


def _match_variables(reach: Reach, variables: list[SentVariable]) -> list[str]:
    """Give them the sender's values. Name those that differ all the same."""

    def differs(variable: SentVariable) -> bool:
        try:
            return reach.digest(_value(variable)) != variable.digest
        except ModuleNotFoundError:  # on another machine, where the pickle must then be enough
            return False
        except (AttributeError, KeyError):
            return True

    doubtful = []
    for each in [each for each in variables if _matched.get(each.path) != each.digest]:
        _matched.pop(each.path, None)
        if differs(each):
            if each.pickled:
                value, caches = pickle.loads(each.pickled)
                setattr(_holder(each), each.name, value)
                for own, sent in zip(_caches(value), caches, strict=False):
                    own.update(sent)
            if each.is_code or not each.pickled:
                doubtful.append(each)
    differing = [each.path for each in doubtful if differs(each)]
    _matched.update({each.path: each.digest for each in variables if each.path not in differing})
    return differing
