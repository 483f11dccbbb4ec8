"""The library as a notebook uses it."""

import pickle
import re
import signal
import sys
from pathlib import Path

import nbformat
import polars as pl
import pytest
from nbclient import NotebookClient

import eloworld
from eloworld import progress
from tests.support.sweeps import run_jobs_inline

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("few_samples")]

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "new_k.ipynb"
SMALL = {"agents": 6, "until": 30}


@pytest.fixture(autouse=True)
def inline_jobs(monkeypatch):
    run_jobs_inline(monkeypatch)


def test_the_example_runs_from_question_to_figure():
    notebook = nbformat.read(EXAMPLE, as_version=4)
    NotebookClient(notebook, timeout=200).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    *tables, figure = [output.data for output in outputs if "data" in output]
    assert ["<table" in table["text/html"] for table in tables] == [True] * 4
    assert "Top rating minus lowest" in tables[2]["text/html"] and "image/png" in figure
    assert [o.text for o in outputs if "text" in o and not o.text.endswith("\r")] == []


def test_users_text_stays_text_in_every_table():
    sweep = eloworld.sweep("flat", {"rating.k": [8, 9]}, seeds=2, name="<i>", **SMALL)
    run = eloworld.run("flat", name="<i>", **SMALL)
    shown = sweep, run, eloworld.list_runs(), eloworld.query("select '<i>' as \"<i>\"")
    for each in (*shown, eloworld.compare(sweep, metric="rating_sd"), eloworld.metrics(run)):
        assert "&lt;i&gt;" in each._repr_html_() and "<i>" not in each._repr_html_()


def test_rows_can_be_pickled_with_their_tables():
    rows = eloworld.metrics(eloworld.run("flat", **SMALL), metric="games")
    again = pickle.loads(pickle.dumps(rows))
    assert (again, again.caveats, again._repr_html_()) == (rows, [], rows._repr_html_())


def test_a_long_table_says_that_it_is_cut():
    html = eloworld.standings(eloworld.run(until=1))._repr_html_()
    assert "The first 30 of 75 rows" in html and html.count("<tr>") == 31


def test_a_long_career_goes_into_polars_as_the_manual_says():
    rows = eloworld.career(1, eloworld.run("duel", seed=1, until=600))
    assert len(rows) > 100 and pl.DataFrame(rows, infer_schema_length=None).to_dicts() == rows


@pytest.mark.parametrize("is_notebook", [True, False])
def test_progress_is_drawn_only_for_someone_watching(is_notebook, monkeypatch, capsys):
    monkeypatch.setattr(progress, "REDRAW_SECONDS", 0)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    if is_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    eloworld.sweep("flat", seeds=2, **SMALL)
    lines = capsys.readouterr().err.split("\r")[:-1]
    shares = [re.findall(r"\S+%", line) for line in lines]
    assert shares == [["0.0%"], ["50.0%"], ["100.0%"], []] * is_notebook


def test_an_interrupted_fork_is_saved():
    run = eloworld.run("flat", seed=1, **SMALL)
    with pytest.raises(KeyboardInterrupt):
        eloworld.fork(
            run, at=9, until=10**6, on_progress=lambda _: signal.raise_signal(signal.SIGINT)
        )
    fork = eloworld.list_runs()[-1]
    assert fork.status == "stopped" and fork.time >= 9 and eloworld.verify(fork) == []


def test_a_sweep_knows_its_database(location):
    sweep = eloworld.sweep("flat", {"rating.k": [8, 9]}, seeds=2, db=location, **SMALL)
    assert len(eloworld.compare(sweep, metric="agents", cohort="players")) == 2
    eloworld.sweep("flat", seeds=1, **SMALL)
    with pytest.raises(eloworld.InputError, match="is not the sweep"):
        eloworld.compare(sweep, db="eloworld.db")
    with pytest.raises(eloworld.InputError, match="needs a run"):
        eloworld.standings(sweep)


def test_failures_are_raised_and_caveats_are_kept(caplog):
    @eloworld.register_metric("broken")
    def broken(run):
        raise ValueError("no idea")

    @eloworld.register_strategy("faulty")
    class Faulty(eloworld.Strategy):
        def seek(self, me, field):
            raise ValueError("out of ideas")

    vary = {"cohorts.players.strategy": ["peer", "faulty"]}
    with pytest.raises(eloworld.EloworldError, match=r"1 of 2 runs failed.*out of ideas"):
        eloworld.sweep("flat", vary, seeds=1, **SMALL)
    [caveat] = eloworld.metrics(1, metric=["broken", "agents"]).caveats
    assert "no idea" in caveat and caveat in caplog.messages
