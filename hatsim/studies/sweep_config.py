"""The sweep file, `hatsim-sweep/1`: the flags of `hatsim train`, and a grid over them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hatsim.core.registry import DEFAULT_GAME, find_game
from hatsim.core.tasks import find_task
from hatsim.studies.cells import with_files_beside
from hatsim.studies.config_files import (
    as_table,
    as_text,
    as_whole,
    beside,
    check_values,
    grid_of,
    key_of,
    read_config,
    with_value,
)
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.text import tidy

FORMAT = "hatsim-sweep/1"
_NUMBERS = ("steps", "evaluations", "evaluation_games", "final_games", "seed", "seeds", "workers")
_TEXTS = ("title", "task", "game", "partner", "network", "start", "device")
_SPECS = ("memory", "against", "judge")
_KEYS = ("format", "players", *_NUMBERS, *_TEXTS, *_SPECS, "options", "tune", "grid")
_AXES = ("task", "network", "steps", "start", *_SPECS)


def read_sweep(path: Path) -> dict[str, Any]:
    """The flags that the file gives, with `config` for its text and `home` for its folder."""
    flags, text = read_config(path, "sweep", _parsed)
    return flags | {"config": text, "home": path.parent}


def _parsed(given: object) -> dict[str, Any]:
    check_values(given, "the sweep", 0)
    flags = as_table(given, "a sweep")
    if tidy(str(found := flags.pop("format", FORMAT))) != FORMAT:
        raise InputError(f"this version reads the format {FORMAT!r}, not {quoted(found)}")
    for key, value in flags.items():
        if key not in _KEYS:
            raise InputError(
                f"{unknown('key', key, _KEYS)} The game's options go under [options], and hyperparameters "
                "under [tune]."
            )
        if key in _NUMBERS and isinstance(value, str):
            raise InputError(f"{key} must be a number with no quotes, not {quoted(value)}")
        flags[key] = as_text(value, key) if key in _TEXTS else as_whole(value)
    options, tune = (as_table(flags.get(key, {}), key) for key in ("options", "tune"))
    for key in (set(options) | set(tune)) & set(_KEYS) - {"players"}:
        raise InputError(f"{key} stands under a heading; move it above the first")
    if "players" in flags and options.setdefault("players", flags["players"]) != flags.pop("players"):
        raise InputError("players is given twice, at the top and under [options]")
    return flags | {"options": options, "tune": tune, "grid": flags.get("grid", {})}


def overridden(flags: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """What `given` sets is no longer an axis of the file's grid."""
    options, tune = given.get("options", {}), given.get("tune", {})
    fixed = {*given, *options, *(f"tune.{name}" for name in tune)}
    grid = {axis: values for axis, values in grid_of(flags.get("grid", {})).items() if axis not in fixed}
    tables = {key: {**flags.get(key, {}), **given.get(key, {})} for key in ("options", "tune")}
    return {**flags, **given, **tables, "grid": grid | grid_of(given.get("grid", {}))}


def _with_task(flags: dict[str, Any]) -> dict[str, Any]:
    """A task fixes the table. Training may meet other opponents, but not its held-out partner."""
    task = find_task(flags["task"])
    fixed = set(find_game(task.game).options.model_fields) | {"game", "memory", "partner"}
    for name in sorted(fixed & {*flags, *flags["options"]}):
        raise InputError(f"the task {task.name} fixes {name}, so leave that out")
    tables = {key: {**task.training.get(key, {}), **flags[key]} for key in ("options", "tune")}
    tables["options"] |= task.options
    usual = {"against": task.opponent, "judge": task.opponent, "partner": task.training_partner}
    defaults = {} if flags["tune"].get("recurrent") else task.training
    return {**usual, **defaults, **flags, **tables, "game": task.game, "memory": task.memory}


def flags_of_cell(flags: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """The flags of one run, with `memory`, `against` and `judge` as lists."""
    own = dict(flags) | {axis: as_whole(value) for axis, value in settings.items() if axis in _AXES}
    own = _with_task(own) if "task" in own else own
    options, tune = dict(own["options"]), dict(own["tune"])
    definition = find_game(own.setdefault("game", DEFAULT_GAME))
    if "memory" in options and own.setdefault("memory", options["memory"]) != options.pop("memory"):
        raise InputError("memory is given twice")
    own.setdefault("memory", definition.training.settings.get("memory", []))
    for key in _SPECS:
        given = own.get(key, [])
        listed = given if isinstance(given, list | tuple) else [given]
        own[key] = [as_text(spec, f"{key}, a spec,") for spec in listed]
    pinned = {name: options.pop(name) for name in list(options) if "." in name}
    for axis, value in (pinned | {axis: settings[axis] for axis in settings if axis not in _AXES}).items():
        head, *path = axis.split(".")
        if key_of(head) == "tune" and len(path) == 1:
            tune[key_of(path[0])] = value
        elif key_of(head) in _SPECS and path:
            if not own[key_of(head)]:
                raise InputError(f"to vary {axis}, give {head} a spec")
            own[key_of(head)] = [with_value(spec, path, value) for spec in own[key_of(head)]]
        elif path or axis in set(_KEYS) - {"players"}:
            raise InputError(
                f"{axis} cannot be varied; an axis is an option, tune.NAME or one of {', '.join(_AXES)}"
            )
        else:
            options[axis] = value
    if home := own.get("home"):
        for key in ("against", "judge"):
            own[key] = [with_files_beside(home, definition.name, spec) for spec in own[key]]
        if own.get("partner"):
            own["partner"] = with_files_beside(home, definition.name, own["partner"])
        if ":" in str(own.get("network")):
            own["network"] = with_files_beside(home, definition.name, own["network"])
        if "start" in own:
            own["start"] = beside(home, str(own["start"]))
    return own | {"game": definition.name, "options": options, "tune": tune}
