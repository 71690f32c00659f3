"""One training run's settings: its flags, with every default worked out."""

import ast
import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from hatsim import InputError
from hatsim.sdk import quoted
from hatsim.sdk.agents import Setup, make_setup, own_class
from hatsim_agents.learner.flags import SELF, TrainFlags
from hatsim_agents.learner.settings import PPOConfig, defaults_for
from hatsim_agents.learner.tables import setup_of
from hatsim_agents.policies.checkpoint import Checkpoint, without_seal
from hatsim_agents.policies.registry import CORES, USER_CORE, code_arguments

STEPS = 1_000_000
STEPS_WITH_A_MAGNET = 4_000_000
"""The magnet slows each change of the policy, which is what keeps self-play from cycling."""


@dataclass(frozen=True)
class TrainConfig:
    flags: TrainFlags
    settings: dict[str, Any]
    """The keyword arguments of the environment: the game's options, the memory and the encoding."""
    hyperparameters: PPOConfig
    judges: list[str]
    """The bots to evaluate against."""

    @property
    def steps(self) -> int:
        if self.flags.steps is not None:
            return self.flags.steps
        return STEPS_WITH_A_MAGNET if self.hyperparameters.magnet else STEPS

    @property
    def is_judged_by_itself(self) -> bool:
        return SELF in self.flags.judge

    @property
    def setup(self) -> Setup:
        return setup_of(self.flags.game, self.settings)

    @property
    def user_code(self) -> dict[str, str]:
        """The FILE:CLASS of a user's class, under `network` or `core`. It is empty if all is built in."""
        return code_arguments(self.hyperparameters.network, self.hyperparameters.core)


def new_config(flags: TrainFlags, start: Checkpoint | None) -> TrainConfig:
    """A run that starts from a checkpoint gets that network's widths, encoding and actions by default."""
    settings = _given_settings(flags)
    widths = {}
    if start is not None and start.about["game"] == flags.game:
        settings = _inputs_and_outputs(start.about) | settings
        trained_with = start.about.get("training", {})
        widths = {name: trained_with[name] for name in ("hidden", "scorer") if name in trained_with}
    return _config(flags, settings, widths)


def resumed_config(flags: TrainFlags, stored: Mapping[str, Any]) -> TrainConfig:
    """The values in a run.json stand in for the defaults, which may have changed since the run began."""
    settings = _inputs_and_outputs(stored) | _given_settings(flags)
    for name, _ in setup_of(flags.game, settings).options.revised:
        if name in stored["options"]:
            settings.setdefault(name, stored["options"][name])

    def with_memories(labels: list[str]) -> dict[str, Any]:
        memory = setup_of(flags.game, settings | {"memory": _one_or_by_seat(labels)}).memory
        return settings | {"memory": memory if stored["seals_by_default"] else memory.unsealed_by_default()}

    wanted_labels = memory_labels(setup_of(flags.game, settings))
    resumed = with_memories(wanted_labels)
    if list(map(without_seal, wanted_labels)) == list(map(without_seal, stored["memory"])):
        as_stored = with_memories(stored["memory"])
        if list(setup_of(flags.game, as_stored).seals) == list(setup_of(flags.game, resumed).seals):
            resumed = as_stored  # the same models in another spelling, such as with the default seal stated
    known = {
        name: value for name, value in stored["hyperparameters"].items() if name in PPOConfig.model_fields
    }
    return _config(flags, resumed, known)


def missing_start(name: str) -> InputError:
    return InputError(f"cannot read {name}: there is no such checkpoint or run")


def memory_labels(setup: Setup) -> list[str]:
    """Lists the memory model of each seat, or just one if all seats have the same."""
    labels = [memory.label for memory in setup.seat_memories]
    return labels if len(set(labels)) > 1 else labels[:1]


def network_code(config: TrainConfig) -> str | None:
    """Hashes the file that defines a user's network or core. Comments and layout do not count."""
    if not config.user_code:
        return None
    [name] = config.user_code.values()
    module = inspect.getmodule(own_class(name))
    file = getattr(module, "__file__", None)
    if module is None or module.__name__ == "__main__" or not str(file).endswith(".py"):
        return None  # a script holds much besides its network
    code = ast.unparse(ast.parse(Path(str(file)).read_bytes()))
    return sha256(code.encode()).hexdigest()[:16]


def _given_settings(flags: TrainFlags) -> dict[str, Any]:
    definition = make_setup(flags.game, {}).definition
    settings = dict(definition.training.settings) | flags.options
    if flags.memory:
        settings["memory"] = _one_or_by_seat(flags.memory)
    return settings


def _inputs_and_outputs(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Reads the encoding and the kind of actions from the description of a run or a checkpoint."""
    encoding = stored["encoding"]
    return {"encoding": encoding.get("encoding", "features"), "actions": encoding.get("actions", "absolute")}


def _one_or_by_seat(memories: list[str]) -> str | list[str]:
    return memories if len(memories) > 1 else memories[0]


def _config(flags: TrainFlags, settings: dict[str, Any], inherited: Mapping[str, Any]) -> TrainConfig:
    network, core = _network_and_core(flags)
    if "encoding" not in settings:
        encoding = _default_encoding(network, setup_of(flags.game, settings), flags.tune)
        settings = settings | {"encoding": encoding}
    is_self_play = not flags.against
    if is_self_play and "actions" not in settings and _needs_no_names(setup_of(flags.game, settings)):
        settings = settings | {"actions": "relative"}
    setup = setup_of(flags.game, settings)
    values = {**defaults_for(setup, network, is_self_play), **inherited, **flags.tune}
    values |= {"network": network, "core": core}
    default_judge = setup.definition.training.judge or setup.definition.default_opponent
    judges = flags.judge or flags.against or [default_judge]
    return TrainConfig(
        flags=flags,
        settings=settings,
        hyperparameters=PPOConfig.checked(values, "training setting"),
        judges=[judge for judge in dict.fromkeys(judges) if judge != SELF],
    )


def _network_and_core(flags: TrainFlags) -> tuple[str, str | None]:
    """`--core` replaces the core of `gru`. Naming a built-in core is the same as naming its network."""
    network = flags.network if ":" in flags.network else flags.network.lower()
    if "core" in flags.tune:
        raise InputError("core is a flag and no hyperparameter, so give it as --core")
    if flags.core is None:
        if network == USER_CORE:
            raise InputError("name a core of your own with --core FILE:CLASS, and leave out network")
        return network, None
    if "network" in flags.model_fields_set and network != "gru":
        raise InputError(f"core replaces the core of gru, so leave out the network {quoted(network, 200)}")
    if ":" in flags.core:
        return USER_CORE, flags.core
    if flags.core.lower() not in CORES:
        raise InputError(f"core must be {', '.join(CORES)} or FILE:CLASS, not {quoted(flags.core, 200)}")
    return flags.core.lower(), None


def _needs_no_names(setup: Setup) -> bool:
    """With a name for each object, the entropy bonus would favour the many false ones over the true one."""
    has_relative_actions = setup.definition.relative_actions is not None
    return has_relative_actions and setup.memory.serves_all and setup.encoding.encoding == "features"


def _default_encoding(network: str, setup: Setup, tune: Mapping[str, Any]) -> str:
    """A built-in network reads `ids` if it must follow the objects' names itself."""
    if ":" in network:
        return str(getattr(own_class(network), "encoding", "features"))
    needs_names = network == "objects" or tune.get("auxiliary") or not setup.memory.is_on
    return "ids" if needs_names and setup.definition.training.naming else "features"
