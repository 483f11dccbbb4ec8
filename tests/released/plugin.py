"""A user's plugin that leans on all that docs/extending.md promises."""

import eloworld


@eloworld.register_strategy("moody")
class Moody(eloworld.Strategy):
    """Refuses whoever challenged it last, and throws every third game."""

    def seek(self, me, field):
        reach = self.settings.options["reach"]
        low, high = me.rating - me.differential, me.rating + me.differential
        if field.random() < me.whim / 4:
            return field.anyone(me, low, high)
        if field.time < 20:
            return field.closest(me, me.rating, reach)
        search = field.lowest if me.losses > me.wins + me.draws else field.highest
        return search(me, low, high)

    def answer(self, me, challenger, field):
        seen = [challenger.id, challenger.name, challenger.cohort, challenger.grade]
        if me.memory.get("last") == seen:
            me.memory["last"] = None
            return False, "grudge"
        me.memory["last"] = seen
        if (me.x + me.y + me.games) % 4 == 0:
            return True, "mood"
        return super().answer(me, challenger, field)

    def throws(self, me, opponent):
        me.memory["played"] = me.memory.get("played", 0) + 1
        return me.memory["played"] % 3 == 0


@eloworld.register_rating_system("streak")
class Streak(eloworld.RatingSystem):
    """Elo whose K grows with an agent's recent surprises."""

    def initial_state(self, player):
        return {"form": 0.0}

    def expected(self, player, opponent):
        return 0.05 + 0.9 * super().expected(player, opponent)

    def k(self, player):
        return player.grade_k * (1 + abs(player.rating_state["form"]))

    def update(self, player, opponent, points, expected):
        form = self.settings.options["decay"] * player.rating_state["form"] + points - expected
        return player.rating + self.k(player) * (points - expected), {"form": form}
