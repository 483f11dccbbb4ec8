"""The ways in which files say who won. Points are the first player's, or None if unplayed."""

import math
import re
from collections.abc import Sequence

from eloworld.files.cells import BLANKS, parse_rating, tidy
from eloworld.files.titles import title_key
from eloworld.imports.columns.seats import SeatWords

UNPLAYED = BLANKS - {"none"} | {"*", "nan", "-:-", "-/-", "--", "---", "p-p", "tbd", "void"}
UNPLAYED |= {
    "postponed",
    "cancelled",
    "canceled",
    "abandoned",
    "unplayed",
    "bye",
    "nc",
    "nocontest",
}
DRAWS = {"draw", "drawn", "tie", "tied", "tie(bothbad)", "bothbad", "d", "x", "=", "0.5", "½"}
DRAWS |= {"1/2", "1/2-1/2", "½-½", "½:½", "=-=", "both_bad", "t"}
# What a column of statuses may say of a game with no winner. Lichess has the last two for a
# draw on time.
DRAWN_STATUSES = {"draw", "drawn", "tie", "tied", "stalemate", "repetition", "agreed", "agreement"}
DRAWN_STATUSES |= {"insufficientmaterial", "insufficientmaterialclaim", "outoftime", "timeout"}
UNPLAYED_STATUSES = (UNPLAYED - BLANKS) | {"aborted", "nostart", "created", "started", "scheduled"}
WALKOVERS = {"+-": 1.0, "+/-": 1.0, "+:-": 1.0, "+--": 1.0, "1-0ff": 1.0, "1f-0f": 1.0}
WALKOVERS |= {"-+": 0.0, "-/+": 0.0, "-:+": 0.0, "--+": 0.0, "0-1ff": 0.0, "0f-1f": 0.0}
TRUTHS = {"true": True, "t": True, "yes": True, "y": True, "1": True}
TRUTHS |= {"false": False, "f": False, "no": False, "n": False, "0": False}
_SCORELINE = re.compile(r"(\d+(?:\.5)?)[-:](\d+(?:\.5)?)")
_SIGNED_SCORELINE = re.compile(r"([wldt])[.(]?(?:(\d+)[-:](\d+)\)?)?(?:\(?\d?(?:ot|so)\)?|-wo)?")
_DATE_OR_TIME = re.compile(r"\d+([-/.])\d+\1\d+|\d+:\d\d:00|\d+-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d+")
_WON_AT_GO = re.compile(r"([bw])\+(?:[\d.]*|r|t|f|resign|time|forfeit)")

# What short cells mean, since 'A', 'L' and '1' mean different things in different files.
Code = dict[str, float]
POINTS: Code = {"1": 1.0, "0": 0.0, "true": 1.0, "false": 0.0}
YES_OR_NO: Code = {word: float(is_true) for word, is_true in TRUTHS.items()}
NUMBERED_SEATS: Code = {"1": 1.0, "2": 0.0}
WIN_OR_LOSS: Code = {"w": 1.0, "win": 1.0, "won": 1.0, "l": 0.0, "loss": 0.0, "lost": 0.0}
WIN_OR_LOSS |= {"wins": 1.0, "victory": 1.0, "lose": 0.0, "loses": 0.0, "defeat": 0.0}
GO: Code = {"0": 0.5, "jigo": 0.5}
BY_NAME: Code = {}


class ResultReader:
    """Reads one file's result column, by the same code in every row."""

    def __init__(
        self, seats: SeatWords | None, titles: tuple[str, str], *, is_winner: bool, has_venues: bool
    ) -> None:
        first, second = seats or ("first", "second")
        self._is_chess = {first, second} == {"white", "black"}
        words = {"first": 1.0, "home": 1.0, "player1": 1.0}
        words |= {"second": 0.0, "away": 0.0, "player2": 0.0}
        home_or_away = {"h": 1.0, "a": 0.0}
        if second == "home":  # the user chose the seats the other way round
            words, home_or_away = words | {"home": 0.0, "away": 1.0}, {"h": 0.0, "a": 1.0}
        if has_venues:  # the row's first player is not always at home
            words, home_or_away = {}, {}
        self._colours = {first[0]: 1.0, second[0]: 0.0} if self._is_chess else {}
        words |= {first: 1.0, second: 0.0, title_key(titles[0]): 1.0, title_key(titles[1]): 0.0}
        for form in ("team{}", "{}team", "side{}", "t{}"):
            words |= {form.format(first): 1.0, form.format(second): 0.0}
        self._seat_words = {word: points for word, points in words.items() if len(word) > 1}
        words_of_seats = {first, second, *map(str.lower, titles)}
        self.plain_words = {word for word in DRAWS | words_of_seats if len(word) > 1}
        initials = {first[0]: 1.0, second[0]: 0.0} if first[0] != second[0] else NUMBERED_SEATS
        self._codes = [POINTS, initials, home_or_away, WIN_OR_LOSS, NUMBERED_SEATS, GO, BY_NAME]
        self._codes.append(YES_OR_NO)
        if is_winner:  # 1 and 0 could be points or seats here, and the two disagree
            self._codes = [BY_NAME, initials, home_or_away, NUMBERED_SEATS, GO]

    @property
    def needs_names(self) -> bool:
        return self._codes[0] is BY_NAME

    def learn(self, rows: Sequence[tuple[str, str, str]]) -> None:
        """Take the code that fits most rows of result, first and second: some may be mistyped."""
        fitting = []
        for code in self._codes:
            fitting.append(sum(self._fits(code, *row) for row in rows))
            if fitting[-1] == len(rows):
                break
        self._codes = [self._codes[fitting.index(max(fitting))]]

    def points(self, text: str, first: str = "", second: str = "") -> float | None:
        return self._points(self._codes[0], text, first, second)

    def _fits(self, code: Code, text: str, first: str, second: str) -> bool:
        try:
            self._points(code, text, first, second)
        except ValueError:
            return False
        return True

    def _points(self, code: Code, text: str, first: str, second: str) -> float | None:
        if code is BY_NAME and text.strip():
            loose = () if text.lower() in self.plain_words else (tidy, lambda x: tidy(x).casefold())
            for spelling in (str, *loose):
                if spelling(text) in (spelling(first), spelling(second)):
                    return float(spelling(text) == spelling(first))
            if "\n" in first + second and (named := _team_named(text, first, second)) is not None:
                return named
        word = _word(text)
        if word in UNPLAYED or (word == "0-0" and self._is_chess):
            return None
        if word in DRAWS and not (code is YES_OR_NO and word in code):  # t is also a tie
            return 0.5
        if scores := _SCORELINE.fullmatch(word):
            return points_from_scores(scores[1], scores[2])
        if code is WIN_OR_LOSS and (signed := _SIGNED_SCORELINE.fullmatch(word)):
            return code.get(signed[1], 0.5)
        if code is GO and self._colours and (won := _WON_AT_GO.fullmatch(word)):
            return self._colours[won[1]]
        key = title_key(word).removesuffix("s").removesuffix("win")
        for known, form in (code, word), (WALKOVERS, word), (self._seat_words, key):
            if form in known:
                return known[form]
        if _DATE_OR_TIME.fullmatch(text.strip()):
            raise ValueError(
                f"'{text:.40}' is not a result; if a spreadsheet has made a score into a date or a "
                "time, format the column as text and type it again"
            )
        if code is BY_NAME:
            first, second = first.replace("\n", " + "), second.replace("\n", " + ")
            raise ValueError(
                f"the winner '{text:.40}' is neither player, '{first:.40}' nor '{second:.40}'"
            )
        raise ValueError(f"'{text:.40}' is not a result, or not of the kind that other rows have")


def _team_named(text: str, first: str, second: str) -> float | None:
    """The first team's points, if the text names members of just one. A team has a name a line."""
    whole = tidy(text).casefold()
    parts = {part.strip(" '\"[]") for part in re.split(r"[+&/,;|]| and | - ", whole)}
    teams = [{tidy(name).casefold() for name in team.split("\n")} for team in (first, second)]
    ours, theirs = (whole in team or parts <= team for team in teams)
    return float(ours) if ours != theirs else None


def points_from_scores(first: str, second: str, delimiter: str = ",") -> float | None:
    if not first.isdigit() and _word(first) in UNPLAYED and _word(second) in UNPLAYED:
        return None
    ours, theirs = parse_score(first, delimiter), parse_score(second, delimiter)
    return 0.5 if ours == theirs else float(ours > theirs)


def winners_points(text: str, title: str) -> float:
    """Beside a winner and a loser, a result can only add that the game was drawn."""
    is_flag = title_key(title).endswith(("draw", "tie"))
    return 0.5 if (TRUTHS.get(_word(text)) if is_flag else _word(text) in DRAWS) else 1.0


def parse_neutral(text: str) -> bool:
    word = _word(text)
    if word not in TRUTHS and word not in BLANKS:
        raise ValueError(f"'{text:.40}' is neither true nor false")
    return TRUTHS.get(word, False)


def scoreline(text: str) -> tuple[float, float] | None:
    """Of 3-1, or of W 3-1."""
    found = _SCORELINE.fullmatch(word := _word(text)) or _SIGNED_SCORELINE.fullmatch(word)
    first, second = found.groups()[-2:] if found else ("", "")
    return (float(first), float(second)) if first else None


def parse_score(text: str, delimiter: str) -> float:
    if not text.strip():
        raise ValueError("one score is missing")
    try:
        score = float(text if delimiter != ";" or text.isdigit() else "")
    except ValueError:  # such as 2½ or 1,204; and where ';' delimits, 1.204 may be thousands
        score = parse_rating(tidy(text).replace("½", ".5"), delimiter)
    if not math.isfinite(score):
        raise ValueError(f"'{text}' is not a score")
    return score


def _word(text: str) -> str:
    word = re.sub("[–—−]", "-", "".join(text.lower().split())).replace(",", ".").lstrip("'")
    return f"{float(word):g}" if re.fullmatch(r"\d?\.\d+", word) and len(word) < 8 else word
