"""The `GameDefinition` of That's Not a Hat."""

from hatsim.engine.definition import GameDefinition
from hatsim.engine.training import TrainingDefaults
from hatsim.games.not_a_hat import (
    counters,
    encoding,
    highlights,
    kernels,
    knowledge,
    notation,
    options,
    state,
    view,
)

TRAINING = TrainingDefaults(
    settings={"memory": "slots(capacity=3)"}, hyperparameters={"hidden": [64, 64], "learning_rate": 0.003}
)

DEFINITION = GameDefinition(
    name="not_a_hat",
    title="That's Not a Hat",
    options=options.Options,
    encoding_options=options.Encoding,
    kernels=kernels,
    configure=state.configure,
    action_count=state.action_count,
    notation=notation.HatNotation,
    view=view.HatView,
    text=view.HatText,
    slices=encoding.slices,
    full_state=encoding.full_state,
    scene=view.draw_scene,
    randomize_hidden=knowledge.randomize_hidden,
    statistics=counters.statistics,
    highlights=highlights.HIGHLIGHTS,
    training=TRAINING,
    default_bots=("random", "perfect", "bluffer", "counter"),
    default_opponent="bluffer",
    score_name="Penalties",
    tests_memory=True,
)
