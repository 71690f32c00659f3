"""A language model's side of a game, apart from how its requests travel.

The `llm` bot and the Inspect tasks both drive it:

    turn = dialogue.turn(view, rng)
    while turn.request:
        turn.take(send(turn.request))
    game.play(turn.decision)
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from hatsim.engine.decision import Decision
from hatsim.engine.view import View
from hatsim.engine.view_text import ViewText
from hatsim.prose import replies
from hatsim.prose.conditions import Conditions
from hatsim.prose.history import History
from hatsim.prose.replies import DONT_KNOW, Reading, Reply
from hatsim.prose.requests import Message, Phrasing, Schema, correction

_SEEDS = 2**31


class Request(NamedTuple):
    purpose: Literal["move", "probe"]
    messages: list[Message]
    schema: Schema
    seed: int
    """Without it a cache would give one position the same reply in every game."""
    retries_left: int
    read: Callable[[Reply], Reading]


class Dialogue:
    """What one seat's model is shown of the past, and how often it has been asked."""

    def __init__(self, conditions: Conditions, phrasing: Phrasing | None = None) -> None:
        self.conditions = conditions
        self.phrasing = phrasing or Phrasing(conditions)
        self.notepad = ""
        self.decisions = 0
        self.substitutes = 0
        self.refusals = 0
        """The requests for a move that the model or its provider declined."""
        self.history = History(conditions)
        self._substitutes_seen = 0

    def turn(self, view: View, rng: np.random.Generator) -> "Turn":
        """Begins a decision. Call it for each of the seat's decisions, the forced ones too."""
        if view.raw.record["first_event"] == 0:  # a new game
            self.history = History(self.conditions)
            self.notepad = ""
        self.history.add(self.phrasing.events(view))
        turn = Turn(self, view, rng)
        forced_move = self._forced_move(view)
        if forced_move:
            turn.decision = Decision(forced_move, intent="unknown")
        else:
            self.decisions += 1
            turn.ask(self.history.take(view))
        return turn

    def _forced_move(self, view: View) -> str | None:
        follows_substitute = self.substitutes > self._substitutes_seen
        self._substitutes_seen = self.substitutes
        legal = view.legal_moves
        text = ViewText.of(view)
        if len(legal) == 1 and not text.free_verb():
            return legal[0]
        if follows_substitute and text.end_of_speech in legal:
            return text.end_of_speech  # a substituted clue is one random word
        return None


class Turn:
    """One decision: a request for the move, perhaps probes of the model's belief, and any retries."""

    decision: Decision
    """It is complete once there is no `request`."""

    def __init__(self, dialogue: Dialogue, view: View, rng: np.random.Generator) -> None:
        self._dialogue = dialogue
        self._view = view
        self._rng = rng
        self._probes: list[Request] = []
        self._probe_rng = rng
        self.request: Request | None = None
        """What to ask the model next."""
        self.is_substitute = False
        """Whether no reply named a legal move, so that a random one stands in."""

    def ask(self, events: list[str]) -> None:
        """Makes all first requests before any reply, so that none can depend on another's."""
        view = self._view
        dialogue = self._dialogue
        seed = int(self._rng.integers(_SEEDS))
        self.request = Request(
            "move",
            dialogue.phrasing.move_messages(view, events, dialogue.notepad),
            dialogue.phrasing.move_schema(view),
            seed,
            dialogue.conditions.retries,
            partial(replies.read_move, view),
        )
        # The probes have a stream of their own, so the seat's moves are the same with and without them.
        self._probe_rng = np.random.default_rng(seed)
        self._probes = self._planned_probes(events)

    def _planned_probes(self, events: list[str]) -> list[Request]:
        view = self._view
        dialogue = self._dialogue
        conditions = dialogue.conditions
        text = ViewText.of(view)
        is_probed = self._probe_rng.random() < conditions.probe
        is_repeated = self._probe_rng.random() < conditions.repeat_probe
        seed, other_seed = self._probe_rng.integers(_SEEDS, size=2).tolist()
        if not is_probed or text.belief_question() is None:
            return []
        probe = Request(
            "probe",
            dialogue.phrasing.probe_messages(view, events, dialogue.notepad),
            dialogue.phrasing.probe_schema(view),
            seed,
            conditions.retries,
            partial(replies.read_belief, text.belief_choices()),
        )
        return [probe, probe._replace(seed=other_seed)] if is_repeated else [probe]

    def take(self, reply: Reply, reading: Reading | None = None) -> None:
        """Takes the reply to `request`. A cache gives the `reading` that it stored with the reply."""
        request = self.request
        if request is None:
            raise ValueError("this turn has no open request")
        reading = reading or request.read(reply)
        if request.purpose == "move" and reading.answer is None and reply.is_refusal:
            self._dialogue.refusals += 1
        if reading.answer is not None:
            if request.purpose == "move":
                self._play(reading.answer, reading.notepad, reply)
            else:
                self._note_belief(reading.answer)
            self.request = self._probes.pop(0) if self._probes else None
        elif request.retries_left:
            self.request = self._retry(request, reply, reading.problem)
        else:
            # A substitute says nothing about the model, and a repeat needs a first answer.
            self.request = None
            if request.purpose == "move":
                self._substitute()

    def _play(self, move: str, notepad: str | None, reply: Reply) -> None:
        dialogue = self._dialogue
        if notepad is not None:
            dialogue.notepad = notepad[: dialogue.conditions.notepad]
        self.decision = Decision(
            move,
            intent="unknown",
            reasoning=replies.own_reasoning(reply),
            server_reasoning=replies.server_reasoning(reply),
            notepad=dialogue.notepad or None,
        )

    def _note_belief(self, answer: str) -> None:
        belief = None if answer == DONT_KNOW else answer
        self.decision = replace(self.decision, probes=(*self.decision.probes, belief))

    def _retry(self, request: Request, reply: Reply, problem: str) -> Request:
        phrasing = self._dialogue.phrasing
        if request.purpose == "move":
            how_to_reply = phrasing.how_to_move(self._view)
            rng = self._rng
        else:
            how_to_reply = phrasing.how_to_answer_probe()
            rng = self._probe_rng
        return request._replace(
            messages=request.messages + correction(reply, problem, how_to_reply),
            seed=int(rng.integers(_SEEDS)),
            retries_left=request.retries_left - 1,
        )

    def _substitute(self) -> None:
        self.is_substitute = True
        self._dialogue.substitutes += 1
        legal = self._view.legal_moves
        self.decision = Decision(legal[self._rng.integers(len(legal))], intent="unknown")
