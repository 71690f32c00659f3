"""Single games of a finished run. A run stores no moves: a game is played again from its seed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from hatsim.bots.registry import spec_for_rerun
from hatsim.core.registry import find_game
from hatsim.tournaments.planning import plan
from hatsim.tournaments.python_loop import GameRunner
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import InputError, quoted
from hatsim.util.parameters import whole_number


def schedule_of(summary: Mapping[str, Any], bots: Mapping[str, Any]) -> Schedule:
    """The schedule of a stored run. `bots` supplies, by label, those that cannot be rebuilt safely."""
    if summary["game_version"] != (version := find_game(summary["game"]).version):
        raise InputError(
            f"the run is of version {summary['game_version']} of its game, and this is {version}"
        )
    given = {}
    for label, spec in summary["specs"].items():
        given[label] = bots.get(label)
        if given[label] is None and label not in summary["instances"]:
            given[label] = spec_for_rerun(summary["game"], spec)
        if given[label] is None:
            raise InputError(
                f"the bot {quoted(label)} is not built in, so name it yourself: "
                f"bots={{LABEL: BOT}} in Python, or --bot {quoted(spec, 200)}"
            )
    schedule = plan(summary["game"], given, summary["planned_games"], summary["seed"], summary["options"])
    roster = schedule.roster
    for label, fingerprint in zip(roster.labels, roster.fingerprints, strict=True):
        if fingerprint != summary["fingerprints"][label]:
            raise InputError(
                f"the code, files or values of the bot {quoted(label)} have changed since the run"
            )
    entrants = tuple(tuple(map(roster.labels.index, team)) for team in summary["entrants"])
    opponent = None if summary.get("against") is None else roster.labels.index(summary["against"])
    schedule = replace(schedule, roster=replace(roster, entrants=entrants, opponent=opponent))
    return replace(schedule, deals=summary["planned_games"] // schedule.games_per_deal)


def records_of(schedule: Schedule, games: Iterable[int]) -> Iterator[dict[str, Any]]:
    runner, counter_rows = GameRunner(schedule, is_alone=True), np.zeros(1, schedule.setup.rules.COUNTERS)
    for game in games:
        number = whole_number("game", game, 0, schedule.games - 1)
        deal, within = divmod(number, schedule.games_per_deal)
        line_up = schedule.line_ups(range(deal, deal + 1))[within].tolist()
        runner.begin(number, line_up, counter_rows)
        runner.play_on()
        yield runner.session.to_record() | {"players": [schedule.roster.labels[bot] for bot in line_up]}
