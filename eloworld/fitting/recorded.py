"""A run's games in memory, to be rated again by the engine's own code under any rules."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, pairwise, starmap
from math import isnan
from typing import Any, NamedTuple, Self

import numpy as np

from eloworld.engine.records import AgentRow
from eloworld.engine.recount import NO_SCORES, Recount
from eloworld.history.log import Array, Columns, open_log
from eloworld.history.seats import Opponents, read_seats
from eloworld.model.curve import LEAST_CHANCE
from eloworld.model.rating_book import Scorecard, Scores
from eloworld.scenario.limits import TICK
from eloworld.store.database import Database
from eloworld.store.runs.catalog import Run, is_import

# `margin` is the difference in scores in a real game of two sides, and otherwise NaN.
GAME_FIELDS = {"ended_at": np.float64, "neutral": np.bool_, "margin": np.float64}
SEAT_FIELDS = {"game": np.int32, "side": np.int32, "rank": np.int32, "agent_id": np.int32}
GAMES_AT_ONCE = 1_000


class Rerated(NamedTuple):
    forecasts: Array  # for each pair of sides, the first's expected points before the game
    cards: dict[int, Scorecard]  # everybody who joined, as they ended


class Pairs(NamedTuple):
    """Each side with every later side of its game, which is what is forecast. A duel has one."""

    games: Array  # the number of its game, from 0
    points: Array  # the first side's
    weights: Array  # how much it tells: the pairs of one race are not independent
    ones: Array  # the two sides, as places in `sides`
    others: Array


@dataclass(frozen=True)
class RecordedGames:
    agents: list[AgentRow]  # in order of id
    games: Array  # with the GAME_FIELDS
    seats: Array  # with the SEAT_FIELDS, in order of game and side
    end: float

    @classmethod
    def read(cls, database: Database, run: Run) -> Self:
        fields = ["time", "neutral", "rank", "agent_id", *["score"] * is_import(run)]
        with open_log(database, run) as log:
            return cls.of(list(log.read(AgentRow)), read_seats(log, fields, log.whole), run.time)

    @classmethod
    def of(cls, agents: list[AgentRow], columns: Columns, end: float) -> Self:
        """From columns such as `read_seats` gives."""
        is_first = np.diff(columns["seq"], prepend=-1) != 0
        seats = np.empty(len(is_first), [*SEAT_FIELDS.items()])
        for name in SEAT_FIELDS:
            seats[name] = is_first.cumsum() - 1 if name == "game" else columns[name]
        games = np.empty(is_first.sum(), [*GAME_FIELDS.items()])
        games["ended_at"] = columns["time"][is_first]
        games["neutral"] = columns["neutral"][is_first] == 1
        games["neutral"][seats["game"][seats["side"] > 2]] = True
        scores, is_last = columns.get("score", is_first * np.nan), np.roll(is_first, -1)
        margins = np.abs(scores[is_first] - scores[is_last])
        games["margin"] = np.where(seats["side"][is_last] == 2, margins, np.nan)
        return cls(agents, games, seats, end)

    def __len__(self) -> int:
        return len(self.games)

    @property
    def has_only_duels(self) -> bool:
        return len(self.seats) == 2 * len(self)

    @cached_property
    def has_scores(self) -> bool:
        return not np.isnan(self.games["margin"]).all()

    @cached_property
    def sides(self) -> tuple[Array, Array]:
        """Each side's first seat, and its size."""
        starts = np.flatnonzero(np.diff(self.seats["side"], prepend=0))
        return self.seats[starts], np.diff(starts, append=len(self.seats))

    @cached_property
    def pairs(self) -> Pairs:
        firsts, _ = self.sides
        opponents = Opponents(firsts["game"], firsts["side"])
        in_order = opponents.ones < opponents.others
        ones, others = opponents.ones[in_order], opponents.others[in_order]
        points = (1 + np.sign(firsts["rank"][others] - firsts["rank"][ones])) / 2
        # Among n equals, a side's points vary (n + 1) / 3 times as much as in separate games.
        return Pairs(firsts["game"][ones], points, 3 / (opponents.counts[ones] + 2), ones, others)

    @property
    def points(self) -> Array:
        return self.pairs.points

    def is_worth(self, duels: int) -> bool:
        """Whether it tells as much as so many duels. A race counts as five at most."""
        return bool(min(self.pairs.weights.sum(), 5 * len(self)) >= duels)

    def by_game(self, of_pairs: Array) -> Array:
        """One value for each game, with the same mean. These can be taken as independent."""
        return np.bincount(self.pairs.games, of_pairs) * (len(self) / len(of_pairs))

    def first(self, count: int) -> Self:
        """The record as it stood after this many games, at least one."""
        games, seats = self.games[:count], self.seats[self.seats["game"] < count]
        end, seated = float(games["ended_at"][-1]), set(seats["agent_id"].tolist())
        agents = [agent for agent in self.agents if agent.joined_at < end or agent.id in seated]
        return replace(self, agents=agents, games=games, seats=seats, end=end)

    def after(self, earlier: Self, cards: dict[int, Scorecard]) -> Self:
        """The rest of the record, with its time counted from the end of `earlier`.

        Those who had joined by then start from their `cards`.
        """
        games, start = self.games[len(earlier) :].copy(), earlier.end
        seats = self.seats[len(earlier.seats) :].copy()
        games["ended_at"] -= start
        seats["game"] -= len(earlier)
        agents = []
        for agent in self.agents:
            if agent.left_at is None or agent.left_at >= start:
                card = cards.get(agent.id) or agent.scorecard()
                agents.append(
                    agent._replace(
                        initial_rating=card.rating,
                        initial_games=card.games,
                        joined_at=max(agent.joined_at - start, 0),
                        left_at=None if agent.left_at is None else agent.left_at - start,
                    )
                )
        end = max(self.end - start, TICK)
        return replace(self, agents=agents, games=games, seats=seats, end=end)

    def rerate(self, recount: Recount) -> Rerated:
        """Put every player and game through a new recount."""
        cards, forecasts, played = dict[int, Scorecard](), array("d"), 0

        def games() -> Iterator[Any]:
            for start in range(0, len(self), GAMES_AT_ONCE):
                recount.log.take()  # only the forecasts are wanted
                yield from self._arguments(slice(start, start + GAMES_AT_ONCE))

        def play(count: int) -> None:
            due = islice(unplayed, count)
            if self.has_only_duels:
                forecasts.extend(starmap(recount.play, due))
            else:
                forecasts.extend(each for game in due for _, each in recount.play_sides(*game))

        unplayed = games()
        for time, is_leaving, games_before, agent in self._comings_and_goings:
            if games_before > played:
                play(games_before - played)
                played = games_before
            if is_leaving:
                recount.retire(agent.id, time)
            else:
                cards[agent.id] = agent.scorecard()
                recount.enrol(cards[agent.id], time)
        play(len(self) - played)
        recount.reach(self.end)
        return Rerated(np.array(forecasts), cards)

    def _arguments(self, games: slice) -> Iterator[tuple[Any, ...]]:
        """For the recount's `play` if all games are duels, and else for its `play_sides`."""
        settings = [self.games[name][games].tolist() for name in ("ended_at", "neutral")]
        if self.has_scores:
            settings.append(self._scores[games])
        if self.has_only_duels:
            firsts, seconds = self.seats["agent_id"].reshape(-1, 2)[games].T.tolist()
            return zip(firsts, seconds, self.points[games].tolist(), *settings, strict=True)
        return zip(*(each[games] for each in self._lineups), *settings, strict=True)

    @cached_property
    def _scores(self) -> list[Scores]:
        """Only their difference counts. Games with the same one share a tuple, to save memory."""
        margins, places = np.unique(self.games["margin"], return_inverse=True)
        unknown = NO_SCORES if self.has_only_duels else ()
        scores = [unknown if isnan(each) else (each, 0.0) for each in margins.tolist()]
        return [scores[place] for place in places.tolist()]

    @cached_property
    def _lineups(self) -> tuple[list[list[list[int]]], list[list[int]]]:
        """For each game, the ids on each of its sides; and those sides' ranks."""
        firsts, sizes = self.sides
        counts = np.bincount(firsts["game"])
        sides = _in_groups(self.seats["agent_id"].tolist(), sizes)
        return _in_groups(sides, counts), _in_groups(firsts["rank"].tolist(), counts)

    @cached_property
    def _comings_and_goings(self) -> list[tuple[float, bool, int, AgentRow]]:
        """At one time, agents join before the games and leave after them."""
        times = np.ascontiguousarray(self.games["ended_at"])
        steps = [(a.joined_at, False, int(times.searchsorted(a.joined_at)), a) for a in self.agents]
        for agent in self.agents:
            if (left := agent.left_at) is not None and left <= self.end:
                steps.append((left, True, int(times.searchsorted(left, "right")), agent))
        return sorted(steps)


def _in_groups(values: list[Any], sizes: Array) -> list[list[Any]]:
    return [values[start:end] for start, end in pairwise([0, *sizes.cumsum().tolist()])]


def log_losses(points: Array, forecasts: Array) -> Array:
    held = forecasts.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    return np.asarray(-points * np.log(held) - (1 - points) * np.log(1 - held))
