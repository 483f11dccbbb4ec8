"""A SQLite query's code, apart from its strings and comments."""

import re
from collections.abc import Container

NOT_CODE = re.compile(r"""'[^']*'|"[^"]*"|`[^`]*`|\[[^]]*]|--[^\n]*|/\*.*?(?:\*/|\Z)""", re.DOTALL)


def code_of(sql: str, names: Container[str] = ()) -> str:
    """With strings, comments and quoted names, but for these, blotted out. Nothing moves."""

    def blot(found: re.Match[str]) -> str:
        text = found[0]
        if text.startswith(("--", "/*")):
            return " " * len(text)
        return f" {text[1:-1]} " if text[1:-1].lower() in names else "?" * len(text)

    return NOT_CODE.sub(blot, sql)
