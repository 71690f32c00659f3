"""RLlib's PPO with its action-masking module: sampling and one update, in this process, without Ray.

python experiments/libraries/rllib_ppo.py
"""

import os

os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"  # read on import; without it, some calls start Ray unasked

from typing import Any

import gymnasium
import numpy as np
import ray
from gymnasium.spaces import Box, Dict
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.rl_module import RLModuleSpec
from ray.rllib.env.single_agent_env_runner import SingleAgentEnvRunner
from ray.rllib.examples.rl_modules.classes.action_masking_rlm import ActionMaskingTorchRLModule

import hatsim  # noqa: F401 - registers the ids


class MaskedSeat(gymnasium.ObservationWrapper[Any, Any, Any]):
    """The masking module looks for the key `observations`, and takes the logarithm of the mask."""

    def __init__(self, settings: dict[str, Any]) -> None:
        env: Any = gymnasium.make("hatsim/NotAHat-v0", **settings)
        super().__init__(env)
        mask = Box(0, 1, (env.action_space.n,), np.float32)
        self.observation_space = Dict(observations=env.observation_space["observation"], action_mask=mask)

    def observation(self, seen: Any) -> Any:
        return {"observations": seen["observation"], "action_mask": seen["action_mask"].astype(np.float32)}


def build() -> tuple[Any, Any]:
    """A sampler and a learner. `config.build_algo()` would make both, but starts Ray."""
    settings = {"opponents": "bluffer", "memory": "slots(capacity=3)", "on_illegal": "raise"}
    config = (
        PPOConfig()
        .environment(MaskedSeat, env_config=settings)
        .env_runners(num_env_runners=0)
        .rl_module(rl_module_spec=RLModuleSpec(ActionMaskingTorchRLModule))
        .debugging(seed=0)
    )
    runner = SingleAgentEnvRunner(config=config)
    learner = config.build_learner(spaces=runner.get_spaces())
    runner.module.set_state(learner.module["default_policy"].get_state())
    return runner, learner


def update(runner: Any, learner: Any, steps: int = 512) -> float:
    """Returns the loss."""
    episodes = runner.sample(num_timesteps=steps)
    measures = learner.update(episodes=episodes, num_epochs=2, minibatch_size=128)
    runner.module.set_state(learner.module["default_policy"].get_state())
    assert not ray.is_initialized()
    return float(measures["default_policy"]["total_loss"])


if __name__ == "__main__":
    print(f"Loss after one update: {update(*build()):.4f}")
