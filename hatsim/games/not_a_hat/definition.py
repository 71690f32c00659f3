"""That's Not a Hat, put together."""

from hatsim.engine.definition import GameDefinition
from hatsim.games.not_a_hat import (
    VERSION,
    encoding,
    kernels,
    knowledge,
    notation,
    options,
    state,
    tally,
    view,
)

DEFINITION = GameDefinition(
    name="not_a_hat",
    title="That's Not a Hat",
    version=VERSION,
    options=options.Options,
    encoding_options=options.Encoding,
    kernels=kernels,
    configure=state.configure,
    action_count=state.action_count,
    notation=notation.HatNotation,
    view=view.HatView,
    slices=encoding.slices,
    truth=encoding.truth,
    scene=view.draw_scene,
    disguise=knowledge.disguise,
    statistics=tally.statistics,
    default_bots=("random", "perfect", "bluffer", "counter"),
    score_name="Penalties",
)
