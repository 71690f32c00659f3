"""The words under a plot: how to read it, and a warning where most games were ties or were capped."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from hatsim.plots.canvas import NOTE_ID, NOTE_PAD, height_of, notes_of
from hatsim.plots.labels import wrapped
from hatsim.statistics.undecided import are_most_capped, are_most_tied, mostly_capped_bots, why_tied
from hatsim.util.english import listed
from hatsim.util.shares import rough_share

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results

WARNING_COLOUR = "#B03000"
_NOTE_STYLE: dict[str, Any] = {"color": "#444444", "fontsize": 8.5, "ha": "center"}
_WARNING_STYLE: dict[str, Any] = _NOTE_STYLE | {"color": WARNING_COLOUR}
_CHARACTERS_PER_INCH = 15
_MAX_LINES = 12
_MAX_NAMED = 6


def some_of(labels: Sequence[str]) -> str:
    """Lists the first few labels, and counts the rest."""
    others = len(labels) - _MAX_NAMED
    return listed([*labels[:_MAX_NAMED], f"{others} more"] if others > 0 else labels)


def warning_about(results: Results) -> str:
    """Says why a tournament's plots may mislead and what to do. It is empty if most games were decided."""
    summary = results.summary
    statistics = results.game.statistics
    capped_bots = mostly_capped_bots(summary)
    sentences = []
    if are_most_capped(summary):
        share = rough_share(summary["capped"] / summary["games"])
        sentences.append(f"{share} of the games were capped: {statistics.why_capped}.")
    elif capped_bots:
        sentences.append(f"Most games of {some_of(capped_bots)} were capped: {statistics.why_capped}.")
    if are_most_tied(summary):
        share = rough_share(summary["tied"] / summary["games"])
        sentences.append(f"{share} of the games were ties, so this plot may mislead.")
        sentences.append(why_tied(summary, results.game.options.sides, statistics.fewer_ties))
    return " ".join(sentences)


def write_note(ax: Axes, note: str, is_warning: bool = False) -> None:
    """Writes a paragraph under the label of the x axis, or under the paragraph before it."""
    if not note:
        return
    above: Artist = (notes_of(ax) or [ax.xaxis.label])[-1]
    inches = min(ax.bbox.width / ax.figure.dpi, 6)
    text = ax.annotate(
        _paragraph(f"Warning: {note}" if is_warning else note, inches),
        (0.5, 0),
        xycoords=above,
        xytext=(0, -72 * NOTE_PAD),
        textcoords="offset points",
        va="top",
        annotation_clip=False,
        gid=NOTE_ID,
        **(_WARNING_STYLE if is_warning else _NOTE_STYLE),
    )
    _make_room(ax, height_of(text) + NOTE_PAD)


def write_figures_warning(figure: Figure, warning: str) -> Text:
    """Writes a warning at the foot of a figure of panels. The caller leaves room for it."""
    paragraph = _paragraph(warning, figure.get_figwidth() - 0.4)
    foot = figure.transFigure + ScaledTranslation(0, NOTE_PAD, figure.dpi_scale_trans)
    return figure.text(0.5, 0, paragraph, va="bottom", transform=foot, **_WARNING_STYLE)


def _paragraph(text: str, inches: float) -> str:
    return wrapped(text, max(36, int(inches * _CHARACTERS_PER_INCH)), _MAX_LINES)


def _make_room(ax: Axes, inches: float) -> None:
    """Raises the foot of the Axes, or a figure with no layout engine would cut the note off."""
    box = ax.get_position()
    taken = min(inches * ax.figure.dpi / ax.figure.bbox.height, box.height / 2)
    is_in_layout = ax.get_in_layout()
    ax.set_position((box.x0, box.y0 + taken, box.width, box.height - taken))
    ax.set_in_layout(is_in_layout)  # `set_position` would stop a layout engine from placing it.
