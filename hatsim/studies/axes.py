"""What kind of values an axis of a grid has, and short labels for them."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

SEED = "seed"
_SHORT = 16
_LONGEST = 24


def is_categorical(axis: str, values: Sequence[object]) -> bool:
    """Whether nothing lies between its values, so that no line may join them."""
    return axis == SEED or any(type(value) not in (int, float) for value in values)


def text_of(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def short_labels(values: Sequence[object]) -> list[str]:
    """Distinct labels. Long values, such as the specs of checkpoints, lose the parts that they all share."""
    labels = list(map(text_of, values))
    long = {
        place: re.findall(r"""[^\s/\\,()"']+""", label)
        for place, label in enumerate(labels)
        if len(label) > _SHORT
    }
    if len(long) > 1 and max(map(len, labels)) > _LONGEST:
        shared = set.intersection(*map(set, long.values()))
        rest = {
            place: " ".join([word for word in words if word not in shared] or words[:1])
            for place, words in long.items()
        }
        ending, *others = {PurePosixPath(label).suffix for label in rest.values()}
        for place, label in rest.items():
            labels[place] = label.removesuffix(ending) if ending[1:].isalpha() and not others else label
    labels = [label if len(label) <= _LONGEST else f"{label[:9]}...{label[-12:]}" for label in labels]
    if max(Counter(labels).values(), default=1) > 1:
        return [f"{place}: {label}" for place, label in enumerate(labels, 1)]
    return labels


def short_settings(summary: Mapping[str, Any]) -> list[dict[str, str]]:
    """For each cell of a study or a sweep, the label of its value on each axis."""
    labels = {
        axis: dict(zip(map(repr, values), short_labels(values), strict=True))
        for axis, values in summary["grid"].items()
    }
    return [
        {axis: labels[axis][repr(cell["settings"][axis])] for axis in labels} for cell in summary["cells"]
    ]
