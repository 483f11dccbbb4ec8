import re
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eloworld import InputError
from eloworld.imports.formats.pgn import parse_pgn

MIXED = r"""% written by a program
[Event "Rated blitz"]
[White "ada"]
[Black "Bo \"the Rook\" O\\B"]
[Result "1-0"]
[UTCDate "2024.03.01"]
[UTCTime "15:30:00"]
[WhiteElo "1500?"]
[BlackElo "?"]

1. e4 { [%clk 0:03:00] } e5 {as in
[White "Nobody"]
0-1} (1... c5 (1... e6 0-1)) ; a { note
2. Nf3 $1 1-0
[White "Cy "Ace" Li"] [Black "Di"] [Date "2024.??.??"] [WhiteElo "0"] [BlackElo "2100"]
1. d4 1/2-1/2

1. c4 0-1

[White "Cy"][Black "Di"][Result "*"] *
[White "Cy"][Black "BYE"][Result "1-0"]
[White "?"][Black "Di"][Result "1-0"]
[White "Di"][Black "ada"][Result "0-1"][Date "????.??.??"]
"""


def test_pgn_from_several_programs(source):
    games = source(MIXED, name="download.txt")
    assert [game[1:-4] for game in games] == [
        (2, "ada", 'Bo "the Rook" O\\B', 1, datetime(2024, 3, 1, 15, 30), False, 1500, None),
        (15, 'Cy "Ace" Li', "Di", 0.5, datetime(2024, 1, 1), False, None, 2100),
        (23, "Di", "ada", 0, datetime(2024, 1, 1), False, None, None),
    ]
    assert games.tally.left_out == {"unplayed": 1, "bye": 1, "unknown player": 2}


@pytest.mark.parametrize(
    ("tags", "date"),
    [
        ("", None),
        ('[Date "19??.??.??"]', None),
        ('[Date "1999"]', datetime(1999, 1, 1)),
        ('[Date "1999.05.??"]', datetime(1999, 5, 1)),
        ('[Date "1999.??.??"][UTCDate "1999.05.06"]', datetime(1999, 5, 6)),
        ('[Date "1999.05.07"][UTCDate "1999.05.06"][UTCTime "23:00:00"]', datetime(1999, 5, 6, 23)),
        ('[Date "1972.07.11"][UTCDate "2021.05.06"][UTCTime "23:00:00"]', datetime(1972, 7, 11)),
        ('[Date "1972.??.??"][UTCDate "2021.05.06"][UTCTime "23:00:00"]', datetime(1972, 1, 1)),
        ('[Date "1999.05.07"][Time "09:30:00"]', datetime(1999, 5, 7, 9, 30)),
        ('[Date "1999.05.07"][Time "??:??:??"]', datetime(1999, 5, 7)),
        (
            '[Date "1999.05.07"][EndDate "1999.05.08"][EndTime "0:10:00 PST"]',
            datetime(1999, 5, 8, 0, 10),
        ),
    ],
)
def test_dates(tags, date, source):
    assert [game.date for game in source(f'[White "a"][Black "b"]{tags} 1-0')] == [date]


def test_other_tags_can_be_chosen(source):
    text = '[White "a"][Black "b"][WhiteTeam "N"][BlackTeam "S"][WhiteElo "x"] 1-0'
    [game] = source(text, first="WhiteTeam", second="BlackTeam", first_rating="")
    assert (game.first, game.second, game.first_rating) == ("N", "S", None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('1. e4 { open\n[White "c"][Black "d"] 1-0', "line 3: a comment's { is not closed"),
        ('1. e4 { open\n[White "c"][Black "d"] {x} 1-0', "line 3: a comment's { is not closed"),
        ('[Result "1-0]', 'line 3: [Result "1-0] is not a tag'),
        ('[Result "1-0"] 0-1', "line 1: the Result tag is 1-0, but the moves end in 0-1"),
        ('[Result "soon"]', "line 1, tag 'Result': 'soon' is not a result"),
        ('[Date "2024.13.01"] 1-0', "line 1, tag 'Date': '2024.13.01' is not a date"),
    ],
)
def test_a_bad_game_is_named_by_its_line(text, message, source):
    with pytest.raises(InputError, match=re.escape(message)):
        list(source(f'[White "a"]\n[Black "b"]\n{text}'))


def test_deep_variations_and_long_comments_are_passed_over(source):
    variations = "(1. d4 0-1 " * 20_000 + ")" * 20_000
    comment = "{" + "a line of words\n" * 20_000 + "}"
    [game] = source(f'[White "a"][Black "b"] 1. e4 {variations} {comment} :-) (1/2-1/2) 1-0')
    assert game.points == 1


def pieces(*choices):
    return st.lists(st.sampled_from(choices), max_size=6).map("".join)


VALUES = pieces("a", "é", " ", '"', "\\", "]", "[", "{", "}", ";", "%", "1-0")
TAGS = st.dictionaries(
    st.sampled_from(["Event", "White", "Black", "Date", "Result", "ECO"]), VALUES, min_size=1
)
REMARKS = pieces("x", "\n", '[White "x"]', "[%clk 0:01]", "0-1", "*", "(", ")", ";", "%", '"')
MOVES = st.recursive(
    st.sampled_from(["1. e4", "0-0", "O-O-O#", "$1", "\n", '; {[Black "x"] 1-0\n', "\n%{ *\n"])
    | REMARKS.map("{{{}}}".format),
    lambda inner: st.lists(inner, max_size=3).map(lambda moves: f"({' '.join(moves)} 1-0)"),
    max_leaves=4,
)
ENDINGS = st.sampled_from(["1-0", "0-1", "1/2-1/2", "*"])
GAPS = st.sampled_from([" ", "\n", "\n\n"])
GAMES = st.lists(st.tuples(TAGS, st.lists(MOVES, max_size=4), ENDINGS, GAPS), max_size=3)


def parsed(text, lines_per_block):
    lines = text.splitlines(keepends=True)
    starts = range(0, len(lines), lines_per_block)
    blocks = ("".join(lines[start : start + lines_per_block]) for start in starts)
    games = parse_pgn(Path("x.pgn"), blocks)
    return [(game.line, game.tags, game.endings()) for game in games if game.tags]


@pytest.mark.slow
@given(GAMES, st.integers(1, 20))
def test_written_games_are_read_back(games, lines_per_block):
    text, expected = "", []
    for tags, moves, ending, gap in games:
        expected.append((text.count("\n") + 1, tags, [ending]))
        escaped = {tag: re.sub(r'["\\]', r"\\\g<0>", value) for tag, value in tags.items()}
        text += gap.join([*(f'[{tag} "{value}"]' for tag, value in escaped.items()), *moves])
        text += f" {ending}{gap}"
    assert parsed(text, lines_per_block) == expected


SCRAPS = ['[White "a"]', '[Black "b"]', '[ECO "c"]', "1-0", "e4", "\n", "\n\n", *'[]{}();%" ']


@given(st.lists(st.sampled_from(SCRAPS), max_size=25).map("".join))
def test_any_text_is_read_or_refused_alike_wherever_blocks_end(text):
    def outcome(lines_per_block):
        try:
            return parsed(text, lines_per_block)
        except InputError as error:
            return str(error)

    assert outcome(1) == outcome(100)
