"""One visitor's way through their games. Each step is saved before its screen is returned."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hatsim.core.player_names import with_names
from hatsim.core.records import read_records
from hatsim.engine.view import View
from hatsim.util.errors import HatsimError, IllegalMoveError, quoted
from hatsim.util.files import write_json
from hatsim.util.parameters import seed_key
from hatsim.util.text import printable
from hatsim.web import screens
from hatsim.web.controls import advice_for, controls_for, tips_for
from hatsim.web.programme import GamePlan, Programme
from hatsim.web.progress import Progress, SavedGame
from hatsim.web.protocol import BeliefRequest, MoveRequest, Screen, Stage, StartRequest, StepRequest
from hatsim.web.table import PersonsTable

_IN_A_GAME: tuple[Stage, ...] = ("watching", "belief", "move")


class RefusalError(HatsimError):
    """A request that changes nothing. Its message is the only kind that may reach the browser."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Visit:
    """Answers a link's requests. It must be given one at a time."""

    def __init__(self, programme: Programme, path: Path) -> None:
        self.programme = programme
        self._path = path
        if path.exists():
            self._progress = Progress.load(path)
        else:
            self._progress = Progress()
            self._progress.save(path)
        self.secret = self._progress.secret
        self._table: PersonsTable | None = None
        self._asked_at: float | None = None
        """When the person was asked for a belief or a move. It is None after a reload or a restart."""

    @property
    def plan(self) -> GamePlan:
        return self.programme.plan(self._progress.number)

    @property
    def is_done(self) -> bool:
        return self._progress.stage == "done"

    @property
    def _game(self) -> SavedGame:
        assert self._progress.game is not None
        return self._progress.game

    @property
    def table(self) -> PersonsTable:
        """The game in progress, which is rebuilt from its seed and its moves if need be."""
        if self._table is None:
            table = PersonsTable(self.plan.deal(self._game.seed), self.plan.shown_name)
            table.replay(self._game.moves)
            self._table = table
        return self._table

    def state(self) -> Screen:
        self._asked_at = None
        return self._screen()

    def start(self, request: StartRequest) -> Screen:
        return self._step(request, ("welcome",), lambda: self._start(request.guided))

    def next(self, request: StepRequest) -> Screen:
        change = self._close_game if self._progress.stage == "over" else self._go_on
        return self._step(request, ("watching", "over"), change)

    def belief(self, request: BeliefRequest) -> Screen:
        return self._step(request, ("belief",), lambda: self._note_belief(request.answer))

    def move(self, request: MoveRequest) -> Screen:
        return self._step(request, ("move",), lambda: self._play(request.move))

    def leave(self, request: StepRequest) -> Screen:
        return self._step(request, _IN_A_GAME, self._leave)

    def advice(self) -> Any:
        if self._progress.stage != "move":
            raise RefusalError(409, "Advice is given only when it is your move.")
        if not screens.has_advice(self.table, self.plan):
            raise RefusalError(403, "This game gives no advice.")
        return advice_for(self.table.view())

    def finished_game(self, number: int) -> tuple[dict[str, Any], int]:
        """Returns the record of a game that may be revealed, and the person's seat in it."""
        if number not in self._endings():
            raise RefusalError(403, f"The ending of game {number} cannot be seen now.")
        record = read_records(self.programme.plan(number).record)[0]
        return record, self._progress.completed[number]

    def _step(self, request: StepRequest, stages: tuple[Stage, ...], change: Callable[[], None]) -> Screen:
        """Makes a change and saves it. If anything fails, the visit is as it was last saved."""
        if request.step != self._progress.step:
            return self._screen()
        if self._progress.stage not in stages:
            raise RefusalError(409, f"That cannot be done in the stage {self._progress.stage!r}.")
        try:
            change()
            self._progress.step += 1
            screen = self._screen()
            self._add_news(screen)
            self._save()
        except RefusalError:
            raise
        except BaseException:
            self._table = None
            self._asked_at = None
            self._progress = Progress.load(self._path)
            raise
        self._asked_at = time.monotonic()
        return screen

    def _save(self) -> None:
        """The record comes first. If it gets ahead in a crash, the next step writes it anew."""
        if self._progress.game:
            game = self._game
            has_moved = len(game.moves) != len(self.table.moves)
            if has_moved or self._progress.stage == "over" or not game.moves:
                write_json(self.plan.record, self.table.record())
            game.moves = list(self.table.moves)
        self._progress.save(self._path)

    def _start(self, wants_guide: bool) -> None:
        is_guided = self.plan.is_guided or (wants_guide and self.plan.offers_guide)
        self._progress.game = SavedGame(seed=seed_key(None), is_guided=is_guided)
        self._go_on()

    def _go_on(self) -> None:
        """Moves on to the next beat. If there is none, the game is over or the person has to act."""
        table = self.table
        game = self._game
        progress = self._progress
        while game.beats_sent == len(table.moments) and table.is_bots_turn:
            table.play_bot()
        if game.beats_sent < len(table.moments):
            game.beats_sent += 1
            progress.stage = "watching"
        elif table.session.is_over:
            progress.completed[progress.number] = table.seat
            progress.stage = "over"
        elif self.plan.asks_beliefs and screens.question(table):
            progress.stage = "belief"
        else:
            progress.stage = "move"

    def _note_belief(self, answer: str | None) -> None:
        question = screens.question(self.table)
        assert question is not None
        if answer is not None and answer not in question.choices:
            raise RefusalError(422, f"{quoted(answer)} is not among the choices.")
        self._game.probes = [answer]
        self._game.belief_seconds = self._seconds_taken()
        self._progress.stage = "move"

    def _play(self, text: str) -> None:
        table = self.table
        game = self._game
        times = {"seconds": self._seconds_taken(), "belief_seconds": game.belief_seconds}
        measured = {key: seconds for key, seconds in times.items() if seconds is not None}
        try:
            table.play_person(text, game.probes, measured)
        except IllegalMoveError as error:
            reason = printable(with_names(str(error), table.names))
            raise RefusalError(422, f"That cannot be played: {reason}") from None
        game.probes = []
        game.belief_seconds = None
        if game.beats_sent == len(table.moments):  # The move has no beat, so a bot may be asked next.
            self._progress.stage = "watching"
            self._save()
        self._go_on()

    def _seconds_taken(self) -> float | None:
        return None if self._asked_at is None else round(time.monotonic() - self._asked_at, 3)

    def _leave(self) -> None:
        if not self.plan.may_leave:
            raise RefusalError(403, "This game cannot be left.")
        self._close_game()

    def _close_game(self) -> None:
        progress = self._progress
        progress.game = None
        self._table = None
        if progress.number == self.programme.games:
            progress.stage = "done"
        else:
            progress.number += 1
            progress.stage = "welcome"

    def _endings(self) -> list[int]:
        completed = self._progress.completed
        return [number for number in completed if self.programme.reveals(number, len(completed))]

    def _screen(self) -> Screen:
        """Returns the present, without anything that is sent only once."""
        progress = self._progress
        screen = Screen(
            step=progress.step,
            stage=progress.stage,
            number=progress.number,
            games=self.programme.games,
            endings=self._endings(),
        )
        if progress.stage == "done":
            screen.notice = self.programme.farewell()
        elif progress.stage == "welcome":
            screen.notice = self.plan.welcome
            screen.offers_guide = self.plan.offers_guide
        else:
            table = self.table
            screen.game = screens.facts(table, self.plan, self._game.is_guided)
            screen.table = screens.table_now(self._view_shown(), table.names)
            if progress.stage == "belief":
                screen.question = screens.question(table)
            elif progress.stage == "move":
                screen.controls = controls_for(table.view(), table.names)
        return screen

    def _view_shown(self) -> View:
        if self._progress.stage == "watching" and self._game.beats_sent:
            return self.table.moments[self._game.beats_sent - 1].view
        return self.table.view()

    def _add_news(self, screen: Screen) -> None:
        """Adds to a new step's screen what is sent only once."""
        if screen.stage == "watching":
            screen.beat = self.table.moments[self._game.beats_sent - 1].beat
        if screen.stage in _IN_A_GAME and self._game.is_guided:
            tips = tips_for(self._view_shown(), self.table.names)
            screen.tips = [tip for tip in tips if tip not in self._game.tips_sent]
            self._game.tips_sent += screen.tips
