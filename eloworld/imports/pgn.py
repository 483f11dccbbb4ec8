"""The tags of games in Portable Game Notation. Moves are read only to find where a game ends."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from eloworld.errors import InputError
from eloworld.files.tables import HEADER_WITHIN, NumberedRow
from eloworld.imports.limits import MAX_LINE
from eloworld.imports.text import blocks_of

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
        | (?P<broken>\[[ \t]*[A-Za-z].*)
        | (?:;|(?:^|(?<=\ufeff))%).*
        | (?P<comment>\{[^}]*+\}?)
        | (?P<moves>.(?:[^\[{;%]++|\{[^{}]*+\})*+)
        | \Z
    )""",
    re.VERBOSE | re.MULTILINE,
)
_COMMENT = re.compile(r"\{[^}]*\}")
_VARIATION = re.compile(r"\([^()]*\)")
_ENDING = re.compile(r"(1-0|0-1|1/2-1/2|\*)")
_FIRST_MOVE = re.compile(r"\b1\. ?[a-hN]")
_TAG_LINE = re.compile(r'\[(Event|White|Black|Result) "')


@dataclass(slots=True)
class PgnGame:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    moves: str = ""  # without comments

    def is_ended_by(self, tag: str, *, after_blank: bool, is_double_spaced: bool) -> bool:
        if self.moves or (tag in self.tags and tag in ONCE_A_GAME):
            return True
        return after_blank and not is_double_spaced and {"White", "Black"} <= self.tags.keys()

    def endings(self) -> list[str]:
        """The result that closes the main line, then those of any games with no tags at all."""
        moves, count = self.moves, 1
        while count and "(" in moves:
            moves, count = _VARIATION.subn(" ", moves)
        parts = _ENDING.split(moves.replace("½", "1/2"))
        games = list(zip(parts[::2], parts[1::2], strict=False))
        own = [games.pop(0)[1] if games else "*"] if self.tags else []
        return own + [ending for moves, ending in games if _FIRST_MOVE.search(moves)]


class PgnSheet:
    delimiter = ","

    def __init__(self, path: Path) -> None:
        self._path = path
        seen = (tag for game in islice(self._games(), HEADER_WITHIN) for tag in game.tags)
        others = (tag for tag in seen if tag not in ("UTCDate", "UTCTime"))  # they are in the date
        self.titles = list(dict.fromkeys([*TAG_BY_ROLE.values(), *others]))

    def rows(self, wanted: Collection[int]) -> Iterator[NumberedRow]:
        for game in self._games():
            for number, ending in enumerate(game.endings()):
                tags = {} if number else game.tags
                tags = tags | {"Date": _date(tags), "Result": self._result(game.line, tags, ending)}
                cells = [""] * len(self.titles)
                for at in wanted:
                    cells[at] = tags.get(self.titles[at], "")
                yield game.line, cells

    def holds_data(self, line: int, cells: list[str]) -> bool:
        return True

    def _games(self) -> Iterator[PgnGame]:
        return parse_pgn(self._path, blocks_of(self._path))

    def _result(self, line: int, tags: dict[str, str], ending: str) -> str:
        tagged = tags.get("Result", "").strip()
        if tagged in ("", "?"):
            return ending
        if tagged != ending and {tagged, ending} <= DECIDED:
            raise InputError(
                f"{self._path}, line {line}: the Result tag is {tagged}, "
                f"but the moves end in {ending}"
            )
        return tagged


def _date(tags: dict[str, str]) -> str:
    """The better known of Date and UTCDate, with the time of day if that is UTCDate's."""
    local, utc = tags.get("Date") or "????.??.??", tags.get("UTCDate") or "????.??.??"
    if local != utc and local.count("?") <= utc.count("?") and local.strip("?."):
        return f"{local}.??" if len(local) == len("1999") else local
    time = tags.get("UTCTime", "?")
    return utc if "?" in utc + time else f"{utc} {time}"


def parse_pgn(path: Path, blocks: Iterable[str]) -> Iterator[PgnGame]:
    """Each block must end where a line does. The first game is what precedes every tag."""
    game, is_double_spaced = PgnGame(1), False
    line, carried = 1, ""
    for block in blocks:
        text, counted = carried + block, 0
        for token in _TOKEN.finditer(text):
            kind = token.lastgroup
            if kind == "moves":
                game.moves += _COMMENT.sub(" ", token["moves"]) + " "
                continue
            start = token.end("gap")
            line += text.count("\n", counted, start)
            counted = start
            if kind == "value":
                tag, value = token["tag"], token["value"]
                after_blank = token["gap"].count("\n") > 1
                if not game.tags or game.is_ended_by(
                    tag, after_blank=after_blank, is_double_spaced=is_double_spaced
                ):
                    yield game
                    game = PgnGame(line)
                elif len(game.tags) == 1:
                    is_double_spaced = after_blank
                game.tags[tag] = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
            elif kind == "broken":
                raise InputError(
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
        if len(game.moves) > MAX_LINE:
            raise InputError(f"{path}, line {game.line}: a game of over {MAX_LINE:,} characters")
    if carried.strip():
        raise _unclosed(path, line)
    yield game


def _swallows_a_game(comment: str) -> bool:
    """Whether it runs over another game's tags, to be closed by one of that game's comments."""
    tag = _TAG_LINE.search(comment)
    return tag is not None and "{" in comment[tag.end() :]


def _unclosed(path: Path, line: int) -> InputError:
    return InputError(f"{path}, line {line}: a comment's {{ is not closed")
