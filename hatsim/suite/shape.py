"""What a stored summary must hold, so that a damaged one is refused when it is opened."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field

from hatsim.core.tasks import TASKS
from hatsim.engine.probing import DELAYS
from hatsim.runs.results import Estimate
from hatsim.suite.tracks import TRACKS
from hatsim.util.errors import unknown


def _known_task(name: str) -> str:
    if name not in TASKS:
        raise ValueError(unknown("task", name, TASKS))
    return name


def _known_track(name: str) -> str:
    if name not in TRACKS:
        raise ValueError(unknown("track", name, TRACKS))
    return name


TaskName = Annotated[str, AfterValidator(_known_task)]


class _Measured(Estimate):
    value: float


class _Games(BaseModel, strict=True):
    games: int = Field(ge=1)


def _all_delays(by_delay: dict[str, Any]) -> dict[str, Any]:
    if set(by_delay) != set(DELAYS):
        raise ValueError(f"the delays must be {', '.join(DELAYS)}")
    return by_delay


class _Recall(_Games):
    accuracy: _Measured | None
    by_delay: Annotated[dict[str, _Measured | None], AfterValidator(_all_delays)]
    claims: Annotated[dict[str, int], AfterValidator(_all_delays)]


class _Reader(BaseModel, strict=True):
    context: int
    score: _Measured


class _Run(_Games):
    bot: int
    memory: str | None
    is_scripted: bool
    track: Annotated[str, AfterValidator(_known_track)]
    decisions: int | None
    parameters: int | None
    has_unknown_start: bool
    declared: list[str]
    raw: _Measured
    capped: int
    substitutes: int
    games_lost_to_substitutes: int
    recall: _Recall | None = None
    reader: _Reader | None = None
    warnings: list[str] = []


class _PlayedTask(BaseModel, strict=True):
    runs: list[_Run] = Field(min_length=1)


class _Agent(BaseModel, strict=True):
    name: str
    bots: list[str]
    skipped: dict[str, str]


class EvaluationSummary(_Agent):
    """The scores and the warnings are not needed, since they are combined again from the runs."""

    tasks: dict[TaskName, _PlayedTask] = Field(min_length=1)
    unfinished: list[str]


class _OldTask(_Games):
    score: _Measured
    raw: _Measured
    slots: _Measured | None
    capped: int | None
    substitutes: int
    runs: list[_Games]


class OldSummary(_Agent):
    """An evaluation on the first suite, whose stored scores are shown as they are."""

    tasks: dict[str, _OldTask] = Field(min_length=1)
    score: Estimate | None
    warnings: list[str]


class _Entry(BaseModel, strict=True):
    format: Literal["hatsim-suite/1", "hatsim-suite/2"]


class LeaderboardSummary(BaseModel, strict=True):
    """Each agent is then checked as an evaluation of its own format."""

    agents: list[_Entry] = Field(min_length=1)
