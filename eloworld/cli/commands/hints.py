"""Commands that the user can paste to go on."""

import os
import shlex
from collections.abc import Sequence

from eloworld.cli.terminal.text import note


def repeated(flag: str, values: Sequence[str] | None) -> list[str]:
    """The words of an option that is given once for each value."""
    return [word for value in values or () for word in (flag, value)]


class Hints:
    """Spells commands as this user would: by the same program, on the same database."""

    def __init__(self, db: str | None, plugins: Sequence[str] | None = None) -> None:
        from eloworld.store.location import label, resolve

        self._db = [] if db is None else ["--db", label(resolve(db))]
        self.plugins = repeated("--plugin", plugins)

    def command(self, *words: object) -> str:
        program = os.environ.get("ELOWORLD_COMMAND") or "eloworld"
        return shlex.join([program, *map(str, words), *self._db])

    def resume(self, run_id: int) -> str:
        return self.command("resume", run_id, *self.plugins)

    def report(self, sweep_id: int) -> list[object]:
        return ["report", "--sweep", sweep_id, "--out", f"sweep-{sweep_id}.html", *self.plugins]

    def suggest(self, *commands: Sequence[object]) -> None:
        note("")
        note("Try next:")
        for words in commands:
            note(f"  {self.command(*words)}")
