"""The tags of games in Portable Game Notation. Moves are read only to find where a game ends."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from pathlib import Path

from eloworld.errors import InputError
from eloworld.files.tables import HEADER_WITHIN, BadRowError, NumberedRow, OnBadRow
from eloworld.imports.formats.text import TextFile
from eloworld.imports.limits import MAX_LINE

TAG_BY_ROLE = {
    "first": "White",
    "second": "Black",
    "result": "Result",
    "date": "Date",
    "first_rating": "WhiteElo",
    "second_rating": "BlackElo",
}
# A game has each of these once, so a repeat begins the next game even with no moves between.
ONCE_A_GAME = {"Event", "Site", "Date", "Round", "White", "Black", "Result"}
DECIDED = {"1-0", "0-1", "1/2-1/2"}

_TOKEN = re.compile(
    r"""(?P<gap>[\s\ufeff]*+)(?:
        \[[ \t]*(?P<tag>\w[\w+\#=:.-]*)[ \t]*"(?P<value>
            (?:[^"\\\n]++|\\.)*+
            | .*?(?="[ \t]*\])  # some programs escape neither quotes nor backslashes
        )"[ \t]*\]
        | (?P<broken>\[[ \t]*(?:[A-Za-z]|\w[\w+\#=:.-]*+[ \t]*").*)
        | (?:;|(?:^|(?<=\ufeff))%).*
        | (?P<comment>\{[^}]*+\}?)
        | (?P<moves>.(?:[^\[{;%]++|\{[^{}]*+\})*+)
        | \Z
    )""",
    re.VERBOSE | re.MULTILINE,
)
_COMMENT = re.compile(r"\{[^}]*\}")
_BRACKET = re.compile(r"([()])")
_ENDING = re.compile(r"(1-0|0-1|1/2-1/2|\*)")
_FIRST_MOVE = re.compile(r"\b1\. ?[a-hN]")
_GAME_LINK = re.compile(r"https?://(?:lichess\.org/\w{8}(?:/white|/black)?$|[^ ]*/game/)")
_TAG_LINE = re.compile(r'\[(Event|White|Black|Result) "')


@dataclass(slots=True)
class PgnGame:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)  # in pieces, without comments
    size: int = 0  # of the moves
    problem: BadRowError | None = None

    def is_ended_by(self, tag: str, *, after_blank: bool, is_double_spaced: bool) -> bool:
        if self.moves or (tag in self.tags and tag in ONCE_A_GAME):
            return True
        return after_blank and not is_double_spaced and {"White", "Black"} <= self.tags.keys()

    def endings(self) -> list[str]:
        """The result that closes the main line, then those of any games with no tags at all."""
        parts = _ENDING.split(_main_line(" ".join(self.moves)).replace("½", "1/2"))
        games = list(zip(parts[::2], parts[1::2], strict=False))
        own = [games.pop(0)[1] if games else ""] if self.tags else []
        return own + [ending for moves, ending in games if _FIRST_MOVE.search(moves)]


def _main_line(moves: str) -> str:
    """Without its variations. A bracket that has no partner stays."""
    kept: list[str] = []
    starts: list[int] = []
    for piece in _BRACKET.split(moves) if "(" in moves else [moves]:
        if piece == "(":
            starts.append(len(kept))
        if piece == ")" and starts:
            kept[starts.pop() :] = " "
        else:
            kept.append(piece)
    return "".join(kept)


class PgnSheet:
    delimiter, has_pgn_tags = ",", True

    def __init__(self, text: TextFile) -> None:
        self._text = text
        seen = dict.fromkeys(TAG_BY_ROLE.values())
        for game in islice(self._games(), HEADER_WITHIN):
            seen |= dict.fromkeys([*game.tags, *["GameId"] * bool(_game_id(game.tags))])
        self.met_titles = [tag for tag in seen if tag not in ("UTCDate", "UTCTime")]  # in the date
        # Some sites give this tag only to the rare game that is not standard chess.
        self.titles = list(dict.fromkeys([*self.met_titles, "Variant"]))

    def rows(self, wanted: Collection[int] | None, on_bad: OnBadRow) -> Iterator[NumberedRow]:
        titles = [(at, self.titles[at]) for at in wanted or range(len(self.titles))]
        for game in self._games():
            if game.problem:
                on_bad(game.problem)
                continue
            for number, ending in enumerate(game.endings()):
                tags = {} if number else game.tags
                result = tags.get("Result", "").strip()
                if result != ending and {result, ending} <= DECIDED:
                    problem = f"the Result tag is {result}, but the moves end in {ending}"
                    on_bad(BadRowError(f"{self._text.path}, line {game.line}: {problem}"))
                    continue
                tags = tags | {
                    "Date": _date(tags),
                    "Time": tags.get("Time") or tags.get("StartTime") or tags.get("EndTime", ""),
                    "Result": ending if result in ("", "?") else result,
                    "GameId": _game_id(tags),
                }
                cells = [""] * len(self.titles)
                for at, title in titles:
                    cells[at] = tags.get(title, "")
                yield game.line, cells

    def holds_data(self, line: int, cells: list[str]) -> bool:
        return True

    def _games(self) -> Iterator[PgnGame]:
        return parse_pgn(self._text.path, self._text.blocks())


def _game_id(tags: dict[str, str]) -> str:
    if known := tags.get("GameId") or tags.get("GameURL"):
        return known
    return next(filter(_GAME_LINK.match, (tags.get("Link", ""), tags.get("Site", ""))), "")


def _date(tags: dict[str, str]) -> str:
    """UTCDate with UTCTime, or else the better known of Date and UTCDate."""
    local, utc = tags.get("Date") or "????.??.??", tags.get("UTCDate") or "????.??.??"
    time = tags.get("UTCTime") or "?"
    if "?" not in utc + time and (local == utc or _may_be_one_day(local, utc)):
        return f"{utc} {time}"
    if "EndTime" in tags and "Time" not in tags and "StartTime" not in tags:
        local = tags.get("EndDate") or local
    if local.strip("?.") and (
        local.count("?") <= utc.count("?") or not _may_be_one_day(local, utc)
    ):
        return f"{local}.??" if len(local) == len("1999") else local
    return utc


def _may_be_one_day(local: str, utc: str) -> bool:
    """A study of old games has the day on which it was made as its UTCDate."""
    with suppress(ValueError):
        one, other = (date.fromisoformat(text.replace(".", "-")) for text in (local, utc))
        return abs((one - other).days) <= 1
    return utc.startswith(local.partition("?")[0])


def parse_pgn(path: Path, blocks: Iterable[str]) -> Iterator[PgnGame]:
    """Each block must end where a line does. The first game is what precedes every tag."""
    game, is_double_spaced = PgnGame(1), False
    line, carried, within_comment = 1, "", list[str]()
    for block in blocks:
        if carried.strip() and "}" not in block:  # a long comment is searched only once
            within_comment.append(block)
            if sum(map(len, within_comment)) > MAX_LINE:
                raise _unclosed(path, line)
            continue
        text, counted = "".join([carried, *within_comment, block]), 0
        within_comment.clear()
        for token in _TOKEN.finditer(text):
            kind = token.lastgroup
            if kind == "moves":
                game.moves.append(moves := _COMMENT.sub(" ", token["moves"]))
                game.size += len(moves)
                continue
            start = token.end("gap")
            line += text.count("\n", counted, start)
            counted = start
            if kind == "value":
                tag, value = token["tag"], token["value"]
                after_blank = token["gap"].count("\n") > 1
                if not (game.tags or game.problem) or game.is_ended_by(
                    tag, after_blank=after_blank, is_double_spaced=is_double_spaced
                ):
                    yield game
                    game = PgnGame(line)
                elif len(game.tags) == 1:
                    is_double_spaced = after_blank
                game.tags[tag] = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
            elif kind == "broken":
                if game.moves:  # it is the first tag of the next game
                    yield game
                    game = PgnGame(line)
                game.problem = game.problem or BadRowError(
                    f'{path}, line {line}: {token[kind]:.40} is not a tag such as [White "Ada"]'
                )
            elif kind == "comment" and not token[kind].endswith("}"):
                carried = token[kind]
                break
            elif kind == "comment" and _swallows_a_game(token[kind]):
                raise _unclosed(path, line)
            elif kind == "gap" and start == len(text):
                carried = "\n" * min(token["gap"].count("\n"), 2)
                line -= len(carried)  # they will be counted again
                break
        if len(carried) > MAX_LINE:
            raise _unclosed(path, line)
        if game.size > MAX_LINE:
            raise InputError(f"{path}, line {game.line}: a game of over {MAX_LINE:,} characters")
    if carried.strip():
        if any(map(_TAG_LINE.search, [carried, *within_comment])):
            raise _unclosed(path, line)
        game.problem = BadRowError(_unclosed(path, line))  # the file is cut off in its last game
    yield game


def _swallows_a_game(comment: str) -> bool:
    """Whether it runs over another game's tags, to be closed by one of that game's comments."""
    tag = _TAG_LINE.search(comment)
    return tag is not None and "{" in comment[tag.end() :]


def _unclosed(path: Path, line: int) -> InputError:
    return InputError(f"{path}, line {line}: a comment's {{ is not closed")
