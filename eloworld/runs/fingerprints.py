"""What a plugin does: the user's own code and data that its class reaches, and a digest of them.

Neither a file's text nor a pickle will serve. The first misses what it imports and what was set
since, and the second differs between processes, and with the cell or line of a definition.
"""

import copyreg
import dis
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NamedTuple

from eloworld.model.guards import LIBRARY_FOLDERS

# Python's own notes on a class or a module. Some appear only once they are asked for.
BOOKKEEPING = {
    *("__dict__", "__weakref__", "__module__", "__firstlineno__", "__doc__", "_abc_impl"),
    *("__slotnames__", "__annotations__", "__annotations_cache__", "__annotate_func__"),
    *("__name__", "__file__", "__package__", "__spec__", "__builtins__", "__loader__"),
    "__cached__",
    "__path__",
}
Plugin = Callable[..., Any]  # a class or a function
LOOKUPS = {"getattr", "vars"}


class Variable(NamedTuple):
    """A module's global, or a class's attribute."""

    module: str
    holder: str  # the class's qualified name, if it is an attribute
    name: str  # empty for that class itself
    value: Any
    digest: str  # without the variables that the value reaches in turn


def fingerprint(plugin: Plugin) -> str:
    """It is the same wherever the plugin is defined, under one version of Python."""
    reach = Reach(plugin)
    parts = sorted((each.holder, each.name, each.digest) for each in reach.variables())
    parts.append(("", "", reach.digest(plugin)))  # a function need not be any module's variable
    return sha256(repr(parts).encode()).hexdigest()[:16]


class Reach:
    """The user's own modules are the plugin's package, and all that are not installed."""

    def __init__(self, plugin: Plugin) -> None:
        self._plugin = plugin
        self._known: dict[int, tuple[object, str]] = {}  # each is held, so that no id recurs
        self._pending: list[tuple[str, str, str, Any]] = []
        self._modules: dict[str, ModuleType] = {}
        self._words: set[str] = set()  # any of them may name a variable of those modules

    def variables(self) -> list[Variable]:
        self.digest(self._plugin)
        found: dict[tuple[str, str, str, int], Variable] = {}
        while True:
            for name, module in self._modules.items():
                self._note(name, "", vars(module), self._words)
            new = {(*each[:3], id(each[3])): each for each in self._pending}
            self._pending = []
            if new.keys() <= found.keys():
                return list(found.values())
            for key in new.keys() - found.keys():
                found[key] = Variable(*new[key], self.digest(new[key][3]))

    def digest(self, value: Any) -> str:
        self._known = {}  # or the digest of a cycle would depend on where it was first entered
        try:
            return self._digest(value)
        except RecursionError:
            return type(value).__qualname__

    def _digest(self, value: Any) -> str:
        if value is None or type(value) in (str, int, float, bool):
            return hex(value) if type(value) is int else repr(value)
        if id(value) not in self._known:
            self._known[id(value)] = value, "itself"
            if isinstance(value, bytes):
                content = value
            elif isinstance(value, set | frozenset):
                content = repr(sorted(map(self._digest, value))).encode()
            else:
                content = repr(list(map(self._digest, self._parts(value)))).encode()
            self._known[id(value)] = value, sha256(content).hexdigest()
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> list[Any]:
        match value:
            case list() | tuple() if type(value) in (list, tuple):
                return [type(value).__name__, *value]
            case _ if type(value) in (dict, MappingProxyType):
                return list(value.items())
            case ModuleType():
                if self._is_own(value.__name__):
                    self._modules[value.__name__] = value
                return [value.__name__]
            case type() if self._is_own(value.__module__):
                members = vars(value).keys() - BOOKKEEPING
                self._note(value.__module__, value.__qualname__, vars(value), members)
                self._pending.append((value.__module__, value.__qualname__, "", value))
                return [value.__qualname__, value.__bases__, sorted(members)]
            case type():
                return [value.__module__, value.__qualname__]
            case FunctionType():
                scope, name = value.__globals__, value.__qualname__
                module = scope.get("__name__", "")
                if not self._is_own(module):
                    return [module, name, value.__closure__]
                if scope.get(name) is value:  # even if held in a table
                    self._note(module, "", scope, {name})
                self._follow(value.__code__, scope)
                held = value.__defaults__, value.__kwdefaults__, value.__closure__, vars(value)
                return [value.__code__, *held]
            case CodeType():
                return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
            case property():
                return [value.fget, value.fset]
            case cached_property():
                return [value.func]
        return _reduced(value)

    def _follow(self, code: CodeType, scope: dict[str, Any]) -> None:
        """Note the globals that it reads, and the modules that it will import."""
        self._words |= {*code.co_names, *(each for each in code.co_consts if type(each) is str)}
        steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
        read = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
        self._note(scope["__name__"], "", scope, read)
        if "globals" in read and (module := sys.modules.get(scope["__name__"])):
            self._parts(module)
        if read & LOOKUPS:  # the name may be computed
            for value in map(scope.get, read):
                self._words |= {*vars(value)} if isinstance(value, ModuleType) else set()
        for level, names, step in zip(steps, steps[1:], steps[2:], strict=False):
            if step.opname == "IMPORT_NAME" and (level.argval or self._is_own(step.argval)):
                with suppress(Exception):  # it may be optional, and is the plugin's to report
                    self._parts(__import__(step.argval, scope, None, names.argval, level.argval))
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                self._follow(inner, scope)

    def _note(self, module: str, holder: str, values: Any, names: set[str]) -> None:
        wanted = (values.keys() & names) - BOOKKEEPING
        self._pending += [(module, holder, name, values[name]) for name in wanted]

    def _is_own(self, module: str) -> bool:
        package = module.partition(".")[0]
        if package in ("__main__", self._plugin.__module__.partition(".")[0]):
            return package != "eloworld"
        if package == "eloworld" or package in sys.stdlib_module_names:
            return False
        with suppress(ImportError, ValueError):
            if spec := find_spec(package):
                places = spec.submodule_search_locations or [spec.origin or ""]
                return not any(LIBRARY_FOLDERS & {*Path(place).parts} for place in places)
        return False


def _reduced(value: Any) -> list[Any]:
    """What pickle would take it apart into, or else only its type."""
    try:
        if isinstance(value, CellType):
            return [value.cell_contents]
        if hasattr(value, "__wrapped__"):  # a static or class method, or a cached function
            return [type(value), value.__wrapped__]
        reducer = copyreg.dispatch_table.get(type(value))
        parts = list(reducer(value) if reducer else value.__reduce_ex__(4))
        return parts[:3] + [list(each) for each in parts[3:5] if isinstance(each, Iterator)]
    except Exception:
        return [type(value)]
