"""The `GameDefinition` of That's Not a Hat."""

from hatsim.engine.definition import Demo, GameDefinition
from hatsim.engine.full_state import CompiledState
from hatsim.games.not_a_hat import (
    controls,
    decisions,
    encoding,
    full_state,
    highlights,
    kernels,
    knowledge,
    learning,
    metrics,
    notation,
    options,
    probes,
    relative,
    state,
    terms,
    view,
)
from hatsim.memory.choice import ATTENTION, SEALING

DEMO = Demo(
    title="What memory and judgement are worth in That's Not a Hat",
    bots={
        "random": "recalls nothing, and says anything",
        "bluffer": "recalls 3 of the 5 cards in play, and invents names that give it away (par is 25%)",
        "strategist": "recalls 3 too, and refuses on the odds; it is weak among good memories",
        "careful": "recalls 3 too, never lies, and guesses names that nobody can rule out",
        "attentive(capacity=2)": "recalls only 2, but the 2 that will reach it soonest",
        "attentive": "recalls the nearest 3, which is almost as good as recalling all",
        "perfect": "recalls every card",
    },
    against="bluffer",
    games=10_000,
)

DEFINITION = GameDefinition(
    name="not_a_hat",
    title="That's Not a Hat",
    options=options.Options,
    encoding_options=options.Encoding,
    kernels=kernels,
    configure=state.configure,
    action_count=state.action_count,
    relative_actions=relative.action_names,
    hidden_card_count=learning.card_count,
    notation=notation.HatNotation,
    view=view.HatView,
    text=view.HatText,
    controls=controls.HatControls,
    slices=encoding.slices,
    full_state=CompiledState(full_state),
    scene=view.draw_scene,
    randomize_hidden=knowledge.randomize_hidden,
    statistics=metrics.statistics,
    decision_facts=decisions.DECISION_FACTS,
    probing=probes.PROBING,
    terms=terms.TERMS,
    highlights=highlights.HIGHLIGHTS,
    training=learning.TRAINING,
    default_bots=("perfect", "strategist", "counter", "bluffer"),  # `random` would end each game in a tie
    default_opponent="bluffer",
    length_option="length",
    stalling_bot="perfect",
    demo=DEMO,
    memory_features=(SEALING, ATTENTION),
    score_name="Penalties",
    tests_memory=True,
)
