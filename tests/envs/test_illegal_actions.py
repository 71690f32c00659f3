import gymnasium
import numpy as np
import pytest
from test_gymnasium import InPython

import hatsim

ID = "hatsim/Hats-v0"
WRONG_TYPES = [float, np.float32, lambda a: np.array([a]), lambda a: [a], lambda a: hatsim.Decision(float(a))]


@pytest.mark.parametrize("on_illegal", ["raise", "substitute", "forfeit"])
@pytest.mark.parametrize("form", WRONG_TYPES)
def test_a_legal_action_of_the_wrong_type_raises_and_nothing_moves(form, on_illegal):
    single = gymnasium.make(ID, on_illegal=on_illegal, seat=0).unwrapped
    turns, parallel = (make("hats", on_illegal=on_illegal) for make in (hatsim.env, hatsim.parallel_env))
    for env in (single, turns, parallel):
        env.reset(seed=1)
        before, action = env.game.to_record(), form(env.game.legal_actions()[0])
        mover, waiter = (f"player_{(env.game.to_move + step) % env.game.players}" for step in (0, 1))
        waits = {mover: env.game.legal_actions()[0], waiter: form(0)}
        for given in [{mover: action}, {mover: action, waiter: 1}, waits] if env is parallel else [action]:
            with pytest.raises(hatsim.IllegalMoveError, match=r"int\(action\)"):
                env.step(given)
        assert env.game.to_record() == before
        assert not env.game.is_over
        assert not any(env._table.illegal_moves)


def driver(kind, on_illegal="substitute"):
    """A function that plays one move at every table, legal or not."""
    settings = {"on_illegal": on_illegal, "players": 2}
    if kind == "batch":
        env = hatsim.batch_env("hats", 2, **settings)
        env.reset(seed=0)
        return lambda is_legal: env.step(env.sample_actions() * is_legal)
    if kind in ("vector", "python vector"):
        env = gymnasium.make_vec(ID, 2, opponents="random" if kind == "vector" else InPython, **settings)
        env.reset(seed=0)
        return lambda is_legal: env.step(env.action_masks().argmax(axis=1) * is_legal)
    makers = {"single": lambda _, **more: gymnasium.make(ID, **more).unwrapped}
    env = (makers | {"aec": hatsim.env, "parallel": hatsim.parallel_env})[kind]("hats", **settings)
    env.reset(seed=0)

    def step(is_legal):
        action = env.game.sample_action() * is_legal
        env.step({f"player_{env.game.to_move}": action} if kind == "parallel" else action)
        if env.game.is_over:
            env.reset()

    return step


every_kind = pytest.mark.parametrize(
    "kind", ["single", "aec", "parallel", "batch", "vector", "python vector"]
)


@every_kind
def test_one_warning_when_most_moves_are_substituted_even_after_many_legal_ones(kind):
    step = driver(kind)
    for move in range(300):  # a quarter are illegal, and a warning would fail the test
        step(move % 4 > 0)
    with pytest.warns(hatsim.HatsimWarning, match="many of the recent actions were illegal") as caught:
        [step(move % 3 == 0) for move in range(150)]
    assert len(caught) == 1


@every_kind
def test_a_refusal_names_on_illegal(kind):
    with pytest.raises(hatsim.IllegalMoveError, match=r"cannot wait \(noop\)\. .*on_illegal='substitute'"):
        driver(kind, "raise")(False)


def test_the_ignored_action_after_a_games_end_is_no_substitute():
    tables = gymnasium.make_vec(ID, 64, max_episode_steps=1)
    tables.reset(seed=0)
    for _ in range(3):
        assert tables.step(tables.action_masks().argmax(axis=1))[3].all()
        assert not tables.step(np.zeros(64, int))[4]["illegal_moves"].any()
