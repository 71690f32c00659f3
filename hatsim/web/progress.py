"""What is stored of a visit so that it can go on. It holds the link's secret and the seed of the cards."""

from pathlib import Path
from secrets import token_urlsafe
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError

from hatsim.runs.folders import read_json
from hatsim.util.errors import InputError
from hatsim.util.files import write_durably
from hatsim.web.protocol import Stage

FORMAT = "hatsim-visit/1"
SECRET_BYTES = 18


class SavedMove(BaseModel):
    move: int | str
    """As its player gave it."""
    annotation: dict[str, Any] | None = None


class SavedGame(BaseModel):
    seed: int
    is_guided: bool
    moves: list[SavedMove] = []
    beats_sent: int = 0
    hints_sent: list[str] = []
    probes: list[str | None] = []
    """The person's belief, while their move is awaited."""
    belief_seconds: float | None = None


class CompletedGame(BaseModel):
    seat: int
    is_guided: bool


class Progress(BaseModel):
    format: str = FORMAT
    secret: str = Field(default_factory=lambda: token_urlsafe(SECRET_BYTES))
    step: int = 0
    stage: Stage = "welcome"
    number: int = 1
    completed: dict[int, CompletedGame] = {}
    """The games that were played to their end, by their numbers."""
    game: SavedGame | None = None

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            return cls.model_validate(read_json(path, FORMAT))
        except ValidationError as error:
            raise InputError(f"{path} is damaged: {first_problem(error)}") from None

    def save(self, path: Path) -> str:
        """Returns the JSON that it wrote."""
        text = self.model_dump_json()
        write_durably(path, text.encode())
        return text


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    field = ".".join(map(str, problem["loc"]))
    return f"{field}: {problem['msg']}" if field else problem["msg"]
