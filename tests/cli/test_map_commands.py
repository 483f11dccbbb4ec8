import re
from collections import Counter

import pytest
from rich.segment import Segment

import eloworld
from eloworld.cli.terminal.frames import MapFrames
from eloworld.cli.terminal.worldmap import WorldMap
from eloworld.history.moment import AgentAt, ItemAt, Moment
from eloworld.history.playback import Playback
from tests.support.logs import stored_log
from tests.support.terminal import in_terminal, printed


def frames_of(text):
    return re.split(r"(?m)^(?=Time )", text)[1:]


def grid_of(frame):
    return re.findall("│(.*)│", frame)


def drawn(chart, agents=(), items=(), time=0, since=0):
    agents = {n: AgentAt(n, "", "", x, y, r, 0, 0) for n, (x, y, r) in enumerate(agents, 1)}
    moment = Moment(time, agents, {item.id: item for item in items})
    return ["".join(each.text for each in row) for row in chart.draw(moment, None, since)]


@pytest.mark.slow
def test_a_frame_shows_everybody_however_crowded(cli, recorded, monkeypatch):
    monkeypatch.setattr("eloworld.cli.terminal.animation.time.sleep", pytest.fail)
    text = printed(cli("replay", 7, "--run", 1, "--speed", 100))
    assert "\x1b" not in text
    for time, frame in zip((0, 100, 200), frames_of(text), strict=True):
        ladder, grid = eloworld.standings(1, at=time), grid_of(frame)
        [me] = (row for row in ladder if row["agent_id"] == 7)
        assert grid[me["y"]][me["x"]] == "@"
        assert all(grid[row["y"]][row["x"]] in "@ABCDEF" for row in ladder)
        letters = Counter(re.findall("[A-F]", "".join(grid).upper()))
        assert letters == Counter(row["grade"] for row in ladder if row is not me)


def test_a_piped_replay_lists_every_event_of_the_followed_agent(cli, recorded):
    text = printed(cli("replay", 1, "--run", "duel", "--speed", 200))
    news = re.findall(r"(?m)[\d.]+ (beat|drew|lost to|took|rejected) ", text)
    verbs = {1: "beat", 0.5: "drew", 0: "lost to", "pickup": "took", "rejection": "rejected"}
    career = eloworld.career(1, "duel")
    assert news == [verbs.get(row["event"]) or verbs[row["points"]] for row in career]
    assert " out of spite" in text


def test_a_replay_covers_the_followed_agents_stay(cli, recorded):
    [agent] = eloworld.query(
        "select * from agents where run_id = 3 and joined_at > 1 and left_at is not null"
        " order by id limit 1"
    )
    frames = frames_of(printed(cli("replay", agent["id"], "--run", 3)))
    assert frames[0].startswith(f"Time {round(agent['joined_at'], 2):g} ")
    assert " joined" in frames[1]
    assert " retired" in frames[-1]


def test_items_are_there_just_taken_or_away():
    chart = WorldMap(eloworld.load_scenario("duel"))
    respawn = 25
    items = [
        ItemAt(n, "armor", n, 0, at) for n, at in enumerate([0, 99 + respawn, 90 + respawn, 95])
    ]
    row = drawn(chart, [(0, 0, 1200)], items, time=100, since=98)[0]
    assert row.split() == ["D+", "!", "_", "+"]


def test_a_large_world_is_scaled_to_its_corners():
    chart = WorldMap(eloworld.load_scenario("flat", {"world.width": 1001, "world.height": 999}))
    grid = drawn(chart, [(0, 0, 3000), (1000, 998, 0)])
    assert len(grid) <= 20
    assert len(grid[0]) <= 50
    assert (grid[0][0], grid[-1][-1]) == ("A", "F")


def test_grades_with_one_initial_get_letters_of_their_own():
    band = {"k": 1, "differential": 1}
    grades = {**dict.fromkeys("ABCDEF", False), "gold": band, "grey": {**band, "up_to": 0}}
    chart = WorldMap(eloworld.load_scenario("flat", {"grades": grades}))
    assert drawn(chart, [(0, 0, 1), (1, 0, -1)])[0].strip() == "AB"


@pytest.mark.parametrize("size", [(80, 24), (200, 60), (50, 12)])
@pytest.mark.parametrize("name", ["classic", "duel"])
def test_a_frame_fits_its_terminal(recorded_sqlite, name, size):
    with eloworld.open_database(recorded_sqlite) as database:
        [run] = (each for each in eloworld.list_runs(db=database) if each.name == name)
        moment = Playback(database, run, 150).moment
    news = [f"{n} lost to somebody with a long name" for n in range(100)]
    lines = MapFrames(run, (1, "山" * 99)).draw(moment, 200, 149, news, size)
    assert len(lines) <= size[1]
    assert max(map(Segment.get_line_length, lines[1:-1])) <= size[0]
    assert size[1] < 24 or any(part.text.startswith("99 lost") for line in lines for part in line)


@pytest.mark.slow
def test_watching_in_a_terminal_restores_the_screen_and_keeps_the_log():
    status, sent = in_terminal("run", "duel", "--seed", 1, "--until", 30, "--watch", "--speed", 100)
    assert status == 0
    during, after = sent.split("\x1b[?1049h")[1].split("\x1b[?1049l")
    assert "┌" in during
    assert "\x1b[?25h" in after
    assert "Time 30 of 30" in after
    eloworld.run("duel", seed=1, until=30)
    assert stored_log(None, 1) == stored_log(None, 2)


@pytest.mark.slow
def test_a_career_wraps_to_the_terminal(recorded_sqlite):
    status, sent = in_terminal("career", 1, "--run", 2, "--db", recorded_sqlite, size=(24, 70))
    assert status == 0
    page, _ = sent.split("Try next:")  # a command to paste stays on one line
    assert max(map(len, re.sub("\x1b.*?[mK]", "", page).splitlines())) in range(60, 71)
