"""The `llm` bot."""

from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import Any

import numpy as np

from hatsim import View, prose
from hatsim.sdk import ViewText
from hatsim_agents.llm import conversation
from hatsim_agents.llm.conversation import Message, Reply
from hatsim_agents.llm.session import AbandonedError, Session
from hatsim_agents.llm.settings import INCIDENTAL, LlmSettings
from hatsim_agents.llm.store import LOG
from hatsim_agents.llm.totals import Usage, usage


class Llm:
    """Asks a language model at an OpenAI-compatible endpoint. Needs the llm extra."""

    Settings = LlmSettings
    incidental = INCIDENTAL

    def __init__(self, **parameters: Any) -> None:
        self.settings = LlmSettings.checked(parameters, "llm parameter")
        self._session = Session(self.settings)
        self._events: deque[str] = deque(maxlen=self.settings.context)
        self._has_substituted = False

    @classmethod
    def for_rerun(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        """Arguments for a rerun: with `budget=0` the bot only reads its cache and calls no server."""
        return arguments | {"budget": 0}

    @property
    def tables(self) -> int:
        return self.settings.concurrency

    def prepare(self, view: View) -> None:
        self._session.open()

    def usage(self) -> Usage:
        """Usage totals in the cache, from this run and earlier ones, for bots with the same settings."""
        folder = self._session.store.folder
        return usage(folder).get(self.settings.player, Usage()) if (folder / LOG).exists() else Usage()

    def remark(self) -> str:
        return f"so far in {self.settings.cache}: {self.usage()}"

    def act(self, view: View, rng: np.random.Generator) -> str:
        return self._decide(view, rng, Event())

    def act_together(self, questions: Sequence[tuple[Any, View, np.random.Generator]]) -> list[str]:
        """Asks concurrently. After a failure no new request is sent, but replies in flight are cached."""
        stop = Event()

        def decide(bot: Llm, view: View, rng: np.random.Generator) -> str:
            try:
                return bot._decide(view, rng, stop)
            except AbandonedError:
                return ""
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

    def _decide(self, view: View, rng: np.random.Generator, stop: Event) -> str:
        if view.raw.record["first_event"] == 0:  # a new game
            self._events.clear()
        self._events.extend(prose.events(view))
        legal, follows_substitute, self._has_substituted = view.legal_moves, self._has_substituted, False
        text = ViewText.of(view)
        if len(legal) == 1 and not text.free_verb():
            return legal[0]
        if (
            follows_substitute and text.end_of_speech in legal
        ):  # a substituted clue is one random word, so end it
            return text.end_of_speech
        messages = conversation.opening(view, list(self._events))
        for left in range(self.settings.retries, -1, -1):
            reply = self._reply(view, self._request(view, messages, rng), left, stop)
            move, problem = conversation.read(view, reply)
            if move:
                return move
            messages = messages + conversation.correction(view, reply, problem)
        self._has_substituted = True
        return legal[rng.integers(len(legal))]

    def _request(self, view: View, messages: list[Message], rng: np.random.Generator) -> dict[str, Any]:
        settings = self.settings
        request = {
            "model": settings.model,
            "messages": messages,
            "max_tokens": settings.max_tokens,
            "temperature": settings.temperature,
            # Without it the cache would give one position the same reply in every game.
            "seed": int(rng.integers(2**31)),
            "response_format": conversation.response_format(view) if settings.constrained else None,
        }
        return {name: value for name, value in request.items() if value is not None}

    def _reply(self, view: View, request: dict[str, Any], retries_left: int, stop: Event) -> Reply:
        """The cached reply, or a new one. Only new replies are logged, so reruns count nothing twice."""
        store = self._session.store
        key = store.key(request)
        if cached := store.reply(key):
            return cached
        sent, reply = self._session.fetch(key, request, stop)
        move, problem = conversation.read(view, reply)
        outcome = "played" if move else "retried" if retries_left else "substituted"
        return store.keep(key, sent, reply, outcome, problem)
