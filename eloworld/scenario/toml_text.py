"""Keys and values as TOML writes them."""

import json
import re
from typing import Any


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
