"""The public surface, as lines of text. Run this file to add what is new to `surface.txt`.

Commands, ids, tasks, settings and the fields of compiled views are always pinned. A Python name is pinned,
with its parameters, once the README, the docs or a notebook shows it as code, and it stays pinned.
"""

import hashlib
import importlib
import inspect
import json
import re
from pathlib import Path

import gymnasium
import numpy as np
import pettingzoo
import typer

import hatsim
import hatsim.sdk.agents
import hatsim.sdk.controls
import hatsim.sdk.reports
import hatsim.sdk.sweeps
from hatsim.bots.registry import registered_bots
from hatsim.cli.main import app
from hatsim.core.registry import find_game, game_names
from hatsim.core.tasks import TASKS
from hatsim.envs.aec import TurnEnv
from hatsim.envs.batch import BatchEnv, Step
from hatsim.envs.parallel import SimultaneousEnv
from hatsim.envs.single_seat import SeatEnv
from hatsim.envs.text import TextEnv
from hatsim.envs.vector import SeatVectorEnv
from hatsim.memory.catalogue import MODELS
from hatsim.suite.scores import references_of

PINNED = Path(__file__).with_name("surface.txt")
ROOT = Path(__file__).parents[2]
HOMONYMS = {"save"}
"""Internal names that the docs show only as those of other things."""
IMPORTS = {
    "hatsim.reports": ["export_figures", "export_tables", "study_figure", "write_report"],
    "hatsim.viewer": ["page_of", "write_page"],
    "hatsim.sdk.agents": hatsim.sdk.agents.__all__,
    "hatsim.sdk.controls": hatsim.sdk.controls.__all__,
    "hatsim.sdk.reports": hatsim.sdk.reports.__all__,
    "hatsim.sdk.sweeps": hatsim.sdk.sweeps.__all__,
    "hatsim_agents": ["ExploitResults", "behaviour", "exploit", "train"],
    "hatsim_agents.llm": ["Llm", "Usage", "usage"],
}
FROZEN = ("game", "options", "seed", "memory", "opponent", "partner", "games", "model_games", "env_settings")
# The members that the docs give a bot's class, beside its parameters.
BOT_MEMBERS = ("act", "act_together", "advise", "prepare", "remark", "reset", "usage")


def names_in_docs(root=ROOT):
    """Every identifier in the code blocks and code spans of the user docs."""
    texts = [path.read_text("utf-8") for path in (root / "README.md", *root.glob("docs/**/*.md"))]
    code = [path.read_text("utf-8") for path in root.glob("docs/**/*.py")]
    for path in root.glob("notebooks/*.ipynb"):
        for cell in json.loads(path.read_bytes())["cells"]:
            (code if cell["cell_type"] == "code" else texts).append("".join(cell["source"]))
    for text in texts:
        code += re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL)
    return set(re.findall(r"\w+", " ".join(code)))


def _parameters(name, function, with_defaults=True):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        has_default = with_defaults and parameter.default is not parameter.empty
        written = f"{parameter.name}={parameter.default!r}" if has_default else parameter.name
        if parameter.kind == parameter.KEYWORD_ONLY:
            yield f"{name}(*, {written})"
        elif parameter.kind == parameter.POSITIONAL_OR_KEYWORD and parameter.name != "self":
            yield f"{name}({place}: {written})"


def _public_members(a_class):
    """The members that hatsim's own classes define or declare, inherited ones included."""
    members = set()
    for base in a_class.__mro__:
        if base.__module__.startswith("hatsim"):
            members |= vars(base).keys() | inspect.get_annotations(base).keys()
    return [member for member in members if not member.startswith("_")]


def _members(name, value, is_shown):
    yield name
    if inspect.ismodule(value):
        for member in filter(is_shown, value.__all__):
            yield from _members(f"{name}.{member}", getattr(value, member), is_shown)
    elif inspect.isclass(value):
        for member in filter(is_shown, _public_members(value)):
            yield from _members(f"{name}.{member}", getattr(value, member, None), is_shown)
        if value in (hatsim.Game, hatsim.Decision, BatchEnv, SeatEnv, SeatVectorEnv):
            yield from _parameters(name, value)
    elif inspect.isroutine(value) and hasattr(value, "__code__"):
        yield from _parameters(name, value)


def _fields(name, model):
    for key, field in getattr(model, "model_fields", {}).items():
        yield (
            f"{name}({key})"
            if field.is_required() or field.default_factory
            else f"{name}({key}={field.default!r})"
        )


def _imports(is_shown):
    for module, names in IMPORTS.items():
        for name in filter(is_shown, names):
            value = getattr(importlib.import_module(module), name)
            yield f"from {module} import {name}"
            if hasattr(value, "model_fields"):  # its signature appears only once it has been used
                yield from _fields(f"{module}.{name}", value)
            elif inspect.isclass(value) or inspect.isfunction(value):
                yield from _parameters(f"{module}.{name}", value, with_defaults=inspect.isfunction(value))


def _bot_class(point, is_shown):
    if not is_shown(point.attr):
        return
    yield f"from {point.module} import {point.attr}"
    yield from (f"{point.value}.{member}" for member in BOT_MEMBERS if hasattr(point.load(), member))


def _playthrough(game, encoding):
    """A digest of all that an environment version shows and pays in seeded play."""
    env, digest = hatsim.env(game, encoding=encoding), hashlib.sha256()
    env.reset(seed=0)
    for step, _ in enumerate(env.agent_iter(200)):
        seen, reward, terminated, truncated, _ = env.last()
        for part in (*seen.values(), reward):
            digest.update(np.round(part, 4).astype("<f4").tobytes())
        legal = np.flatnonzero(seen["action_mask"])
        env.step(None if terminated or truncated else legal[step * 7919 % len(legal)])
    return f"{env.metadata['name']} as {encoding} plays {digest.hexdigest()[:16]}"


def surface(is_shown=lambda name: True):
    """Yields the lines, but of the Python names only those for which `is_shown` is true."""
    for name in hatsim.__all__:
        if name == "sb3_env":  # looking at it would import PyTorch
            yield f"hatsim.{name}"
        else:
            yield from _members(f"hatsim.{name}", getattr(hatsim, name), is_shown)
    yield from _imports(is_shown)
    for kind in (TurnEnv, SimultaneousEnv, BatchEnv, Step, SeatEnv, SeatVectorEnv, TextEnv):
        yield from _members(kind.__name__, kind, is_shown)
    for name, command in typer.main.get_command(app).commands.items():
        yield from (f"hatsim {name} {flag}" for parameter in command.params for flag in parameter.opts)
    for kind, ids in (("gymnasium", gymnasium.registry), ("pettingzoo", pettingzoo.aec_registry)):
        yield from (f"{kind} {name}" for name in ids if name.startswith("hatsim/"))
    for task in TASKS.values():
        yield from (f"task {task.name} {field}={getattr(task, field)!r}" for field in FROZEN)
        yield f"task {task.name} references {json.dumps(references_of(task))}"
    for name, model in MODELS.items():
        yield from (f"memory {name}", *_fields(f"memory {name}", model))
    for game in map(find_game, game_names()):
        yield from (*_fields(game.name, game.options), *_fields(game.name, game.encoding_options))
        yield from _members(f"{game.name} view", game.view, is_shown)
        # What a compiled bot reads. The docs promise all of these names at once.
        yield from (f"{game.name} VIEW.{name}" for name in game.rules.VIEW.names)
        yield from (f"{game.name} VIEW.public.{name}" for name in game.rules.VIEW["public"].names)
        yield from (_playthrough(game.name, encoding) for encoding in ("features", "ids"))
        for name, point in registered_bots(game.name).items():
            yield from (f"{game.name} bot {name}", *_fields(f"{game.name} bot {name}", point.load().Settings))
            yield from _bot_class(point, is_shown)


def documented_surface():
    names = names_in_docs() - HOMONYMS
    return set(surface(lambda name: name in names))


if __name__ == "__main__":
    lines = documented_surface() | set(PINNED.read_text().splitlines())
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines)))
