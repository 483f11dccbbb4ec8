"""Agents joining the world, cohort by cohort."""

from collections.abc import Callable
from dataclasses import dataclass
from math import log1p

from eloworld.engine.clock import Alarm, Life, Process
from eloworld.engine.matchmakers.base import Matchmaker
from eloworld.engine.world import World
from eloworld.errors import EloworldError
from eloworld.model.agent import NEVER, Agent, Traits
from eloworld.model.dice import skill_for_rating
from eloworld.scenario.limits import MAX_AGENTS, ticks
from eloworld.scenario.quantity import standard_normal
from eloworld.scenario.sections import Arrivals, RosterEntry
from eloworld.scenario.timeline import Era

UNLISTED = RosterEntry.model_construct(name="")


@dataclass(slots=True, eq=False)
class CohortEntry:
    """Where one cohort comes in, and when it next does."""

    cohort: str
    opened: bool = False
    wake: int = 0
    order: int = 0


class Population:
    def __init__(self, world: World, matchmaker: Matchmaker) -> None:
        self._world, self._matchmaker = world, matchmaker
        self.entries: list[CohortEntry] = []

    def schedule_cohorts(self) -> None:
        for name, cohort in self._world.scenario.cohorts.items():
            self.start(CohortEntry(name, wake=ticks(cohort.joins_at)))

    def with_new_entries(
        self, sleepers: list[Agent | CohortEntry], era: Era
    ) -> list[Agent | CohortEntry]:
        """The sleepers, with entries for the era's new cohorts and its altered arrivals."""
        entries = {each.cohort: each for each in sleepers if isinstance(each, CohortEntry)}
        added, dropped = [], set()
        for name, cohort in era.rules.cohorts.items():
            entry, arrivals, key = entries.get(name), cohort.arrivals, ("cohorts", name, "arrivals")
            if any(path == key[:2] for path, _, _ in era.edits):
                added.append(CohortEntry(name, wake=ticks(cohort.joins_at)))
            elif era.alters(*key) and (entry is None or entry.opened):
                keeps_rhythm = not (era.alters(*key, "every") or era.alters(*key, "rate"))
                wake = self._next_arrival(name, arrivals, era.tick) if arrivals else None
                if entry and arrivals and keeps_rhythm:
                    wake = _unless_over(entry.wake, arrivals)
                dropped.add(entry)
                added += [] if wake is None else [CohortEntry(name, opened=True, wake=wake)]
        kept = [each for each in sleepers if each not in dropped]
        # A change comes first at its time, but the founders keep the lowest ids.
        return [*added, *kept] if era.tick else [*kept, *added]

    def without_the_retired(
        self, sleepers: list[Agent | CohortEntry], now: int
    ) -> list[Agent | CohortEntry]:
        """Those whom a change has retired leave now, or as their games end."""
        retired = [agent for agent in self._world.agents.values() if agent.retired_by]
        gone = {agent for agent in retired if not agent.partner}
        for agent in retired:
            if agent in gone:
                self._matchmaker.dismiss(agent, now)
            elif agent.wake < NEVER:
                agent.wake, agent.next_turn = min(agent.wake, agent.busy_until), 0
        return [each for each in sleepers if each not in gone]

    def start(self, sleeper: Agent | CohortEntry) -> None:
        """Give a new or restored agent, or entry, its process."""
        clock, wake = self._world.clock, sleeper.wake
        alarm = Alarm(clock, sleeper)
        if isinstance(sleeper, CohortEntry):
            self.entries.append(sleeper)
            Life(clock, self._let_in(sleeper, alarm))
        else:
            Life(clock, self._matchmaker.take_in(sleeper, alarm))
        if wake < NEVER:
            clock.sleep(alarm, wake)

    def _let_in(self, entry: CohortEntry, alarm: Alarm) -> Process:
        cohort = self._world.scenario.cohorts[entry.cohort]
        arrivals = cohort.arrivals
        while True:
            now = yield alarm
            if arrivals and entry.opened:
                members = [UNLISTED] * arrivals.count
            else:
                members = [UNLISTED] * cohort.count if cohort.roster is None else cohort.roster
            entry.opened = True
            for number, member in enumerate(self._world.clock.polling(members)):
                place = number % cohort.party
                is_alone = cohort.party == 1 or (not place and number == len(members) - 1)
                self._admit(entry.cohort, member, now, None if is_alone else place)
            following = self._next_arrival(entry.cohort, arrivals, now) if arrivals else None
            if following is None:
                self.entries.remove(entry)
                return
            self._world.clock.sleep(alarm, following)

    def _next_arrival(self, cohort: str, arrivals: Arrivals, now: int) -> int | None:
        if arrivals.rate == 0:
            return None
        if arrivals.rate:
            gap = -log1p(-self._world.streams[f"arrivals/{cohort}"]()) / arrivals.rate
        else:
            gap = arrivals.every or 0
        return _unless_over(now + ticks(gap), arrivals)

    def _admit(self, cohort: str, member: RosterEntry, now: int, place: int | None) -> None:
        """`place` is that in its party, from 0."""
        world = self._world
        if len(world.agents) >= 2 * MAX_AGENTS:
            raise EloworldError(f"arrivals took the population far past {MAX_AGENTS:,} agents")
        world.log.totals.joined += 1
        agent, traits = self._draw(cohort, member, world.streams[f"population/{cohort}"], now)
        agent.party = 0 if place is None else agent.id - place
        world.admit(agent, traits)
        agent.wake = self._matchmaker.first_turn(now)
        self.start(agent)

    def _draw(
        self, name: str, member: RosterEntry, random: Callable[[], float], now: int
    ) -> tuple[Agent, Traits]:
        """Every trait takes one draw, used or not, so that changing one leaves the others be."""
        scenario, agent_id = self._world.scenario, self._world.log.totals.joined
        cohort, learning = scenario.cohorts[name], scenario.cohorts[name].learning
        x, y = int(scenario.world.width * random()), int(scenario.world.height * random())
        skill, whim = cohort.skill.at(talent := random()), cohort.whim.at(random())
        rating, games = cohort.rating.at(random()), round(cohort.games.at(random()))
        spite, longevity, pace, promise = cohort.spite.at(random()), random(), random(), random()
        if member.rating is not None:
            rating, skill = member.rating, skill_for_rating(member.rating, scenario)
        skill = skill if member.skill is None else member.skill
        to_level = 0.0 if member.level is None else member.level - skill
        if member.skill_sd:
            skill = min(max(skill + member.skill_sd * standard_normal(talent), 0.0), 1.0)
        whim = whim if member.whim is None else member.whim
        games = games if member.games is None else member.games
        retires_at = now + ticks(cohort.lifetime.at(longevity)) if cohort.lifetime else NEVER
        agent = Agent(
            agent_id, member.name or f"{name}-{agent_id}", name, cohort.strategy,
            whim, x, y, rating, games, now, retires_at,
        )  # fmt: skip
        rate, ceiling = (
            (learning.rate.at(pace), learning.ceiling.at(promise)) if learning else (0, 0)
        )
        traits = Traits(skill, skill, rating, games, x, y, rate, ceiling, spite)
        traits.activity = self._draw_activity(name, member) if scenario.queue else None
        if cohort.drift:
            traits.level, traits.drifted_at = skill + to_level, now
        return agent, traits

    def _draw_activity(self, cohort: str, member: RosterEntry) -> float | None:
        """From a stream of its own, and only if it is set, so that older runs stay as they were."""
        activity = self._world.scenario.cohorts[cohort].activity
        if activity.plain() == 1:
            return member.activity
        drawn = activity.at(self._world.streams[f"activity/{cohort}"]())
        return member.activity or drawn


def _unless_over(tick: int, arrivals: Arrivals) -> int | None:
    return None if arrivals.until is not None and tick >= ticks(arrivals.until) else tick
