"""The ids of the environments. Registering imports no game's code."""

import pettingzoo

from hatsim.games import game_names, game_version


def register_all() -> None:
    for game in game_names():
        name = f"hatsim/{game}-v{game_version(game)}"
        if name not in pettingzoo.aec_registry:
            pettingzoo.register("aec", name, "hatsim.envs.aec:env", kwargs={"game": game})
            pettingzoo.register("parallel", name, "hatsim.envs.parallel:parallel_env", kwargs={"game": game})
