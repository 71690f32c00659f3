"""One visitor's way through their games. Each step is saved before its screen is returned."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from pydantic_core import to_json

from hatsim.bots.advice import Advice, advice_for
from hatsim.core.player_names import with_names
from hatsim.engine.controls import Controls
from hatsim.engine.view import View
from hatsim.engine.view_text import ViewText
from hatsim.util.errors import HatsimError, IllegalMoveError, quoted
from hatsim.util.files import write_durably
from hatsim.util.parameters import seed_key
from hatsim.util.text import printable
from hatsim.web import screens
from hatsim.web.ending import Ending, ending_of, replay_page
from hatsim.web.programme import GamePlan, Programme
from hatsim.web.progress import CompletedGame, Progress, SavedGame
from hatsim.web.protocol import BeliefRequest, MoveRequest, Screen, Stage, StartRequest, StepRequest
from hatsim.web.recall import MAX_POOLED_GAMES, PlayedGame
from hatsim.web.table import PersonsTable, names_at_table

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
        self._progress = Progress.load(path) if path.exists() else Progress()
        self._last_saved = self._progress.save(path)
        self.secret = self._progress.secret
        self._table: PersonsTable | None = None
        self._asked_at: float | None = None
        """When the person was asked for a belief or a move. It is None after a reload or a restart."""

    @property
    def plan(self) -> GamePlan:
        return self.programme.plan(self._progress.number)

    @property
    def _game(self) -> SavedGame:
        assert self._progress.game is not None
        return self._progress.game

    @property
    def table(self) -> PersonsTable:
        """The game in progress, which is rebuilt from its seed and its moves if need be."""
        if self._table is None:
            deal = self.plan.deal(self._game.seed, self._game.is_guided)
            table = PersonsTable(deal, self.plan.shown_name)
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

    def advice(self) -> list[Advice]:
        if self._progress.stage != "move":
            raise RefusalError(409, "Advice is given only when it is your move.")
        if not screens.has_advice(self.table, self.plan):
            raise RefusalError(403, "This game gives no advice.")
        return advice_for(self.table.view())

    def ending(self, number: int | None) -> Ending:
        number = self._revealed(number)
        game = self._played(number)
        earlier = []
        for other in self._endings():
            if other < number and not self._progress.completed[other].is_guided:
                earlier.append(other)
        pooled = []
        for other in earlier[-MAX_POOLED_GAMES:]:
            with suppress(FileNotFoundError):  # The person may have moved an old record away.
                pooled.append(self._played(other))
        return ending_of(game, self._names_in(game, number), pooled)

    def replay(self, number: int | None) -> str:
        number = self._revealed(number)
        game = self._played(number)
        return replay_page(game, self._names_in(game, number))

    def _revealed(self, number: int | None) -> int:
        """Checks that a game's ending may be seen. None stands for the latest game that is over."""
        if number is None:
            number = max(self._progress.completed, default=0)
        if number not in self._endings():
            raise RefusalError(403, "That game's ending cannot be seen now.")
        return number

    def _played(self, number: int) -> PlayedGame:
        completed = self._progress.completed[number]
        path = self.programme.plan(number).record_path(completed.is_guided)
        # The server wrote the file, so it need not pay for detecting an encoding.
        return PlayedGame(json.loads(path.read_bytes()), completed.seat)

    def _names_in(self, game: PlayedGame, number: int) -> list[str]:
        return names_at_table(len(game.record["players"]), game.seat, self.programme.plan(number).shown_name)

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
            self._progress = Progress.model_validate_json(self._last_saved)
            raise
        self._asked_at = time.monotonic()
        return screen

    def _save(self) -> None:
        """The record comes first. If it gets ahead in a crash, the next step writes it anew."""
        if self._progress.game:
            game = self._game
            has_moved = len(game.moves) != len(self.table.moves)
            if has_moved or self._progress.stage == "over" or not game.moves:
                content = to_json(self.table.record(), indent=1)  # The json module indents slowly.
                write_durably(self.plan.record_path(game.is_guided), content + b"\n")
            game.moves = list(self.table.moves)
        self._last_saved = self._progress.save(self._path)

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
            progress.completed[progress.number] = CompletedGame(seat=table.seat, is_guided=game.is_guided)
            progress.stage = "over"
        elif self.plan.asks_beliefs and Controls.of(table.view()).belief_panel():
            progress.stage = "belief"
        else:
            progress.stage = "move"

    def _note_belief(self, answer: str | None) -> None:
        choices = ViewText.of(self.table.view()).belief_choices()
        if answer is not None and answer not in choices:
            raise RefusalError(422, f"{quoted(answer)} is not among the choices.")
        self._game.probes = [answer]
        self._game.belief_seconds = self._seconds_taken()
        self._progress.stage = "move"

    def _play(self, move: str) -> None:
        table = self.table
        game = self._game
        times = {"seconds": self._seconds_taken(), "belief_seconds": game.belief_seconds}
        measured = {key: seconds for key, seconds in times.items() if seconds is not None}
        try:
            table.play_person(move, game.probes, measured)
        except IllegalMoveError as error:
            reason = printable(with_names(str(error), table.names))
            raise RefusalError(422, f"That cannot be played: {reason}") from None
        game.probes = []
        game.belief_seconds = None
        if game.beats_sent == len(table.moments):  # The move has no beat, so a bot may be asked next.
            self._progress.stage = "watching"
            self._progress.step += 1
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
                screen.controls = Controls.of(table.view()).belief_panel()
            elif progress.stage == "move":
                screen.controls = Controls.of(table.view()).panel(table.names)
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
            for hint in Controls.of(self._view_shown()).hints():
                if hint.with_controls and screen.stage != "move":
                    continue
                if hint.name not in self._game.hints_sent:
                    self._game.hints_sent.append(hint.name)
                    screen.tips.append(hint.text)
