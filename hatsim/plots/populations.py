"""A population's plots: who invades whom, and the shares over time."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure

from hatsim.plots.canvas import new_figure, numbers_of, percent, place
from hatsim.plots.labels import as_text
from hatsim.plots.panels import frame, style_of
from hatsim.populations.results import PopulationData

_MAX_NUMBERED = 10


def invasions(results: PopulationData) -> Figure:
    labels, cells, is_win = results.ranking, results.summary["invasions"], results.summary["payoff"] == "win"
    numbers = np.stack([numbers_of([cells[a].get(b) for b in labels]) for a in labels], axis=1)
    values, lows, highs = numbers * (100 if is_win else 1)
    count, reach, digits = len(labels), np.nanmax(np.abs(values)) or 1, 1 if is_win else 2
    is_many = count > _MAX_NUMBERED
    figure = new_figure(max(5.2, 1.8 + 0.7 * min(count, _MAX_NUMBERED)), max(3.6, 1.4 + 0.45 * count))
    ax = figure.add_subplot()
    ax.imshow(values, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto", interpolation="nearest")
    for at in () if is_many else np.ndindex(values.shape):
        if at[0] != at[1]:
            text, is_clear = f"{values[at]:+.{digits}f}", lows[at] > 0 or highs[at] < 0
            colour = "white" if abs(values[at]) > 0.6 * reach else "black"
            ax.text(*at[::-1], text if is_clear else f"({text})", ha="center", va="center", color=colour)
    if is_many or max(map(len, labels)) > max(8, 36 // count):
        slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(range(count), as_text(labels, 40 if is_many else 24), fontsize=9, **slanted)
    else:
        ax.set_xticks(range(count), as_text(labels, 400), fontsize=9)
    ax.set_yticks(range(count), as_text(labels, 24), fontsize=9)
    ax.set(xlabel="Among copies of this bot", ylabel="One invader")
    unit = "win rate above par, in points" if is_win else "margin"
    key = "Blue invades, red is repelled." + ("" if is_many else " (Brackets): may be zero.")
    ax.set_title(f"Who invades whom: {unit}\n{key}", fontsize=10, y=1)
    place(figure, [ax])
    return figure


def shares(results: PopulationData) -> Figure:
    figure, dynamics = new_figure(6.0, 3.4), results.summary["dynamics"]
    ax = figure.add_subplot()
    for number, label in enumerate(results.ranking):
        ax.plot(dynamics["times"], dynamics["shares"][label], markevery=(3 * number, 25), **style_of(number))
    ax.set(xlabel="Time under replicator dynamics", ylim=(-0.02, 1.02), xlim=(0, dynamics["times"][-1]))
    ax.yaxis.set_major_formatter(percent)
    ax.spines[["top", "right"]].set_visible(False)
    frame(figure, [ax], 1, "Shares of the population, from equal ones", results.ranking)
    return figure


PLOTS = {"invasions": invasions, "shares": shares}
