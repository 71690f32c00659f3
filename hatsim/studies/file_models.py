"""The base of study files and sweep files: a Pydantic model with a grid, read from TOML or a dict."""

import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError

from hatsim.studies.grids import Grid, grid_of, name_of, settings_of
from hatsim.studies.values import MAX_DEPTH, Text, as_table, plain
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.text import read_text, tidy

MAX_FILE_BYTES = 2**20
_EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "string_type": "text in quotes",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "a table of keys and values",
}

CellT = TypeVar("CellT")


class FileModel(BaseModel):
    """A subclass adds its keys as fields. `read` and `parse` make one, and raise only `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True, defer_build=True)

    FORMAT: ClassVar[str]
    KIND: ClassVar[str]
    """What messages call such a file."""
    TABLES: ClassVar[tuple[str, ...]] = ("options",)
    """The fields that are tables of further keys. An override adds to these, and replaces any other."""
    ADVICE: ClassVar[str] = "The game's options go under [options]."
    """What follows the message about an unknown key."""

    title: Text | None = None
    options: dict[str, Any] = Field(default_factory=dict)
    """The game's options. A file may also give `players` at its top."""
    grid: Grid = Field(default_factory=dict)

    _path: Path | None = PrivateAttr(None)
    _text: str | None = PrivateAttr(None)

    @property
    def text(self) -> str | None:
        """The file as it was written, if there is one."""
        return self._text

    @property
    def home(self) -> Path:
        """The folder in which the files that it names are looked for first."""
        return Path() if self._path is None else self._path.parent

    @classmethod
    def read(cls, path: Path) -> Self:
        # Editors and word processors leave no-break spaces, which TOML does not take for space.
        text = read_text(path, MAX_FILE_BYTES).replace("\xa0", " ")
        try:
            table = tomllib.loads(text)
            if not table:
                raise InputError(f"the {cls.KIND} is empty")
            model = cls.parse(table)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"{path} is not TOML: {error}{_syntax_advice(text, str(error))}") from None
        except RecursionError:
            raise InputError(f"{path} is nested deeper than the limit of {MAX_DEPTH}") from None
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
        return model.with_source(path, text)

    def with_source(self, path: Path | None, text: str | None) -> Self:
        """Notes the file that a new model came from."""
        self._path = path
        self._text = text
        return self

    @classmethod
    def parse(cls, given: object) -> Self:
        """Checks a dict that has the keys of such a file."""
        fields = cls._fields_of(given)
        if "grid" in fields:
            fields["grid"] = grid_of(fields["grid"], cls.labels_in(fields))
        try:
            return cls.model_validate(cls.completed(fields))
        except ValidationError as error:
            raise InputError(explained(error)) from None

    def changed(self, values: Mapping[str, Any], without: Collection[str] = ()) -> Self:
        """Sets some fields, returns those `without` to their defaults, and checks the whole again."""
        kept = self.model_dump(exclude_unset=True, exclude=set(without))
        model = self.parse(kept | dict(values))
        return model.with_source(self._path, self._text)

    def overridden(self, overrides: Mapping[str, Any]) -> Self:
        """Applies flags or keywords, which win over the file. What they set is no longer an axis."""
        fields = self._fields_of(overrides)
        labels = self.labels_in(self.model_dump() | fields)
        # An axis that is called teams is the game's option, and not the key for mixed teams.
        fixed = set(fields) - set(labels) - {"teams"}
        for name in self.TABLES:
            prefix = "" if name == "options" else f"{name}."
            fixed |= {prefix + key for key in fields.get(name, {})}
            fields[name] = getattr(self, name) | fields.get(name, {})
        still_varied = {axis: values for axis, values in self.grid.items() if axis not in fixed}
        fields["grid"] = still_varied | grid_of(fields.get("grid", {}), labels)
        return self.changed(fields, without=self.displaced_by(fields))

    def cells(self, build: Callable[[dict[str, Any]], CellT]) -> list[CellT]:
        """Calls `build` with each cell's settings, and adds the file and the cell to its errors."""
        cells = []
        for settings in settings_of(self.grid):
            try:
                cells.append(build(settings))
            except InputError as error:
                if not settings:
                    raise
                file = "" if self._path is None else f"{self._path}: "
                raise InputError(f"{file}in the cell {name_of(settings)}: {error}") from None
        return cells

    @classmethod
    def completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Adds what some keys of the file imply for others."""
        return fields

    @classmethod
    def labels_in(cls, fields: Mapping[str, Any]) -> Collection[str]:
        """The names that the user chose and that can be axes. Unlike keys, they are never respelled."""
        return ()

    @classmethod
    def displaced_by(cls, overrides: Mapping[str, Any]) -> Collection[str]:
        """The keys of the file that cannot stand together with these overrides, and so give way."""
        return ()

    @classmethod
    def _fields_of(cls, given: object) -> dict[str, Any]:
        """Respells the keys, and checks that each is known and stands in its place."""
        fields = as_table(plain(given, f"the {cls.KIND}"), f"a {cls.KIND}")
        found_format = fields.pop("format", cls.FORMAT)
        if tidy(str(found_format)) != cls.FORMAT:
            raise InputError(f"this version reads the format {cls.FORMAT!r}, not {quoted(found_format)}")
        keys = ("format", "players", *cls.model_fields)
        for key in fields:
            if key not in keys:
                raise InputError(f"{unknown('key', key, keys)} {cls.ADVICE}")
        for name in cls.TABLES:
            if name in fields:
                fields[name] = as_table(fields[name], name)
                _refuse_misplaced(fields[name], name, keys)
        if "players" in fields:
            players = fields.pop("players")
            options = fields.setdefault("options", {})
            if options.setdefault("players", players) != players:
                raise InputError("players is given twice, at the top and under [options]")
        return fields


def _refuse_misplaced(table: Mapping[str, Any], name: str, top_keys: Collection[str]) -> None:
    """In TOML, a key that is added at the end of a file falls under its last heading."""
    also_options = ("players", "teams", "memory") if name == "options" else ()
    for key in table:
        if key in top_keys and key not in also_options:
            raise InputError(f"{key} stands under [{name}]; move it above the first heading")


def explained(error: ValidationError) -> str:
    """Words Pydantic's first complaint for someone who wrote the file, with the key and the cause."""
    fault = error.errors()[0]
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    key = ".".join(map(str, fault["loc"]))
    if fault["type"] == "missing":
        return f"{key} is required"
    expected = _EXPECTED.get(fault["type"], fault["msg"].removeprefix("Input should be "))
    if fault["type"] in ("int_type", "float_type") and isinstance(fault["input"], str):
        expected = "a number with no quotes"
    return f"{key} must be {expected}, not {quoted(fault['input'])}"


def _syntax_advice(text: str, message: str) -> str:
    """Suggests a cure for the usual slips on the line that TOML's message names."""
    line_number = re.search(r"at line (\d+)", message)
    if line_number is None:
        return ""
    line = text.split("\n")[int(line_number[1]) - 1]
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return ". Use straight quotes"
    if line.startswith("```"):
        return ". Remove the lines of backticks"
    if "\\" in line:
        return ". Put a path with backslashes in single quotes"
    if re.search(r"=\s*[^\W\d]", line):
        return ". Text goes in quotes"
    return ""
