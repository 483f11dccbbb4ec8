"""The names met in an import, checked once each."""

import unicodedata
from collections import defaultdict

from eloworld.errors import notices
from eloworld.imports.limits import MAX_PLAYERS
from eloworld.scenario.names import check_label

MOST_WARNINGS = 10


class PlayerNames:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._names)

    def add(self, cell: str) -> str:
        """The one string that stands for this name from now on."""
        name = check_label(unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip())
        name = self._names.setdefault(name, name)
        if len(self._names) > MAX_PLAYERS:
            raise ValueError(f"an import can have at most {MAX_PLAYERS:,} players")
        return name

    def warn_of_lookalikes(self) -> None:
        by_letters = defaultdict(list)
        for name in self._names:
            letters = "".join(filter(str.isprintable, name.casefold())).replace(" ", "")
            by_letters[letters].append(name)
        groups = [names for names in by_letters.values() if len(names) > 1]
        for names in groups[:MOST_WARNINGS]:
            notices.warning(
                f"{' and '.join(map(repr, names))} differ only in case or spacing, "
                "and are rated as different players"
            )
        if len(groups) > MOST_WARNINGS:
            notices.warning(f"{len(groups) - MOST_WARNINGS:,} more names have such a twin")
