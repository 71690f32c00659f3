"""The `GameDefinition` of The Hat Game."""

from hatsim.engine.definition import GameDefinition
from hatsim.engine.full_state import CompiledState
from hatsim.engine.training import TrainingDefaults
from hatsim.games.hat_game import (
    controls,
    counters,
    encoding,
    full_state,
    highlights,
    kernels,
    knowledge,
    notation,
    options,
    state,
    terms,
    view,
)

TRAINING = TrainingDefaults(
    judge="random",
    settings={"history": 0},
    hyperparameters={
        "hidden": [64],
        "learning_rate": 0.005,
        "epochs": 2,
        "batch": 512,
        "horizon": 16,
        "reward": "score",
        "discount": 0.4,  # favours a right first guess over trying one word after another
    },
    self_play={},
)

DEFINITION = GameDefinition(
    name="hat_game",
    title="The Hat Game",
    options=options.Options,
    kernels=kernels,
    configure=state.configure,
    action_count=state.action_count,
    notation=notation.HatGameNotation,
    view=view.HatGameView,
    text=view.HatGameText,
    controls=controls.HatGameControls,
    slices=encoding.slices,
    full_state=CompiledState(full_state),
    scene=view.draw_scene,
    randomize_hidden=knowledge.randomize_hidden,
    statistics=counters.statistics,
    terms=terms.TERMS,
    highlights=highlights.HIGHLIGHTS,
    training=TRAINING,
    default_bots=("random", "perfect", "forgetful"),
    default_games=100,
    default_opponent="forgetful",
    length_option="max_turns",
    default_reward="score",
    score_name="Team points",
)
