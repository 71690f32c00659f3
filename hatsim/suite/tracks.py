"""What help an agent had: its track, its training and its size."""

from collections.abc import Mapping, Sequence
from typing import Any

from hatsim.bots.compiled import CompiledBot
from hatsim.bots.tensor import TensorBot
from hatsim.core.tasks import Task
from hatsim.migrations.training import training_before
from hatsim.suite.seating import agent_of, asks_a_model, other_memory
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import InputError
from hatsim.util.parameters import one_of, whole_number
from hatsim.util.sources import OUR_PACKAGES

UNDECLARED = "undeclared"
TRACKS = {
    "reward": "Reward only",
    "labels": "With the true cards as labels",
    "given": "Given a memory model, or scripted",
    "language": "Language models",
    UNDECLARED: "Undeclared",
}
"""The title of each track."""
_BY_HELP = ("reward", "labels", UNDECLARED, "given", "language")
"""An agent whose runs differ is in the last of these that any of them is in."""
_MAX_COUNT = 10**18


def declaration(track: str | None, decisions: int | None, parameters: int | None) -> dict[str, Any]:
    """Checks what a user says of an agent, and returns the part that was given."""
    declared: dict[str, Any] = {}
    if track is not None:
        declared["track"] = one_of("track", track, tuple(name for name in TRACKS if name != UNDECLARED))
    for name, count in (("decisions", decisions), ("parameters", parameters)):
        if count is not None:
            declared[name] = whole_number(name, count, 0, _MAX_COUNT)
    return declared


def checkpoint_of(bot: Any) -> Any:
    """Returns the checkpoint that a bot plays, or None. A user's subclass may play anything, and has none."""
    return getattr(bot, "checkpoint", None) if _is_built_in(bot) else None


def is_scripted(bot: Any) -> bool:
    if isinstance(bot, CompiledBot):
        return True
    return _is_built_in(bot) and not isinstance(bot, TensorBot) and not asks_a_model(bot)


def _is_built_in(bot: Any) -> bool:
    return type(bot).__module__.partition(".")[0] in OUR_PACKAGES


def background(task: Task, schedule: Schedule, declared: Mapping[str, Any]) -> dict[str, Any]:
    """Returns what a summary keeps of one seed's help. A declaration only fills in what is not known."""
    agent = agent_of(schedule)
    facts: dict[str, Any] = {
        "memory": other_memory(task, schedule),
        "is_scripted": is_scripted(agent),
        "track": UNDECLARED,
        "decisions": None,
        "parameters": None,
        "has_unknown_start": False,
    }
    checkpoint = checkpoint_of(agent)
    if checkpoint is not None:
        facts |= _from_checkpoint(checkpoint.about)
    if asks_a_model(agent):
        facts["track"] = "language"
    elif facts["is_scripted"] or facts["memory"] not in (None, "none"):
        facts["track"] = "given"
    unknown = {name for name in declared if facts[name] in (None, UNDECLARED)}
    if facts["has_unknown_start"] and declared.get("decisions", -1) >= (facts["decisions"] or 0):
        unknown.add("decisions")
        facts["has_unknown_start"] = False
    return facts | {name: declared[name] for name in unknown} | {"declared": sorted(unknown)}


def _from_checkpoint(about: Mapping[str, Any]) -> dict[str, Any]:
    progress = about.get("progress", {})
    before = training_before(about)
    if before["had_labels"] or about.get("training", {}).get("auxiliary"):
        track = "labels"
    elif before["is_known"] and "training" in about:
        track = "reward"
    else:
        track = UNDECLARED
    return {
        "track": track,
        "decisions": progress["steps"] + before["steps"] if "steps" in progress else None,
        "parameters": progress.get("parameters"),
        "has_unknown_start": not before["is_known"],
    }


def check_declaration(declared: Mapping[str, Any], backgrounds: Sequence[Mapping[str, Any]]) -> None:
    """Refuses a declaration that every seed is known to contradict."""
    for name, value in declared.items():
        if all(facts[name] != value for facts in backgrounds):
            raise InputError(
                f"{name}={value} is declared, but the bot or its checkpoint shows "
                f"{name}={backgrounds[0][name]}; leave out {name}"
            )


def joint_background(runs: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Sums up several runs: the track with the most help, and the most decisions and parameters of any."""
    joint: dict[str, Any] = {"track": max((run["track"] for run in runs), key=_BY_HELP.index)}
    for name in ("decisions", "parameters"):
        joint[name] = max((run[name] for run in runs if run[name] is not None), default=None)
    return joint | {"declared": sorted({name for run in runs for name in run["declared"]})}
