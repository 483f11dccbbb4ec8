"""What headers call the two sides of a game, and their names and scores."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from eloworld.files.titles import title_key


class Seats(NamedTuple):
    first: str
    second: str

    @property
    def are_outcomes(self) -> bool:
        """Whether the file puts the winner first, and so does not say who sat where."""
        return self in WINNER_FIRST


WINNER_FIRST = [Seats("winner", "loser"), Seats("winning", "losing"), Seats("w", "l")]
PLACES = [
    *(Seats("home", away) for away in ("away", "visitor", "visiting", "road", "guest")),
    *map(Seats._make, [("white", "black"), ("left", "right"), ("red", "blue")]),
    *map(Seats._make, [("first", "second"), ("1", "2"), ("one", "two"), ("a", "b"), ("h", "a")]),
    Seats("p1", "p2"),
    *(Seats(first, "opponent") for first in ("challenger", "player", "team")),
]
NOUNS = ("", "team", "player", "model", "club", "user", "fighter", "engine", "side")
SCORE_NOUNS = ("score", "goals", "goal", "points", "pts", "runs", "winner")
# football-data.co.uk; its half-time columns, HTHG and HTAG, are never read.
HOME_AWAY_GOALS = [("fthg", "ftag"), ("hg", "ag")]


class NamePair(NamedTuple):
    rank: tuple[bool, bool, bool]  # names before ids, then seats before winner and loser
    keys: tuple[str, str]
    seats: Seats


def name_pairs(titles: Sequence[str]) -> list[NamePair]:
    """The pairs of titles that could name the players, likeliest first."""
    keys = set(map(title_key, titles))
    known = _name_pairs_by_first_key()
    return sorted(pair for key in keys for pair in known.get(key, ()) if pair.keys[1] in keys)


def seats_of(first_title: str, second_title: str) -> Seats | None:
    """Also for a pair that was chosen the other way round."""
    keys = (title_key(first_title), title_key(second_title))
    for pair in name_pairs(keys):
        return pair.seats if pair.keys == keys else Seats(*reversed(pair.seats))
    return None


def score_pairs(seats: Seats | None) -> Iterator[tuple[str, str]]:
    """The keys that scores may have, likeliest first."""
    if seats is None:
        return
    for score in SCORE_NOUNS:
        for noun in NOUNS:
            yield from _spellings(seats, noun, score)
            yield score + noun + seats.first, score + noun + seats.second
    if seats.first == "home":
        yield from HOME_AWAY_GOALS


def _spellings(seats: Seats, noun: str, suffix: str) -> list[tuple[str, str]]:
    forms = (f"{{}}{noun}{suffix}", f"{noun}{{}}{suffix}", f"{noun}{suffix}{{}}")
    return [(form.format(seats.first), form.format(seats.second)) for form in forms]


@cache
def _name_pairs_by_first_key() -> dict[str, set[NamePair]]:
    pairs: dict[str, set[NamePair]] = {}
    for seats in PLACES + WINNER_FIRST:
        for suffix in ("name", "", "id"):
            rank = (suffix == "id", seats.are_outcomes, suffix != "name")
            for keys in (keys for noun in NOUNS for keys in _spellings(seats, noun, suffix)):
                if len(keys[0]) > 1 or keys == ("a", "b"):  # a bare 1 and 2, or H and A, are odds
                    pairs.setdefault(keys[0], set()).add(NamePair(rank, keys, seats))
    return pairs
