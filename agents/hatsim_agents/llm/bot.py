"""The `llm` bot."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import Any

import numpy as np

from hatsim import Decision, View
from hatsim.migrations.caches import OLD_CONTEXT, old_dialogue, warn_of_old_player
from hatsim.prose.dialogue import Dialogue, Request
from hatsim.prose.replies import Reading
from hatsim_agents.llm.account import Account
from hatsim_agents.llm.body import body_of
from hatsim_agents.llm.session import AbandonedError, Session
from hatsim_agents.llm.settings import INCIDENTAL, OPTIONAL, LlmSettings
from hatsim_agents.llm.store import LOG, Entry
from hatsim_agents.llm.totals import Usage, usage


class Llm:
    """Asks a language model at an OpenAI-compatible endpoint. Needs the llm extra."""

    Settings = LlmSettings

    def __init__(self, **parameters: Any) -> None:
        self.settings = LlmSettings.checked(parameters, "llm parameter")
        self._session = Session(self.settings)
        self._dialogue = Dialogue(self.settings)
        if self.settings.memory is not None:
            self.view_memory = self.settings.memory
        if self._session.store.old_player:
            self._dialogue = old_dialogue(self.settings)
            if self.settings.context == OLD_CONTEXT:  # stored fingerprints leave out what was the default
                self.settings = self.settings.model_copy(update={"context": None})

    def take_memory(self, memory: Any) -> None:
        """Starts anew with this model, as its prompts and its cache depend on it."""
        parameters = {name: getattr(self.settings, name) for name in self.settings.model_fields_set}
        parameters["memory"] = memory if memory.is_on else None
        vars(self).update(vars(Llm(**parameters)))

    @property
    def carries(self) -> str:
        conditions = self._dialogue.conditions
        if conditions.notepad:
            return "language model with a notepad"
        return "language model with past events" if self.keeps_notes else "language model"

    @property
    def keeps_notes(self) -> bool:
        """Whether its prompts hold more of the past than the view does."""
        conditions = self._dialogue.conditions
        shows_older_events = not conditions.shows_only_new_events and conditions.context != 0
        return conditions.notepad > 0 or shows_older_events

    @property
    def incidental(self) -> tuple[str, ...]:
        unset = [name for name in OPTIONAL if getattr(self.settings, name) is None]
        return (*INCIDENTAL, *unset)

    @classmethod
    def for_rerun(cls, arguments: dict[str, Any]) -> dict[str, Any] | None:
        """Arguments for a rerun: with `budget=0` the bot only reads its cache and calls no server."""
        if ":" in str(arguments.get("memory", "")):  # it names code, which a stored run may not choose
            return None
        return arguments | {"budget": 0}

    @property
    def tables(self) -> int:
        return self.settings.concurrency

    def context_at(self, view: View) -> int | None:
        """How many events its prompts show at this table, or None if it has a notepad or a memory model."""
        if self.settings.notepad or self.settings.memory is not None:
            return None
        return self._dialogue.history.context_at(view)

    def prepare(self, view: View) -> None:
        self._session.open()
        if self._session.store.old_player and self.settings.budget:
            warn_of_old_player(self.settings.cache)

    def account(self) -> Account:
        return Account(self.settings, self._session.store, self._dialogue)

    def usage(self) -> Usage:
        """Usage totals in the cache, from this run and earlier ones, for bots with the same settings."""
        store = self._session.store
        if not (store.folder / LOG).exists():
            return Usage()
        return usage(store.folder).get(store.player, Usage())

    def reply_counts(self) -> tuple[int, int, int]:
        """This copy's decisions, substitutes and refusals so far, cached ones included."""
        dialogue = self._dialogue
        return dialogue.decisions, dialogue.substitutes, dialogue.refusals

    def remark(self) -> str:
        return f"so far in {self.settings.cache}: {self.usage()}"

    def act(self, view: View, rng: np.random.Generator) -> Decision:
        return self._decide(view, rng, Event())

    def act_together(self, questions: Sequence[tuple[Any, View, np.random.Generator]]) -> list[Decision]:
        """Asks concurrently. After a failure no new request is sent, but replies in flight are cached."""
        stop = Event()

        def decide(bot: Llm, view: View, rng: np.random.Generator) -> Decision:
            try:
                return bot._decide(view, rng, stop)
            except AbandonedError:
                return Decision("")
            except Exception:
                stop.set()
                raise

        with ThreadPoolExecutor(self.settings.concurrency) as pool:
            try:
                moves = [pool.submit(decide, *question) for question in questions]
                wait(moves)
            finally:
                stop.set()  # for Ctrl-C
        return [move.result() for move in moves]

    def _decide(self, view: View, rng: np.random.Generator, stop: Event) -> Decision:
        turn = self._dialogue.turn(view, rng)
        while turn.request:
            entry = self._entry(view, turn.request, stop)
            turn.take(entry.reply, entry.reading)
        if self._session.store.old_player:  # it declared nothing, and its stored rows must come out again
            return Decision(turn.decision.move)
        return turn.decision

    def _entry(self, view: View, request: Request, stop: Event) -> Entry:
        """The cached reply, or a new one. Only new replies are logged, so reruns count nothing twice."""
        store = self._session.store
        body = body_of(request, self.settings)
        key = store.key(body)
        cached = store.entry(key, view)
        if cached is not None:
            return cached
        sent, reply = self._session.fetch(key, body, stop)
        reading = request.read(reply)
        return store.keep(key, view, sent, Entry(reply, reading), _outcome(request, reading))


def _outcome(request: Request, reading: Reading) -> str:
    """Returns what the log calls the result of a request."""
    is_move = request.purpose == "move"
    if reading.answer is not None:
        return "played" if is_move else "answered"
    if request.retries_left:
        return "retried"
    return "substituted" if is_move else "unanswered"
