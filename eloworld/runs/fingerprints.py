"""A digest of what a class does, for one that has no file to compare.

A pickle will not serve: it differs between processes, and with the cell or line of a definition.
"""

import copyreg
from collections.abc import Iterator, Mapping
from functools import cached_property
from hashlib import sha256
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

# Python's own notes on a class.
BOOKKEEPING = {"__dict__", "__weakref__", "__module__", "__firstlineno__", "__doc__", "_abc_impl"}
BOOKKEEPING.add("__slotnames__")  # which appears when an instance is pickled


def fingerprint(plugin: type) -> str:
    """It covers the code and data that the class reaches, as far as they are the user's own."""
    own_modules = {plugin.__module__, "__main__"}
    known: dict[int, tuple[object, str]] = {}  # each object is held, so that no id is used again

    def digest(value: Any) -> str:
        if value is None or type(value) in (str, int, float, bool):
            return repr(value)
        if id(value) not in known:
            known[id(value)] = value, "itself"
            if isinstance(value, bytes):
                content = value
            elif isinstance(value, set | frozenset):
                content = repr(sorted(map(digest, value))).encode()
            else:
                content = repr([digest(part) for part in _parts(value, own_modules)]).encode()
            known[id(value)] = value, sha256(content).hexdigest()
        return known[id(value)][1]

    return digest(plugin)


def _parts(value: Any, own_modules: set[str]) -> list[Any]:
    match value:
        case list() | tuple() if type(value).__module__ == "builtins":
            return list(value)
        case Mapping() if type(value).__module__ == "builtins":
            return list(value.items())
        case ModuleType():
            return [value.__name__]
        case type() | FunctionType() if value.__module__ not in own_modules:
            return [value.__module__, value.__qualname__, getattr(value, "__closure__", None)]
        case type():
            members = sorted(vars(value).keys() - BOOKKEEPING)
            return [value.__bases__, {name: vars(value)[name] for name in members}]
        case FunctionType():
            names = sorted(value.__globals__.keys() & _names(value.__code__))
            used = {name: value.__globals__[name] for name in names}
            return [
                value.__code__,
                value.__defaults__,
                value.__kwdefaults__,
                value.__closure__,
                used,
            ]
        case CodeType():
            return [value.co_code, value.co_consts, value.co_names, value.co_varnames]
        case property():
            return [value.fget, value.fset]
        case cached_property():
            return [value.func]
    return _reduced(value)


def _reduced(value: Any) -> list[Any]:
    """What pickle would take it apart into, or else only its type."""
    try:
        if isinstance(value, CellType):
            return [value.cell_contents]
        if hasattr(value, "__wrapped__"):  # a static or class method, or a cached function
            return [type(value), value.__wrapped__]
        reducer = copyreg.dispatch_table.get(type(value))
        parts = reducer(value) if reducer else value.__reduce_ex__(4)
        return [list(part) if isinstance(part, Iterator) else part for part in parts]
    except Exception:
        return [type(value)]


def _names(code: CodeType) -> set[str]:
    inner = (_names(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)
