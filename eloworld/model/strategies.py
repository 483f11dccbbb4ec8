"""Whom an agent seeks, whom it accepts, and whether it tries."""

from math import inf, nextafter

from eloworld.model.agent import Player
from eloworld.model.field import Field
from eloworld.scenario.sections import Strategies


class Strategy:
    """The climber of the slides; a subclass changes any of its four decisions.

    One instance serves every agent, so it keeps nothing on itself: what an agent must
    remember goes in `me.memory`, as numbers, text, lists and dicts with text keys.
    """

    def __init__(self, settings: Strategies) -> None:
        self.settings = settings

    def seek(self, me: Player, field: Field) -> Player | None:
        """The agent to go after this turn."""
        return field.highest(me, me.rating - me.differential, me.rating + me.differential)

    def answer(self, me: Player, challenger: Player, field: Field) -> tuple[bool, str]:
        """Whether to accept a challenge, and the reason to log."""
        if abs(challenger.rating - me.rating) < me.differential:
            return True, "differential"
        return (True, "whim") if field.random() < me.whim else (False, "differential")

    def throws(self, me: Player, opponent: Player) -> bool:
        """Whether to lose the game on purpose."""
        return False

    def quits(self, me: Player, field: Field) -> bool:
        """Whether to retire for good. Asked after each game, and after abandoning the queue."""
        return False


class Farmer(Strategy):
    """Seeks the weakest within reach."""

    def seek(self, me: Player, field: Field) -> Player | None:
        return field.lowest(me, me.rating - me.differential, me.rating + me.differential)


class Peer(Strategy):
    """Seeks the closest rating."""

    def seek(self, me: Player, field: Field) -> Player | None:
        return field.closest(me, me.rating, me.differential) if me.differential else None


class Random(Strategy):
    """Seeks anyone at any rating, afresh each turn, and accepts everyone."""

    def seek(self, me: Player, field: Field) -> Player | None:
        return field.anyone(me, -inf, inf)

    def answer(self, me: Player, challenger: Player, field: Field) -> tuple[bool, str]:
        return True, "open"


class Protector(Strategy):
    """Neither seeks nor accepts those below it, against whom a loss costs more than a win pays."""

    def seek(self, me: Player, field: Field) -> Player | None:
        too_low = nextafter(me.rating - self.settings.protector.margin, -inf)
        low = max(too_low, me.rating - me.differential)
        return field.highest(me, low, me.rating + me.differential)

    def answer(self, me: Player, challenger: Player, field: Field) -> tuple[bool, str]:
        if challenger.rating < me.rating - self.settings.protector.margin:
            return False, "protection"
        return super().answer(me, challenger, field)


class Sandbagger(Farmer):
    """In cycles: throws games to the weakest, where it sheds the most points, then climbs."""

    def seek(self, me: Player, field: Field) -> Player | None:
        return super().seek(me, field) if self._is_sinking(me) else Strategy.seek(self, me, field)

    def throws(self, me: Player, opponent: Player) -> bool:
        return self._is_sinking(me)

    def _is_sinking(self, me: Player) -> bool:
        cycle = self.settings.sandbagger
        played = me.wins + me.draws + me.losses
        return played % (cycle.throw_games + cycle.climb_games) < cycle.throw_games
