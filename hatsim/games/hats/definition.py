"""The `GameDefinition` of Hats."""

from hatsim.engine.definition import GameDefinition
from hatsim.engine.full_state import CompiledState
from hatsim.engine.training import TrainingDefaults
from hatsim.games.hats import (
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
    wiring,
)

TRAINING = TrainingDefaults(
    judge="greedy",
    settings={"history": 0},
    hyperparameters={
        "hidden": [64, 64],
        "scorer": [32, 32],
        "learning_rate": 0.003,
        "epochs": 2,
        "batch": 512,
        "reward": "margin",
        "reward_scale": 0.1,
        "discount": 1.0,
    },
    self_play={},  # plain PPO learns Hats much faster than the recipe for mixed equilibria does
    wiring=wiring.wiring,
)

DEFINITION = GameDefinition(
    name="hats",
    title="Hats",
    options=options.Options,
    kernels=kernels,
    configure=state.configure,
    action_count=state.action_count,
    notation=notation.HatsNotation,
    view=view.HatsView,
    text=view.HatsText,
    controls=controls.HatsControls,
    slices=encoding.slices,
    full_state=CompiledState(full_state),
    scene=view.draw_scene,
    randomize_hidden=knowledge.randomize_hidden,
    statistics=counters.statistics,
    terms=terms.TERMS,
    highlights=highlights.HIGHLIGHTS,
    training=TRAINING,
    default_bots=("random", "greedy", "bluffer"),  # `perfect` is level with `bluffer`
    default_games=2000,
    default_opponent="bluffer",
    adviser="ismcts(simulations=20000)",
    default_memory="perfect",
    scored_at_end=True,
)
