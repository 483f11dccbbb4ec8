"""Keys and values as TOML reads and writes them."""

import json
import re
import tomllib
from typing import Any

from eloworld.errors import InputError
from eloworld.scenario.limits import MAX_DEPTH

# The parser's time and memory grow with the square of a key's parts.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+{_KEY_PART}[ \t]*+){{{MAX_DEPTH}}}")


class TooDeepError(InputError):
    def __str__(self) -> str:
        where = f"{self.args[0]}: " if self.args else ""
        return (
            f"{where}the settings are nested too deeply; a key can have at most {MAX_DEPTH} "
            "parts, counting the tables and lists in its value"
        )


def parse_toml(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise TooDeepError
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise TooDeepError from None


def toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else toml_value(name)


def toml_value(value: Any, keep_floats: bool = False) -> str:
    if isinstance(value, dict):
        known = ((key, each) for key, each in value.items() if each is not None)
        pairs = [f"{toml_key(key)} = {toml_value(each, keep_floats)}" for key, each in known]
        return "{ " + ", ".join(pairs) + " }" if pairs else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    if isinstance(value, float) and value.is_integer() and not keep_floats:
        value = int(value)
    text = json.dumps("none" if value is None else value, ensure_ascii=False)
    return text.replace("\x7f", "\\u007f")  # TOML counts this as a control character too
