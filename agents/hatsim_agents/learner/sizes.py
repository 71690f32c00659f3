"""The memory that a training run takes, worked out before any of it is allocated."""

import torch

import hatsim
from hatsim import InputError
from hatsim.sdk.agents import Setup, must_fit
from hatsim_agents.learner.network import Network
from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.learner.tables import wiring_of

MAX_BUFFER_BYTES = 2**34
FLOAT = 4


def check_sizes(setup: Setup, config: PPOConfig, is_self_play: bool, device: torch.device) -> None:
    """Raises if the run cannot fit, naming the settings behind its largest part."""
    if config.tables * config.horizon * setup.layout.size * FLOAT > MAX_BUFFER_BYTES:
        raise InputError(
            f"an update's observations would pass the limit of {MAX_BUFFER_BYTES >> 30} GiB; "
            "lower tables, horizon or history"
        )
    parts = {
        # A run that resumes holds the checkpoint and the learner made from it.
        "hidden, scorer or pool_size": 2 * checkpoint_bytes(setup, config, is_self_play),
        "tables, horizon or history": rollout_bytes(setup, config),
        "batch, tables, hidden or scorer": gradient_step_bytes(setup, config) if device.type == "cpu" else 0,
    }
    must_fit("this training", sum(parts.values()), f"lower {max(parts, key=parts.__getitem__)}")


def checkpoint_bytes(setup: Setup, config: PPOConfig, is_self_play: bool) -> int:
    """The weights, Adam's two moments of each, and a full pool of snapshots."""
    wiring = wiring_of(setup) if config.scorer else None
    with torch.device("meta"):  # shapes with no storage
        network = Network(setup.layout.size, setup.action_count, config, wiring)
    copies = 3 + (config.pool_size if is_self_play else 0)
    return copies * FLOAT * sum(weight.numel() for weight in network.parameters())


def rollout_bytes(setup: Setup, config: PPOConfig) -> int:
    """The tables, and the buffer of their decisions."""
    row = FLOAT * (setup.layout.size + config.recurrent * config.hidden[0] + 8) + setup.action_count
    return int(config.tables * (setup.rules.STATE.itemsize + (config.horizon + setup.players) * row))


def gradient_step_bytes(setup: Setup, config: PPOConfig) -> int:
    """Roughly, the activations that the backward pass needs."""
    floats = setup.layout.size + 2 * sum(config.hidden) + 5 * setup.action_count
    if config.recurrent:
        floats += 8 * config.hidden[0]  # the GRU's gates
    if config.scorer:
        opening = hatsim.Game(setup.definition.name, seed=0, **setup.options.model_dump())
        floats += len(opening.legal_moves()) * (wiring_of(setup).reads.shape[1] + sum(config.scorer))
    return FLOAT * floats * max(config.tables, min(config.batch, config.tables * config.horizon))
