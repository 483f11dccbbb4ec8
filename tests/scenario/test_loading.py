import re
from pathlib import Path

import pytest

from eloworld import InputError, Scenario, load_scenario
from eloworld.scenario.loading import PRESETS
from eloworld.scenario.overrides import parse_assignments
from eloworld.scenario.printing import as_toml


def from_text(text, **options):
    Path("world.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_scenario("world.toml", **options)


def counts(scenario):
    return {name: cohort.count for name, cohort in scenario.cohorts.items()}


@pytest.mark.parametrize("preset", PRESETS)
def test_a_preset_survives_printing_and_storing(preset):
    scenario = load_scenario(preset)
    labels = {"name": preset, "description": scenario.description}
    assert from_text(as_toml(scenario), settings=labels).to_json() == scenario.to_json()
    assert Scenario.from_json(scenario.to_json()) == scenario


def test_every_preset_file_is_listed():
    import eloworld.scenario

    folder = Path(eloworld.scenario.__file__).with_name("presets")
    assert {path.stem for path in folder.glob("*.toml")} == set(PRESETS)


def test_a_files_cohorts_replace_the_classic_ones_unless_it_extends():
    assert counts(from_text("cohorts.mine.count = 3")) == {"mine": 3}
    edited = from_text('extends = "classic"\ncohorts.low = false\ncohorts.high.count = 3')
    assert counts(edited) == {"medium": 25, "high": 3}
    assert edited.cohorts["high"].skill.plain() == [0.6, 1]


def test_grades_are_edited_unless_they_are_a_whole_new_scale():
    assert list(from_text("grades.A.k = 5").grades) == list("FEDCBA")
    own = (
        "grades.tin = {up_to = 1, k = 1, differential = 1}\ngrades.gold = {k = 1, differential = 1}"
    )
    assert list(from_text(own).grades) == ["tin", "gold"]


def test_a_file_saved_on_windows_reads_the_same():
    text = 'until = 5\n[cohorts."Zürich"]\ncount = 2\n'
    assert from_text(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()) == from_text(text)
    with pytest.raises(InputError, match="save it as UTF-8"):
        from_text(text.encode("utf-16"))


def test_assignments_take_toml_values_and_bare_words():
    typed = ["game.dice=capped", "timing.game = [0, 3]", "rating.floor=none", "record.moves=false"]
    scenario = load_scenario("inflation", parse_assignments(typed))
    assert (scenario.game.dice, scenario.timing.game.plain()) == ("capped", [0, 3])
    assert (scenario.rating.floor, scenario.record.moves) == (None, False)


@pytest.mark.parametrize(
    ("agents", "shares"), [(1, [1, 0, 0]), (100, [34, 33, 33]), (1001, [334, 334, 333])]
)
def test_agents_scale_by_largest_remainder(agents, shares):
    late = {"cohorts.late": {"count": 7, "joins_at": 5}}
    assert list(counts(load_scenario("classic", late, agents=agents)).values()) == [*shares, 7]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("world.widht=3", "world.widht: unknown key; did you mean 'width'?"),
        ("wolrd.width=3", "wolrd: unknown key; did you mean 'world'?"),
        ("world=3", "world: must be a table"),
        ("world.width=wide", "world.width: must be a whole number, not 'wide'"),
        ("world.width=true", "world.width: must be a whole number"),
        ("world.width=-1", "world.width: must be greater than or equal to 1"),
        ("world.width=1000001", "world.width: must be less than or equal to 1000000"),
        ("until=nan", "until: must be a finite number"),
        ("until=1e10", "until: must be less than or equal to 1000000000"),
        ("timing.step=0", "timing.step: must be between 0.000001 and"),
        ("timing.game=nan", "timing.game: must be between 0 and"),
        ("timing.game=[2, 1]", "timing.game: a range is [low, high], but 2 is above 1"),
        ("timing.game={distribution='normal', mean=1}", "needs mean and sd"),
        ("timing.game={distribution='gauss'}", "unknown distribution 'gauss'"),
        ("cohorts.plain.skill=1.5", "cohorts.plain.skill: must be between 0 and 1"),
        ("cohorts.plian.count=3", "no such cohort; did you mean 'plain'?"),
        ("cohorts.plain.count=1000000", "the limit is 1,000,000"),
        ("cohorts.plain.arrivals={rate=5000}", "the limit is 1,000,000"),
        ("cohorts.plain.arrivals={count=2}", "cohorts.plain.arrivals: give either 'every'"),
        ("cohorts.plain.pickup=some", "cohorts.plain.pickup: must be 'worth', 'all' or 'none'"),
        ("grades.B.up_to=2000", "grades.B.up_to: must differ from that of grade C"),
        ("grades.A.up_to=3000", "the top grade must have no up_to"),
        ("items.armor.resource=armour", "items.armor.resource: no resource 'armour'; did you"),
        ("items.armor.respawn=0", "items.armor.respawn: must be greater"),
        ("items.armor.cells=[[0, 0]]", "items.armor.count: is 2, but cells lists 1"),
        ("items.powerup.cells=[[12, 0]]", "items.powerup.cells: [12, 0] is outside the world"),
        ("items.sword.resource=weapon", "items.sword.respawn: is required"),
        ("resources.armor.wear=-1", "resources.armor.wear: must be greater"),
        ("spite.archetypes.hurt.helth=0", "spite.archetypes.hurt.helth: no resource"),
        ("spite.weights.nobody=1", "spite.weights.nobody: is not one of"),
        ("until", "is not KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_named(assignment, message):
    with pytest.raises(InputError, match=re.escape(message)):
        load_scenario("arena", parse_assignments([assignment]))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("clasic", "did you mean 'classic'"),
        ("gone.toml", "cannot read gone.toml"),
        (".", "cannot read"),
    ],
)
def test_a_bad_source_is_named(source, message):
    with pytest.raises(InputError, match=message):
        load_scenario(source)


def test_without_files_no_path_is_read():
    from_text("until = 5")
    Path("club.csv").write_text("name\nAnn\n")
    with pytest.raises(InputError, match="no preset named"):
        load_scenario("world.toml", allow_files=False)
    with pytest.raises(InputError, match="file paths are not allowed"):
        load_scenario("flat", {"cohorts.players.roster": "club.csv"}, allow_files=False)


def test_a_mistyped_cohort_in_a_file_that_extends_is_refused():
    with pytest.raises(InputError, match="did you mean 'high'"):
        from_text('extends = "classic"\ncohorts.hihg.skill = 0.9')


@pytest.mark.parametrize(
    ("preset", "edits"),
    [
        ("classic", {"resources.armor.weight": 0.1}),
        ("arena", {"resources.armor": False, "items.armor": False}),
        ("growing", {"cohorts.low.arrivals": {"rate": 0.1}}),
    ],
)
def test_editing_a_loaded_scenario_is_editing_its_preset(preset, edits):
    assert load_scenario(load_scenario(preset), edits) == load_scenario(preset, edits)


@pytest.mark.parametrize("edits", [{"rating.options.a": "\udcff"}, {"cohorts.low.roster": "a\0"}])
def test_text_that_cannot_be_stored_is_refused(edits):
    with pytest.raises(InputError):
        load_scenario("classic", edits)


@pytest.mark.parametrize(
    "key, meant",
    [
        ("k", "rating.k"),
        ("K", "rating.k"),
        ("elo.k", "rating.k"),
        ("game.k", "rating.k"),
        ("window", "queue.window"),
        ("windw", "queue.window"),
        ("system", "rating.system"),
        ("strategy", "cohorts.NAME.strategy"),
        ("cohorts.low.per_loss", "cohorts.low.quitting.per_loss"),
        ("reset.keep", "changes.NAME.reset.keep"),
        ("ratings.k", "rating"),
        ("rating.sistem", "system"),
    ],
)
def test_a_near_miss_names_the_key(key, meant):
    with pytest.raises(InputError, match=f"unknown key; did you mean '{meant}'"):
        load_scenario("classic", {key: 1})
