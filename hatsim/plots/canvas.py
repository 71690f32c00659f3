"""Figures with no pyplot and so no display: their margins, and saving them.

`place` measures only the labels, once, where Matplotlib's layout engines draw the figure twice. With it the
seven plots of a default tournament take 1.3 CPU seconds to save, against 1.8 with `layout="constrained"`.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from hatsim.util.files import atomically

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
INK = "#222222"
DPI = 120
_MAX_INCHES = 40
_EDGE = 0.1
_TICKS = 0.1  # from an axis to its tick labels
_PAD = 0.06
_SAVING: dict[str, dict[str, Any]] = {
    "png": {"dpi": DPI, "pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}


Estimates = Sequence[Mapping[str, Any] | None]


def numbers_of(estimates: Estimates) -> Any:
    """The values, lows and highs, with NaN for what is missing."""
    return np.array(
        [[(estimate or {}).get(key) for estimate in estimates] for key in ("value", "low", "high")], float
    )


def percent(share: float, _: object = None) -> str:
    return f"{100 * share:zg}%"


def new_figure(width: float, height: float) -> Figure:
    figure = Figure(figsize=(min(width, _MAX_INCHES), min(height, _MAX_INCHES)), dpi=DPI)
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    return figure


def extent(artist: Artist) -> tuple[float, float]:
    """Width and height in inches."""
    box = artist.get_window_extent()
    return box.width / DPI, box.height / DPI


def _largest(artists: Iterable[Artist], side: int) -> float:
    return max((extent(artist)[side] for artist in artists), default=0)


def place(
    figure: Figure, axes: Sequence[Axes], columns: int = 1, above: float = 0, right: float = 0, gap: float = 0
) -> None:
    """Gives a grid of like Axes room for their labels, and `above` and `right` inches more.

    `gap` is more room between columns.
    """
    gap += 2 * _EDGE
    first, last, rows = axes[0], axes[-1], -(-len(axes) // columns)
    across = _largest(first.get_yticklabels(), 0) + _TICKS
    ticks = last.get_xticklabels()
    down = _largest(ticks, 1) + _TICKS
    left = _EDGE + across + (extent(first.yaxis.label)[0] + _PAD if first.get_ylabel() else 0)
    if ticks and ticks[0].get_rotation():
        left = max(left, _largest(ticks, 0) + _EDGE)
    below = down + (extent(last.xaxis.label)[1] + _PAD if last.get_xlabel() else 0)
    title = _largest((ax.title for ax in axes if ax.get_title()), 1) + _PAD
    top, right, between = _EDGE + above + title, right + 2 * _EDGE, down + title + 2 * _EDGE
    width = max((figure.get_figwidth() - left - right - gap * (columns - 1)) / columns, 2.0)
    height = max((figure.get_figheight() - top - below - _EDGE - between * (rows - 1)) / rows, 1.0)
    # The figure grows where long labels would squeeze the Axes, or a centred line would overhang.
    overhang = (_largest((first.title, last.xaxis.label), 0) - width) / 2 + _EDGE
    left, right = max(left, overhang), max(right, overhang)
    full_width = left + columns * width + gap * (columns - 1) + right
    full_height = top + rows * height + between * (rows - 1) + below + _EDGE
    figure.set_size_inches(full_width, full_height)
    figure.subplots_adjust(
        left=left / full_width,
        right=1 - right / full_width,
        top=1 - top / full_height,
        bottom=(below + _EDGE) / full_height,
        wspace=gap / width,
        hspace=between / height,
    )
    for ax in axes:  # or each draw would measure the tick labels again to place these
        ax.xaxis.set_label_coords(0.5, -(down + _PAD) / height)
        ax.yaxis.set_label_coords(-(across + _PAD) / width, 0.5)


def save(figure: Figure, path: Path) -> None:
    """Writes PNG, SVG or PDF, by the path's ending. The same figure gives the same bytes."""
    kind = path.suffix[1:]
    # Journals refuse the Type 3 fonts that are the default in PDF.
    with atomically(path) as file, matplotlib.rc_context({"pdf.fonttype": 42, "svg.hashsalt": "hatsim"}):
        figure.savefig(file, format=kind, **_SAVING[kind])
