"""Rows that are wrong, blank or cut short, and files in other encodings."""

import pytest

import eloworld
from eloworld import InputError
from tests.imports.histories import pgn, table, write_games
from tests.support.terminal import printed

GOOD = "2024-03-01,Ann,Bo,1"
BAD = [
    "2024-03-32,Ann,Bo,1",
    "2024-03-01,Cy,Cy,1",
    "2024-03-01,Di,Bo,7",
    f"{GOOD},x",
    "2024-03-01,Ed",
]


def test_a_refusal_lists_the_first_twenty_and_counts_all(cli):
    file = write_games(*BAD * 5, GOOD)
    result = cli("import", file)
    lines = result.stderr.splitlines()[1:]
    assert lines[0] == "error: 25 bad rows; correct them, or add --skip-bad-rows. The first 20:"
    assert [line.split()[2].strip(",:") for line in lines[1:]] == list(map(str, range(2, 22)))
    result = cli("import", file, "--skip-bad-rows")
    assert "2 players, 1 game" in printed(result)
    assert "Left out: 25 bad rows." in result.stderr


def test_each_front_names_its_own_option(cli):
    file = write_games(GOOD, BAD[0])
    assert "only bad row; correct it, or add --skip-bad-rows" in cli("import", file).stderr
    with pytest.raises(InputError, match=r'columns={"date": ""}(?s:.*)skip_bad_rows=True'):
        eloworld.import_games(file)


@pytest.mark.parametrize(
    "text",
    [
        '{"white": "A", "black": "B", "result": 1}\n[]\n{"white": "A", "bla',
        pgn("A", "B", "1-0") + '[White "A"]\n[Black "C"]\n[Result "1-0"] 0-1\n\n[White "A',
        '[White "A]\n[Black "C"] 1-0\n'
        + pgn("A", "B", "1-0")
        + '[White "A"][Black "C"] 1. e4 { [%c',
    ],
)
def test_other_kinds_of_file_go_on_after_a_bad_game(text, history):
    with pytest.raises(InputError, match="2 bad rows"):
        history(text)
    assert history(text, skip_bad_rows=True) == "A>B"


def test_a_typing_error_does_not_decide_how_results_are_written(history):
    text = table("home,away,result", "A,B,2 A,B,0 A,B,1 A,B,0")
    assert history(text, skip_bad_rows=True) == "A<B A>B A<B"


def test_what_is_wrong_with_a_whole_file_is_not_skipped(history):
    with pytest.raises(InputError, match="day or the month first"):
        history(table("date,winner,loser", "01/01/2024,A,B 01/02/2024,A,B"), skip_bad_rows=True)
    with pytest.raises(InputError, match="2 bad rows; no row is a game"):
        history(table("winner,loser", "A,A B,B"), skip_bad_rows=True)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("home,away,result\nAnn,Bo,1\nAnn,B", "cut short before their result (1, from a, line 3)"),
        ("home,away,hg,ag,city\nA,B,3,1,X\nA,B,3,1", "line 3: the last game is shorter"),
        ("home,away,result\nA,B,2-0\nA,B,1", "line 3: the last game is shorter"),
        (pgn("A", "B", "1-0") + '[White "A"]\n[Black "B"]', "cut short before their result"),
        (table("white,black,winner", "A,B,white A,C,"), "may be draws; if they are, add --blank"),
        (table("home,away,result", "A,B, A,C,1"), "blank result (1, from a, line 2)"),
        (pgn("A", "B", "1-0") + pgn("A", "B", "1-0", Variant="Atomic"), "'atomic' from a, line 7"),
        (table("winner_id,winner_name,loser_name", "1,A,B 2,A,C"), "'A' has the ids 1 and 2"),
        (table("winner_id,winner_name,loser_name", "1,A,B 1,Al,C"), "'A' and 'Al' have the id 1"),
    ],
)
def test_a_doubtful_row_is_named(text, warning, history, warned):
    history(text)
    assert warning in warned()


@pytest.mark.parametrize(
    "text", [table("home,away,result", "A,B,H A,C,"), table("home,away,hg,ag", "A,C,, A,B,1,0")]
)
def test_fixtures_are_noted_without_alarm(text, history, warned, caplog):
    assert history(text) == "A>B"
    assert not warned()
    assert "games with a blank result (1, from a, line" in caplog.text


def test_blanks_can_be_draws_unless_a_status_says_otherwise(history):
    text = table("white,black,winner,status", "A,B,black,mate A,C,,aborted A,D,,outoftime A,E,,")
    assert history(text) == "A<B A=D"
    assert history(text, blank_is_draw=True) == "A<B A=D A=E"


@pytest.mark.parametrize("blank", ["", "NA", "-", "NaN"])
def test_scores_stand_in_for_a_blank_winner(blank, history):
    text = table("player1,player2,winner,score1,score2", f"A,B,A,2,1 A,C,{blank},1,1")
    assert history(text) == "A>B A=C"


def test_go(history):
    assert (
        history(table("black,white,result", "A,B,B+Resign A,B,0 A,B,W+0.5 A,B,Void"))
        == "B<A B=A B>A"
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
def test_an_encoding_is_given_and_never_guessed(encoding, history):
    content = "winner,loser\nZoë,Bo".encode(encoding)
    with pytest.raises(InputError, match=r"is not UTF-8 text.*--encoding cp1252"):
        history(content)
    assert history(content, encoding=encoding) == "Zoë>Bo"


@pytest.mark.parametrize(
    ("encoding", "message"), [("nope", "no such"), ("hex", "no such"), ("utf-16", "is not utf-16")]
)
def test_a_wrong_encoding(encoding, message, history):
    with pytest.raises(InputError, match=message):
        history("winner,loser\na,b", encoding=encoding)
