"""What `calibrate` found out about the world that it wrote. No simulation reads this."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from eloworld.scenario.fields import Section, setting

Verdict = Literal["agrees", "disagrees", "too short"]
Losses = list[Annotated[float, Field(ge=0)]]
OPENINGS = {
    "agrees": "This world agrees with the real games about K.",
    "disagrees": "This world disagrees with the real games, so do not trust it on ratings.",
    "too short": "The history is too short to tell whether this world gives the real answer.",
}


class Check(Section):
    verdict: Verdict = Field(description="agrees, disagrees or too short")
    games: int = setting(0, "the real games on which each K was scored", ge=0)
    k: Losses = setting([], "the values of K tried")
    real: Losses = setting([], "each one's log loss on those games")
    simulated: Losses = setting([], "each one's log loss in a world fitted without them")
    untested: list[str] = setting([], "assumptions that no file of games can test")

    @model_validator(mode="after")
    def _has_a_loss_for_each_k(self) -> Self:
        if not len(self.k) == len(self.real) == len(self.simulated):
            raise ValueError("k, real and simulated must be lists of one length")
        if not self.k and self.verdict != "too short":
            raise ValueError(f"the verdict '{self.verdict}' needs k, real and simulated")
        return self

    @property
    def real_k(self) -> float | None:
        """The best on the real games."""
        return self.k[self.real.index(min(self.real))] if self.k else None

    @property
    def simulated_k(self) -> float | None:
        return self.k[self.simulated.index(min(self.simulated))] if self.k else None

    @property
    def summary(self) -> str:
        if self.simulated_k is None:
            return OPENINGS[self.verdict]
        cost = self.real[self.k.index(self.simulated_k)] - min(self.real)
        margin = f", by {cost:.4f} in log loss" if self.real_k != self.simulated_k else ""
        return (
            f"{OPENINGS[self.verdict]} Fitted without the last {self.games:,} games, it picks "
            f"K = {self.simulated_k:g}; on those games K = {self.real_k:g} did best{margin}."
        )
