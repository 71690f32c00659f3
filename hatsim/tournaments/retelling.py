"""Single games of a finished run. A run stores no moves: a game is played again from its seed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hatsim.errors import InputError, quoted
from hatsim.games import find_game
from hatsim.parameters import whole_number
from hatsim.specs import Spec, parse_spec
from hatsim.text import tidy
from hatsim.tournaments.planning import plan
from hatsim.tournaments.referee import Table
from hatsim.tournaments.schedule import Schedule


def schedule_of(summary: Mapping[str, Any], bots: Mapping[str, Any]) -> Schedule:
    """The schedule of a stored run. `bots` gives by label those that its specs cannot or may not."""
    if summary["game_version"] != (version := find_game(summary["game"]).version):
        raise InputError(
            f"the run is of version {summary['game_version']} of its game, and this is {version}"
        )
    given = {}
    for label, spec in summary["specs"].items():
        given[label] = bots.get(label, None if label in summary["instances"] else _harmless(spec))
        if given[label] is None:
            raise InputError(
                f"the bot {quoted(label)} is not built in, so name it yourself: "
                f"bots={{LABEL: BOT}} in Python, or --bot {quoted(spec, 200)}"
            )
    schedule = plan(summary["game"], given, summary["planned_games"], summary["seed"], summary["options"])
    field = schedule.field
    for label, fingerprint in zip(field.labels, field.fingerprints, strict=True):
        if fingerprint != summary["fingerprints"][label]:
            raise InputError(
                f"the code, files or values of the bot {quoted(label)} have changed since the run"
            )
    entrants = tuple(tuple(map(field.labels.index, team)) for team in summary["entrants"])
    return replace(schedule, field=replace(field, entrants=entrants))


def _harmless(text: str) -> str | None:
    """A folder is data, and may be a stranger's: it must not choose what code runs or what is called."""
    spec = parse_spec(text)
    if tidy(spec.name) == "llm":  # with no budget it only reads its cache
        return str(Spec("llm", spec.arguments | {"budget": 0}))
    return None if ":" in text or tidy(spec.name) == "maskable_ppo" else text


def records_of(schedule: Schedule, games: Iterable[int]) -> Iterator[dict[str, Any]]:
    table, ledgers = Table(schedule, is_alone=True), np.zeros(1, schedule.setup.definition.kernels.LEDGER)
    for game in games:
        number = whole_number("game", game, 0, schedule.games - 1)
        deal, rotation = divmod(number, schedule.rotations)
        line_up = schedule.line_ups(range(deal, deal + 1))[rotation].tolist()
        table.begin(number, line_up, ledgers)
        table.play_on()
        yield table.game.to_record() | {"players": [schedule.field.labels[bot] for bot in line_up]}
