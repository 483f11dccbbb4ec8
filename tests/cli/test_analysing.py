"""`metrics`, `compare` and `report`, as a user types them."""

import json
import re
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest
from scipy import stats

import eloworld
from eloworld.analysis.metrics.registry import METRICS
from eloworld.runs.lifecycle import Plan
from eloworld.store.runs.catalog import update_run
from eloworld.store.runs.deletion import delete_run
from eloworld.sweeps.enrolment import enrol
from eloworld.sweeps.grid import make_grid
from eloworld.sweeps.values import parse_varied

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[2] / "docs" / "metrics.md").read_text(encoding="utf-8")
STRATEGY = "cohorts.farmers.strategy"
HOSTILE = ["<script>alert(1)</script>", r"$\frac{$ & ]]>", "_hidden", "玩家"]


def sweep(database, seeds=3, vary=(f"{STRATEGY}=climber,farmer",), scenario="farming"):
    """Runs 1, 3, 5... have the first setting. No metrics are stored."""
    grid = make_grid(scenario, parse_varied(vary), seeds, until=40, agents=20)
    for member in enrol(database, grid, "pay", {}).members:
        eloworld.resume(member.run_id, db=database)


def rows(cli, *arguments):
    result = cli(*arguments, "--format", "json")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def farmers_rating(cli, *arguments):
    return rows(cli, "compare", "pay", "--metric", "mean_rating", "--cohort", "farmers", *arguments)


class Report(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.sources = set(), "", []
        self.feed(Path(path).read_text(encoding="utf-8"))
        plots = [ElementTree.fromstring(b64decode(s.partition(",")[2])) for s in self.sources]
        self.labels = {text.text for plot in plots for text in plot.findall(".//{*}text")}

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.sources += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_metrics_prints_and_stores(cli, sqlite):
    run = eloworld.run(db=sqlite, seed=1, until=40)
    text = cli("metrics").stdout
    assert re.search(r"metric +\(all\) +low +medium +high", text)
    assert re.search(r"agents +75 +25 +25 +25", text)
    assert "pickups" not in text and "rating_bias" not in text
    games = rows(cli, "metrics", "--metric", "games", "--over-time")
    assert [row["value"] for row in games if not row["cohort"]][::20] == [0, run.totals.games]
    assert eloworld.query("select max(time) as t from metrics", db=sqlite) == [{"t": 40}]
    assert "grade F" in cli("metrics", "--by-grade").stdout
    assert re.search(r"from \\ to +F +E", cli("metrics", "--metric", "transition_to").stdout)
    assert "defined here" in cli("metrics", "--metric", "rating_bias").stdout
    assert [row["agent_id"] for row in rows(cli, "metrics", "--per-agent")] == [*range(1, 76)]


def test_one_metric_stores_them_all_and_a_span_stores_none(cli, sqlite):
    eloworld.run("duel", db=sqlite, seed=1, until=10)
    assert "from time 2 to 8" in cli("metrics", "--from", 2, "--to", 8).stdout
    assert "nothing to measure" in cli("metrics", "--from", 8, "--to", 8).stderr
    assert eloworld.query("select name from metrics", db=sqlite) == []
    assert {row["name"] for row in rows(cli, "metrics", "--metric", "games")} == {"games"}
    assert {"name": "modularity"} in eloworld.query("select name from metrics", db=sqlite)


@pytest.mark.usefixtures("few_samples")
def test_compare_agrees_with_a_paired_t_test(cli, database, location):
    sweep(database)
    sql = "select avg(rating) as r from agents where cohort = 'farmers' group by run_id"
    ratings = [row["r"] for row in eloworld.query(f"{sql} order by run_id", db=database)]
    first, second = farmers_rating(cli, "--db", location)
    assert (first[STRATEGY], first["difference"]) == ("climber", None)
    assert (second["setting"], second["n"], second["pairs"]) == (f"{STRATEGY}=farmer", 3, 3)
    alone = stats.ttest_1samp(ratings[1::2], 0).confidence_interval()
    paired = stats.ttest_rel(ratings[1::2], ratings[::2]).confidence_interval()
    bounds = [second[name] for name in ("low", "high", "difference_low", "difference_high")]
    assert bounds == pytest.approx([*alone, *paired])
    assert len(eloworld.query("select distinct run_id from metrics", db=database)) == 6


@pytest.mark.usefixtures("few_samples")
def test_compare_marks_a_clear_difference_and_no_rounding_error(cli, sqlite):
    sweep(sqlite, vary=["cohorts.farmers.rating=1400,1800"])
    text = cli("compare", "pay").stdout
    assert re.search(r"\(all\) +1800 +3 +1,480 ± 0 +\+80 ± 0 \*", text)
    assert "*" not in cli("compare", "1", "--metric", "agents").stdout.partition("Each mean")[0]
    drift = rows(cli, "compare", "pay", "--metric", "rating_drift")
    assert [row["high"] for row in drift if row["cohort"] is None] == [0, 0]


@pytest.mark.usefixtures("few_samples")
def test_compare_leaves_out_what_is_not_comparable(cli, sqlite):
    sweep(sqlite, seeds=4)
    with sqlite.write() as connection:
        update_run(connection, 1, status="failed")
        update_run(connection, 4, status="stopped", time=39)
    assert [(row["n"], row["pairs"]) for row in farmers_rating(cli)] == [(3, 0), (3, 2)]
    result = cli("compare", "pay")
    assert "3 (2 paired)" in result.stdout
    assert "excluded: 1 failed (run 1); 1 stopped (run 4)." in result.stderr


@pytest.mark.usefixtures("few_samples", "plain_figures")
def test_one_seed_gives_no_interval_and_a_lost_baseline_no_difference(cli, sqlite):
    sweep(sqlite, seeds=1)
    second = farmers_rating(cli)[1]
    assert second["difference"] and second["low"] is second["difference_low"] is None
    assert "Intervals need two or more seeds" in cli("compare", "pay").stderr
    delete_run(sqlite, 1)
    assert [(row["n"], row["pairs"]) for row in farmers_rating(cli)] == [(0, 0), (1, 0)]
    assert "no differences" in cli("compare", "pay").stderr
    assert cli("report", "--sweep", "pay", "--metric", "games", "--out", "r.html").returncode == 0
    assert "no differences" in Report("r.html").text


@pytest.mark.usefixtures("few_samples")
def test_a_sweep_of_seeds_alone_and_one_cohort(cli, sqlite):
    sweep(sqlite, seeds=2, vary=(), scenario="flat")
    text = cli("compare", "pay", "--metric", "agents").stdout
    assert re.search(r"\(all\) +as given +2 +20 ± 0\n", text) and "\nplayers" not in text


@pytest.mark.parametrize(
    "command, message",
    [
        ("compare nothing", "no sweep 'nothing'"),
        ("compare pay", "no finished run"),
        ("compare pay --metric mean_ratng", "did you mean 'mean_rating'"),
        ("metrics --cohort farmer", "did you mean 'farmers'"),
        ("metrics --per-agent --over-time", "rows per agent cannot"),
        ("metrics --to 5", "covers the times from 0 to 0"),
        ("compare pay --from 1e9", "nothing to measure"),
        ("compare pay --to nan", "nothing to measure"),
        ("compare pay --baseline rating.k", "not KEY=VALUE"),
        ("compare pay --baseline rating.k=8", "does not vary 'rating.k'"),
        ("report --sweep pay --against games --out r.html", "needs a --metric"),
        ("report --sweep pay --metric games --against queue --out r.html", "one metric"),
        ("metrics 99", "no run '99'"),
        ("metrics --db none.db", "no database"),
        ("report 1 --sweep pay --out r.html", "not both"),
        ("report --metric games --out r.html", "add --sweep"),
        ("report --out eloworld.db", "must end in .html"),
        ("report --out nowhere/r.html", "no folder"),
        ("report --out folder.html", "cannot write"),
    ],
)
def test_bad_input(cli, sqlite, command, message):
    enrol(sqlite, make_grid("farming", {}, 1), "pay", {})
    Path("folder.html").mkdir()
    result = cli(*command.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert not Path("r.html").exists() and not Path("none.db").exists()


@pytest.mark.filterwarnings("error")
def test_a_runs_report_is_self_contained_and_names_stay_text(cli, sqlite):
    data = eloworld.load_scenario("arena", {"game.dice": "logistic", "world.sight": 5}).model_dump()
    data["cohorts"] = {name: {"count": 4, "rating": [400, 2400]} for name in HOSTILE}
    data["grades"][HOSTILE[1]] = data["grades"].pop("D")
    eloworld.run(eloworld.Scenario.from_data(data), db=sqlite, seed=1, until=60, name=HOSTILE[0])
    assert cli("report", "--out", "r.html").returncode == 0
    report = Report("r.html")
    assert len(report.sources) == report.text.count("Figure ") == 14
    assert all(source.startswith("data:image/svg+xml") for source in report.sources)
    assert not report.tags & {"script", "link"}
    assert all(name in report.text and name in report.labels for name in HOSTILE)
    assert {"Time (world units)", "True skill"} <= report.labels


@pytest.mark.filterwarnings("error")
def test_reports_on_an_emptied_world_and_a_queued_run(cli, sqlite):
    settings = {"cohorts.players.lifetime": 1, "record.moves": False}
    scenario = eloworld.load_scenario("flat", settings, agents=1, until=5)
    eloworld.run(scenario, db=sqlite)
    assert cli("report", "--out", "r.html").returncode == 0
    assert "undefined in this world" in Report("r.html").labels
    with sqlite.write() as connection:
        Plan(scenario).enqueue(connection)
    assert cli("report", "--out", "r.html").returncode == 0
    assert "This run is queued" in Report("r.html").text
    assert "is queued" in cli("metrics").stderr


@pytest.mark.filterwarnings("error")
@pytest.mark.usefixtures("few_samples")
def test_a_sweeps_report_holds_what_compare_prints(cli, sqlite):
    sweep(sqlite, seeds=2)
    assert cli("report", "--sweep", "pay", "--out", "r.html").returncode == 0
    report = Report("r.html")
    assert {"climber", "farmer", "farmers", STRATEGY, "Time (world units)"} <= report.labels
    _, after_the_summary = cli("compare", "pay").stdout.split("Sweep 1 (pay)")
    printed = re.findall(r"\S+ ± [\d.,]+", after_the_summary)
    assert len(printed) > 100 and all(each in report.text for each in printed)


def test_the_manual_defines_every_metric():
    assert re.findall(r"^\| `([a-z0-9_]+)(?::[A-Z]+)?` \|", MANUAL, re.MULTILINE) == list(
        METRICS.built_in
    )


@pytest.mark.usefixtures("few_samples")
def test_the_manuals_queries_give_rows(cli, database, location):
    eloworld.run(db=database, seed=1, until=40)
    cli("metrics", "--db", location)
    queries = re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)
    assert queries and all(eloworld.query(sql, db=database) for sql in queries)
