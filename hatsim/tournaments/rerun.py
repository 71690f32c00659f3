"""Single games of a finished run. A run stores no moves: a game is played again from its seed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from hatsim.bots.compiled import runs_compiled
from hatsim.bots.registry import spec_for_rerun
from hatsim.compiled.jit import Array
from hatsim.core.registry import find_game
from hatsim.engine.tournament_loop import OUTCOME, Games
from hatsim.memory.choice import choose_memory
from hatsim.migrations.rows import comparable_columns
from hatsim.runs.identity import has_changed
from hatsim.tournaments import folder as store
from hatsim.tournaments.compiled_games import play_noted
from hatsim.tournaments.fingerprints import is_built_in
from hatsim.tournaments.notebook import Notebook, Noted
from hatsim.tournaments.planning import plan
from hatsim.tournaments.python_loop import GameRunner
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import InputError, quoted, warn

GIVEN_MEMORY = "--memory"
"""The key among `bots` for the model that a stored run gave to all its entrants."""
GAMES_PER_CHECK = 32
GAMES_PER_READ = 32 * GAMES_PER_CHECK


class Replayed(NamedTuple):
    """A few games that were played again."""

    rows: pl.DataFrame
    records: list[dict[str, Any]]
    """It is empty if the compiled loop played them, which it may for a notebook that takes tensors."""
    noted: Noted | None

    @property
    def starts(self) -> Array:
        """Where each game's moves begin among all, and where the last game's end."""
        lengths = self.rows.filter(seat=0)["moves"].to_numpy()
        return np.concatenate([[0], lengths.cumsum()])


def schedule_of(summary: Mapping[str, Any], bots: Mapping[str, Any]) -> Schedule:
    """Rebuilds a stored run's schedule. `bots` supplies, by label, those that cannot be rebuilt safely."""
    version = find_game(summary["game"]).version
    if summary["game_version"] != version:
        raise InputError(
            f"the run is of version {summary['game_version']} of its game, and this is {version}"
        )
    given = {label: _bot_for(label, summary, bots) for label in summary["specs"]}
    opponent = summary["against"]
    entered = {label: bot for label, bot in given.items() if label != opponent}
    schedule = plan(
        summary["game"],
        entered,
        summary["planned_games"],
        summary["seed"],
        summary["options"],
        opponent=None if opponent is None else given[opponent],
        memory=memory_for(summary, bots),
    )
    labels = tuple(entered) if opponent is None else (*entered, opponent)
    roster = replace(schedule.roster, labels=labels)
    for label, fingerprint in zip(roster.labels, roster.fingerprints, strict=True):
        if has_changed(summary["fingerprints"][label], fingerprint):
            raise InputError(
                f"the code, files or values of the bot {quoted(label)} have changed since the run"
            )
    entrants = tuple(roster.numbers_of(team) for team in summary["entrants"])
    schedule = replace(
        schedule,
        roster=replace(roster, entrants=entrants),
        seals_by_default=summary["seals_by_default"],
        once_per_deal=summary.get("once_per_deal", False),
    )
    return replace(schedule, deals=summary["planned_games"] // schedule.games_per_deal)


def memory_for(summary: Mapping[str, Any], bots: Mapping[str, Any]) -> Any:
    """Returns the model that all entrants had. One of the user's own must be named again, as a bot must."""
    spec = summary.get("memory")
    if spec is None:
        return None
    if GIVEN_MEMORY in bots:
        return bots[GIVEN_MEMORY]
    with suppress(InputError):
        if ":" not in spec:
            return choose_memory(spec)
    raise InputError(
        f"the memory {quoted(spec, 200)} is not built in, so name it yourself: "
        f"bots={{{GIVEN_MEMORY!r}: MODEL}} in Python, or --bot {quoted(spec, 200)}"
    )


def _bot_for(label: str, summary: Mapping[str, Any], bots: Mapping[str, Any]) -> Any:
    """Returns the bot that the user gave for a label, or else its stored spec if that is safe to run."""
    spec = summary["specs"][label]
    bot = bots.get(label)
    if bot is None and label not in summary["instances"]:
        bot = spec_for_rerun(summary["game"], spec)
    if bot is None:
        raise InputError(
            f"the bot {quoted(label)} is not built in, so name it yourself: "
            f"bots={{LABEL: BOT}} in Python, or --bot {quoted(spec, 200)}"
        )
    return bot


def replayed_games(
    schedule: Schedule, folder: Path, games: Sequence[int], notebook: Notebook | None = None
) -> Iterator[Replayed]:
    """Plays games again, and yields them a few at a time if they come out as in the folder's rows."""
    runner = GameRunner(replace(schedule, move_seconds=None), is_alone=True)
    # The bots of an earlier release could read recall without a model.
    runner.seats.insists_on_memory = [False] * len(schedule.roster.bots)
    has_rows = bool(store.chunk_files(folder))
    if not has_rows:
        warn(f"The rows in {folder} are gone, so games that are played again cannot be compared with them.")
    stored = None
    for start in range(0, len(games), GAMES_PER_CHECK):
        batch = list(games[start : start + GAMES_PER_CHECK])
        if has_rows and start % GAMES_PER_READ == 0:
            stored = _stored_rows(schedule, folder, list(games[start : start + GAMES_PER_READ]))
        replayed = _play_again(schedule, runner, batch, notebook)
        # Two short games can have the same rows by chance, so the first is also compared move by move.
        if start == 0 and _users_bots(schedule, batch[0]):
            first = replayed.records[:1] or _play_again(schedule, runner, batch[:1], None).records
            if _play_again(schedule, runner, batch[:1], None).records != first:
                raise _not_repeatable(schedule, batch[0])
        if stored is not None:
            differing = first_differing_game(stored.filter(pl.col("game").is_in(batch)), replayed.rows)
            if differing is not None:
                raise _not_repeatable(schedule, differing)
        yield replayed


def _not_repeatable(schedule: Schedule, game: int) -> InputError:
    suspects = " or ".join(quoted(label) for label in _users_bots(schedule, game)) or "a bot"
    return InputError(
        f"game {game} comes out differently when it is played again, so it has no record: "
        f"{suspects} has changed, keeps state across games, or takes randomness from elsewhere than "
        "rng, such as numpy.random. hatsim.check_bot looks for these"
    )


def first_differing_game(stored: pl.DataFrame, played: pl.DataFrame) -> int | None:
    """Finds the first stored game that is not among those played, in the columns that both have."""
    columns = [name for name in comparable_columns(stored.columns) if name in played.columns]
    missing = stored.join(played, on=columns, how="anti", nulls_equal=True)["game"]
    return min(missing, default=None)


def _stored_rows(schedule: Schedule, folder: Path, games: list[int]) -> pl.DataFrame:
    deals = [game // schedule.games_per_deal for game in games]
    chunks = store.rows_of_deals(folder, deals) or [pl.DataFrame(schema={"game": pl.Int64})]
    rows = store.stacked(chunks).filter(pl.col("game").is_in(games))
    missing = set(games) - set(rows["game"])
    if missing:
        raise InputError(f"game {min(missing)} is not in the rows; repeat the run's command, which plays it")
    return rows


def _line_ups(schedule: Schedule, games: list[int]) -> Array:
    places = [divmod(game, schedule.games_per_deal) for game in games]
    by_deal = {deal: schedule.line_ups(range(deal, deal + 1)) for deal in dict(places)}
    return np.array([by_deal[deal][game_of_deal] for deal, game_of_deal in places])


def _users_bots(schedule: Schedule, game: int) -> list[str]:
    """Returns the labels of the bots in a game that are not built in."""
    roster = schedule.roster
    seated = sorted(set(_line_ups(schedule, [game])[0].tolist()))
    return [roster.labels[bot] for bot in seated if not is_built_in(roster.fingerprints[bot])]


def _play_again(
    schedule: Schedule, runner: GameRunner, games: list[int], notebook: Notebook | None
) -> Replayed:
    line_ups = _line_ups(schedule, games)
    game_ids = schedule.game_ids(np.array(games))
    outcomes = np.zeros(len(games), OUTCOME)
    counter_rows = np.zeros(len(games), schedule.setup.rules.COUNTERS)
    labels = schedule.roster.labels
    records = []
    is_done = False
    if notebook and notebook.encoding is not None and all(map(runs_compiled, schedule.roster.bots)):
        _, deals, rotations = game_ids
        compiled_games = Games(schedule.seed, deals, rotations, line_ups, outcomes, counter_rows)
        is_done = play_noted(schedule, compiled_games, notebook)
        if not is_done:  # the Python loop meets the failure again, and names it
            notebook.clear()
            counter_rows.view(np.uint8)[:] = 0
    if not is_done:
        runner.seats.watcher = notebook.note if notebook else None
        for index, line_up in enumerate(line_ups.tolist()):
            runner.begin(games[index], line_up, counter_rows[index : index + 1])
            runner.play_on()
            runner.session.write_outcome(outcomes, index)
            records.append(runner.session.to_record() | {"players": [labels[bot] for bot in line_up]})
            if notebook:
                notebook.end_game(records[-1])
    rows = rows_of(schedule.setup, labels, game_ids, line_ups, outcomes, counter_rows)
    return Replayed(rows, records, notebook.finish() if notebook else None)
