"""The figures in the README and findings.md, computed again at full size.

A figure in prose is looked for in its paragraph, so the wording may change.
"""

import re
from pathlib import Path
from statistics import fmean

import pytest

import eloworld
from eloworld.analysis.intervals import mean_interval
from eloworld.claims import worlds
from eloworld.claims.claims import CLAIMS, POST, SLIDES
from eloworld.claims.reproduction import plan_trials

ROOT = Path(__file__).parents[2]
README, FINDINGS = ROOT / "README.md", ROOT / "docs" / "findings.md"
NUMBER = r"(?<![\w.])[-+]?\d(?:,?\d)*(?:\.\d+)?"
SEEDS = range(1, 21)
# Claims that share no runs are tested apart, so that cores can share the work.
SINGLE_ITEMS = ("armor", "ammo")


def rounds_to(value, text):
    decimals = len(text.partition(".")[2])
    return abs(value - float(text.replace(",", ""))) <= 0.5 * 10**-decimals + 1e-9


def assert_quoted(page, words, **figures):
    """The one paragraph, list item or row with these words has each figure, written as given."""
    parts = re.split(r"\n\n|\n(?=[-|] )", page.read_text(encoding="utf-8"))
    [part] = [flat for each in parts if re.search(words, flat := " ".join(each.split()))]
    numbers = {each.lstrip("+").replace(",", "") for each in re.findall(NUMBER, part)}
    assert {name: text for name, text in figures.items() if text not in numbers} == {}, part


def reproduced(claims):
    """Checks each one's row of the tables. Gives its results, in the order of the columns."""
    rows, page = eloworld.reproduce(claims, jobs=1), FINDINGS.read_text(encoding="utf-8")
    results = {claim: [row for row in rows if row["claim"] == claim] for claim in claims}
    for claim in claims:
        [line] = [line for line in page.splitlines() if f"(`{claim}`) |" in line]
        cells = re.findall(r"\*\*(.+?)\*\*(.+?)\|", line)
        for (verdict, cell), row in zip(cells, results[claim], strict=True):
            figures = [row[n] for n in ("value", "control_value", "difference", "low", "high")]
            shown = zip(figures, re.findall(NUMBER, cell), strict=True)
            assert verdict == row["verdict"] and all(rounds_to(*pair) for pair in shown), row
    return results


def runs_of(variant, condition, settings=None):
    world = worlds.Testbed(variant, condition).scenario()
    scenario = eloworld.load_scenario(world, {"record.moves": False, **(settings or {})})
    return [eloworld.run(scenario, seed=seed) for seed in SEEDS]


def measured(runs, metric, cohort=None, grade=None):
    """Its value in each run that has one."""
    return [
        row["value"]
        for run in runs
        for row in eloworld.metrics(run, metric=metric, by_grade=grade is not None)
        if (row["cohort"], row["grade"]) == (cohort, grade) and row["value"] is not None
    ]


def rows_of(run, columns, table):
    return eloworld.query(f"select {columns} from {table} where run_id = {run.id}")


def leads(duels):
    """Of the spiteful twin over the plain one, in % of the average agent's points."""
    twins = (rows_of(run, "cohort, wins + draws / 2.0 as points", "agents") for run in duels)
    points = ({row["cohort"]: row["points"] for row in rows} for rows in twins)
    return [100 * (each["spiteful"] - each["plain"]) / fmean(each.values()) for each in points]


def written(values, decimals, name):
    _, mean, low, high = mean_interval(values)
    figures = {name: mean, f"{name}_low": low, f"{name}_high": high}
    return {key: f"{value:.{decimals}f}" for key, value in figures.items()}


def gains(duel, cohort, item):
    """Its own gain at each of its pickups of the item."""
    [agent] = [
        row["id"] for row in rows_of(duel, "id, cohort", "agents") if row["cohort"] == cohort
    ]
    pickups = rows_of(duel, "agent_id, item, own_gain", "pickups")
    return [row["own_gain"] for row in pickups if (row["agent_id"], row["item"]) == (agent, item)]


def taken(duels, cohort, item):
    return f"{fmean(len(gains(duel, cohort, item)) for duel in duels):.0f}"


def test_the_number_of_runs_and_tests():
    trials = plan_trials(CLAIMS.values())
    assert_quoted(
        FINDINGS,
        r"runs of \d+ scenarios",
        runs=str(len(trials)),
        scenarios=str(len({trial.world for trial in trials})),
        tests=str(sum(len(claim.conditions) for claim in CLAIMS.values())),
    )


@pytest.mark.exhaustive
def test_the_claims_of_the_slides():
    results = reproduced([claim.name for claim in SLIDES])
    values = {claim: [row["value"] for row in rows] for claim, rows in results.items()}
    assert_quoted(README, "large group", share=f"{fmean(values['one-group']):.0f}")
    classic, program = values["proven-skill"]
    assert_quoted(README, "rank correlation", classic=f"{classic:.2f}", program=f"{program:.2f}")
    whole, late = values["mobility"][0], values["late-mobility"][0]
    assert_quoted(README, "[Mm]obility", whole=f"{whole:.0f}", late=f"{late:.0f}")
    striving = results["striving-pays"][0]
    margin = striving["high"] - striving["difference"]
    assert_quoted(FINDINGS, "`striving-pays` in `classic`", margin=f"{margin:.0f}")


@pytest.mark.exhaustive
def test_the_claims_about_single_items():
    lead = reproduced(SINGLE_ITEMS)["ammo"][0]["difference"]
    assert_quoted(FINDINGS, "`ammo` at price", lead=f"{lead:.1f}")


@pytest.mark.exhaustive
def test_the_other_claims_of_the_post():
    results = reproduced([claim.name for claim in POST if claim.name not in SINGLE_ITEMS])
    assert_quoted(FINDINGS, "`maximum` at price", low=f"{results['maximum'][1]['low']:.3f}")
    nearer = -results["near-items-unbidden"][2]["difference"]
    assert_quoted(FINDINGS, "`near-items-unbidden` at price", nearer=f"{nearer:.2f}")
    cheap, _, dear = results["duel"]
    assert cheap["high"] < 0 < dear["low"]
    greatest = max(abs(row["difference"]) for row in results["crowd"])
    assert_quoted(README, "out of spite", bound=str(int(greatest) + 1))


@pytest.mark.exhaustive
@pytest.mark.usefixtures("few_samples")
def test_why_claims_of_the_slides_do_not_hold():
    classic, program = runs_of("plain", "classic"), runs_of("plain", "peck2012")
    drifting = runs_of("plain", "classic", {"world.movement": "drift"})
    pursuing = runs_of("plain", "peck2012", {"world.movement": "pursue"})

    distances = measured(classic, "distance_from_centre")
    assert_quoted(
        FINDINGS,
        "`world.movement`",
        drifting=f"{fmean(measured(drifting, 'distance_from_centre')):.1f}",
        pursuing=f"{fmean(measured(pursuing, 'distance_from_centre')):.1f}",
        nearest=f"{min(distances):.0f}",
        farthest=f"{max(distances):.0f}",
    )

    def moved_since(time):
        ladders = ((eloworld.standings(run, at=time), eloworld.standings(run)) for run in classic)
        grades = ([{r["agent_id"]: r["grade"] for r in rows} for rows in two] for two in ladders)
        return f"{100 * fmean(then[a] != now[a] for then, now in grades for a in then):.0f}"

    assert_quoted(FINDINGS, r"\*\*Mobility", whole=moved_since(0), later=moved_since(100))

    few, many = (fmean(measured(runs, "games_per_agent")) for runs in (program, classic))
    within = [measured(pursuing, "skill_correlation", each) for each in classic[0].settings.cohorts]
    correlation = f"{fmean(map(fmean, within)):.2f}"
    assert_quoted(FINDINGS, "too few games", few=f"{few:.0f}", many=f"{many:.0f}", r=correlation)
    assert round(few) == 6 and re.search(r"(six|6)\s+games", README.read_text(encoding="utf-8"))

    refusing = {grade: measured(program, "refusal_share", grade=grade) for grade in "ABCDEF"}
    assert refusing.pop("E") == refusing.pop("F") == []
    most, *_, least = sorted(refusing, key=lambda grade: -fmean(refusing[grade]))
    assert (most, least) == ("D", "A")
    assert {*(s for g in "EF" for s in measured(classic, "refusal_share", grade=g))} == {0}
    low, high = (program[0].settings.grades[grade].up_to for grade in "ED")
    challenges = eloworld.query(
        "select run_id, challenger_rating as rating, target_rating from rejections union all"
        " select run_id, challenger_before, opponent_before from game_log"
    )
    ids = {run.id for run in program}
    to_d = [c for c in challenges if c["run_id"] in ids and low < c["target_rating"] <= high]
    assert_quoted(
        FINDINGS,
        r"\*\*Rejections",
        from_others=f"{100 * fmean(not low < c['rating'] <= high for c in to_d):.0f}",
        most=f"{100 * fmean(refusing['D']):.0f}",
        least=f"{100 * fmean(refusing['A']):.0f}",
    )


@pytest.mark.exhaustive
@pytest.mark.usefixtures("few_samples")
def test_why_claims_of_the_post_do_not_hold():
    cheap, dear = runs_of("duel", "0.07"), runs_of("duel", "0.3")
    unarmed = runs_of("duel", "0.07", {"items.weapon": False})
    assert_quoted(
        FINDINGS,
        r"\*\*Spite pays only",
        **{f"dear_{twin}": taken(dear, twin, "armor") for twin in ("plain", "spiteful")},
        **{
            f"{item}_{twin}": taken(cheap, twin, item)
            for item in ("armor", "weapon", "health")
            for twin in ("plain", "spiteful")
        },
        **written([-lead for lead in leads(unarmed)], 1, "trailing"),
    )

    [weapon] = [row for row in eloworld.items("duel") if row["item"] == "weapon"]
    worn = runs_of("duel", "0.07", {"spite.archetypes.fresh": False})
    errors = (measured(worn, f"{each}_estimate_error", "plain") for each in ("mean", "max"))
    assert_quoted(
        FINDINGS,
        "spite.archetypes.fresh",
        fresh=f"{weapon['gain_fresh']:.2f}",
        plain=f"{fmean(gain for duel in cheap for gain in gains(duel, 'plain', 'weapon')):.2f}",
        **written([mean - most for mean, most in zip(*errors, strict=True)], 2, "better"),
        before=f"{fmean(leads(cheap)):.1f}",
        **written(leads(worn), 1, "after"),
    )

    def armor_leads(settings):
        return leads(runs_of("duel-armor", "0.15", {"timing.step": 1, **settings}))

    lopsided = {
        name: str(sum(abs(lead) > 75 for lead in armor_leads(settings)))  # "about 80 or more"
        for name, settings in {"with": {}, "without": {"cohorts.spiteful.spite": 0}}.items()
    }
    unhaunted = written(armor_leads({"spite.haunt": False}), 0, "unhaunted")
    assert_quoted(FINDINGS, r"\*\*With even steps", **lopsided, **unhaunted)

    greedy, usual = (
        f"{fmean(run.totals.games for run in runs):.0f}"
        for runs in (runs_of("duel-greedy", "0.3"), dear)
    )
    assert_quoted(FINDINGS, "wasted time", greedy=greedy, usual=usual)
