"""The clock is SimPy's: its alarms and its pages must change nothing."""

import random

import pytest
import simpy

from eloworld import load_scenario
from eloworld.engine import clock
from eloworld.engine.matchmakers.walk import Walk
from eloworld.engine.simulation import Simulation
from eloworld.scenario.limits import TICKS_PER_UNIT
from tests.support.simulating import simulate

WORLDS = {
    "classic": {},
    "inflation": {"timing.game": 1, "timing.seek": [0, 0.3]},
    "queue": {"queue.patience": 2, "queue.window": 5},
    "churn": {"queue.wave": 0.5},
}


@pytest.mark.parametrize("page_entries", [1, 100])
@pytest.mark.parametrize("preset", WORLDS)
def test_the_log_is_that_of_one_heap(preset, page_entries, monkeypatch):
    settings = {**WORLDS[preset], "until": 40}
    with_one_heap = simulate(preset, 1, settings, agents=30)
    assert with_one_heap.games
    monkeypatch.setattr(clock, "FEW_AGENTS", 0)
    monkeypatch.setattr(clock, "PAGE_ENTRIES", page_entries)
    assert simulate(preset, 1, settings, agents=30) == with_one_heap
    assert simulate(preset, 1, settings, [0.5, 10, 17.3], agents=30) == with_one_heap


def trace_of(env, sleep, run):
    """What 40 processes see as they sleep, interrupt each other, race and share a resource."""
    trace, desk, processes = [], simpy.Resource(env, 2), []

    def live(number, rolls):
        nap = sleep()
        for _ in range(30):
            delay, deed = rolls.randrange(4) * 50_000, rolls.randrange(6)
            try:
                if deed == 0:
                    yield env.timeout(delay + 0.5 * (number % 2))
                elif deed == 1:
                    trace.append(len((yield nap(delay) | env.timeout(70_000)).events))
                elif deed == 2:
                    yield env.timeout(delay) & nap(60_000)
                elif deed == 3:
                    with desk.request() as turn:
                        yield turn
                        yield nap(delay)
                elif deed == 4 and (other := rolls.choice(processes)).is_alive:
                    if other is not env.active_process:
                        other.interrupt(number)
                else:
                    yield nap(delay)
            except simpy.Interrupt as interrupt:
                trace.append((number, "interrupted by", interrupt.cause))
            trace.append((number, deed, env.now))

    processes += [env.process(live(number, random.Random(number))) for number in range(40)]
    run()
    return trace


@pytest.mark.parametrize("in_slices", [False, True])
@pytest.mark.parametrize("agents", [75, 10_000])
def test_processes_see_what_they_would_in_a_stock_environment(agents, in_slices):
    stock, ours = simpy.Environment(), clock.Clock(0, lambda: False, agents)

    def with_timeouts():
        return lambda delay: stock.timeout(int(stock.now) + 1 + delay - stock.now)

    def with_an_alarm():
        alarm = clock.Alarm(ours, clock.SimpleNamespace())
        return lambda delay: ours.sleep(alarm, int(ours.now) + 1 + delay)

    def run_in_slices():
        while ours.run_slice(10**9, clock.BURST) < 10**9:
            pass

    expected = trace_of(stock, with_timeouts, stock.run)
    assert sum("interrupted by" in each for each in expected if type(each) is tuple) > 50
    assert trace_of(ours, with_an_alarm, run_in_slices if in_slices else ours.run) == expected


@pytest.mark.parametrize("agents", [75, 10_000])
def test_an_agent_and_a_process_beside_it_may_do_whatever_simpy_allows(agents, monkeypatch):
    seen, lives, usual_life = [], {}, Walk._live

    def live(walk, agent, alarm):
        env = walk.world.clock
        lives[agent.id] = env.active_process
        if agent.id == 1:
            yield env.timeout(5)
            seen.append(("woke", env.now))
            try:
                yield env.event()
            except simpy.Interrupt as interrupt:
                seen.append((interrupt.cause, env.now))
            with simpy.Resource(env).request() as turn:
                yield turn & (env.timeout(7) | env.timeout(9))
            seen.append(("served", env.now))
            alarm = env.sleep(alarm, env.now + 1)
        yield from usual_life(walk, agent, alarm)

    def beside(env):
        yield env.timeout(2 * TICKS_PER_UNIT)
        seen.append(("turns", simulation.log.totals.turns >= 2 * (agents - 1) * 0.9))
        lives[1].interrupt("poked")

    monkeypatch.setattr(Walk, "_live", live)
    simulation = Simulation(load_scenario("classic", agents=agents, until=2.5), 1)
    simulation.world.clock.process(beside(simulation.world.clock))
    while simulation.advance(2.5):
        pass
    poked = 2 * TICKS_PER_UNIT
    assert seen == [("woke", 5), ("turns", True), ("poked", poked), ("served", poked + 7)]
