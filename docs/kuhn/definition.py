"""Kuhn poker, put together."""

from typing import Any

import numpy as np
from hatsim.games.kuhn import VERSION, kernels, text
from pydantic import Field

from hatsim.compiled.jit import Record
from hatsim.engine.definition import EncodingOptions, GameDefinition, GameOptions
from hatsim.engine.figures import Ratio, Statistics
from hatsim.engine.layout import Slice, one_hot


class Options(GameOptions):
    players: int = Field(2, ge=2, le=2)
    first: int = Field(0, ge=0, le=1)


def configure(state: Record, options: Options) -> None:
    state["table"]["first"] = options.first


def slices(*_: Any) -> list[Slice]:
    return [Slice("card", (1, kernels.CARDS)), Slice("starts"), Slice("actions", (kernels.MAX_MOVES, 2))]


def disguise(state: Record, seat: int, rng: np.random.Generator) -> None:
    [state["cards"][1 - seat]] = set(range(kernels.CARDS)) - set(state["cards"])


STATISTICS = Statistics(
    columns=lambda seats: {name: seats[name] for name in seats.dtype.names},
    figures={"first_seat_value": Ratio(("chips_as_starter",), ("starts",), is_share=False)},
    pairings={},
    plots={},
    headline={"Chips": "mean_score", "As starter": "first_seat_value"},
)

DEFINITION = GameDefinition(
    name="kuhn",
    title="Kuhn poker",
    version=VERSION,
    options=Options,
    encoding_options=EncodingOptions,
    kernels=kernels,
    configure=configure,
    action_count=lambda options, memory_on: len(text.MOVES),
    notation=text.KuhnNotation,
    view=text.KuhnView,
    slices=slices,
    truth=lambda state, options: {
        "cards": one_hot(state["cards"], kernels.CARDS),
        "actions": one_hot(state["table"]["actions"], len(text.MOVES)),
    },
    scene=text.draw_scene,
    disguise=disguise,
    statistics=lambda options: STATISTICS,
    default_bots=("random",),
    default_reward="score",
    score_name="Chips",
    scored_at_end=True,
)
