"""The failures that users are told about in one message, without a traceback."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec
from threading import get_ident

# What the user should know although the work goes on. The commands print each message once.
notices = logging.getLogger("eloworld")


class EloworldError(Exception):
    """Something failed; the message names the cause."""


class InputError(EloworldError):
    """A setting, name, file or query cannot be used. Nothing was changed."""


class ListedError(InputError):
    """Several things are wrong. The arguments are a heading, and then a line for each."""

    def __str__(self) -> str:
        return "\n".join(self.args)


class NotFoundError(InputError):
    """No such run, agent, sweep or database."""


class RunHeldError(EloworldError):
    """Another process is writing the run."""


class StorageError(EloworldError):
    """The database failed. What it had committed is whole."""


class PluginError(EloworldError):
    """A user's strategy or rating system failed."""


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """This thread's warnings go to the list instead. Of nested blocks, the innermost gets them."""
    thread, found = get_ident(), list[str]()

    def divert(record: logging.LogRecord) -> bool:
        is_wanted = record.thread == thread and record.levelno >= logging.WARNING
        found.extend([record.getMessage()] * is_wanted)
        return not is_wanted

    notices.filters.insert(0, divert)
    try:
        yield found
    finally:
        notices.removeFilter(divert)


def require_extra(extra: str, *modules: str) -> None:
    """Refuse, with the command to type, unless the modules of an optional part are installed."""
    for module in modules:
        if find_spec(module) is None:
            raise InputError(
                f"this needs {module}, from the extra '{extra}': install Eloworld again with it, "
                f'as by pip install ".[{extra}]" (or ".[all]") in its folder'
            )


def suggest(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown word: the nearest choice, or else all of them."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    if nearest := get_close_matches(word.lower(), by_lower_case, n=1):
        return f"did you mean '{by_lower_case[nearest[0]]}'?"
    return f"choose from {', '.join(by_lower_case.values())}" if by_lower_case else "there are none"
