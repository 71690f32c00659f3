"""The file of a study of people, `hatsim-human-study/1`."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from hatsim.people.orders import DESIGNS, ORDERS
from hatsim.studies.conditions import Conditions, conditions_of
from hatsim.studies.file_models import FileModel, explained
from hatsim.studies.values import Text, Whole, as_text
from hatsim.util.errors import InputError
from hatsim.util.parameters import one_of

MAX_PARTICIPANTS = 999
MAX_CONDITIONS = 24
MAX_GAMES = 100
MAX_PACE = 60
ONLY_CONDITION = "all"
"""The name of the condition in a study that names none."""

Prose = Annotated[Text, Field(max_length=20_000)]


class Settings(BaseModel):
    """The keys that can stand at the top of the file, and that a condition can set for itself."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    game: Text | None = None
    against: list[str] | None = None
    """The bots in the seats to the participant's left, in order. A short list repeats."""
    task: Text | None = None
    games: Whole = Field(1, ge=1, le=MAX_GAMES)
    pace: float | None = Field(None, ge=0, le=MAX_PACE)
    belief: bool = False
    advice: bool = False
    instructions: Prose = ""

    @field_validator("against", mode="before")
    @classmethod
    def _read_against(cls, given: object) -> list[str]:
        specs = given if isinstance(given, list) else [given]
        if not specs:
            raise InputError("against needs a bot")
        return [as_text(spec, "against, a bot's spec,") for spec in specs]


class HumanStudy(Settings, FileModel):
    """Who plays what. Games, options and bots are checked when `design_of` plans the conditions."""

    FORMAT = "hatsim-human-study/1"
    KIND = "study of people"

    participants: Whole = Field(ge=1, le=MAX_PARTICIPANTS)
    design: str = "within"
    order: str = "counterbalanced"
    practice: Whole = Field(0, ge=0, le=MAX_GAMES)
    guided: bool = False
    ending: bool = True
    farewell: Prose = ""
    seed: Whole | None = None
    conditions: Conditions = Field(default={ONLY_CONDITION: {}})

    @field_validator("design", mode="before")
    @classmethod
    def _read_design(cls, given: object) -> str:
        return one_of("design", given, DESIGNS)

    @field_validator("order", mode="before")
    @classmethod
    def _read_order(cls, given: object) -> str:
        return one_of("order", given, ORDERS)

    @classmethod
    def completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        if "grid" in fields:
            raise InputError("a study of people has no grid; write each cell as [conditions.NAME]")
        if "conditions" not in fields:
            return fields
        conditions = conditions_of(fields["conditions"], labels=())
        if len(conditions) > MAX_CONDITIONS:
            raise InputError(f"it has {len(conditions)} conditions, more than the limit of {MAX_CONDITIONS}")
        return fields | {"conditions": conditions}

    def settings_of(self, condition: str) -> tuple[Settings, dict[str, Any]]:
        """Returns a condition's settings and game options, with those at the top where it gives none.

        The instructions at the top open the whole study, so no condition inherits them.
        """
        inherited = Settings.model_fields.keys() - {"instructions"}
        settings = self.model_dump(include=inherited, exclude_none=True)
        options = dict(self.options)
        for key, value in self.conditions[condition].items():
            if key in Settings.model_fields:
                settings[key] = value
            elif key in HumanStudy.model_fields:
                raise InputError(f"{key} holds for the whole study; move it above the first heading")
            else:
                options[key.removeprefix("options.")] = value
        return _checked(settings), options


def _checked(settings: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(settings)
    except ValidationError as error:
        raise InputError(explained(error)) from None
