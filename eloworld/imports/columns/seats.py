"""What headers call the two sides of a game, and their names and scores."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from eloworld.files.titles import title_key


class SeatWords(NamedTuple):
    first: str
    second: str

    @property
    def are_outcomes(self) -> bool:
        """Whether the file puts the winner first, and so does not say who sat where."""
        return self in WINNER_FIRST + WINNING_TEAM_FIRST


SEATS = ("first", "second")  # the roles
WINNER_FIRST = [SeatWords("winner", "loser"), SeatWords("winning", "losing"), SeatWords("w", "l")]
WINNER_FIRST += [SeatWords("winners", "losers")]
WINNING_TEAM_FIRST = [SeatWords("win", "lose"), SeatWords("win", "loss"), SeatWords("won", "lost")]
PLACES = [
    *(SeatWords("home", away) for away in ("away", "visitor", "visiting", "road", "guest")),
    *map(SeatWords._make, [("white", "black"), ("left", "right"), ("red", "blue")]),
    *map(
        SeatWords._make, [("first", "second"), ("1", "2"), ("one", "two"), ("a", "b"), ("h", "a")]
    ),
    SeatWords("p1", "p2"),
    SeatWords("challenger", "opponent"),
    *(SeatWords(own, other) for own in ("player", "team") for other in ("opponent", "opp")),
]
OPPONENT_TITLES = "opp.*|vs|versus|against|rival|enemy|adversary|gegner"
NOUNS = ("", "team", "player", "model", "club", "user", "fighter", "engine", "side")
SCORE_NOUNS = ("score", "goals", "goal", "points", "pts", "runs", "winner")
# football-data.co.uk; its half-time columns, HTHG and HTAG, are never read.
HOME_AWAY_GOALS = [("fthg", "ftag"), ("hg", "ag")]
# In a file of teams and their opponents.
FOR_AND_AGAINST = [
    ("gf", "ga"),
    ("pf", "pa"),
    *((f"{score}for", f"{score}against") for score in ("", "goals", "points", "runs")),
    *((score, other + score) for score in SCORE_NOUNS[:-1] for other in ("opponent", "opp")),
]


class NamePair(NamedTuple):
    rank: tuple[bool, bool, bool]  # names before ids, then seats before winner and loser
    keys: tuple[str, str]
    seats: SeatWords


def name_pairs(titles: Sequence[str]) -> list[NamePair]:
    """The pairs of titles that could name the players, likeliest first."""
    keys = set(map(title_key, titles))
    known = _name_pairs_by_first_key()
    return sorted(pair for key in keys for pair in known.get(key, ()) if pair.keys[1] in keys)


def seats_of(first_title: str, second_title: str) -> SeatWords | None:
    """Also for a pair that was chosen the other way round."""
    keys = (title_key(first_title), title_key(second_title))
    for pair in name_pairs(keys):
        return pair.seats if pair.keys == keys else SeatWords(*reversed(pair.seats))
    return None


def score_pairs(seats: SeatWords | None) -> Iterator[tuple[str, str]]:
    """The keys that scores may have, likeliest first."""
    if seats is None:
        return
    for score in SCORE_NOUNS:
        for noun in (*NOUNS, "t"):
            yield from _spellings(seats, noun, score)
            yield score + noun + seats.first, score + noun + seats.second
    if seats.first == "home":
        yield from HOME_AWAY_GOALS
    if seats.second.startswith("opp"):
        yield from FOR_AND_AGAINST
        yield from ((seats.first + score, f"opp{score}") for score in SCORE_NOUNS)


def _spellings(seats: SeatWords, noun: str, suffix: str) -> list[tuple[str, str]]:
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
