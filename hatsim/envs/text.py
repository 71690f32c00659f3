"""A single-seat environment whose observations and actions are text, for training language models by RL."""

import string
from typing import Any

import gymnasium
from gymnasium import spaces

from hatsim.core.game import Game
from hatsim.core.registry import DEFAULT_GAME
from hatsim.core.tasks import find_task
from hatsim.engine.decision import MAX_PROBES, Decision
from hatsim.engine.view import View
from hatsim.engine.view_text import ViewText
from hatsim.envs.adapters import table_of
from hatsim.envs.single_seat import SeatEnv
from hatsim.prose import replies
from hatsim.prose.conditions import Conditions
from hatsim.prose.history import History
from hatsim.prose.replies import DONT_KNOW, Reply
from hatsim.prose.requests import Message, Phrasing
from hatsim.util.errors import IllegalMoveError, InputError

_NO_ACTION = -1
_CONDITIONS = ("context", "instructions", "reasoning", "notepad")


class _AnyText(spaces.Text):
    """Players' names and clues may be in any script."""

    def __init__(self) -> None:
        super().__init__(200, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class TextEnv(gymnasium.Env[str, str]):
    """A `SeatEnv` that shows the `llm` bot's prompt and takes a reply."""

    def __init__(self, game: str = DEFAULT_GAME, **settings: Any) -> None:
        if settings.get("actions") == "relative":
            raise InputError("a move in text names its object, so leave out actions")
        conditions = {name: settings.pop(name) for name in _CONDITIONS if name in settings}
        self._conditions = Conditions.checked(conditions, "text_env setting")
        self._phrasing = Phrasing(self._conditions)
        settings.setdefault("on_illegal", "forfeit")
        self._env = SeatEnv(game, **settings)
        table_of(self._env).settings.warning.is_due = False  # `info["problem"]` reports every bad reply
        self.observation_space = _AnyText()
        self.action_space = _AnyText()
        self._forget()

    def _forget(self) -> None:
        self._history = History(self._conditions)
        self._first_unread = 0
        self._events: list[str] = []
        self._notepad = ""
        self._probes: tuple[str | None, ...] = ()

    @property
    def game(self) -> Game:
        """The game in progress. It holds the hidden cards: keep it from agents."""
        return self._env.game

    @property
    def _view(self) -> View:
        return self.game.view(self._env.seat)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[str, dict[str, Any]]:
        _, info = self._env.reset(seed=seed, options=options)
        super().reset(seed=None if seed is None else int(seed))
        self._forget()
        return self._shown(info | _about(None, ""))

    def belief_prompt(self) -> str | None:
        """Asks, from the same past as the last prompt, what the card is. None if there is nothing to ask."""
        view = self._view
        if ViewText.of(view).belief_question() is None:
            return None
        return _as_text(self._phrasing.probe_messages(view, self._events, self._notepad))

    def note_belief(self, reply: str) -> str | None:
        """Takes the reply to `belief_prompt`, by which the next `step` tells a lie from a mistake.

        Returns the object, or None for "I don't know". Raises `IllegalMoveError` if it names neither.
        """
        text = ViewText.of(self._view)
        if text.belief_question() is None:
            raise InputError("there is no belief to ask for now: belief_prompt() is None")
        if len(self._probes) == MAX_PROBES:
            raise InputError(f"a decision takes up to {MAX_PROBES} beliefs: the first, and one repeat")
        reading = replies.read_belief(text.belief_choices(), Reply(_checked_text(reply)))
        if reading.answer is None:
            raise IllegalMoveError(reading.problem)
        belief = None if reading.answer == DONT_KNOW else reading.answer
        self._probes = (*self._probes, belief)
        return belief

    def step(self, action: str) -> tuple[str, float, bool, bool, dict[str, Any]]:
        """`action` is a reply for `prose.parse`. If the game ended before this seat's turn, any will do."""
        decision = None
        problem = ""
        move: int | str | Decision = "noop"
        if not self.game.is_over:
            try:
                decision = self._decision_in(action)
                move = decision
            except IllegalMoveError as error:
                if self._env.on_illegal == "raise":
                    raise
                move = _NO_ACTION
                problem = str(error)
        _, reward, terminated, truncated, info = self._env.step(move)
        self._probes = ()
        text, info = self._shown(info | _about(decision, problem))
        return text, reward, terminated, truncated, info

    def _decision_in(self, text: str) -> Decision:
        view = self._view
        reply = Reply(_checked_text(text))
        reading = replies.read_move(view, reply)
        if reading.answer is None:
            raise IllegalMoveError(reading.problem)
        if reading.notepad is not None:
            self._notepad = reading.notepad[: self._conditions.notepad]
        believed = self._probes[0] if self._probes else None
        return Decision(
            reading.answer,
            believed,
            ViewText.of(view).intent(reading.answer, believed) if self._probes else None,
            probes=self._probes,
            reasoning=replies.own_reasoning(reply),
            server_reasoning=replies.server_reasoning(reply),
            notepad=self._notepad or None,
        )

    def _shown(self, info: dict[str, Any]) -> tuple[str, dict[str, Any]]:
        view = self._view
        first_event = int(view.raw.record["first_event"])
        if first_event >= self._first_unread:  # after an illegal move the view may be the same again
            self._first_unread = first_event + 1
            self._history.add(self._phrasing.events(view))
            self._events = self._history.take(view)
        prompt = _as_text(self._phrasing.move_messages(view, self._events, self._notepad))
        return prompt, info | {"legal_moves": view.legal_moves}


def _checked_text(reply: object) -> str:
    if not isinstance(reply, str):
        raise IllegalMoveError(f"a reply is text, not {type(reply).__name__}")
    return reply


def _as_text(messages: list[Message]) -> str:
    return "\n\n".join(message["content"] for message in messages)


def _about(decision: Decision | None, problem: str) -> dict[str, Any]:
    """Returns what `info` says of the last reply."""
    return {
        "problem": problem,
        "intent": (decision and decision.intent) or "",
        "reasoning": (decision and decision.reasoning) or "",
    }


def text_env(game: str = DEFAULT_GAME, *, task: str | None = None, **settings: Any) -> TextEnv:
    """Makes a text environment from the Gymnasium environments' settings, or from a suite's `task`.

    The settings `context`, `instructions`, `reasoning` and `notepad` are those of the `llm` bot.
    """
    defaults = find_task(task).env_settings if task else {"game": game}
    return TextEnv(**(defaults | settings))
