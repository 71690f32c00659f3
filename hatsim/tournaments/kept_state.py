"""Stopping a run in which a bot's moves depend on earlier games.

Deals are repeated with the seats rotated, so state that outlives a game can hold other seats' cards. Such
state can be anywhere, and most of it is a harmless cache or counter, so only moves count as evidence. A few
games are shown to the user's bots a second time, with the same views and random numbers. The other seats'
moves are copied from the first time, so no language model is asked.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np

from hatsim.bots.compiled import CompiledBot, runs_compiled
from hatsim.bots.function_bot import PolicyBot
from hatsim.bots.global_streams import GlobalStreams
from hatsim.bots.protocol import Question, is_repeatable, tables_wanted
from hatsim.bots.seats import plain_move
from hatsim.compiled.jit import Array
from hatsim.memory.choice import choose_memory
from hatsim.tournaments.function_check import DRAWS, KEEPS_STATE, FunctionCheck
from hatsim.tournaments.numbering_check import MAY_BE_RELATIVE, NumberingCheck
from hatsim.tournaments.python_loop import Transcript
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import BotError, quoted
from hatsim.util.sources import OUR_PACKAGES

FIRST_GAMES = 8
"""How many of each bot's first games are repeated."""
MIN_SPACING = 16
MAX_SAMPLED_DEALS = 64
"""Of the later deals, evenly spaced ones are repeated."""
GAMES_AT_THE_END = 4
"""How many of the first games are repeated once more, when slowly growing state has grown."""


class KeptStateError(BotError):
    """A bot moved differently in the same position. None of its games can be trusted."""


class StateCheck:
    """The check of one schedule's games in one process."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        bots = schedule.roster.bots
        users_bots = {number for number, bot in enumerate(bots) if _runs_users_code(bot)}
        self._suspects = {number for number in users_bots if is_repeatable(_unwrapped(bots[number]))}
        # A game gets the same global random numbers again only if all that drew from them do so again.
        self._draws_repeat = self._suspects == users_bots and not any(map(tables_wanted, bots))
        self._games_chosen: Counter[int] = Counter()
        self._first_games: list[Transcript] = []
        self._functions = FunctionCheck(())
        self.numbering = NumberingCheck()

    def choose(self, deals: range, line_ups: Array) -> dict[int, Transcript]:
        """Returns a blank transcript for each game of a chunk that is to be repeated, by its number."""
        self._functions = FunctionCheck(self._schedule.roster.bots)
        chosen: dict[int, Transcript] = {}
        if not self._suspects:
            return chosen
        games_per_deal = self._schedule.games_per_deal
        spacing = max(MIN_SPACING, self._schedule.deals // MAX_SAMPLED_DEALS)
        for game, line_up in enumerate(line_ups.tolist(), deals.start * games_per_deal):
            seated = self._suspects.intersection(line_up)
            is_early = any(self._games_chosen[bot] < FIRST_GAMES for bot in seated)
            is_sampled = game // games_per_deal % spacing == 0
            if seated and (is_early or is_sampled):
                self._games_chosen.update(seated)
                chosen[game] = Transcript(game, line_up)
        return chosen

    def repeat(self, deals: range, transcripts: Sequence[Transcript]) -> set[int]:
        """Raises `KeptStateError` if a move differs. Returns the bots that use global random numbers."""
        games = list(transcripts)
        if deals.stop == self._schedule.deals:
            games = self._first_games + games
        drawing, keeping = self._functions.finish()
        if keeping:
            label = self._schedule.roster.labels[min(keeping)]
            raise KeptStateError(KEEPS_STATE.format(label=quoted(label, 200)))
        # In their first order, the games would look the same to a bot that remembers only the last one.
        for transcript in reversed(games):
            # Restoring the generators takes longer than a short game.
            with transcript.streams.revisited() if transcript.has_global_draws else nullcontext():
                self._repeat_game(transcript, drawing)
        if not self._first_games:
            self._first_games = games[:GAMES_AT_THE_END]
        return drawing

    def _repeat_game(self, transcript: Transcript, drawing: set[int]) -> None:
        runner = transcript.runner  # it has the copies that `reset` has been clearing
        counter_rows = np.zeros(1, self._schedule.setup.rules.COUNTERS)
        runner.begin(transcript.game, transcript.line_up, counter_rows)
        session = runner.session
        for first_move in transcript.moves:
            bot = transcript.line_up[session.mover]
            if bot in self._suspects:
                streams = GlobalStreams() if transcript.has_global_draws else None
                question = runner.seats.question(session)
                task = partial(_answer, self._schedule.roster.bots[bot], question)
                move = plain_move(runner.seats.call(session, task, 1))
                self.numbering.add(bot, question[1], move)
                if streams and streams.have_moved():
                    drawing.add(bot)
                may_differ = bot in drawing and not self._draws_repeat
                if move != first_move and not may_differ:
                    raise self._accusation(transcript, first_move, move)
            session.play(first_move)

    def _accusation(self, transcript: Transcript, first_move: object, move: object) -> KeptStateError:
        session = transcript.runner.session
        roster = self._schedule.roster
        bot = transcript.line_up[session.mover]
        name = quoted(roster.labels[bot], 200)
        description = roster.descriptions[bot].rpartition("<locals>.")[2]
        if description != roster.labels[bot]:  # the suite calls every bot "agent"
            name += f" ({quoted(description, 200)})"
        record = session.to_record() | {"players": [roster.labels[number] for number in transcript.line_up]}
        message = (
            f"the bot {name} keeps state across games, or takes randomness from elsewhere than rng: at move "
            f"{len(record['moves']) + 1} of game {transcript.game} it played {quoted(first_move)}, and "
            f"{quoted(move)} when that game was repeated. Deals are played again with the seats rotated, so "
            "such state can hold other seats' cards.\n"
            "Keep what affects play in attributes of self, clear them in reset() if it has one, and draw "
            "from rng. If its moves cannot repeat, as when it asks a server or watches the clock, give it "
            "the attribute repeatable = False."
        )
        error = KeptStateError(message, record)
        error.label = roster.labels[bot]
        return error


def unchecked_warnings(schedule: Schedule, drawing: set[int], maybe_relative: set[int]) -> Iterator[str]:
    """Says what the check cannot vouch for. `drawing` has the bots that use global random numbers."""
    for number, (bot, label) in enumerate(zip(schedule.roster.bots, schedule.roster.labels, strict=True)):
        if number in maybe_relative:
            yield MAY_BE_RELATIVE.format(label=label)
        is_function = isinstance(bot, PolicyBot)
        if (is_function or _runs_users_code(bot)) and not is_repeatable(_unwrapped(bot)):
            yield (
                f"{label} cannot be asked twice, so it was not checked for state kept across games, which "
                "can hold other seats' cards."
            )
        elif number in drawing and is_function:
            yield DRAWS.format(label=label)
        elif number in drawing:
            yield (
                f"{label} draws from random, numpy.random or PyTorch's generator, so the seed does not "
                "reproduce its games, and state that it keeps across them may go unnoticed. Draw from rng."
            )


def _answer(prototype: Any, question: Question) -> Any:
    if tables_wanted(prototype):
        (move,) = prototype.act_together([question])
        if isinstance(move, BotError):
            raise move
        return move
    bot, view, rng = question
    return bot.act(view, rng)


def _unwrapped(bot: Any) -> Any:
    return getattr(bot, "__wrapped__", bot)


def _runs_users_code(bot: Any) -> bool:
    """Tells whether the bot or its memory model is the user's Python. A kernel cannot keep anything."""
    bot = _unwrapped(bot)
    if isinstance(bot, CompiledBot):
        return not runs_compiled(bot)
    if type(bot).__module__.partition(".")[0] not in OUR_PACKAGES or hasattr(bot, "code_digest"):
        return True
    memory = getattr(bot, "view_memory", None)
    return bool(memory) and choose_memory(memory).is_python
