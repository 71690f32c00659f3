"""Playing a chunk of a schedule, in the compiled loop or from Python, with identical rows."""

import traceback
from dataclasses import dataclass

import numpy as np

from hatsim.bots.compiled import runs_compiled
from hatsim.bots.tensor import runs_in_batches
from hatsim.engine.tournament_loop import OUTCOME
from hatsim.tournaments.accumulator import Accumulator
from hatsim.tournaments.compiled_games import play_compiled, play_in_batches
from hatsim.tournaments.folder import as_parquet
from hatsim.tournaments.kept_moves import with_actions
from hatsim.tournaments.kept_state import KeptStateError, StateCheck
from hatsim.tournaments.python_loop import Transcript, play_in_python
from hatsim.tournaments.replies import blank_counts, with_counts
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import BotError
from hatsim.util.forks import refuse_if_polars_would_hang


@dataclass(frozen=True)
class ChunkResult:
    """A chunk's rows, ready to be stored and counted. If a bot failed, they are those of the games before."""

    deals: range
    games: int
    parquet: bytes
    accumulator: Accumulator
    """Covers only the deals that were finished in every rotation."""
    failure: BotError | None = None
    drawing: frozenset[int] = frozenset()
    """The bots that were seen to use global random numbers."""
    maybe_relative: frozenset[int] = frozenset()
    """The bots whose moves look like relative actions."""


def is_compiled(schedule: Schedule) -> bool:
    return all(map(runs_compiled, schedule.roster.bots))


def new_accumulator(schedule: Schedule) -> Accumulator:
    setup = schedule.setup
    roster = schedule.roster
    statistics = setup.definition.statistics(setup.options)
    return Accumulator(statistics, roster.labels, setup.players, setup.options.sides, roster.opponent)


def play_chunk(schedule: Schedule, deals: range, check: StateCheck | None = None) -> ChunkResult:
    """Plays some deals. A `check` raises `KeptStateError` if a bot's moves depend on earlier games."""
    refuse_if_polars_would_hang()
    first_game = deals.start * schedule.games_per_deal
    line_ups = schedule.line_ups(deals)
    outcomes = np.zeros(len(line_ups), OUTCOME)
    counter_rows = np.zeros(len(line_ups), schedule.setup.rules.COUNTERS)
    transcripts = check.choose(deals, line_ups) if check else {}
    done = 0
    if is_compiled(schedule):
        done = play_compiled(schedule, first_game, line_ups, outcomes, counter_rows)
    elif schedule.move_seconds is None and all(map(runs_in_batches, schedule.roster.bots)):
        # Batches leave no transcript. A game that fails here is met again by the Python loop below.
        are_finished = all(_transcribe(schedule, transcript) for transcript in transcripts.values())
        if are_finished:
            done = play_in_batches(schedule, first_game, line_ups, outcomes, counter_rows)
    failure = None
    kept: dict[int, list[int]] = {}
    replies = blank_counts(schedule.roster.bots, *line_ups.shape)
    if done < len(line_ups):  # a game that the compiled loop gave up is played again here, for its record
        counter_rows[done:].view(np.uint8)[:] = 0
        finished, failure = play_in_python(
            schedule,
            first_game + done,
            line_ups[done:],
            outcomes[done:],
            counter_rows[done:],
            replies[done:],
            transcripts,
            kept,
        )
        done += finished
    drawing: set[int] = set()
    if check and not failure:
        try:
            drawing = check.repeat(deals, list(transcripts.values()))
        except KeptStateError:
            raise
        except BotError as error:
            failure = error
    if failure and failure.__cause__:  # a note survives the way back from a worker, and a cause does not
        failure.add_note("".join(traceback.format_exception(failure.__cause__)))
    game_ids = schedule.game_ids(first_game + np.arange(done))
    rows = rows_of(
        schedule.setup,
        schedule.roster.labels,
        game_ids,
        line_ups[:done],
        outcomes[:done],
        counter_rows[:done],
        with_rare=replies.size > 0,  # so that all files of a run with a model have the same columns
    )
    rows = with_counts(rows, replies[:done])
    if schedule.kept_games:
        rows = with_actions(rows, schedule, first_game, line_ups[:done], kept)
    games_in_whole_deals = done - done % schedule.games_per_deal
    accumulator = new_accumulator(schedule)
    accumulator.add(rows.head(games_in_whole_deals * schedule.setup.players))
    maybe_relative = frozenset(check.numbering.suspects if check else ())
    parquet = as_parquet(rows)
    return ChunkResult(deals, done, parquet, accumulator, failure, frozenset(drawing), maybe_relative)


def _transcribe(schedule: Schedule, transcript: Transcript) -> bool:
    """Plays a game for its transcript alone. Returns whether it was finished."""
    line_ups = np.array([transcript.line_up])
    finished, _ = play_in_python(
        schedule,
        transcript.game,
        line_ups,
        np.zeros(1, OUTCOME),
        np.zeros(1, schedule.setup.rules.COUNTERS),
        blank_counts(schedule.roster.bots, *line_ups.shape),
        {transcript.game: transcript},
    )
    return bool(finished)
