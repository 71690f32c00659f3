"""One training run's settings, from the flags of `hatsim train`."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hatsim import InputError
from hatsim.sdk import quoted
from hatsim.sdk.agents import Setup, make_setup, own_class, whole_number
from hatsim_agents.learner.settings import PPOConfig, defaults_for
from hatsim_agents.learner.tables import setup_of
from hatsim_agents.policies.spec import NETWORKS


@dataclass(frozen=True)
class TrainConfig:
    game: str
    settings: dict[str, Any]
    against: list[str]
    partner: str | None
    judges: list[str]
    ppo: PPOConfig
    steps: int
    seed: int
    evaluations: int
    evaluation_games: int
    final_games: int
    start: Path | None
    command: str


def config_of(flags: Mapping[str, Any], stored: Mapping[str, Any]) -> TrainConfig:
    """`stored` are hyperparameters from a checkpoint. They stand in for the defaults, which may change."""
    definition, tune = make_setup(flags["game"], {}).definition, dict(flags["tune"])
    network, is_released = _network_of(flags.get("network"), tune)
    settings = dict(definition.training.settings) | flags["options"]
    if memories := flags["memory"]:
        settings["memory"] = memories if len(memories) > 1 else memories[0]
    if "encoding" not in settings and not is_released:
        settings["encoding"] = _encoding_for(network, setup_of(flags["game"], settings), tune)
    defaults = defaults_for(setup_of(flags["game"], settings), network)
    defaults |= {name: value for name, value in stored.items() if name in PPOConfig.model_fields}
    judge = definition.training.judge or definition.default_opponent
    games = whole_number("evaluation games", flags.get("evaluation_games", 1000), 1, 10**9)
    return TrainConfig(
        game=flags["game"],
        settings=settings,
        against=flags["against"],
        partner=flags.get("partner"),
        judges=list(dict.fromkeys(flags["judge"] or flags["against"] or [judge])),
        ppo=PPOConfig.checked(defaults | tune | {"network": network}, "training setting"),
        steps=whole_number("steps", flags.get("steps", 1_000_000), 1, 10**12),
        seed=flags.get("seed", 0),
        evaluations=whole_number("evaluations", flags.get("evaluations", 10), 1, 10_000),
        evaluation_games=games,
        final_games=whole_number("final games", flags.get("final_games", games), 1, 10**9),
        start=Path(flags["start"]) if flags.get("start") else None,
        command=flags.get("command", ""),
    )


def _network_of(network: object, tune: dict[str, Any]) -> tuple[str, bool]:
    """Takes `recurrent` out of `tune`. Also says whether nothing asks for more than `features`."""
    recurrent, network = tune.pop("recurrent", False), tune.pop("network", network)
    if recurrent not in (True, False):
        raise InputError(f"recurrent must be true or false, not {quoted(recurrent)}")
    if network is None:
        return "gru" if recurrent else "mlp", not tune.get("auxiliary")
    name = str(network).strip()
    name = name if ":" in name else name.lower()
    if recurrent and name != "gru":
        raise InputError(f"--recurrent is the network gru, so it does not go with {quoted(name)}")
    return name, False


def _encoding_for(network: str, setup: Setup, tune: Mapping[str, Any]) -> str:
    if network not in NETWORKS:
        return str(getattr(own_class(network), "encoding", "features")) if ":" in network else "features"
    needs_names = network == "objects" or tune.get("auxiliary") or not setup.memory.is_on
    return "ids" if setup.definition.training.naming and needs_names else "features"
