"""The Hat Game, put together."""

from hatsim.engine.definition import EncodingOptions, GameDefinition
from hatsim.games.hat_game import VERSION, encoding, kernels, knowledge, notation, options, state, tally, view

DEFINITION = GameDefinition(
    name="hat_game",
    title="The Hat Game",
    version=VERSION,
    options=options.Options,
    encoding_options=EncodingOptions,
    kernels=kernels,
    configure=state.configure,
    action_count=state.action_count,
    notation=notation.HatGameNotation,
    view=view.HatGameView,
    slices=encoding.slices,
    truth=encoding.truth,
    scene=view.draw_scene,
    disguise=knowledge.disguise,
    statistics=tally.statistics,
    default_bots=("random", "perfect", "forgetful"),
    default_games=100,
    default_reward="score",
    score_name="Team points",
)
