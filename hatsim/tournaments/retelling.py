"""Single games of a finished run. A run stores no moves: a game is played again from its seed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hatsim.errors import InputError, quoted
from hatsim.games import find_game
from hatsim.parameters import whole_number
from hatsim.specs import parse_spec
from hatsim.tournaments.planning import plan
from hatsim.tournaments.referee import Table
from hatsim.tournaments.schedule import Schedule


def schedule_of(summary: Mapping[str, Any], bots: Mapping[str, Any]) -> Schedule:
    """The schedule of a stored run. `bots` gives by label those that its specs cannot or may not."""
    if summary["game_version"] != (version := find_game(summary["game"]).version):
        raise InputError(
            f"the run is of version {summary['game_version']} of its game, and this is {version}"
        )
    for label, spec in summary["specs"].items():
        # A folder is data, and may be a stranger's: it must not choose what code runs or what is called.
        is_safe = (
            label not in summary["instances"] and ":" not in spec and parse_spec(spec).name != "maskable_ppo"
        )
        if not is_safe and label not in bots:
            raise InputError(
                f"the bot {quoted(label)} is not built in, so name it yourself: "
                f"bots={{LABEL: BOT}} in Python, or --bot {quoted(spec, 200)}"
            )
    given = {label: bots.get(label, spec) for label, spec in summary["specs"].items()}
    schedule = plan(summary["game"], given, summary["planned_games"], summary["seed"], summary["options"])
    field = schedule.field
    for label, fingerprint in zip(field.labels, field.fingerprints, strict=True):
        if fingerprint != summary["fingerprints"][label]:
            raise InputError(
                f"the code, files or values of the bot {quoted(label)} have changed since the run"
            )
    entrants = tuple(tuple(map(field.labels.index, team)) for team in summary["entrants"])
    return replace(schedule, field=replace(field, entrants=entrants))


def records_of(schedule: Schedule, games: Iterable[int]) -> Iterator[dict[str, Any]]:
    table, ledgers = Table(schedule, is_alone=True), np.zeros(1, schedule.setup.definition.kernels.LEDGER)
    for game in games:
        number = whole_number("game", game, 0, schedule.games - 1)
        deal, rotation = divmod(number, schedule.rotations)
        line_up = schedule.line_ups(range(deal, deal + 1))[rotation].tolist()
        table.begin(number, line_up, ledgers)
        table.play_on()
        yield table.game.to_record() | {"players": [schedule.field.labels[bot] for bot in line_up]}
