"""A study's conditions: named sets of settings, whose names make one axis of the grid."""

from collections.abc import Container, Mapping
from typing import Any

from hatsim.studies.grids import dotted_items
from hatsim.studies.values import key_of
from hatsim.util.errors import InputError, quoted, unknown

CONDITION = "condition"
"""The name of that axis."""

Conditions = dict[str, dict[str, Any]]
"""The settings of each condition, by its name."""


def conditions_of(given: object, labels: Container[str]) -> Conditions:
    """Checks conditions as a user wrote them. A setting that is one of the `labels` keeps its spelling."""
    if not isinstance(given, Mapping) or not given:
        raise InputError(f"conditions must be tables, such as [conditions.honest], not {quoted(given)}")
    conditions: Conditions = {}
    for name, table in given.items():
        if not isinstance(table, Mapping):
            raise InputError(f"conditions.{name} must be a table of settings, not {quoted(table)}")
        settings = {}
        for written, value in dotted_items(table):
            key = written if "." in written or written in labels else key_of(written)
            if key in settings:
                raise InputError(f"conditions.{name} sets {key} twice")
            settings[key] = value
        conditions[name] = settings
    return conditions


def without_settings(conditions: Conditions, keys: Container[str]) -> Conditions:
    """Takes these settings out of every condition."""
    remaining = {}
    for name, settings in conditions.items():
        remaining[name] = {key: value for key, value in settings.items() if key not in keys}
    return remaining


def spelled_out(conditions: Conditions, name: object, axes: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a cell's settings: those of the condition with this name, and those of its other axes."""
    if str(name) not in conditions:
        raise InputError(unknown("condition", name, conditions))
    settings = conditions[str(name)]
    for key in settings:
        if key in axes:
            raise InputError(f"{key} is set by a condition and is an axis of the grid; keep one of the two")
    return settings | dict(axes)
