"""One pass over a run's log, which takes every measure at evenly spaced times."""

from collections import deque
from dataclasses import dataclass

import numpy as np
import sqlalchemy as sa

from eloworld.analysis.cast import Cast
from eloworld.analysis.groups import find_groups
from eloworld.analysis.network import Network
from eloworld.analysis.segments import Segment, read_joiners, read_segment
from eloworld.analysis.slices import Members, Slicing, ratio
from eloworld.analysis.tallies import CareerTally, EventTally, TransitionTally
from eloworld.events import Move
from eloworld.history.log import Array, Columns, LogReader, Mark, Span
from eloworld.scenario.limits import TICKS_PER_UNIT
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, read_run, whole

STEPS = 20
# The network, and above all its communities, cost more than the rest of a sample, so they are
# measured at fewer times: every so many steps, without a crowd and with one.
CROWD = 500
NETWORK_STEPS = (1, 5)
COMMUNITY_STEPS = (10, STEPS)
MOST_IN_COMMUNITIES = 20_000  # past this, networkx's graph can take gigabytes


@dataclass(frozen=True)
class Survey:
    run: Run  # as it stood when it was read
    slicing: Slicing
    samples: dict[float, Columns]  # by time, each metric's value in each slice; NaN if undefined
    agents: Columns  # those present at the end
    calibration: Columns
    transitions: Array  # by grade left, then by grade reached
    refusals: Array  # by the slice of the one challenged, then by the challenger's


def survey(database: Database, run_id: int) -> Survey:
    with database.read() as connection:
        run = whole(read_run(connection, run_id))
        return _Surveyor(connection, run).walk()


def sample_times(end: float) -> list[float]:
    last = round(end * TICKS_PER_UNIT)
    ticks = {last * step // STEPS for step in range(STEPS)} - {last}
    return [*(tick / TICKS_PER_UNIT for tick in sorted(ticks)), end]


class _Surveyor:
    def __init__(self, connection: sa.Connection, run: Run) -> None:
        scenario = run.settings
        learns = any(cohort.learning for cohort in scenario.cohorts.values())
        self._run = run
        # With items, a game's skill includes the kit, and only keyframes have the agent's own.
        self._with_skills = learns and not scenario.resources
        self._log = LogReader(connection, run)
        self._cast = cast = Cast(run)
        self._slicing = slicing = Slicing(scenario)
        self._events = EventTally(slicing, cast)
        self._careers = CareerTally(slicing, cast)
        self._transitions = TransitionTally(slicing, cast)
        self._samples: dict[float, Columns] = {}
        self._agents: Columns = {}
        self._pool_bias = 0.0

    def walk(self) -> Survey:
        cast, end, times = self._cast, self._run.time, deque(sample_times(self._run.time))
        for span in self._log.spans():
            cast.admit(read_joiners(self._log, span))
            segment = read_segment(self._log, span, self._with_skills)
            reached = span.start.time
            while times and (times[0] < span.end.time or span.end.time == end):
                time = times.popleft()
                if reached == span.start.time > 0:
                    self._load_keyframe(span.start)
                self._follow(segment.between(reached, time))
                self._place(reached, time)
                self._samples[time] = self._sample(time)
                reached = time
            self._follow(segment.between(reached, span.end.time))
            gone = cast["left_at"] < span.end.time
            self._careers.close(gone)
            cast.drop(gone)
        return Survey(
            self._run,
            self._slicing,
            self._samples,
            self._agents,
            self._events.calibration(),
            self._transitions.matrix(),
            self._events.refusal_shares(),
        )

    def _follow(self, events: Segment) -> None:
        seats = self._cast.seats(events.games)
        self._cast.play(seats, events.adjustments, self._pool_bias)
        self._events.add_games(seats)
        self._events.add_rejections(events.rejections)
        self._events.add_pickups(events.pickups)

    def _load_keyframe(self, mark: Mark) -> None:
        cast, frame = self._cast, self._log.keyframe(mark)
        rows = cast.rows(np.array(frame.ids))
        cast["x"][rows], cast["y"][rows] = frame.xs, frame.ys
        if self._run.settings.resources:
            cast["skill"][rows] = frame.skills

    def _place(self, start: float, time: float) -> None:
        cast = self._cast
        if time == self._run.time:
            for name in ("x", "y", "skill"):
                cast[name][:] = cast[f"last_{name}"]
        else:
            moves = self._log.columns(Move, ("agent_id", "x", "y"), Span(Mark(start), Mark(time)))
            rows = cast.rows(moves["agent_id"])
            cast["x"][rows], cast["y"][rows] = moves["x"], moves["y"]

    def _sample(self, time: float) -> Columns:
        cast, is_last = self._cast, time == self._run.time
        present = cast.present_at(time)
        kept = ("id", "cohort", "rating", "initial_rating", "skill", "x", "y", "games_to_settle")
        agents = self._agents = {name: cast[name][present] for name in kept}
        agents["true_rating"] = cast.true_ratings(agents["skill"])
        members = self._slicing.of(agents["cohort"], agents["rating"])
        self._transitions.add_sample(present)
        values = {
            **_ratings(members, agents),
            **self._events.values(),
            **self._careers.values(time),
            **self._transitions.values(),
        }
        if self._run.settings.record.moves or time == 0 or is_last:
            values |= self._space(members, agents)
        step, is_crowd = STEPS if is_last else len(self._samples), len(present) > CROWD
        if step % NETWORK_STEPS[is_crowd] == 0:
            network = Network(agents["id"], cast["recent_opponents"][present])
            values |= _society(members, agents, network)
            if step % COMMUNITY_STEPS[is_crowd] == 0:
                values |= _communities(members, agents, network)
        if not np.isnan(values["rating_bias"][0]):
            self._pool_bias = values["rating_bias"][0]
        return values

    def _space(self, members: Members, agents: Columns) -> Columns:
        world, xs, ys = self._run.settings.world, agents["x"], agents["y"]
        groups = agents["group"] = find_groups(xs.astype(np.int64), ys.astype(np.int64))

        def distance_from(x: float, y: float) -> Array:
            return members.mean(np.hypot(xs - x, ys - y))

        return {
            "distance_from_centre": distance_from((world.width - 1) / 2, (world.height - 1) / 2),
            "distance_from_centroid": distance_from(members.mean(xs)[0], members.mean(ys)[0]),
            "groups": members.distinct(groups),
            "largest_group_share": members.mean(groups == 1),
        }


def _ratings(members: Members, agents: Columns) -> Columns:
    ratings = agents["rating"]
    errors = ratings - agents["true_rating"]
    bias = members.mean(errors)
    return {
        "agents": members.count(),
        "mean_rating": members.mean(ratings),
        "rating_sd": members.sd(ratings),
        "rating_drift": members.mean(ratings - agents["initial_rating"]),
        "skill_correlation": members.rank_correlation(agents["skill"], ratings),
        "rating_bias": bias,
        "rating_error": np.sqrt(members.mean(errors**2)),
        "relative_rating_error": np.sqrt(members.mean((errors - bias[0]) ** 2)),
    }


def _society(members: Members, agents: Columns, network: Network) -> Columns:
    agents["partners"], agents["social_capital"] = network.partners(), network.effective_sizes()
    return {
        "partners": members.mean(agents["partners"]),
        "partner_variety": members.mean(ratio(agents["partners"], network.recent_games())),
        "social_capital": members.mean(agents["social_capital"]),
        "rating_assortativity": network.assortativity(members, agents["rating"]),
        "cohort_assortativity": np.array([network.kind_assortativity(agents["cohort"])]),
    }


def _communities(members: Members, agents: Columns, network: Network) -> Columns:
    if network.has_ties.sum() > MOST_IN_COMMUNITIES:
        agents["community"] = np.zeros(len(network.has_ties))
        return {"communities": members.count() * np.nan, "modularity": np.array([np.nan])}
    communities = agents["community"] = network.communities()
    return {
        "communities": members[network.has_ties].distinct(communities[network.has_ties]),
        "modularity": np.array([network.modularity(communities)]),
    }
