"""The agents of one stretch of the log, as columns that follow its events."""

from bisect import bisect_right

import numpy as np

from eloworld.analysis.sampling.fixed_groups import FixedGroups
from eloworld.analysis.sampling.slices import Members, Slicing
from eloworld.analysis.sampling.timespan import TimeSpan
from eloworld.errors import EloworldError
from eloworld.history.log import Array, Columns
from eloworld.history.seats import Opponents
from eloworld.option_names import unless_on_page
from eloworld.scenario.rules import Rules
from eloworld.store.runs.catalog import Run, is_import

RECENT_GAMES = 50
SETTLED_WITHIN = 0.25  # of rating.scale


def is_simulated(run: Run) -> bool:
    """Of imported players, nobody knows the skills, or why they left."""
    return not is_import(run)


def has_true_ratings(run: Run) -> bool:
    return is_simulated(run) and run.settings.game.dice == "logistic"


class AgentColumns:
    """Rows are in order of id. Those who have left are dropped, so turnover costs no memory."""

    def __init__(self, run: Run, span: TimeSpan, groups: FixedGroups | None = None) -> None:
        self.run, self.span, self.has_true_ratings = run, span, has_true_ratings(run)
        eras = [era for era in run.settings.timeline.changes(0, span.end or None) if era.edits]
        self.rule_times = [era.time for era in eras]
        self._rules = [run.settings, *(era.rules for era in eras)]
        self._newcomer_games = np.array([max(r.rating.provisional_games, 1) for r in self._rules])
        self.slicing, self._groups = (
            Slicing(self._rules[-1], groups.names if groups else ()),
            groups,
        )
        self._columns: Columns = {}

    def rules_at(self, time: float) -> Rules:
        return self._rules[bisect_right(self.rule_times, time)]

    def __getitem__(self, name: str) -> Array:
        return self._columns[name]

    def admit(self, joiners: Columns) -> None:
        count = len(joiners["id"])
        eras = np.searchsorted(self.rule_times, joiners["joined_at"], side="right")
        is_new = joiners["initial_games"] < self._newcomer_games[eras]
        columns = {
            "id": joiners["id"].astype(np.int64),
            "cohort": joiners["cohort"].astype(np.intp),
            "joined_at": joiners["joined_at"],
            "left_at": np.nan_to_num(joiners["left_at"], nan=np.inf),
            "quits": joiners["quits"],
            "starting_rating": joiners["initial_rating"].copy(),  # as of the span's start
            "initial_skill": joiners["initial_skill"],
            "initial_games": joiners["initial_games"],
            "is_newcomer": is_new & (joiners["joined_at"] >= self.span.start),
            "games_ever": joiners["initial_games"].copy(),
            "games": np.zeros(count),
            "points": np.zeros(count),
            "pickups": np.zeros(count),
            "games_to_settle": np.full(count, np.nan),
            "recent_opponents": np.zeros((count, RECENT_GAMES), np.int64),  # 0 where unused
            "sampled_rating": np.full(count, np.nan),
        }
        if self._groups:
            columns["groups"] = self._groups.places_of(columns["id"], columns["joined_at"])
        for name in ("rating", "skill", "x", "y"):
            columns[name], columns[f"last_{name}"] = joiners[f"initial_{name}"], joiners[name]
        self._columns = {
            name: np.concatenate([self._columns.get(name, column[:0]), column])
            for name, column in columns.items()
        }
        if (np.diff(self["id"]) < 0).any():  # as after late games were added to an import
            order = np.argsort(self["id"])
            self._columns = {name: column[order] for name, column in self._columns.items()}

    def drop(self, gone: Array) -> None:
        if gone.any():
            self._columns = {name: column[~gone] for name, column in self._columns.items()}

    def rows(self, ids: Array) -> Array:
        rows, found = find_rows(self["id"], ids)
        if not found.all():
            run_id = self.run.id
            raise EloworldError(
                f"the log of run {run_id} is incomplete"
                + unless_on_page(f"; check it with: eloworld verify {run_id}")
            )
        return rows

    def members(self, rows: Array, ratings: Array) -> Members:
        """These agents, each in the grade of the rating given for it."""
        groups = self["groups"][rows] if self._groups else None
        return self.slicing.of(self["cohort"][rows], ratings, groups)

    def joined_by(self, time: float) -> Array:
        """As in a moment of a replay: the founders are there at time 0."""
        return np.asarray((self["joined_at"] < time) | (self["joined_at"] == 0))

    def present_at(self, time: float) -> Array:
        return np.flatnonzero(self.joined_by(time) & (self["left_at"] >= time))

    def true_ratings(self, skills: Array) -> Array:
        if not self.has_true_ratings:
            return np.full(len(skills), np.nan)
        game = self.run.settings.game
        return game.base_rating + game.skill_scale * skills

    def seats(self, logged: Columns) -> Columns:
        """Seats as they were logged, with what is known here of their agents."""
        rows, skills = self.rows(logged["agent_id"]), logged["skill"]
        strength = np.where(np.isnan(skills), self["initial_skill"][rows], skills)
        return logged | {
            "row": rows,
            "number": (logged["game"] - self["initial_games"][rows]).astype(np.int64),
            "strength": strength,  # with the kit, so only keyframes have an agent's own skill
            "skill": self["skill"][rows] if self.run.settings.resources else strength,
        }

    def meet(self, seats: Columns) -> None:
        """A game against several takes as many places among the recent opponents."""
        opponents = Opponents(seats["seq"], seats["side"])
        ones, met = opponents.ones, seats["agent_id"][opponents.others]
        firsts = (
            (seats["number"] - 1) * opponents.counts - opponents.counts.cumsum() + opponents.counts
        )
        slots = (firsts[ones] + np.arange(len(ones))) % RECENT_GAMES
        self["recent_opponents"][seats["row"][ones], slots] = met

    def play(self, seats: Columns, adjustments: Columns, pool_bias: float, rules: Rules) -> None:
        rows = seats["row"]
        self["skill"][rows] = seats["skill"]  # of repeated rows, NumPy keeps the last
        self["games_ever"][rows] = seats["game"]
        changed = np.concatenate([rows, self.rows(adjustments["agent_id"])])
        ratings = np.concatenate([seats["after"], adjustments["rating_after"]])
        order = np.argsort(np.concatenate([seats["seq"], adjustments["seq"]]), kind="stable")
        self["rating"][changed[order]] = ratings[order]
        self._notice_settling(seats, pool_bias, SETTLED_WITHIN * rules.rating.scale)

    def _notice_settling(self, seats: Columns, pool_bias: float, band: float) -> None:
        rows = seats["row"]
        if self.has_true_ratings:
            level = self.true_ratings(seats["skill"]) + pool_bias
        else:
            level = self["last_rating"][rows]
        was_near, is_near = (abs(seats[when] - level) <= band for when in ("before", "after"))
        near = (was_near | is_near) & self["is_newcomer"][rows]
        near &= np.isnan(self["games_to_settle"][rows])
        np.fmin.at(self["games_to_settle"], rows[near], (seats["number"] - was_near)[near])


def find_rows(ids: Array, wanted: Array) -> tuple[Array, Array]:
    """Where each wanted id stands among sorted ids, and whether it is there."""
    if len(ids) and ids[-1] - ids[0] == len(ids) - 1:  # no gaps, as until somebody leaves
        rows = wanted.astype(np.intp) - int(ids[0])
        return rows, (rows >= 0) & (rows < len(ids))
    rows = ids.searchsorted(wanted)
    return rows, np.concatenate([ids, [-1]])[rows] == wanted
