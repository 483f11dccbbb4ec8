"""`whatif`, `compare --summary` and the page, as a ladder's designer uses them."""

import re
import shlex
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

import eloworld
from eloworld.analysis.report import drawing
from eloworld.answer.effects import COLUMNS
from eloworld.cli.terminal.text import wrap
from tests.support.terminal import assert_refused, json_rows, printed

SMALL = "--agents", 20, "--until", 60, "--seeds", 3
WINDOW = "whatif", "queue", "--set", "queue.window=20", *SMALL


def on_screen(text):
    return [part for line in text.splitlines() for part in wrap(line, 80)]


def row_of(rows, metric, source="simulated", group=None):
    [row] = [r for r in rows if (r["source"], r["metric"], r["group"]) == (source, metric, group)]
    return row


def test_a_narrower_window_gives_closer_games_and_longer_waits(cli):
    words = "whatif", "queue", "--set", "queue.window=20", "--agents", 60, "--until", 150
    text = printed(cli(*words))
    question, better, worse, *_ = text.splitlines()
    assert question == "What if queue.window is 20, not 100?"
    assert re.match(r"Better: opponents are [\d.]+ ± [\d.]+ points closer in true skill", better)
    assert re.match(r"Worse: waits are [\d.]+ ± [\d.]+ time units longer", worse)
    assert "No real games are behind this" in text
    assert len(on_screen(text)) <= 40


def test_the_real_games_come_first_and_score_as_rate_does(cli, club):
    words = "whatif", club, "--now", "rating.k=30", "--set", "rating.k=200", "--seeds", 3
    text, rows = printed(cli(*words)), json_rows(cli, *words)
    assert text.splitlines()[:1] == ["What if rating.k is 200, not 30?"]
    assert text.splitlines()[1].startswith("On the 455 real games, forecasts are worse")
    assert "too short to tell" in text and "untested" in text
    assert len(on_screen(text)) <= 40
    rated = eloworld.rate(1, system="elo", vary={"rating.k": [30, 200]})
    real = row_of(rows, "log_loss", "real")
    assert [real["baseline_mean"], real["mean"]] == pytest.approx([r["log_loss"] for r in rated])
    assert list(real) == list(COLUMNS) and rows[0] == real
    assert len(eloworld.list_runs()) == 1 + 2 * 3  # the repeat imported and simulated nothing


def test_an_imported_run_is_corrected_as_its_file_is(club):
    run, asked = eloworld.import_games(club), {"now": {"rating.k": 35}, "seeds": 2}
    answers = [eloworld.whatif(each, {"rating.k": 10}, **asked) for each in (run, club)]
    assert answers[0] == answers[1]


def test_a_seasons_reset_is_scored_on_the_real_games_and_a_single_one_cannot_be(club):
    season = {"changes.season": {"at": 100, "every": 365, "reset": {"keep": 0.1}}}
    repeated, once = (eloworld.whatif(club, e, seeds=2) for e in (season, {"reset.keep": 0.1}))
    assert row_of(repeated, "log_loss", "real")["difference"] > 0
    assert "real" not in {row["source"] for row in once}
    assert "Past games cannot test this change" in " ".join(once.sentences)


def test_a_fading_effect_is_said_to_fade(club):
    answer = eloworld.whatif(club, {"reset.keep": 0.5}, seeds=3)
    [(first, last)] = re.findall(
        r"(-[\d.]+) at its peak, and (-[\d.]+) at", " ".join(answer.sentences)
    )
    assert (
        float(first) < row_of(answer, "mean_rating", group="top fifth")["difference"] < float(last)
    )


@pytest.mark.parametrize(("now", "new"), [(0, 0.5), (0.5, 0)])
def test_only_the_real_games_test_a_margin(club, now, new):
    answer = eloworld.whatif(club, {"rating.margin": new}, now={"rating.margin": now}, seeds=2)
    rated = eloworld.rate(1, system="elo", vary={"rating.margin": [now, new]})
    real = row_of(answer, "log_loss", "real")
    assert [real["baseline_mean"], real["mean"]] == pytest.approx([r["log_loss"] for r in rated])
    note, question, told, *_ = answer.sentences
    assert question == f"What if rating.margin is {new}, not {now}?"
    assert "only the real ones" in note and told.startswith("On the 455 real games")


def test_k_is_asked_about_as_the_ladder_has_it_whatever_the_margins_add(club):
    answer = eloworld.whatif(club, {"rating.k": 30}, now={"rating.margin": 1}, seeds=2)
    assert "What if rating.k is 30, not 20?" in answer.sentences


def test_it_reads_a_file_with_imports_options(cli, club):
    Path("spiele.csv").write_text(Path(club).read_text().replace("date,", "Spieltäg,", 1), "utf-16")
    reading = "--encoding", "utf-16", "--column", "date=Spieltäg"
    words = "whatif", "spiele.csv", "--set", "rating.k=40", "--seeds", 2
    assert_refused(cli(*words), "--encoding")
    assert "On the 455 real games" in printed(cli(*words, *reading))
    with pytest.raises(eloworld.InputError, match="encoding="):
        eloworld.whatif("spiele.csv", {"rating.k": 40})


def test_it_reads_the_sheets_that_are_named(cli, club):
    games = pd.read_csv(club)
    with pd.ExcelWriter("club.xlsx") as book:
        for year, part in (("2023", games[:100]), ("2024", games[100:400]), ("2025", games[400:])):
            part.to_excel(book, sheet_name=year, index=False)
    sheets = "--sheet", "2023", "--sheet", "2024"
    told = printed(cli("whatif", "club.xlsx", "--set", "rating.k=40", "--seeds", 2, *sheets))
    answer = eloworld.whatif("club.xlsx", {"rating.k": 40}, seeds=2, sheet=["2023", "2024"])
    assert "On the 400 real games" in told and "On the 400 real games" in answer.sentences[1]
    assert " ".join(sheets) in answer._analysis.command


def test_log_loss_judges_only_ratings_of_the_same_games():
    """Where ratings choose the opponents, a reset makes games one-sided, and easy to forecast."""
    asked = {"agents": 10, "until": 30, "seeds": 2}
    for preset, is_judged in (("league", True), ("seasons", False), ("queue", False)):
        rows = eloworld.whatif(preset, {"rating.k": 50}, **asked)
        assert ("log_loss" in {row["metric"] for row in rows}) is is_judged


def test_a_k_under_which_few_settle_is_not_praised_for_those_few():
    answer = eloworld.whatif("queue", {"rating.k": 2}, agents=40, until=300, seeds=4)
    assert row_of(answer, "settled_share")["verdict"] == "worse"
    assert "Better: a newcomer" not in " ".join(answer.sentences)
    assert "games to settle" not in str(answer._analysis.sections[0].table_for_everybody)


def test_a_shift_of_all_ratings_is_no_loss_of_accuracy():
    answer = eloworld.whatif("league", {"reset.toward": 1000}, until=40, seeds=3)
    assert row_of(answer, "rating_error")["verdict"] == "worse"
    assert "nothing is clearly better or worse" in " ".join(answer.sentences)


@pytest.mark.parametrize(
    ("preset", "change", "why"),
    [
        ("classic", "queue.window=50", "does nothing here: this world has no queue"),
        ("queue", "rating.tau=0.9", "rating.tau has no effect when rating.system is elo"),
        ("queue", "rating.k=32", "the rules are the same as now"),
    ],
)
def test_a_change_that_does_nothing_is_said_to(cli, preset, change, why):
    assert why in printed(cli("whatif", preset, "--set", change))
    assert not Path("eloworld.db").exists()


def test_an_unclear_answer_says_what_it_rules_out_and_what_would_settle_it(cli):
    text = printed(cli("whatif", "queue", "--set", "queue.window=101", *SMALL))
    assert "nothing is clearly better or worse" in text
    assert re.search(r"rules out a change in mean wait of more than [\d.]+, or .* seeds", text)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("queue", "--set", "k=16"), "did you mean 'rating.k'?"),
        (("queue", "--set", "reset.kep=1"), "'keep'"),
        (("queue",), "name a change"),
        (("games.csv", "--set", "rating.k=16"), "there is no file, run or preset 'games.csv'"),
        (("queue", "--set", "rating.k=16", "--out", "k.pdf"), "must end in .html"),
        (("queue", "--set", "rating.k=16", "--at", "600"), "before the end"),
        (("queue", "--set", "rating.k=16", "--skip-bad-rows"), "only to a file of games"),
    ],
)
def test_a_bad_question_is_refused_before_anything_is_stored(cli, words, cause):
    assert_refused(cli("whatif", *words), cause)
    assert not Path("eloworld.db").exists()


def test_it_is_an_ordinary_sweep_and_compare_opens_with_its_answer(cli):
    answer = printed(cli(*WINDOW, "--name", "window"))
    assert printed(cli("compare", "window", "--summary")) == answer
    assert json_rows(cli, "compare", "window", "--summary") == json_rows(cli, *WINDOW)
    assert printed(cli("compare", "window")).startswith(f"{answer}\nSweep 1 (window): 6 runs")
    plain = json_rows(cli, "compare", "window", "--metric", "mean_wait")
    assert plain[0]["setting"] == "unchanged" and "verdict" not in plain[0]
    waits = row_of(json_rows(cli, *WINDOW), "mean_wait")
    assert (waits["difference"], waits["low"]) == (
        plain[1]["difference"],
        plain[1]["difference_low"],
    )


def test_any_sweep_has_a_summary_and_many_changes_stand_side_by_side(cli):
    ks = ",".join(str(10 * n) for n in range(1, 11))
    printed(cli("sweep", "league", "--vary", f"rating.k={ks}", "--until", 20, "--seeds", 2))
    lines = printed(cli("compare", 1, "--summary")).strip().splitlines()
    assert lines[0] == "The changes side by side"
    assert [line.split()[0] for line in lines[3:12]] == ks.split(",")[1:]


def test_changes_with_baselines_of_their_own_say_what_is_held_equal():
    vary = {"rating.k": [10, 40], "game.advantage": [0, 100]}
    sweep = eloworld.sweep("league", vary, until=20, seeds=2, metric="games", jobs=1)
    told = eloworld.compare(sweep, summary=True, baseline={"rating.k": 10}).sentences
    assert [each for each in told if each.startswith("What if")] == [
        f"What if rating.k is 40, not 10, where game.advantage is {points}?" for points in (0, 100)
    ]


@pytest.mark.usefixtures("plain_figures")
def test_the_page_stands_alone_and_its_command_makes_it_again(cli):
    eloworld.run("seasons", agents=15, until=30, seed=1, name="<b>ours</b>")
    text = printed(
        cli("whatif", "<b>ours</b>", "--set", "rating.k=90", "--seeds", 3, "--out", "k.html")
    )
    page = Path("k.html").read_text()
    for part in (
        *text.splitlines()[:3],
        "Who gains and who pays",
        "The effect over time",
        "Method",
    ):
        assert part in unescape(page)
    assert "<b>ours" not in page and not re.search(r'(src|href)="(?!data:)', page)
    _, *words = shlex.split(unescape(re.findall("<pre>(.*)</pre>", page)[-1]))
    Path("k.html").unlink()
    printed(cli(*words))
    assert Path("k.html").read_text() == page


@pytest.mark.usefixtures("plain_figures")
def test_a_notebook_shows_the_page():
    answer = eloworld.whatif("league", {"rating.k": 90}, until=20, seeds=2)
    shown = answer._repr_html_()
    assert answer.sentences[0] in shown and "<img" in shown and "<body" not in shown
    assert isinstance(answer, eloworld.Records) and answer.sweep.id == 1


def test_a_cohort_has_the_colour_that_it_has_on_the_map(monkeypatch):
    legends = []
    monkeypatch.setattr(drawing, "legend", lambda _, looks, **__: legends.append(looks))
    eloworld.whatif("classic", {"rating.k": 8}, by="cohort", until=30, seeds=2, jobs=1)._page()
    cohorts = eloworld.load_scenario("classic").cohorts
    colours = [look["color"] for look in legends[-1].values()]
    assert colours == list(drawing.COLOURS[: len(cohorts)])
