"""The flags of `hatsim train`. A sweep file, `hatsim-sweep/1`, has the same keys."""

from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from hatsim import InputError
from hatsim.sdk import quoted
from hatsim.sdk.agents import make_setup, whole_number
from hatsim.sdk.sweeps import (
    DEFAULT_GAME,
    MAX_SEEDS,
    FileModel,
    Text,
    Whole,
    find_task,
    key_of,
    located,
    with_files_located,
    with_value,
)

SELF = "self"
"""The judge that is no bot: the policy plays among copies of itself."""
SPEC_FLAGS = ("memory", "against", "judge")
VARIABLE_FLAGS = ("task", "network", "core", "steps", "start", *SPEC_FLAGS)
"""The flags that can be an axis of a grid."""


def _between(low: int, high: int) -> AfterValidator:
    def check(value: int, info: ValidationInfo) -> int:
        return whole_number(str(info.field_name), value, low, high)

    return AfterValidator(check)


def _as_specs(given: object, info: ValidationInfo) -> list[Any]:
    specs = given if isinstance(given, list) else [given]
    for spec in specs:
        if not isinstance(spec, str):
            raise InputError(f"{info.field_name}, a spec, must be text in quotes, not {quoted(spec)}")
    return specs


Specs = Annotated[list[Text], BeforeValidator(_as_specs)]
"""One spec, or a list of them."""
Games = Annotated[Whole, _between(1, 10**9)]


class TrainFlags(FileModel):
    """What to train. `docs/reference/training.md` describes each flag, and those that are inherited."""

    FORMAT = "hatsim-sweep/1"
    KIND = "sweep"
    TABLES = ("options", "tune")
    ADVICE = "The game's options go under [options], and hyperparameters under [tune]."

    game: Text = DEFAULT_GAME
    task: Text | None = None
    memory: Specs = Field(default_factory=list)
    against: Specs = Field(default_factory=list)
    partner: Text | None = None
    network: Text = "mlp"
    core: Text | None = None
    tune: dict[str, Any] = Field(default_factory=dict)
    steps: Annotated[Whole, _between(1, 10**12)] | None = None
    start: Text | None = None
    judge: Specs = Field(default_factory=list)
    evaluations: Annotated[Whole, _between(1, 10_000)] = 10
    evaluation_games: Games = 1000
    final_games: Games | None = None
    snapshots: bool = True
    device: Text = "cpu"
    seed: Annotated[Whole, _between(0, 2**62)] = 0
    seeds: Annotated[Whole, _between(1, MAX_SEEDS)] | None = None
    workers: Whole = 1

    @classmethod
    def from_keywords(
        cls, keywords: Mapping[str, Any], options: Mapping[str, Any], file: str | PathLike[str] | None
    ) -> "TrainFlags":
        """Checks the flags of a command or a call, which override those of a sweep file."""
        given = _without_absent(keywords) | {"options": _without_absent(options)}
        if file is None:
            return cls.parse(given)
        return cls.read(Path(file)).overridden(given)

    @property
    def is_sweep(self) -> bool:
        return bool(self.grid) or self.seeds is not None

    def for_cell(self, settings: Mapping[str, Any]) -> "TrainFlags":
        """Gives the flags of one run: with a cell's value of each axis, and with all that a task fixes."""
        options = {name: value for name, value in self.options.items() if "." not in name}
        dotted_options = {name: value for name, value in self.options.items() if "." in name}
        tune = dict(self.tune)
        varied_flags = {}
        spec_arguments = {}
        for axis, value in (dotted_options | dict(settings)).items():
            first_word, *path = axis.split(".")
            name = key_of(first_word)
            if name == "tune" and len(path) == 1:
                tune[key_of(path[0])] = value
            elif name in SPEC_FLAGS and path:
                spec_arguments[name, *path] = value
            elif axis in VARIABLE_FLAGS:
                varied_flags[axis] = value
            elif path or axis in type(self).model_fields:
                axes = ", ".join(VARIABLE_FLAGS)
                raise InputError(f"{axis} cannot be varied; an axis is an option, tune.NAME or one of {axes}")
            else:
                options[axis] = value
        if "memory" in options:
            memory = options.pop("memory")
            is_also_a_flag = "memory" in varied_flags or self.memory
            if is_also_a_flag and self.memory not in (memory, [memory]):
                raise InputError("memory is given twice")
            varied_flags.setdefault("memory", memory)

        flags: TrainFlags = self.changed(varied_flags | {"options": options, "tune": tune}, without=["grid"])
        if flags.task is not None:
            flags = _with_task(flags, flags.task, varied_specs={name for name, *_ in spec_arguments})
        flags = _with_game_defaults(flags)
        for (name, *path), value in spec_arguments.items():
            flags = _with_spec_argument(flags, name, path, value)
        return flags if self.text is None else _with_files_located(flags)


def _without_absent(values: Mapping[str, Any]) -> dict[str, Any]:
    """Drops what is None, and spells paths as text, as a file would."""
    given = {}
    for name, value in values.items():
        if value is not None:
            given[name] = fspath(value) if isinstance(value, PathLike) else value
    return given


def _with_task(flags: TrainFlags, name: str, varied_specs: set[str]) -> TrainFlags:
    """A task fixes the table. Training may meet other opponents, but not its held-out partner."""
    task = find_task(name)
    fixed = {"game", "memory", "partner", *make_setup(task.game, {}).definition.options.model_fields}
    given = {*flags.model_fields_set, *flags.options, *varied_specs}
    if fixed & given:
        raise InputError(f"the task {task.name} fixes {min(fixed & given)}, so leave that out")

    defaults = {"against": task.opponent, "judge": task.opponent, **task.training}
    values = {flag: value for flag, value in defaults.items() if flag not in flags.model_fields_set}
    values["options"] = {**task.training.get("options", {}), **flags.options, **task.options}
    values["tune"] = {"reward": task.reward, **task.training.get("tune", {}), **flags.tune}
    values["game"] = task.game
    values["memory"] = task.memory
    if task.training_partner is not None:
        values["partner"] = task.training_partner
    return flags.changed(values)


def _with_game_defaults(flags: TrainFlags) -> TrainFlags:
    definition = make_setup(flags.game, {}).definition
    memory = flags.memory or definition.training.settings.get("memory", [])
    return flags.changed({"game": definition.name, "memory": memory})


def _with_spec_argument(flags: TrainFlags, name: str, path: list[str], value: object) -> TrainFlags:
    specs = getattr(flags, name)
    if not set(specs) - {SELF}:
        raise InputError(f"to vary {'.'.join([name, *path])}, give {name} a spec")
    return flags.changed({name: [spec if spec == SELF else with_value(spec, path, value) for spec in specs]})


def _with_files_located(flags: TrainFlags) -> TrainFlags:
    """The files that a sweep file names are looked for in its own folder first."""

    def locate(spec: str) -> str:
        return spec if spec == SELF else with_files_located(flags.home, flags.game, spec)

    values: dict[str, Any] = {
        "against": [locate(spec) for spec in flags.against],
        "judge": [locate(spec) for spec in flags.judge],
    }
    if flags.partner:
        values["partner"] = locate(flags.partner)
    if ":" in flags.network:
        values["network"] = locate(flags.network)
    if flags.core and ":" in flags.core:
        values["core"] = locate(flags.core)
    if flags.start:
        values["start"] = located(flags.home, flags.start)
    return flags.changed(values)
