"""Telling a file whose games have more than two players."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from eloworld.errors import InputError, notices
from eloworld.files.cells import BLANKS
from eloworld.files.titles import listed, title_key, usual
from eloworld.imports.columns.roles import OPPONENT_TITLES, RoleLayout, Sample
from eloworld.imports.columns.seats import NOUNS, PLACES, WINNER_FIRST
from eloworld.option_names import option

ONLY_DUELS = "games of more than two players cannot be imported"
_WORD = re.compile(r"\d+(?:st|nd|rd|th)?|[A-Z]+(?![a-z])|[^\W\d_][^\W\d_A-Z]*")
# What tells the columns of members apart: a number, a letter or a position.
_INDEX = re.compile(
    r"\d+(st|nd|rd|th)?|[a-d]|one|two|three|four|first|second|third|fourth|gold|silver|bronze"
    r"|(def|off)en[cs]e|defender|attack(er)?|striker|goalie|keeper|front|back"
)
_PARTNERS = {"partner", "teammate", "mate", "ally"}
_OPPONENTS = {"opponent", "opp", "rival", "enemy"}
_SPELLINGS = {"name", "id"}
_PLAYER_WORDS = {word for seats in PLACES + WINNER_FIRST for word in seats}.union(
    NOUNS, _PARTNERS, _SPELLINGS, ("p", "t", "win", "lose", "member", "place", "yellow")
)
# Patterns of title keys.
_ALSO_RAN_TITLES = "(third|fourth|3rd|4th)(place)?|other(s|players)"
_COLOUR_TITLES = "(green|yellow|orange|purple)(team|player)?(name)?"
_ONLOOKER_TITLES = "ref|umpire|arbiter|judge|annot|scorer|witness|host|by$|country|venue|next|bye"
_ENTRANT_TITLES = (
    "(player|driver|racer|rider|runner|athlete|competitor|participant|horse|skier|user|team)"
    "(name|id|ref)?|name"
)
_PLACING_TITLES = (
    "(final|finish|finishing)?(position|pos|place|placing|placement|rank)(order|text)?|finish"
    "|score|points|won|win|(is)?winner|result"
)


class DuelCheck:
    """For a file with two columns of players. `further` are the columns that may name more."""

    def __init__(self, path: Path, layout: RoleLayout, sample: Sample) -> None:
        self._path, self._layout = path, layout
        self._pair = [layout.positions["first"], layout.positions["second"]]
        self.further = self._titled_as_players()
        if not self.further and not layout.are_players_chosen:
            self._warn_of_other_players(sample)

    def check(self, line: int, cells: list[str]) -> None:
        """Refuses a game of more than two, but only warns if the user chose the two columns."""
        names, titles = [cells[at] for at in self._pair], self._layout.titles
        more = [at for at in self.further if _is_further_name(cells[at], *names)]
        if not more:
            return
        players = [titles[at] for at in sorted(self._pair + more)]
        problem = f"{self._path}, line {line}: {_too_many_players(players)}"
        if not self._layout.are_players_chosen:
            raise InputError(f"{problem}; if only two of them play, add {self._choice()}")
        notices.warning(f"{problem}. Only the two chosen columns are rated")
        self.further = []

    def _choice(self) -> str:
        roles = ("winner", "loser") if self._layout.is_winner_first else ("first", "second")
        titles = (self._layout.titles[at] for at in self._pair)
        return option("columns", dict(zip(roles, titles, strict=True)))

    def _titled_as_players(self) -> list[int]:
        titles, seats = self._layout.titles, self._layout.seats or ()
        parts = [_stem_and_indices(title) for title in titles]
        own = [parts[at] for at in self._pair]
        stems = {stem for stem, _ in own} | {(word,) for word in _OPPONENTS}

        def is_of_players(at: int) -> bool:
            (stem, indices), key = parts[at], title_key(titles[at])
            return bool(
                (indices and stem in stems and (stem, indices) not in own)
                or (_PARTNERS.intersection(stem) and _PLAYER_WORDS.issuperset(stem))
                or re.fullmatch(_ALSO_RAN_TITLES, key)
                or ("blue" in seats and re.fullmatch(_COLOUR_TITLES, key))
            )

        return list(filter(is_of_players, self._layout.unread()))

    def _warn_of_other_players(self, sample: Sample) -> None:
        """Cells can only raise a doubt, since players also keep the score of each other's games."""
        titles, (first, second) = self._layout.titles, self._pair
        players = {cells[at] for cells in sample for at in self._pair}
        if len(players) == 2 and (members := _member_titles(titles, sample)):
            notices.warning(
                f"{self._path}: {listed(members)} all name players, but only the two sides are "
                f"rated, as {ONLY_DUELS}"
            )
            return
        for at in self._layout.unread():
            if re.search(_ONLOOKER_TITLES, title_key(titles[at])):
                continue
            rows = [cells for cells in sample if any(map(str.isalpha, cells[at]))]
            is_third = all(cells[at] not in (cells[first], cells[second]) for cells in rows)
            if is_third and 2 * sum(cells[at] in players for cells in rows) > len(rows):
                notices.warning(
                    f"{self._path}: '{titles[at]}' names a third player, who is not rated, as "
                    f"{ONLY_DUELS}; if only two play, add {self._choice()}"
                )
                return


def why_not_duels(titles: Sequence[str], sample: Sample, no_pair: str) -> str:
    """Adds to `no_pair`, the message for a file with no two columns of players, or replaces it."""
    if members := _member_titles(titles, sample):
        return _too_many_players(members)
    entrants, placings = usual(titles, [_ENTRANT_TITLES]), usual(titles, [_PLACING_TITLES])
    if not entrants or not placings or usual(titles, [OPPONENT_TITLES]):
        return no_pair
    return (
        f"'{titles[entrants[0]]}' and '{titles[placings[0]]}' suggest a row for each player, as in "
        f"a race, and {ONLY_DUELS}. If each row is a game of two: {no_pair}"
    )


def _member_titles(titles: Sequence[str], sample: Sample) -> list[str]:
    """The numbered columns of players, if there are more than two."""
    members = {}
    for at, title in enumerate(titles):
        stem, indices = _stem_and_indices(title)
        if indices and _PLAYER_WORDS.issuperset(stem):
            has_names = any(_is_further_name(cells[at], "", "") for cells in sample)
            if has_names or "player" in stem:
                members[stem, indices] = title
    return list(members.values()) if len(members) > 2 else []


def _is_further_name(cell: str, first: str, second: str) -> bool:
    """Beside names, a number is a set's score or the like."""
    if cell.strip().lower() in BLANKS or cell in (first, second):
        return False
    return any(map(str.isalpha, cell)) or first.strip().isdigit()


def _too_many_players(titles: Iterable[str]) -> str:
    return (
        f"{listed(titles)} all name players, and {ONLY_DUELS}; to rate each team as one player, "
        "put its names in one column, as in Ann+Bo"
    )


def _stem_and_indices(title: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of team1_player2: team and player, and 1 and 2."""
    words = [word.lower() for word in _WORD.findall(title) if word.lower() not in _SPELLINGS]
    if re.search("(first|second).?name", title.lower()):
        return (title,), ()
    indices = tuple(filter(_INDEX.fullmatch, words))
    return tuple(word for word in words if not _INDEX.fullmatch(word)), indices
