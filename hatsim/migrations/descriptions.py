"""The steps that upgrade a run.json. Each leaves one of today's as it is."""

from typing import Any

from hatsim.core.registry import find_game, game_names


def with_opponent(run: dict[str, Any]) -> dict[str, Any]:
    """Release 0.1.0 had no tournaments against a fixed opponent."""
    return run | {"against": run.get("against")}


def with_seal_default(run: dict[str, Any]) -> dict[str, Any]:
    """Releases 0.1.0 and 0.2.0 sealed a memory model only if its spec said so."""
    return run | {"seals_by_default": run.get("seals_by_default", False)}


def with_seals(run: dict[str, Any]) -> dict[str, Any]:
    """Releases 0.1.0 and 0.2.0 did not store the bots' memories, so `sealed` is None and `memories` empty."""
    is_of_recorded_games = run["seed"] is None
    if is_of_recorded_games:
        return run
    return with_seal_default(run) | {"sealed": run.get("sealed"), "memories": run.get("memories", {})}


def with_all_options(run: dict[str, Any]) -> dict[str, Any]:
    """Adds the options that the game has gained since, at the values that play as it did before them."""
    if run["game"] not in game_names():
        return run
    options_class = find_game(run["game"]).options
    added = options_class.later_defaults() | dict(options_class.revised)
    missing = {name: value for name, value in added.items() if name not in run["options"]}
    return run | {"options": run["options"] | missing}


def with_upgraded_runs(whole: dict[str, Any]) -> dict[str, Any]:
    """Upgrades the tournaments that a study or a population describes under `runs`."""
    runs = {}
    for name, run in whole["runs"].items():
        # Earlier releases stored these two keys, though they do not decide the games.
        essentials = {key: value for key, value in run.items() if key not in ("format", "release")}
        runs[name] = with_all_options(with_opponent(essentials))
    return whole | {"runs": runs}
