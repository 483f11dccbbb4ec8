"""Which column of a file of games plays which role."""

import re
from collections.abc import Iterable, Mapping, Sequence

from eloworld.errors import InputError, suggest
from eloworld.files.titles import listed, title_key, titled, usual
from eloworld.imports.columns.seats import SCORE_NOUNS, SeatWords, name_pairs, score_pairs, seats_of
from eloworld.option_names import option

ROLES = (
    *("first", "second", "winner", "loser", "result", "first_score", "second_score"),
    *("date", "neutral", "first_rating", "second_rating"),
    *("id", "time", "round", "event", "season", "venue", "status"),
)
# Patterns of title keys, likeliest first. Two columns that match one pattern are ambiguous.
RESULT_TITLES = (
    "(final|fulltime|ft)result|ftr",
    "(game|match)?result|res",
    "outcome|wl|wlt|wdl",
    "winner(name|team|player|model|side|colou?r)?|winning(team|player|side)",
    "winnerid",
)
SCORELINE_TITLES = ("ft|(final|fulltime|ft)score|fulltime", "score")
DRAW_TITLES = ("(is)?(draw|tie)", "result|outcome")
OPPONENT_TITLES = "opp.*|vs|versus|against|rival|enemy|adversary|gegner"
NEUTRAL_TITLES = ("(is)?neutral(site|venue|ground|field)?",)
DATE_TITLES = (
    "date",
    "(match|game|utc)date|datetime|date(played|utc)|played(at|on)|gameday",
    "timestamp|tstamp",
    "(tourney|tournament|event|start)date",
)
# These are dates only if their cells look it: `Time` is as often a time of day.
DOUBTFUL_DATE_TITLES = (
    "date.*|.*(?<!up)date|day|when|datum|fecha|data|ts|kickoff.*|.*time|created.*"
)
_ABOUT_OUTCOME = re.compile(
    "|".join([*SCORE_NOUNS, "result|outcome|winning|^(res|ft.*|hg|wl|gf|pf)$"])
)

# A role's title, or "" if no column is to play it.
RoleChoices = Mapping[str, str]
Sample = Sequence[Sequence[str]]  # a file's first rows


class NoPlayersError(ValueError):
    """No two columns have the usual titles of players."""


def flag(role: str, title: str) -> str:
    return option("columns", {role: title})


def _flags(*roles: str) -> str:
    return option("columns", dict.fromkeys(roles, "HEADER"))


def parse_choices(assignments: Iterable[str]) -> RoleChoices:
    """From the ROLE=HEADER texts of `--column`."""
    chosen: dict[str, str] = {}
    for assignment in assignments:
        role, equals, title = map(str.strip, assignment.partition("="))
        if not equals:
            raise InputError(f"the column '{assignment}' is not ROLE=HEADER, such as first=Heim")
        if chosen.setdefault(role, title) != title:
            raise InputError(f"the role {role} is given twice, as '{chosen[role]}' and '{title}'")
    return chosen


def check_choices(chosen: RoleChoices) -> None:
    for role, title in chosen.items():
        if role not in ROLES:
            raise InputError(f"{flag(role, title)}: no role '{role}'; {suggest(role, ROLES)}")
        if role in ("first", "second", "loser") and not title:
            raise InputError(f"{flag(role, title)} needs the header of a column")
    if "loser" in chosen and {"first", "second"} & chosen.keys():
        raise InputError("as columns, give first and second, or winner and loser, not both")


def header_likeness(chosen: RoleChoices, titles: list[str]) -> float:
    """Players alone are not enough: a row of data may well hold 'Team A' and 'Team B'."""
    keys = set(map(title_key, titles)) - {""}
    signs = [title_key(title) in keys for title in chosen.values() if title]
    if "second" not in chosen and "loser" not in chosen:
        pairs = name_pairs(titles)
        signs.append(bool(pairs))
        if not chosen.keys() & {"result", "winner", "first_score"}:
            is_winner_first = any(pair.seats.are_outcomes for pair in pairs)
            signs.append(is_winner_first or any(map(_ABOUT_OUTCOME.search, keys)))
    is_a_game = not all(signs) and any(map(looks_like_data, titles))
    return sum(signs) / len(signs) if len(keys) > 1 and not is_a_game else 0


def looks_like_data(title: str) -> bool:
    """A number, a date or a score."""
    return bool(re.fullmatch(r"\d[\d\s.,:/-]*", title))


class RoleLayout:
    """`positions` has first and second; in a file without seats they are winner and loser."""

    def __init__(self, titles: Sequence[str], chosen: RoleChoices) -> None:
        self.titles = titles
        self._barred = {role for role, title in chosen.items() if not title}
        self.positions = {role: titled(titles, title) for role, title in chosen.items() if title}
        self.is_winner_first = False
        self.seats = self._find_players()
        self._find_outcome()
        self._find("date", DATE_TITLES)
        self._find("neutral", NEUTRAL_TITLES)
        if self.is_winner_first:  # without seats every game is neutral
            self.positions.pop("neutral", None)
        self.has_fixed_seats = bool({"home", "white"}.intersection(self.seats or ()))
        self.are_players_chosen = len(chosen.keys() & {"first", "second", "winner", "loser"}) > 1
        self.keeps_file_order = "date" in self._barred
        first, second = (title_key(titles[self.positions[seat]]) for seat in ("first", "second"))
        # Whether a row tells of a game from one side, so that another may tell of it too.
        self.is_one_sided = "venue" in self.positions or (
            bool(re.fullmatch(OPPONENT_TITLES, second)) and "challenger" not in first
        )
        for role, at in self.positions.items():
            if list(self.positions.values()).count(at) > 1:
                raise ValueError(f"the column '{titles[at]}' cannot be the {role} and another role")

    def is_open(self, role: str) -> bool:
        return role not in self.positions and role not in self._barred

    def unread(self) -> list[int]:
        return [at for at in range(len(self.titles)) if at not in self.positions.values()]

    def player_ids(self) -> dict[str, int]:
        """By seat, the column such as WhiteFideId or winner_id that identifies its player."""
        found = {}
        for seat in ("first", "second"):
            stem = title_key(self.titles[self.positions[seat]]).removesuffix("name")
            tiers = [f"{re.escape(stem)}(fide|uscf|player)?id"]
            for at in usual(self.titles, tiers, self.positions.values())[:1]:
                found[seat] = at
        return found

    def doubtful_dates(self) -> list[int]:
        if not self.is_open("date"):
            return []
        found = usual(self.titles, [DOUBTFUL_DATE_TITLES], self.positions.values())
        return [at for at in found if not re.search("birth|dob", self.titles[at].lower())]

    def settle(self, role: str, candidates: list[int]) -> None:
        titles = [self.titles[at] for at in candidates]
        if len(titles) > len(set(titles)):
            raise ValueError(f"the column '{titles[0]}' appears twice; rename one")
        if len(titles) > 1:
            raise ValueError(
                f"any of {listed(titles)} could be the {role}; "
                f"choose, as in {flag(role, titles[0])}"
            )
        if candidates:
            self.positions[role] = candidates[0]

    def by_public_role(self) -> dict[str, int]:
        names = {"first": "winner", "second": "loser"} if self.is_winner_first else {}
        return {names.get(r, r): self.positions[r] for r in ROLES if r in self.positions}

    def _find(self, role: str, tiers: Sequence[str]) -> None:
        if self.is_open(role):
            self.settle(role, usual(self.titles, tiers, self.positions.values()))

    def _find_players(self) -> SeatWords | None:
        found = self.positions
        if "loser" in found:
            self.is_winner_first = True
            self._find("winner", ["winner(name)?"])
            if "winner" not in found:
                raise ValueError(f"the loser needs a winner; add {flag('winner', 'HEADER')}")
            found["first"], found["second"] = found.pop("winner"), found.pop("loser")
        if not {"first", "second"} <= found.keys():
            self._complete_pair()
        seats = seats_of(self.titles[found["first"]], self.titles[found["second"]])
        self.is_winner_first |= seats is not None and seats.are_outcomes
        winner = found.pop("winner", None)
        if winner is not None and winner != found["first"]:
            found.setdefault("result", winner)
        return seats

    def _complete_pair(self) -> None:
        keys = list(map(title_key, self.titles))
        given = {role: keys[at] for role, at in self.positions.items()}
        pairs = [
            pair
            for pair in name_pairs(self.titles)
            if pair.keys == (given.get("first", pair.keys[0]), given.get("second", pair.keys[1]))
            and not (pair.seats.are_outcomes and given.get("winner", pair.keys[0]) != pair.keys[0])
        ]
        if not pairs:
            raise NoPlayersError(
                f"cannot tell which of {listed(self.titles)} name the players; add "
                f"{_flags('first', 'second')} (or winner and loser)"
            )
        best = sorted({pair.keys for pair in pairs if pair.rank == pairs[0].rank})
        options = [[self.titles[keys.index(key)] for key in pair] for pair in best]
        if len(options) > 1:
            flags = (option("columns", {"first": one, "second": two}) for one, two in options)
            raise ValueError(f"several columns could name the players; add {' or '.join(flags)}")
        for role, key in zip(("first", "second"), best[0], strict=True):
            self.settle(role, [at for at, each in enumerate(keys) if each == key])

    def _find_outcome(self) -> None:
        found, scores = self.positions, {"first_score", "second_score"}
        if len(missing := scores - found.keys()) == 1:
            raise ValueError(f"a score needs another; add {flag(missing.pop(), 'HEADER')}")
        if scores <= found.keys():
            return
        if self.is_winner_first:
            self._find("result", DRAW_TITLES)
            return
        if "result" in found:
            return
        first_seat = (
            f"result{self.seats.first}|{self.seats.first}result" if self.seats else "result"
        )
        self._find("result", [*RESULT_TITLES[:2], first_seat, *RESULT_TITLES[2:]])
        keys = set(map(title_key, self.titles))
        pair = next((pair for pair in score_pairs(self.seats) if keys.issuperset(pair)), None)
        if pair and not scores & self._barred:
            self._find("first_score", pair[:1])
            self._find("second_score", pair[1:])
            return
        self._find("result", SCORELINE_TITLES)
        if "result" not in found:
            raise ValueError(
                f"cannot tell which of {listed(self.titles)} says who won; add "
                f"{_flags('result')}, or {_flags('first_score', 'second_score')}"
            )
