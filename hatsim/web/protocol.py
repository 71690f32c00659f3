"""What the page and the server tell each other, as JSON. Every address is relative to a visitor's link.

| Request       | Body            | In the stage     | Answer                                           |
|---------------|-----------------|------------------|--------------------------------------------------|
| `GET state`   |                 | any              | The present `Screen`, which never has a beat     |
| `POST start`  | `StartRequest`  | welcome          | The `Screen` with a new game's first beat        |
| `POST next`   | `StepRequest`   | watching or over | The next `Screen`                                |
| `POST belief` | `BeliefRequest` | belief           | The `Screen` that asks for the move              |
| `POST move`   | `MoveRequest`   | move             | The `Screen` with the move's first beat          |
| `POST leave`  | `StepRequest`   | any, in a game   | The next welcome, if the game `may_leave`        |
| `GET advice`  |                 | move             | A list of `Advice`, if the game `has_advice`     |
| `GET ending`  |                 | any              | The `Ending` of `?game=N`, if it is in `endings` |
| `GET replay`  |                 | any              | Its replay page. N is by default the latest game |

A POST names the `step` of the screen that it answers. If the visit has moved on, as after a double click or
in a second tab, it changes nothing and is answered like `GET state`. A refusal has a status of 400 or more,
and the body `{"error": "a sentence"}`.
"""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from hatsim.core.records import MAX_MOVE_LENGTH
from hatsim.engine.controls import Panel, Standing
from hatsim.viewer.frames import FrameArea
from hatsim.web.tracking import Tracked

Stage = Literal["welcome", "watching", "belief", "move", "over", "done"]
"""A game is announced, is watched beat by beat, asks for beliefs and moves, and is over. "done" is final."""


class Notice(BaseModel):
    """A screen of plain text, such as a study's instructions."""

    title: str
    paragraphs: list[str] = []
    button: str | None = None


class GameFacts(BaseModel):
    """What stays the same during a game."""

    title: str
    seat: int
    names: list[str]
    """By seat. They say nothing of the bots."""
    rules: list[str]
    pace: float
    """The seconds for which a beat stays."""
    fades: bool
    """Whether sentences must vanish, because the game tests memory."""
    is_guided: bool
    has_advice: bool
    may_leave: bool


class TableNow(BaseModel):
    """The seat's `Scene`, in the shape that the viewer's drawing.js takes."""

    caption: str
    areas: tuple[FrameArea, ...]
    """The middle, then the seats."""
    tracked: list[Tracked]
    standing: Standing | None = None
    """The running score, if the game declares one."""


class Beat(BaseModel):
    """One thing that happened. It is sent once.

    A move can cause several. The first of several comes with the table before the move, the others with the
    table after it.
    """

    line: str
    speaker: int | None = None
    """The seat that acted."""
    event: dict[str, Any] = {}
    """The fields of the view's event, where the game names them. `shown` is a card that all saw."""
    remark: str | None = None
    """What the speaker said, such as "claims duck"."""
    aside: str | None = None
    """What the person alone is told about their own move."""
    is_turn_next: bool = False
    """Whether the next screen asks something of the person."""


class Screen(BaseModel):
    """All that the page shows."""

    step: int
    stage: Stage
    number: int
    """The game's place among the visitor's games, from 1."""
    games: int | None
    """How many there are, or None for as many as the visitor likes."""
    endings: list[int]
    """The numbers of the games whose ending and replay are served."""
    notice: Notice | None = None
    """In the stages welcome and done."""
    offers_guide: bool = False
    """Whether the welcome may be answered with `guided`."""
    game: GameFacts | None = None
    table: TableNow | None = None
    beat: Beat | None = None
    tips: list[str] = []
    """The steps of a guided game that apply now. Each is sent once."""
    controls: Panel | None = None
    """In the stages belief and move."""


class StepRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    step: int


class StartRequest(StepRequest):
    guided: bool = False


class BeliefRequest(StepRequest):
    answer: str | None = Field(max_length=MAX_MOVE_LENGTH)
    """One of the names in the controls, or None for "I don't know"."""


class MoveRequest(StepRequest):
    move: str = Field(max_length=MAX_MOVE_LENGTH)
    """As a record would name it."""
