"""The names met in an import, checked once each."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice

from eloworld.errors import InputError, notices
from eloworld.files.cells import BLANKS
from eloworld.imports.columns.members import listed_names
from eloworld.imports.limits import MAX_PLAYERS
from eloworld.option_names import option
from eloworld.scenario.names import check_label

MOST_WARNINGS = 10
NAMES_SEARCHED_FOR_TEAMS = 5_000
_ACCENT = re.compile("[\u0300-\u036f]")
_JOINT = re.compile(r"[+&/,;|]| and | - ")
_SURE_JOINT = re.compile(r"\w\w\.? ?[+&] ?\w\w|^\D+(/| and )\D+$")


class PlayerNames:
    def __init__(self, earlier: Sequence[str] = ()) -> None:
        """`earlier` are those of the run that the games are added to."""
        self._earlier = dict.fromkeys(earlier)
        self._names: dict[str, str] = {}
        self._id_by_name: dict[str, str] = {}
        self._name_by_id: dict[str, str] = {}
        self._mix_ups: dict[str, str] = {}

    def __len__(self) -> int:
        return len(self._names)

    def add(self, cell: str) -> str:
        """The one string that stands for this name from now on."""
        if "[" in cell and listed_names(cell):
            raise ValueError(
                f"{cell:.40} is a list of players, unlike the cells of the first rows; add "
                f"{option('team_separator', '+')} to read teams"
            )
        name = check_label(unicodedata.normalize("NFC", cell).replace("\xa0", " ").strip())
        name = self._names.setdefault(name, name)
        if len(self._names) > MAX_PLAYERS:
            raise InputError(f"an import can have at most {MAX_PLAYERS:,} players")
        return name

    def identify(self, name: str, cell: str, path: object, line: int) -> None:
        """Players are told apart by name. Note where a file's ids tell otherwise."""
        known = self._id_by_name.get(name)
        if known == cell or not name or len(self._mix_ups) >= MOST_WARNINGS:
            return
        own = cell.strip().removesuffix(".0")
        if own.lower() in BLANKS or own in ("0", "-1", known):
            return
        if known is not None:
            problem = f"'{name}' has the ids {known:.40} and {own:.40}, but is rated as one player"
            remedy = "if they are two, give them different names"
        else:
            self._id_by_name[name] = own
            if (other := self._name_by_id.setdefault(own, name)) == name:
                return
            problem = f"'{other}' and '{name}' have the id {own:.40}, but are rated as two players"
            remedy = "if they are one, give them one name"
        self._mix_ups.setdefault(name, f"{path}, line {line}: {problem}; {remedy}")

    def warn(self) -> None:
        for warning in self._mix_ups.values():
            notices.warning(warning)
        self._warn_of_lookalikes()
        if example := _joined_name(list(islice(self._names, NAMES_SEARCHED_FOR_TEAMS))):
            notices.warning(
                f"names such as '{example}' look like teams; each is rated as one player, "
                f"unless you add {option('team_separator', _separator_of(example))}"
            )

    def _warn_of_lookalikes(self) -> None:
        by_letters = defaultdict(list)
        newcomers = [name for name in self._names if name not in self._earlier]
        for name in chain(self._earlier, newcomers) if newcomers else ():
            plain = _ACCENT.sub("", unicodedata.normalize("NFKD", name)).casefold().rstrip(".")
            letters = "".join(filter(str.isprintable, plain)).replace(" ", "")
            by_letters[letters].append(name)
        groups = [own for own in by_letters.values() if own[1:] and own[-1] not in self._earlier]
        for names in groups[:MOST_WARNINGS]:
            notices.warning(
                f"{' and '.join(map(repr, names))} differ only in case or spacing, or by an accent "
                "or a final full stop, and are rated as different players"
            )
        if len(groups) > MOST_WARNINGS:
            notices.warning(f"{len(groups) - MOST_WARNINGS:,} more names have such a twin")


def _separator_of(name: str) -> str:
    joints = _JOINT.findall(name)
    return next((joint for joint in joints if joint != ","), ",")


def _joined_name(names: list[str]) -> str | None:
    """One, if most names are joined or their parts change places, as in 'Doe, Jo' they do not."""
    surely_joined = list(filter(_SURE_JOINT.search, names))
    if len(surely_joined) * 2 > len(names):
        return surely_joined[0]
    parts_of = {name: [part.strip(" '\"[]()") for part in _JOINT.split(name)] for name in names}
    places = defaultdict(set)
    for parts in parts_of.values():
        for place, part in enumerate(parts):
            places[part].add(place if len(parts) > 1 else None)
    members = {part for part, found in places.items() if found != {None} and len(part) > 1}
    moving = {part for part in members if len(places[part]) > 1}
    if len(moving) < max(2, len(members) / 3):
        return None
    return next(name for name, parts in parts_of.items() if parts[1:] and moving & set(parts))
