"""Which column of a file of games plays which role."""

import re
from collections.abc import Iterable, Mapping, Sequence

from eloworld.errors import InputError, suggest
from eloworld.files.titles import listed, numbered, title_key, titled, usual
from eloworld.imports.columns.members import team_columns
from eloworld.imports.columns.players import (
    PLACING_ROLES,
    Sample,
    likeness_without_pair,
    usual_players,
)
from eloworld.imports.columns.seats import (
    OPPONENT_TITLES,
    SCORE_NOUNS,
    SeatWords,
    name_pairs,
    score_pairs,
    seats_of,
)
from eloworld.option_names import option, unless_on_page

ROLES = (
    *("game", "player", "side", "rank"),
    *("first", "second", "winner", "loser", "result", "first_score", "second_score", "score"),
    *("date", "neutral", "first_rating", "second_rating", "rating"),
    *("id", "time", "round", "event", "season", "venue", "status"),
)
# These may have several columns, as in first=red_1+red_2.
GROUP_ROLES = {"first", "second", "winner", "loser", "first_rating", "second_rating", "score"}
GROUP_ROLES |= PLACING_ROLES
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


class NoPlayersError(ValueError):
    """The titles do not show two sides and who won, perhaps because there are more players."""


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
        if role in ("first", "second", "loser", "player", "game") and not title:
            raise InputError(f"{flag(role, title)} needs the header of a column")
    if "loser" in chosen and {"first", "second"} & chosen.keys():
        raise InputError("as columns, give first and second, or winner and loser, not both")
    pair, placings = chosen.keys() & {"first", "second", "loser"}, chosen.keys() & PLACING_ROLES
    if pair and placings:
        raise InputError(
            f"the role {min(pair)} is for a row for each game, and {min(placings)} for a row for "
            "each player; give roles of one kind"
        )


def header_likeness(chosen: RoleChoices, titles: list[str]) -> float:
    """Players alone are not enough: a row of data may well hold 'Team A' and 'Team B'."""
    keys = set(map(title_key, titles)) - {""}
    signs: list[float] = [
        title_key(title) in keys
        or keys.issuperset(title_key(numbered(part)[0]) for part in title.split("+"))
        for title in chosen.values()
        if title
    ]
    if not chosen.keys() & {"second", "loser", "player"}:
        pairs = name_pairs(titles)
        if not pairs and len(keys) > 1 and (likeness := likeness_without_pair(titles)):
            signs.append(likeness)
        else:
            signs.append(bool(pairs))
            if not chosen.keys() & {"result", "winner", "first_score"}:
                is_winner_first = any(pair.seats.are_outcomes for pair in pairs)
                signs.append(is_winner_first or any(map(_ABOUT_OUTCOME.search, keys)))
    is_a_game = not all(signs) and any(map(looks_like_data, titles))
    return sum(signs) / len(signs) if len(keys) > 1 and not is_a_game else 0


def looks_like_data(title: str) -> bool:
    """A number, a date or a score."""
    return bool(re.fullmatch(r"\d[\d\s.,:/-]*", title))


def columns_titled(titles: Sequence[str], role: str, wanted: str) -> list[int]:
    """A title may itself have a plus in it."""
    try:
        return [titled(titles, wanted)]
    except ValueError:
        if role not in GROUP_ROLES or "+" not in wanted.strip("+"):
            raise
    return [titled(titles, part.strip()) for part in wanted.split("+")]


class RoleLayout:
    """`positions` has each role's first column. It has first and second, which in a file without
    seats are winner and loser; or else, with `has_placings`, player."""

    def __init__(self, titles: Sequence[str], chosen: RoleChoices, sample: Sample) -> None:
        self.titles = titles
        self._barred = {role for role, title in chosen.items() if not title}
        self.positions: dict[str, int] = {}
        self._groups: dict[str, list[int]] = {}
        given = {role: columns_titled(titles, role, text) for role, text in chosen.items() if text}
        for role, columns in (usual_players(titles, sample, given) | given).items():
            self.assign(role, columns)
        self.are_players_chosen = len(chosen.keys() & {"first", "second", "winner", "loser"}) > 1
        self.has_placings = "player" in self.positions
        self.is_winner_first = self.is_one_sided = False
        self.do_scores_decide = True
        self.seats: SeatWords | None = None
        if self.has_placings:
            if "winner" in self.positions:
                self.positions.setdefault("result", self.positions.pop("winner"))
        elif PLACING_ROLES & given.keys():
            raise ValueError(f"cannot tell who plays; add {flag('player', 'HEADER')}")
        else:
            self._find_sides()
        self._find("date", DATE_TITLES)
        self._find("neutral", NEUTRAL_TITLES)
        if self.is_winner_first:  # without seats every game is neutral
            self.positions.pop("neutral", None)
        self.has_fixed_seats = bool({"home", "white"}.intersection(self.seats or ()))
        self.keeps_file_order = "date" in self._barred
        used = [(role, at) for role in self.positions for at in self.columns_of(role)]
        own = [at for role, at in used if role not in ("game", "side")]
        for role, at in used:
            if own.count(at) > 1:
                raise ValueError(f"the column '{titles[at]}' cannot be the {role} and another role")

    def assign(self, role: str, columns: list[int]) -> None:
        self.positions[role] = columns[0]
        self._groups[role] = columns

    def columns_of(self, role: str) -> list[int]:
        return self._groups.get(role, [self.positions[role]]) if role in self.positions else []

    def read_columns(self) -> list[int]:
        return [at for role in self.positions for at in self.columns_of(role)]

    def is_open(self, role: str) -> bool:
        return role not in self.positions and role not in self._barred

    def unread(self) -> list[int]:
        return sorted(set(range(len(self.titles))) - set(self.read_columns()))

    def player_ids(self) -> dict[int, int]:
        """By a column of names, the one such as WhiteFideId or winner_id that identifies them."""
        found = {}
        for name_at in (at for r in ("first", "second", "player") for at in self.columns_of(r)):
            stem = title_key(self.titles[name_at]).removesuffix("name")
            tiers = [f"{re.escape(stem)}(fide|uscf|player)?id"]
            for at in usual(self.titles, tiers, self.read_columns())[:1] if stem else ():
                found[name_at] = at
        return found

    def doubtful_dates(self) -> list[int]:
        if not self.is_open("date"):
            return []
        found = usual(self.titles, [DOUBTFUL_DATE_TITLES], self.positions.values())
        return [at for at in found if not re.search("birth|dob", self.titles[at].lower())]

    def settle(self, role: str, candidates: list[int]) -> None:
        titles = [self.titles[at] for at in candidates]
        if len(titles) > len(set(titles)):
            remedy = unless_on_page("rename one", "choose the role of each in the menus above")
            raise ValueError(f"the column '{titles[0]}' appears twice; {remedy}")
        if len(titles) > 1:
            raise ValueError(
                f"any of {listed(titles)} could be the {role}; "
                f"choose, as in {flag(role, titles[0])}"
            )
        if candidates:
            self.positions[role] = candidates[0]

    def by_public_role(self) -> dict[str, list[int]]:
        names = {"first": "winner", "second": "loser"} if self.is_winner_first else {}
        return {names.get(r, r): self.columns_of(r) for r in ROLES if r in self.positions}

    def _find(self, role: str, tiers: Sequence[str]) -> None:
        if self.is_open(role):
            self.settle(role, usual(self.titles, tiers, self.read_columns()))

    def _find_sides(self) -> None:
        self.seats = self._find_players()
        self._find_outcome()
        self._find_kept_scores()
        first, second = (title_key(self.titles[self.positions[s]]) for s in ("first", "second"))
        # Whether a row tells of a game from one side, so that another may tell of it too.
        self.is_one_sided = "venue" in self.positions or (
            bool(re.fullmatch(OPPONENT_TITLES, second)) and "challenger" not in first
        )

    def _find_players(self) -> SeatWords | None:
        found = self.positions
        if "loser" in found:
            self.is_winner_first = True
            self._find("winner", ["winner(name)?"])
            if "winner" not in found:
                raise ValueError(f"the loser needs a winner; add {flag('winner', 'HEADER')}")
            for seat, outcome in (("first", "winner"), ("second", "loser")):
                self.assign(seat, self.columns_of(outcome))
                del found[outcome]
        if not {"first", "second"} <= found.keys():
            self._complete_pair()
        seats = self._seat_words()
        self.is_winner_first |= seats is not None and seats.are_outcomes
        winner = found.pop("winner", None)
        if winner is not None and winner != found["first"]:
            found.setdefault("result", winner)
        return seats

    def _seat_words(self) -> SeatWords | None:
        first, second = self.columns_of("first"), self.columns_of("second")
        if len(first + second) == 2:
            return seats_of(self.titles[first[0]], self.titles[second[0]])
        for teams in team_columns(self.titles):
            if first[0] in teams.first and second[0] in teams.second:
                return teams.seats
            if first[0] in teams.second and second[0] in teams.first:
                return SeatWords(*reversed(teams.seats))
        return SeatWords("1", "2") if first < second else SeatWords("2", "1")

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
                f"{_flags('first', 'second')} (or winner and loser), or if each row is one "
                f"player's, {_flags('game', 'player', 'rank')}"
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
        if "score" in found and "result" not in found:
            found["result"] = found.pop("score")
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
            may_lack_players = not (self.are_players_chosen or self.columns_of("first")[1:])
            raise (NoPlayersError if may_lack_players else ValueError)(
                f"cannot tell which of {listed(self.titles)} says who won; add "
                f"{_flags('result')}, or {_flags('first_score', 'second_score')}"
            )

    def _find_kept_scores(self) -> None:
        """Where something else says who won, scores are still worth keeping."""
        if not self.is_open("first_score") or not self.is_open("second_score"):
            return
        self.do_scores_decide, keys = False, set(map(title_key, self.titles))
        for pair in filter(keys.issuperset, score_pairs(self.seats)):
            # Beside a winner, points are often those of a ranking.
            if not self.is_winner_first or re.search("score|goal", pair[0]):
                columns = [usual(self.titles, [key], self.read_columns())[:1] for key in pair]
                if all(columns):
                    self.assign("first_score", columns[0])
                    self.assign("second_score", columns[1])
                    return
