"""Hats, put together."""

from hatsim.engine.definition import EncodingOptions, GameDefinition
from hatsim.games.hats import VERSION, encoding, kernels, knowledge, notation, options, state, tally, view

DEFINITION = GameDefinition(
    name="hats",
    title="Hats",
    version=VERSION,
    options=options.Options,
    encoding_options=EncodingOptions,
    kernels=kernels,
    configure=state.configure,
    action_count=state.action_count,
    notation=notation.HatsNotation,
    view=view.HatsView,
    slices=encoding.slices,
    truth=encoding.truth,
    scene=view.draw_scene,
    disguise=knowledge.disguise,
    statistics=tally.statistics,
    default_bots=("random", "greedy", "perfect", "bluffer"),
    default_games=2000,
    default_memory="perfect",
    scored_at_end=True,
)
