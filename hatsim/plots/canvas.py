"""Figures with no pyplot and so no display: their margins, and saving them.

`place` measures only the labels, once, where Matplotlib's layout engines draw the figure twice. With it the
seven plots of a default tournament take 1.3 CPU seconds to save, against 1.8 with `layout="constrained"`.
"""

import io
import math
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from hatsim.util.files import atomically

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
INK = "#222222"
INTERVALS = "95% intervals over deals"
DPI = 120
MAX_INCHES = 40
NOTE_ID = "hatsim-note"
"""The `gid` of the paragraphs under a plot."""

# These distances are in inches.
_EDGE = 0.1  # from the figure's edge to its contents
_TICKS = 0.1  # from an axis to its tick labels
_PAD = 0.06  # before an axis's label or a title
NOTE_PAD = 0.08  # before a paragraph under a plot

_SAVING: dict[str, dict[str, Any]] = {
    "png": {"dpi": DPI, "pil_kwargs": {"compress_level": 3}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}


Estimates = Sequence[Mapping[str, Any] | None]


def numbers_of(estimates: Estimates) -> Any:
    """Returns the values, lows and highs as three rows, with NaN for what is missing."""
    rows = []
    for key in ("value", "low", "high"):
        rows.append([estimate.get(key) if estimate else None for estimate in estimates])
    return np.array(rows, float)


def percent(share: float, _: object = None) -> str:
    return f"{100 * share:zg}%"


class _SelfShowingFigure(Figure):
    """Jupyter draws a plain `Figure` only once pyplot has been used, and until then prints its name."""

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", **_SAVING["png"])
        return picture.getvalue()


def new_figure(width: float, height: float) -> Figure:
    figure = _SelfShowingFigure(figsize=(min(width, MAX_INCHES), min(height, MAX_INCHES)), dpi=DPI)
    figure.set_layout_engine("none")
    FigureCanvasAgg(figure)
    return figure


def width_of(artist: Artist) -> float:
    """Returns the width in inches."""
    return artist.get_window_extent().width / artist.figure.dpi


def height_of(artist: Artist) -> float:
    """Returns the height in inches."""
    return artist.get_window_extent().height / artist.figure.dpi


def notes_of(ax: Axes) -> list[Text]:
    return [text for text in ax.texts if text.get_gid() == NOTE_ID]


def _widest(artists: Iterable[Artist]) -> float:
    return max(map(width_of, artists), default=0)


def _tallest(artists: Iterable[Artist]) -> float:
    return max(map(height_of, artists), default=0)


def place(
    figure: Figure,
    axes: Sequence[Axes],
    columns: int = 1,
    above: float = 0,
    right: float = 0,
    gap: float = 0,
    foot: float = 0,
) -> None:
    """Gives a grid of similar Axes room for their labels.

    `above`, `right` and `gap` are further inches above the grid, to its right and between its columns.
    The figure grows by `foot` inches at the bottom, and by the height of any notes.
    """
    first = axes[0]
    last = axes[-1]
    rows = math.ceil(len(axes) / columns)

    # Measure the text.
    x_ticks = last.get_xticklabels()
    x_ticks_height = _tallest(x_ticks) + _TICKS
    y_ticks_width = _widest(first.get_yticklabels()) + _TICKS
    x_label_height = height_of(last.xaxis.label) + _PAD if last.get_xlabel() else 0
    y_label_width = width_of(first.yaxis.label) + _PAD if first.get_ylabel() else 0
    title_height = _tallest(ax.title for ax in axes if ax.get_title()) + _PAD

    foot += sum(height_of(note) + NOTE_PAD for note in notes_of(last))
    figure.set_figheight(figure.get_figheight() + foot)

    # Work out the margins, and the gaps between the Axes.
    left = _EDGE + y_ticks_width + y_label_width
    if x_ticks and x_ticks[0].get_rotation():
        left = max(left, _widest(x_ticks) + _EDGE)
    right += 2 * _EDGE
    top = _EDGE + above + title_height
    below = x_ticks_height + x_label_height + foot
    gap += 2 * _EDGE
    row_gap = x_ticks_height + title_height + 2 * _EDGE

    # The figure grows where long labels would squeeze the Axes, or a centred line would overhang.
    width = max((figure.get_figwidth() - left - right - gap * (columns - 1)) / columns, 2.0)
    height = max((figure.get_figheight() - top - below - _EDGE - row_gap * (rows - 1)) / rows, 1.0)
    overhang = (_widest([first.title, last.xaxis.label, *notes_of(last)]) - width) / 2 + _EDGE
    left = max(left, overhang)
    right = max(right, overhang)
    full_width = left + columns * width + gap * (columns - 1) + right
    full_height = top + rows * height + row_gap * (rows - 1) + below + _EDGE

    figure.set_size_inches(full_width, full_height)
    figure.subplots_adjust(
        left=left / full_width,
        right=1 - right / full_width,
        top=1 - top / full_height,
        bottom=(below + _EDGE) / full_height,
        wspace=gap / width,
        hspace=row_gap / height,
    )
    # Without fixed positions, each draw would measure the tick labels again to place these.
    for ax in axes:
        ax.xaxis.set_label_coords(0.5, -(x_ticks_height + _PAD) / height)
        ax.yaxis.set_label_coords(-(y_ticks_width + _PAD) / width, 0.5)


def save(figure: Figure, path: Path) -> None:
    """Writes PNG, SVG or PDF, by the path's ending. The same figure gives the same bytes."""
    kind = path.suffix.removeprefix(".")
    # Journals refuse the Type 3 fonts that are the default in PDF.
    with atomically(path) as file, matplotlib.rc_context({"pdf.fonttype": 42, "svg.hashsalt": "hatsim"}):
        figure.savefig(file, format=kind, **_SAVING[kind])
