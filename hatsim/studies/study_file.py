"""The study file, `hatsim-study/1`."""

from collections.abc import Collection, Mapping
from typing import Any, Self

from pydantic import BaseModel, Field, field_validator, model_validator

from hatsim.core.registry import DEFAULT_GAME
from hatsim.studies.conditions import CONDITION, Conditions, conditions_of, without_settings
from hatsim.studies.file_models import FileModel
from hatsim.studies.values import Text, Whole, as_table, as_text
from hatsim.tournaments.entrants import MAX_BOTS
from hatsim.tournaments.planning import check_precision
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.parameters import whole_number
from hatsim.util.text import tidy

REST = "rest"


class Entry(BaseModel, frozen=True, defer_build=True):
    """A bot with a label in a study."""

    spec: str
    copies: int | str = 1
    """A count, or `REST` to fill the sides that the other bots leave."""


class Study(FileModel):
    """A tournament, or a grid of them. Options and specs are checked when `cells_of` plans each cell."""

    FORMAT = "hatsim-study/1"
    KIND = "study"

    game: Text = DEFAULT_GAME
    games: Whole | None = None
    precision: float | None = None
    seed: Whole = 0
    move_seconds: float | None = None
    workers: Whole = 1
    bots: dict[str, Entry] | list[str] | None = None
    against: Text | None = None
    memory: Text | None = None
    """A memory model for every entrant."""
    teams: Any = None
    conditions: Conditions = Field(default_factory=dict)
    figures: list[Text] = Field(default_factory=list)
    """The metrics that the study is about, if they are not the win rates."""

    @field_validator("bots", mode="before")
    @classmethod
    def _read_bots(cls, given: object) -> dict[str, Entry] | list[str]:
        if isinstance(given, list):
            return [as_text(spec, "each of bots") for spec in given]
        if isinstance(given, Mapping):
            return {label: _entry(f"bots.{label}", bot) for label, bot in given.items()}
        raise InputError(f"bots must be a list of specs or a table of named ones, not {quoted(given)}")

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.precision is not None:
            if self.games is not None:
                raise InputError("give games or precision, not both")
            check_precision(self.precision)
        return self

    def overridden(self, overrides: Mapping[str, Any]) -> Self:
        """What an override sets is no longer set by a condition either."""
        study = super().overridden(overrides)
        if not study.conditions:
            return study
        fields = self._fields_of(overrides)
        fixed = {*fields.get("options", {}), *(fields.keys() & {"seed", "against", "memory"})}
        return study.changed({"conditions": without_settings(study.conditions, fixed)})

    @classmethod
    def completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """The conditions are the grid's first axis, unless the grid or an option chooses among them."""
        if "conditions" not in fields:
            return fields
        labels = cls.labels_in(fields)
        if CONDITION in labels:
            raise InputError(f"a bot cannot be called {CONDITION} in a study that has conditions")
        conditions = conditions_of(fields["conditions"], labels)
        grid = fields.get("grid", {})
        if CONDITION not in grid and CONDITION not in fields.get("options", {}):
            grid = {CONDITION: list(conditions)} | grid
        return fields | {"conditions": conditions, "grid": grid}

    @classmethod
    def labels_in(cls, fields: Mapping[str, Any]) -> Collection[str]:
        bots = fields.get("bots")
        if not isinstance(bots, list | dict):
            return ()
        return [str(label).strip() if isinstance(bots, list) else label for label in bots]

    @classmethod
    def displaced_by(cls, overrides: Mapping[str, Any]) -> Collection[str]:
        sizes = ("games", "precision")
        return sizes if any(key in overrides for key in sizes) else ()


def _entry(key: str, given: object) -> Entry:
    if not isinstance(given, Mapping):
        return Entry(spec=as_text(given, f"{key}, a bot's spec,"))
    table = as_table(given, key)
    for name in table:
        if name not in Entry.model_fields:
            raise InputError(f"{key}: {unknown('key', name, Entry.model_fields)} Parameters go in the spec.")
    spec = as_text(table.get("spec"), f"{key}.spec")
    copies = table.get("copies", 1)
    if tidy(str(copies)) == REST:
        return Entry(spec=spec, copies=REST)
    return Entry(spec=spec, copies=whole_number(f"{key}.copies", copies, 1, MAX_BOTS))
