"""What a stored summary of a population must hold, so that a damaged one is refused when it is opened."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field, model_validator

from hatsim.runs.results import Estimate


class _Counts(BaseModel, strict=True):
    games: int
    capped: int


class _LineUp(_Counts):
    bots: list[str]
    payoffs: dict[str, Estimate]
    folder: str


class _Bot(BaseModel, strict=True):
    share: Estimate
    gain: Estimate
    rank_mass: Estimate


class _Dynamics(BaseModel, strict=True):
    times: list[float] = Field(min_length=1)
    shares: dict[str, list[float]]


class _Options(BaseModel, strict=True):
    players: int


class PopulationSummary(BaseModel, strict=True):
    title: str | None
    game: str
    options: _Options
    seed: int
    specs: dict[str, str]
    memories: dict[str, str] = {}
    versions: dict[str, str]
    payoff: Literal["win", "margin"]
    mixes: int
    line_ups: list[_LineUp] = Field(min_length=1)
    equilibrium: dict[str, float]
    ranking: list[str] = Field(min_length=2)
    is_exact: bool
    stability: Literal["stable", "neutral", "unstable", "unknown"]
    other_equilibria: list[dict[str, float]]
    bots: dict[str, _Bot]
    capped_by_bot: dict[str, _Counts]
    invasions: dict[str, dict[str, Estimate]]
    dynamics: _Dynamics
    warnings: list[str]

    @model_validator(mode="after")
    def _has_every_bot(self) -> Self:
        tables: dict[str, dict[str, Any]] = {
            "equilibrium": self.equilibrium,
            "bots": self.bots,
            "capped_by_bot": self.capped_by_bot,
            "invasions": self.invasions,
            "dynamics.shares": self.dynamics.shares,
        }
        for name, by_label in tables.items():
            if set(by_label) != set(self.ranking):
                raise ValueError(f"{name} and ranking do not name the same bots")
        return self
