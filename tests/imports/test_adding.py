"""Adding games gives what importing them all at once does."""

import logging
import random
import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest

import eloworld
from eloworld import InputError
from eloworld.runs import adding_games, earlier_games, importing
from tests.imports.histories import random_rows, table, write_games
from tests.support.terminal import assert_refused, printed

HEADER = "game_id,date,red1,red2,blue1,blue2,red_score,blue_score"
RULES = {
    "elo": {"rating.floor": 985, "rating.advantage": 30, "rating.provisional_games": 3},
    "glicko2": {"rating.system": "glicko2", "rating.period": 2},
    "weng-lin": {"rating.system": "weng-lin", "changes.k": {"at": 4, "set": {"rating.scale": 300}}},
}
RESET = {"at": date(2024, 3, 3), "every": 2.5, "reset": {"keep": 0.8, "toward": "mean"}}


@pytest.fixture(autouse=True)
def many_keyframes(monkeypatch, caplog):
    monkeypatch.setattr(importing, "KEYFRAME_LEAST_ROWS", 12)
    monkeypatch.setattr(importing, "KEYFRAME_ROWS_PER_AGENT", 1)
    caplog.set_level(logging.INFO, "eloworld")


def rows_of(count):
    """Singles and doubles, four a day, among ever more players."""
    draw = random.Random(1)
    for number in range(count):
        a, b, c, d = (f"p{each}" for each in draw.sample(range(4 + number // 4), 4))
        b, d = draw.choice([(b, d), ("", "")])
        when = datetime(2024, 3, 1) + timedelta(hours=6 * number)
        yield f"g{number},{when},{a},{b},{c},{d},{draw.randrange(3)},{draw.randrange(3)}"


def whole(run):
    """All that is known of it, by the players' names."""
    query = """select s.time, name, side, rank, score, rating_before, rating_after
        from seats s join agents a on (a.run_id, a.id) = (s.run_id, s.agent_id)
        where s.run_id = :run order by s.seq, name"""
    players = """select name, joined_at, initial_rating, rating, grade, games, wins, points,
        deviation from agents where run_id = :run order by name"""
    tables = [
        list(eloworld.query(each, {"run": run.id}, db=run._home)) for each in (query, players)
    ]
    assert not eloworld.verify(run)
    return tables, run.epoch, run.time, run.totals.events


def ids(run):
    return {row["name"]: row["agent_id"] for row in eloworld.standings(run)}


def told(run):
    query = """select a.name || '>' || b.name as game from games g
        join agents a on (a.run_id, a.id) = (g.run_id, challenger_id)
        join agents b on (b.run_id, b.id) = (g.run_id, opponent_id)
        where g.run_id = :run order by seq"""
    return " ".join(row["game"] for row in eloworld.query(query, {"run": run.id}))


@pytest.mark.parametrize("system", RULES)
@pytest.mark.parametrize(
    "parts",
    [
        [range(13), range(13, 14), range(14, 30), range(30, 48)],
        [range(30), range(20, 40), range(48)],
        [range(0, 48, 2), range(1, 48, 2)],
        [range(6, 48), range(6)],
    ],
    ids=["later", "overlapping", "late", "earlier"],
)
def test_as_if_at_once(system, parts):
    rows, settings = list(rows_of(48)), RULES[system] | {"changes.season": RESET}
    if parts[0][0]:  # a time, unlike a date, would count from another day
        settings.pop("changes.k", None)
    files = [
        write_games(*(rows[at] for at in part), header=HEADER, name=f"{number}.csv")
        for number, part in enumerate(parts)
    ]
    first = eloworld.import_games(files[0], settings=settings)
    before = ids(first)
    for file in files[1:]:
        run = eloworld.import_games(file, into=first)
    at_once = eloworld.import_games(files, settings=settings)
    assert whole(run) == whole(at_once)
    assert (run.id, run.totals.games) == (first.id, 48)
    assert ids(run).items() >= before.items()


def test_a_late_newcomer_is_seen_everywhere_from_its_first_game(location, cli):
    rows = list(rows_of(48))
    files = [write_games(*rows, header=HEADER), "late.csv"]
    write_games("x,2024-03-02 01:00,New,,p1,,2,1", header=HEADER, name="late.csv")
    run = eloworld.import_games(files[1], into=eloworld.import_games(files[0], db=location))
    at_once = eloworld.import_games(files, db=location)
    assert ids(run)["New"] == run.totals.joined != ids(at_once)["New"]
    assert whole(run) == whole(at_once)

    def seen(each):
        ladders = (eloworld.standings(each, at=time) for time in (1, 2, 7))
        measured = [*eloworld.metrics(each), *eloworld.metrics(each, end=5), *eloworld.rate(each)]
        # Communities are searched for in the order of the ids.
        measured = [row for row in measured if row.get("name") != "modularity"]
        values = {
            (n, row.get("name")): row.get("value", row.get("log_loss"))
            for n, row in enumerate(measured)
        }
        return [{row["name"]: row["rating"] for row in rows} for rows in ladders], values

    (ladders, values), (due_ladders, due_values) = seen(run), seen(at_once)
    assert ladders == due_ladders
    assert values == pytest.approx(due_values)
    for command in ("career New --run 1", "replay 1 --to 3", "diff 1 2", "leaderboard 1"):
        assert printed(cli(*command.split(), "--db", location))


def test_later_games_read_and_rate_nothing_old(monkeypatch, caplog):
    rows = list(random_rows(200))
    run = eloworld.import_games(write_games(*rows[:195]))
    read, played = [], earlier_games.RunAsFile._played
    monkeypatch.setattr(
        earlier_games.RunAsFile, "_played", lambda *all: read.append(1) or played(*all)
    )
    eloworld.import_games(write_games(*rows[190:], "2020-01-21,p1,New,H"), into=run)
    assert len(read) == 5  # those of the same day
    assert "Added 6 games and 1 player to run 1 (games-1); 5 were already there." in caplog.text
    assert "rated again" not in caplog.text


def test_the_same_file_adds_nothing(caplog):
    for header, rows in [("date,winner,loser", "2024-03-01,A,B " * 2), ("winner,loser", "A,B B,C")]:
        Path("a").write_text(table(header, rows))
        run = eloworld.import_games("a")
        assert eloworld.import_games("a", into=run) == run
        assert f"Added 0 games to run {run.id} ({run.name}); 2 were already there." in caplog.text
        assert eloworld.import_games("a", into=run, keep_repeats=True).totals.games == 4


@pytest.mark.parametrize(
    ("header", "first", "second", "games"),
    [
        ("id", "1,A,B 2,B,C", "2,B,C 3,C,A", "A>B B>C C>A"),
        ("id", "1,A,B 2,B,C", "1,C,D 2,D,A", "A>B B>C C>D D>A"),
        ("round", "1,A,B 2,B,C", "1,C,A", "A>B B>C C>A"),
        ("date,round", "2024-03-01,1,A,B 2024-03-01,3,B,C", "2024-03-01,2,B,D", "A>B B>D B>C"),
        ("date", "25/03/2024,A,B", "02/04/2024,B,C 01/04/2024,C,D", "A>B C>D B>C"),
        (
            "date",
            "2024-03-02,A,B 2024-03-01,B,C",
            "2024-03-03,C,D 2024-03-03,D,A",
            "B>C A>B D>A C>D",
        ),
        ("date", "2024-03-01,A,B", ",B,C", "A>B B>C"),
    ],
)
def test_what_the_first_files_showed_is_remembered(header, first, second, games):
    for name, rows in (("a", first), ("b", second)):
        Path(name).write_text(table(f"{header},winner,loser", rows))
    run = eloworld.import_games("b", into=eloworld.import_games("a"))
    assert told(run) == games
    assert not eloworld.verify(run)


def test_the_runs_options_apply_to_files_that_fit_them(cli):
    Path("a").write_bytes("Liga\nHeim;Gast;Ausgang\nZoë+Al;Bo;1:0".encode("cp1252"))
    Path("b").write_bytes("Liga\nGast;Heim;Ausgang\nZoë;Bo+Al;2:0".encode("cp1252"))
    Path("c").write_text("winner,loser\nBo,Al")
    flags = "--column first=Heim --column second=Gast --column result=Ausgang --encoding cp1252"
    printed(cli("import", "a", "--name", "club", "--team-separator", "+", *flags.split()))
    result = cli("import", "b", "c", "--into", "club", "--encoding", "cp1252")
    assert "3 players, 3 games" in printed(result)
    assert "as for the games before: --team-separator +" in result.stderr
    assert "c is not read as before, with --column first=Heim" in result.stderr


def test_an_encoding_holds_only_for_the_files_that_it_is_given_with():
    for name, encoding in (("old", "cp1252"), ("new", "utf-8"), ("stale", "cp1252")):
        Path(name).write_text(f"winner,loser\nZoë,{name}", encoding)
    run = eloworld.import_games("new", into=eloworld.import_games("old", encoding="cp1252"))
    assert {row["name"] for row in eloworld.standings(run)} == {"Zoë", "old", "new"}
    with pytest.raises(eloworld.InputError, match=r'stale is not UTF-8 .* encoding="cp1252"'):
        eloworld.import_games("stale", into=run)


def test_a_saved_run_takes_games_as_its_source_does(cli, caplog):
    rows, header = list(random_rows(40)), "date,Heim,Gast,result"
    columns = {"first": "Heim", "second": "Gast"}
    eloworld.import_games(write_games(*rows[:20], header=header), columns=columns)
    printed(cli("rate", "--set", "rating.k=50", "--save", "quick"))
    run = eloworld.import_games(write_games(*rows, header=header), into="quick")
    at_once = eloworld.import_games("games.csv", columns=columns, settings={"rating.k": 50})
    assert whole(run) == whole(at_once)
    assert "rated again" not in caplog.text


def test_a_run_that_kept_nothing_is_rated_again_once(caplog):
    rows = list(random_rows(60))
    run = eloworld.import_games(write_games(*rows[:20]), settings=RULES["glicko2"])
    with closing(sqlite3.connect("eloworld.db")) as connection, connection:
        connection.execute("delete from snapshots")
    for part in (rows[10:40], rows[40:]):
        run = eloworld.import_games(write_games(*part), into=run)
    assert caplog.text.count("rated again") == 1
    assert whole(run) == whole(eloworld.import_games(write_games(*rows), settings=RULES["glicko2"]))


@pytest.mark.parametrize("part", [slice(20, 30), slice(0, 10)], ids=["later", "late"])
def test_a_failure_adds_nothing(part, location, monkeypatch):
    rows = list(random_rows(30))
    run = eloworld.import_games(write_games(*rows[10:20]), db=location)
    before = whole(run)

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(adding_games, "store_snapshot", interrupt)
    with pytest.raises(KeyboardInterrupt):
        eloworld.import_games(write_games(*rows[part]), into=run)
    assert eloworld.list_runs(db=location) == [run]
    assert whole(run) == before


def test_refusals(cli):
    eloworld.run("duel", until=1)
    eloworld.import_games(write_games("A,B", header="winner,loser"), name="club")
    file = write_games(*random_rows(3))
    assert_refused(cli("import", file, "--into", "1"), "run 1 is simulated")
    assert_refused(cli("import", file, "--into", "clubs"), "no run 'clubs'")
    assert_refused(cli("import", file, "--into", "club", "--set", "rating.k=5"), "--save NAME")
    with pytest.raises(InputError, match="have no dates, but these do"):
        eloworld.import_games(file, into="club")


def added(header, *weeks):
    run = None
    for number, rows in enumerate(weeks):
        Path(f"week{number}").write_text(table(f"{header}winner,loser", rows))
        run = eloworld.import_games(f"week{number}", into=run)
    return run


def march(days):
    return " ".join(f"2024-03-{day:02},A,p{day}" for day in days)


def test_newcomers_are_named_and_compared_with_the_runs_players(caplog, warned):
    added("", "Ann,José", "ann,Jose Cy,Ann")
    assert "New: 'Cy', 'Jose', 'ann'." in caplog.text
    assert "'Ann' and 'ann' differ only" in warned()
    assert "'José' and 'Jose' differ only" in warned()
    caplog.clear()
    eloworld.import_games(write_games("Ann,ann", "Di,Cy", header="winner,loser"), into=1)
    assert not warned()  # it has been said


@pytest.mark.parametrize(("year", "is_far"), [(2042, True), (2004, True), (2025, False)])
def test_a_date_is_far_from_the_runs(year, is_far, warned):
    added("date,", march(range(1, 20)), f"{year}-03-20,A,B")
    assert (f"week1, line 2: {year}-03-20 is far from all" in warned()) == is_far


def test_a_later_file_may_show_the_order_of_day_and_month():
    run = added("date,", "2024-03-01,A,B", "25/03/2024,B,C", "02/04/2024,C,D")
    assert run.time == 33


@pytest.mark.parametrize("now", ["2024-03-05,p5,A", "2024-03-05,A,Bo", "2024-03-15,A,p5", ""])
def test_a_game_that_was_corrected_in_the_file_is_pointed_out(now, warned):
    first = march(range(1, 10))
    added("date,", first, f"{first} 2024-03-20,A,B".replace("2024-03-05,A,p5", now))
    assert "(1, from run 1, game 5), stay in the run" in warned()


def test_a_corrected_score_under_an_id_is_pointed_out(warned):
    header = "game_id,home,away,home_score,away_score"
    run = eloworld.import_games(write_games("g,A,B,2,1", header=header))
    eloworld.import_games(write_games("g,A,B,7,1", header=header), into=run)
    assert "has the id of run 1, game 1" in warned()


def test_files_that_overlap_or_add_late_games_lack_nothing(warned):
    run = added("date,", march(range(1, 10)), march(range(7, 12)), "2024-03-02,B,C")
    assert (run.totals.games, warned()) == (12, "")


def test_a_file_without_dates_may_grow(warned):
    rows = [f"A,p{number}" for number in range(12)]
    run = added("", *(" ".join(rows[:end]) for end in (8, 11, 12)))
    assert (told(run), warned()) == (" ".join(rows).replace(",", ">"), "")
    assert added("", "A,B B,C", "A,B B,C C,D").totals.games == 5
    assert "week1 begins with the 2 games of run 2, but so few" in warned()


def test_a_growing_file_may_begin_with_an_undated_game():
    first = ",A,B 2024-03-01,B,C 2024-03-08,C,D"
    assert told(added("date,", first, f"{first} 2024-03-15,D,A")) == "A>B B>C C>D D>A"


def test_a_late_game_may_shift_the_numbers_of_the_rows():
    def numbered(rows):
        return " ".join(f"{number},{row}" for number, row in enumerate(rows.split(), 1))

    later = f"{march(range(1, 24))} 2024-03-23,X,Y {march([24])}"
    run = added("id,date,", numbered(march(range(1, 25))), numbered(later))
    assert told(run).endswith("A>p22 A>p23 X>Y A>p24")


def test_a_run_that_kept_no_scores_says_so(warned):
    run = eloworld.import_games(write_games("2024-03-01,A,B,H"))
    with closing(sqlite3.connect("eloworld.db")) as connection, connection:
        connection.execute("delete from snapshots")
    eloworld.import_games(write_games("2024-03-02,A,B,3-1"), into=run)
    assert "only the new games have them" in warned()
