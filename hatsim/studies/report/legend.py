"""What each axis of a study varies, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hatsim.reports.method import distinct_values
from hatsim.studies.axes import SEED, short_labels
from hatsim.tournaments.docstrings import built_in_class

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults
    from hatsim.tournaments.results import Results

_AGAINST = "against"
_OF_THE_STUDY = {
    SEED: "It draws the deals, so a step along it shows only luck.",
    "condition": "Named sets of settings, which the study file gives.",
    _AGAINST: "The bot whose copies fill the other seats.",
}


def axes_legend(results: StudyResults) -> dict[str, str]:
    legend = {}
    for axis, values in results.summary["grid"].items():
        meaning = _meaning(axis, results.cells[0])
        legend[axis] = f"{meaning} Values: {distinct_values(short_labels(values))}.".strip()
    return legend


def _meaning(axis: str, cell: Results) -> str:
    definition = cell.game.definition
    if axis in _OF_THE_STUDY:
        return _OF_THE_STUDY[axis]
    if axis.capitalize() in definition.terms:
        return definition.terms[axis.capitalize()]
    if axis in definition.options.model_fields:
        return _sentence("An option of the game", definition.options.model_fields[axis].description)
    owner, _, parameter = axis.partition(".")
    label = cell.summary["against"] if owner == _AGAINST else owner
    if label not in cell.summary["specs"]:
        return ""
    if not parameter:
        return "The bot that plays under this label."
    settings = getattr(built_in_class(cell.summary, label), "Settings", None)
    field = getattr(settings, "model_fields", {}).get(parameter)
    whose = "the opponents" if owner == _AGAINST else owner
    return _sentence(f"A setting of {whose}", field.description if field else None)


def _sentence(kind: str, description: str | None) -> str:
    return f"{kind}: {description}." if description else f"{kind}."
