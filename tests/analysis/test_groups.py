import subprocess
import sys

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eloworld.analysis.sampling.groups import group_of
from eloworld.history.moment import AgentAt, Moment


def groups(*cells, **options):
    agents = {n: AgentAt(n, "", "", x, y, 0, 0, 0) for n, (x, y) in enumerate(cells)}
    return list(group_of(Moment(0, agents, {}), **options).values())


def test_chains_link_and_the_largest_comes_first():
    assert groups((20, 0), (0, 0), (2, 2), (4, 0), (7, 0)) == [2, 1, 1, 1, 3]


def test_nobody_the_far_corners_and_no_reach():
    assert groups() == []
    assert groups((0, 999_999), (1, 0), (999_999, 999_999)) == [1, 2, 3]
    assert groups((0, 0), (0, 1), (0, 1), reach=0) == [2, 1, 1]


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(0, 20), st.integers(0, 12)), max_size=40), st.integers(0, 3))
def test_groups_are_the_connected_parts(cells, reach):
    graph = nx.Graph(
        (one, other)
        for one, (x, y) in enumerate(cells)
        for other, (other_x, other_y) in enumerate(cells)
        if max(abs(x - other_x), abs(y - other_y)) <= reach
    )
    parts = sorted(nx.connected_components(graph), key=lambda part: (-len(part), min(part)))
    number = {agent: n for n, part in enumerate(parts, 1) for agent in part}
    assert groups(*cells, reach=reach) == [number[agent] for agent in range(len(cells))]


@pytest.mark.slow
def test_groups_need_no_optional_extra():
    code = (
        "import sys; sys.modules.update(scipy=None, networkx=None, matplotlib=None);"
        "import eloworld.analysis.sampling.groups, eloworld.analysis.metrics.built_in"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
