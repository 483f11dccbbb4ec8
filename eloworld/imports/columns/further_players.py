"""Columns that name more players than are read, so that a game would be rated without them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from eloworld.errors import InputError, notices
from eloworld.files.cells import BLANKS
from eloworld.files.titles import listed, title_key
from eloworld.imports.columns.members import POSITIONS, team_columns
from eloworld.imports.columns.players import Sample
from eloworld.imports.columns.roles import RoleLayout, flag
from eloworld.imports.columns.seats import NOUNS, PLACES, SEATS, WINNER_FIRST
from eloworld.option_names import option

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


class FurtherPlayers:
    """For a file with two sides in each row. `columns` are the unread ones that may name more."""

    def __init__(self, path: Path, layout: RoleLayout, sample: Sample) -> None:
        self._path, self._layout = path, layout
        self._read = layout.columns_of("first") + layout.columns_of("second")
        self.columns = self._titled_as_players() if self._read else []
        if len(self._read) == 2 and not self.columns and not layout.are_players_chosen:
            self._warn_of_other_players(sample)

    def check(self, line: int, cells: list[str]) -> None:
        """Refuses a game with further players, but only warns if the user chose the columns."""
        names, titles = [cells[at] for at in self._read], self._layout.titles
        more = [at for at in self.columns if _is_further_name(cells[at], *names)]
        if not more:
            return
        players = [titles[at] for at in sorted(self._read + more)]
        problem = f"{self._path}, line {line}: {_too_many_players(players)}"
        if not self._layout.are_players_chosen:
            raise InputError(f"{problem}; if the others do not play, add {self._choice()}")
        notices.warning(f"{problem}. Only the chosen columns are rated")
        self.columns = []

    def _choice(self) -> str:
        layout = self._layout
        first, second = map(layout.columns_of, SEATS)
        return _sides(layout.titles, first, second, layout.is_winner_first)

    def _titled_as_players(self) -> list[int]:
        titles, seats = self._layout.titles, self._layout.seats or ()
        parts = [_stem_and_indices(title) for title in titles]
        own = [parts[at] for at in self._read]
        stems = {stem for stem, _ in own} | {(word,) for word in _OPPONENTS}

        def is_of_players(at: int) -> bool:
            (stem, indices), key = parts[at], title_key(titles[at])
            if "home" in seats and any(re.fullmatch(POSITIONS, index) for index in indices):
                return False  # a club's goalie
            return bool(
                (indices and stem in stems and (stem, indices) not in own)
                or (_PARTNERS.intersection(stem) and _PLAYER_WORDS.issuperset(stem))
                or re.fullmatch(_ALSO_RAN_TITLES, key)
                or ("blue" in seats and re.fullmatch(_COLOUR_TITLES, key))
            )

        return list(filter(is_of_players, self._layout.unread()))

    def _warn_of_other_players(self, sample: Sample) -> None:
        """Cells can only raise a doubt, since players also keep the score of each other's games."""
        titles, (first, second) = self._layout.titles, self._read
        players = {cells[at] for cells in sample for at in self._read}
        for seats, *teams in team_columns(titles):
            if any(_is_further_name(cells[teams[1][-1]], "") for cells in sample):
                notices.info(
                    f"{self._path}: each team is rated as one player; to rate its members, add "
                    f"{_sides(titles, teams[0], teams[1], seats.are_outcomes)}"
                )
                return
        for at in self._layout.unread():
            if re.search(_ONLOOKER_TITLES, title_key(titles[at])):
                continue
            rows = [cells for cells in sample if any(map(str.isalpha, cells[at]))]
            is_third = all(cells[at] not in (cells[first], cells[second]) for cells in rows)
            if is_third and 2 * sum(cells[at] in players for cells in rows) > len(rows):
                notices.warning(
                    f"{self._path}: '{titles[at]}' names a third player, who is not rated; "
                    f"join a team's columns, as in {flag('first', 'HEADER+HEADER')}, or if only "
                    f"two play, add {self._choice()}"
                )
                return


def why_no_players(titles: Sequence[str], sample: Sample, no_pair: str) -> str:
    """For a file with no two columns of players. `no_pair` is the message if it has none."""
    members = _member_titles(titles, sample)
    return _too_many_players(members) if members else no_pair


def _member_titles(titles: Sequence[str], sample: Sample) -> list[str]:
    """The numbered columns of players, if there are more than two."""
    members = {}
    for at, title in enumerate(titles):
        stem, indices = _stem_and_indices(title)
        if indices and _PLAYER_WORDS.issuperset(stem):
            has_names = any(_is_further_name(cells[at], "") for cells in sample)
            if has_names or "player" in stem:
                members[stem, indices] = title
    return list(members.values()) if len(members) > 2 else []


def _is_further_name(cell: str, first: str, *others: str) -> bool:
    """Beside names, a number is a set's score or the like."""
    if cell.strip().lower() in BLANKS or cell in (first, *others):
        return False
    return any(map(str.isalpha, cell)) or first.strip().isdigit()


def _too_many_players(titles: Sequence[str]) -> str:
    half, everybody = len(titles) // 2, range(len(titles))
    return (
        f"{listed(titles)} all name players; say who plays with whom, as in "
        f"{_sides(titles, everybody[:half], everybody[half:], False)}, or if each plays alone, add "
        f"{flag('player', '+'.join(titles))}"
    )


def _sides(
    titles: Sequence[str], first: Iterable[int], second: Iterable[int], is_winner_first: bool
) -> str:
    joined = ("+".join(titles[at] for at in columns) for columns in (first, second))
    roles = ("winner", "loser") if is_winner_first else SEATS
    return option("columns", dict(zip(roles, joined, strict=True)))


def _stem_and_indices(title: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Of team1_player2: team and player, and 1 and 2."""
    words = [word.lower() for word in _WORD.findall(title) if word.lower() not in _SPELLINGS]
    if re.search("(first|second).?name", title.lower()):
        return (title,), ()
    indices = tuple(filter(_INDEX.fullmatch, words))
    return tuple(word for word in words if not _INDEX.fullmatch(word)), indices
