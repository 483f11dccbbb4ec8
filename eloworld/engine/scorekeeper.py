"""Every change of a rating, made and logged in one place, wherever the games come from."""

from collections.abc import Collection, Sequence
from math import fsum
from operator import sub

from eloworld.engine.records import Log
from eloworld.events import Adjustment, Game, HowPlayed, HowSeated, Row, SettingChange, TeamSeat
from eloworld.model.curve import log_loss
from eloworld.model.rating_book import Competitor, Forecast, RatingBook, SettledSide, Teams
from eloworld.scenario.overrides import dotted
from eloworld.scenario.rules import Rules
from eloworld.scenario.timeline import Era
from eloworld.scenario.toml_text import toml_value

NEUTRAL = HowPlayed._fields.index("neutral")


class Scorekeeper:
    def __init__(self, scenario: Rules, log: Log) -> None:
        self.book, self._log, self._totals = RatingBook(scenario), log, log.totals
        self._games, self._seats = log.rows[Game], log.rows[TeamSeat]

    def enrol(self, player: Competitor, time: float) -> None:
        self._totals.entry_points += player.rating
        self.book.enrol(player, time)
        self._apply_floor(player, time)

    def record_duel(
        self,
        first: Competitor,
        second: Competitor,
        points: float,
        time: float,
        how: Row,
        weight: float = 1.0,
    ) -> float:
        """Rate and log a game in which `first` took `points`. Give the points that it expected.

        `how` has the fields of `HowPlayed`. A plain tuple is much quicker to make.
        """
        totals, before, other_before = self._totals, first.rating, second.rating
        expected, k, other_k = self.book.settle(first, second, points, time, how[NEUTRAL], weight)
        totals.events += 1
        totals.games += 1
        if points == 0.5:
            totals.draws += 1
        totals.game_points += (first.rating - before) + (second.rating - other_before)
        rated = (
            totals.events, time, first.id, second.id, points, expected,
            before, first.rating, k, first.games,
            other_before, second.rating, other_k, second.games,
        )  # fmt: skip
        self._games.append(rated + how)
        if self.book.floor is not None:
            self._apply_floor(first, time)
            self._apply_floor(second, time)
        return expected

    def record_team_game(
        self,
        teams: Teams,
        ranks: Sequence[int],
        time: float,
        how: HowPlayed,
        seated: Sequence[HowSeated],
        weight: float = 1.0,
    ) -> list[SettledSide]:
        """Rate and log any game but a duel. `seated` has the players of all sides, in order."""
        totals, players = self._totals, [player for team in teams for player in team]
        befores = [player.rating for player in players]
        settled = self.book.settle_sides(teams, ranks, time, how.neutral, weight)
        totals.events += 1
        totals.games += 1
        totals.draws += ranks.count(1) > 1
        totals.team_seats += len(players)
        totals.game_points += sum(map(sub, [player.rating for player in players], befores))
        shape = len(teams), len(players)
        game = totals.events, time, how.started_at, how.accept_reason, how.neutral, *shape
        place = 0
        for number, ((team, rank, points, expected), forecasts, ks) in enumerate(settled, 1):
            side = number, rank, points, expected, *forecast_errors(forecasts)
            for player, k in zip(team, ks, strict=True):
                rated = player.id, befores[place], player.rating, k, player.games
                self._seats.append((*game, place + 1, *side, *rated, *seated[place]))
                place += 1
        for player in players if self.book.floor is not None else ():
            self._apply_floor(player, time)
        return settled

    def change(self, era: Era, players: Collection[Competitor]) -> None:
        """Begin the era for those present, who come in order of id: new rules, reset, floor."""
        log, time, reset, earlier = self._log, era.time, era.change.reset, self.book
        for key, *values in era.edits:
            old, new = (None if value is None else toml_value(value) for value in values)
            rows = log.rows[SettingChange]
            number = rows[-1][1] + 1 if rows and rows[-1][0] == time else 1
            log.add(SettingChange(time, number, era.name, dotted(key), old, new))
        if era.alters("rating") or era.alters("grades"):
            self.book = RatingBook(era.rules)
            for player in players:
                self.book.take_over(player, time, earlier)
        mean = fsum(player.rating for player in players) / max(len(players), 1)
        for player in players:
            before = player.rating
            if reset and reset.covers(before, time - (player.idle_since or 0), player.cohort):
                toward = mean if reset.toward == "mean" else reset.toward
                after = before if reset.keep == 1 else toward + reset.keep * (before - toward)
                self.set_rating(player, after, time, "reset")
            else:
                self._apply_floor(player, time)

    def set_rating(self, player: Competitor, rating: float, time: float, reason: str) -> None:
        log, before = self._log, player.rating
        self.book.set_rating(player, rating)
        self._totals.reset_points += rating - before
        log.add(Adjustment(log.next_seq(), time, player.id, reason, before, rating))
        self._apply_floor(player, time)

    def note_act(self, player: Competitor, act: str, time: float, reason: str) -> None:
        log, rating = self._log, player.rating
        log.add(Adjustment(log.next_seq(), time, player.id, reason, rating, rating, act))

    def _apply_floor(self, player: Competitor, time: float) -> None:
        before, log = player.rating, self._log
        if self.book.lift(player):
            self._totals.floor_points += player.rating - before
            log.add(Adjustment(log.next_seq(), time, player.id, "floor", before, player.rating))


def forecast_errors(forecasts: list[Forecast]) -> tuple[float | None, float | None]:
    """A side's `log_loss` and `squared_error`, as they are logged."""
    if len(forecasts) == 1:
        return None, None
    losses = sum([log_loss(*each) for each in forecasts])
    squares = sum([(points - expected) ** 2 for points, expected in forecasts])
    return losses / len(forecasts), squares / len(forecasts)
