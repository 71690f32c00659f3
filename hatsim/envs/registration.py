"""The ids of the environments. Registering imports no game's code."""

import gymnasium
import pettingzoo

from hatsim.core.registry import game_names, game_version


def register_all() -> None:
    for game in game_names():
        name = f"hatsim/{game}-v{game_version(game)}"
        if name not in pettingzoo.aec_registry:
            pettingzoo.register("aec", name, "hatsim.envs.aec:env", kwargs={"game": game})
            pettingzoo.register("parallel", name, "hatsim.envs.parallel:parallel_env", kwargs={"game": game})
        name = f"hatsim/{game.title().replace('_', '')}-v{game_version(game)}"
        if name not in gymnasium.registry:
            gymnasium.register(
                name,
                "hatsim.envs.single_seat:SeatEnv",
                vector_entry_point="hatsim.envs.vector:SeatVectorEnv",
                kwargs={"game": game, "on_illegal": "substitute"},  # libraries' checkers ignore masks
            )
