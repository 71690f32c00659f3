"""The work that `speed.py` times. A case gives a function that does a little and counts it, and sizes."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

Case = tuple[Callable[[], int], str]
TABLES = 4096
SIMULATIONS = 1000
STEPS = 200  # at least, between two readings of the clock


def sizes(observation: int, actions: int) -> str:
    return f"{observation} values, {actions} actions"


def batch(game: str, copy: bool = False) -> Case:
    import hatsim

    tables = hatsim.batch_env(game, num_envs=TABLES, copy=copy)
    first = tables.reset(seed=0)

    def work() -> int:
        tables.step(tables.sample_actions())
        return TABLES

    return work, sizes(first.observation.shape[1], first.action_mask.shape[1])


def tournament(bot: Any, games: int) -> Case:
    """Rows, Parquet files and statistics included."""
    import hatsim

    def work() -> int:
        summary = hatsim.tournament("not_a_hat", [bot], games=games).summary
        return int(summary["games"] * summary["game_length"]["value"])

    return work, ""


class PythonBot:
    def act(self, view: Any, rng: Any) -> Any:
        actions = view.legal_actions
        return actions[int(rng.random() * len(actions))]


def readable_game() -> Case:
    import hatsim

    game = hatsim.Game("not_a_hat", seed=0, encoding="ids")

    def work() -> int:
        steps = 0
        while steps < STEPS:
            game.reset()
            while not game.is_over:
                game.observation()
                game.action_mask()
                game.play(random.choice(game.legal_actions()))
                steps += 1
            _ = game.scores
        return steps

    return work, sizes(len(game.observation()), len(game.action_mask()))


def turn_based(env: Any) -> Case:
    env.reset(seed=0)
    first = env.last()[0]

    def work() -> int:
        steps = 0
        while steps < STEPS:
            env.reset()
            for _ in env.agent_iter():
                seen, _, terminated, truncated, _ = env.last()
                is_over = terminated or truncated
                env.step(None if is_over else random.choice(seen["action_mask"].nonzero()[0].tolist()))
                steps += not is_over
        return steps

    return work, sizes(first["observation"].size, len(first["action_mask"]))


def hatsim_aec(game: str) -> Case:
    import hatsim

    return turn_based(hatsim.env(game))


def pettingzoo_leduc() -> Case:
    from pettingzoo.classic import leduc_holdem_v4

    return turn_based(leduc_holdem_v4.env())


def pgx_leduc() -> Case:
    import jax
    import pgx
    from pgx.experimental import auto_reset

    env = pgx.make("leduc_holdem")
    step_all = jax.vmap(auto_reset(env.step, env.init))

    def advance(tables: Any, key: Any) -> tuple[Any, Any]:
        key, for_actions, for_steps = jax.random.split(key, 3)
        counts = tables.legal_action_mask.cumsum(axis=1)
        actions = (counts > jax.random.uniform(for_actions, (TABLES, 1)) * counts[:, -1:]).argmax(axis=1)
        return step_all(tables, actions, jax.random.split(for_steps, TABLES)), key

    compiled, key = jax.jit(advance), jax.random.PRNGKey(0)
    tables = jax.vmap(env.init)(jax.random.split(key, TABLES))

    def work() -> int:
        nonlocal tables, key
        tables, key = jax.block_until_ready(compiled(tables, key))
        return TABLES

    return work, sizes(tables.observation[0].size, env.num_actions)


def past_chance(state: Any) -> Any:
    while state.is_chance_node():
        luck = random.random()
        for outcome, probability in state.chance_outcomes():  # noqa: B007 - the last one is used
            if (luck := luck - probability) < 0:
                break
        state.apply_action(outcome)
    return state


def open_spiel_state(name: str, whole_history: bool) -> Case:
    import pyspiel
    from open_spiel.python import observation

    game = pyspiel.load_game(name)
    observer = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE if whole_history else None)

    def work() -> int:
        steps = 0
        while steps < STEPS:
            state = past_chance(game.new_initial_state())
            while not state.is_terminal():
                observer.set_from(state, state.current_player())
                state.legal_actions_mask()
                state.apply_action(random.choice(state.legal_actions()))
                past_chance(state)
                steps += 1
            state.returns()
        return steps

    return work, sizes(observer.tensor.size, game.num_distinct_actions())


def hats_search() -> Case:
    """From the first decision of a two-player game, one playout each."""
    import numpy as np

    import hatsim

    game, bot = (
        hatsim.Game("hats", players=2, seed=0),
        hatsim.make_bot("hats", f"ismcts(simulations={SIMULATIONS})"),
    )
    rng = np.random.default_rng(0)

    def work() -> int:
        game.reset()
        bot.act(game.view(), rng)
        return SIMULATIONS

    return work, ""


def open_spiel_search() -> Case:
    import pyspiel

    game, policy = pyspiel.load_game("hearts"), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    bot = pyspiel.ISMCTSBot(
        0, pyspiel.RandomRolloutEvaluator(1, 0), 2.0, SIMULATIONS, -1, policy, False, False
    )

    def work() -> int:
        state = past_chance(game.new_initial_state())
        if len(state.legal_actions()) == 1:  # it does not search a forced move
            return 0
        bot.step(state)
        return SIMULATIONS

    return work, ""


def rlcard_leduc() -> Case:
    import numpy as np
    import rlcard

    env = rlcard.make("leduc-holdem", config={"seed": 0})

    def work() -> int:
        steps = 0
        while steps < STEPS:
            seen, _ = env.reset()
            while not env.is_over():
                actions = list(seen["legal_actions"])
                np.zeros(env.num_actions, bool)[actions] = True
                seen, _ = env.step(random.choice(actions))
                steps += 1
            env.get_payoffs()
        return steps

    return work, sizes(env.reset()[0]["obs"].size, env.num_actions)


PEERS: dict[str, Callable[[], Case]] = {
    "Pgx Leduc": pgx_leduc,
    "PettingZoo Leduc": pettingzoo_leduc,
    "OpenSpiel Leduc": partial(open_spiel_state, "leduc_poker", whole_history=True),
    "RLCard Leduc": rlcard_leduc,
    "OpenSpiel ISMCTS, Hearts": open_spiel_search,
}
OURS: list[tuple[str, Callable[[], Case], str]] = [
    ("`batch_env`, That's Not a Hat", partial(batch, "not_a_hat"), "Pgx Leduc"),
    ("`batch_env`, That's Not a Hat, copying", partial(batch, "not_a_hat", copy=True), "Pgx Leduc"),
    ("`batch_env`, Hats", partial(batch, "hats"), "Pgx Leduc"),
    ("`batch_env`, Hats, copying", partial(batch, "hats", copy=True), "Pgx Leduc"),
    ("Hats search, simulations", hats_search, "OpenSpiel ISMCTS, Hearts"),
    ("Tournament of four bluffers", partial(tournament, "bluffer", 100_000), "Pgx Leduc"),
    ("Tournament of Python bots", partial(tournament, PythonBot, 4000), "RLCard Leduc"),
    ("AEC environment, That's Not a Hat", partial(hatsim_aec, "not_a_hat"), "PettingZoo Leduc"),
    ("AEC environment, Hats", partial(hatsim_aec, "hats"), "PettingZoo Leduc"),
    ("`Game`, That's Not a Hat", readable_game, "OpenSpiel Leduc"),
]
CASES = PEERS | {name: case for name, case, _ in OURS}
COMPARISONS = [(name, peer) for name, _, peer in OURS]
