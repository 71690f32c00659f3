"""The `llm` bot's budget as a run sees it, and the bot's understudy for rehearsals."""

import copy
import json
from functools import cached_property
from threading import Event
from typing import Any

import numpy as np

from hatsim import View
from hatsim.sdk import ViewText, quoted
from hatsim.sdk.agents import Bill, Cost
from hatsim_agents.llm.conversation import Reading, Reply
from hatsim_agents.llm.settings import LlmSettings
from hatsim_agents.llm.store import Entry, Store

CHARACTERS_PER_TOKEN = 3.5
REPLY_TOKENS = 150
"""The guess for a model that has not replied yet."""


class Account:
    """The requests that one cache may send to one model."""

    requests_per_decision = 3
    """The move, the probe of belief, and the probe's repeat."""

    def __init__(self, bot: Any) -> None:
        settings: LlmSettings = bot.settings
        self._bot = bot
        self.name = f"{quoted(settings.model)} at {settings.endpoint} (cache {settings.cache})"
        self.budget = settings.budget
        self.attempts = 1 + settings.retries
        self.longest_reply = settings.max_tokens

    def spent(self) -> int:
        return Store(self._bot.settings).spent()

    def understudy(self, bill: Bill) -> "Understudy":
        return Understudy(self._bot, Script(self._bot.settings, bill, self._reply_tokens))

    @cached_property
    def _reply_tokens(self) -> float:
        usage = self._bot.usage()
        if usage.completion_tokens:
            return float(usage.completion_tokens / max(1, usage.requests - usage.failures))
        return min(REPLY_TOKENS, self.longest_reply)


class Understudy:
    """The bot itself, with a script in place of its server. It thus makes just the requests that it would."""

    def __init__(self, bot: Any, script: "Script") -> None:
        self._script = script
        self._bot = copy.copy(bot)
        self._bot._session = script

    def act(self, view: View, rng: np.random.Generator, move: str) -> Any:
        verb, _, words = move.partition(" ")
        is_free_text = verb == ViewText.of(view).free_verb()
        self._script.answer = {"move": verb, "text": words} if is_free_text else {"move": move}
        return self._bot.act(view, rng)


class Script(Store):
    """Serves as a bot's session and as its store. It reads the cache, and makes up the other replies."""

    def __init__(self, settings: LlmSettings, bill: Bill, reply_tokens: float) -> None:
        super().__init__(settings)
        self.store = self
        self.answer: dict[str, str] = {}
        """The fields of the reply to the next request for a move."""
        self._bill = bill
        self._reply_tokens = reply_tokens
        self._prompt_tokens = 0.0

    def key(self, request: dict[str, Any]) -> str:
        characters = sum(len(message["content"]) for message in request["messages"])
        self._prompt_tokens = characters / CHARACTERS_PER_TOKEN
        return super().key(request)

    def entry(self, key: str) -> Entry | None:
        entry = super().entry(key)
        if entry is not None:
            prompt_tokens = entry.reply.prompt_tokens or self._prompt_tokens
            self._bill.cached += Cost(1, prompt_tokens, entry.reply.completion_tokens or self._reply_tokens)
        return entry

    def fetch(self, key: str, request: dict[str, Any], stop: Event) -> tuple[dict[str, Any], Reply]:
        self._bill.new += Cost(1, self._prompt_tokens, self._reply_tokens)
        return request, Reply(json.dumps(self.answer), "stop")

    def keep(self, key: str, sent: dict[str, Any], reply: Reply, reading: Reading, outcome: str) -> Entry:
        return Entry(reply, reading)
