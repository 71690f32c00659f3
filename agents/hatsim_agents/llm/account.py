"""The `llm` bot's budget as a run sees it, and the bot's understudy for rehearsals."""

import copy
import json
from functools import cached_property

import numpy as np

from hatsim import Decision, View
from hatsim.prose.dialogue import Dialogue, Request
from hatsim.prose.replies import DONT_KNOW, Reply
from hatsim.sdk import ViewText, quoted
from hatsim.sdk.agents import Bill, Cost
from hatsim_agents.llm.body import body_of
from hatsim_agents.llm.settings import LlmSettings
from hatsim_agents.llm.store import LOG, Store
from hatsim_agents.llm.totals import usage

CHARACTERS_PER_TOKEN = 3.5
REPLY_TOKENS = 150
"""The guess for a model that has not replied yet."""


class Account:
    """The requests that one cache may send to one model."""

    def __init__(self, settings: LlmSettings, store: Store, dialogue: Dialogue) -> None:
        self.settings = settings
        self.store = store
        self._dialogue = dialogue
        self.name = f"{quoted(settings.model)} at {settings.endpoint}, cached in {store.folder}"
        self.budget = settings.budget
        self.attempts = 1 + settings.retries
        self.longest_reply = settings.max_tokens
        conditions = dialogue.conditions
        self.requests_per_decision = 1 + conditions.probe * (1 + conditions.repeat_probe)

    def __deepcopy__(self, memo: object) -> "Account":
        return self

    def spent(self) -> int:
        return self.store.spent()

    def understudy(self, bill: Bill) -> "Understudy":
        return Understudy(self, copy.deepcopy(self._dialogue), bill)

    @cached_property
    def reply_tokens(self) -> float:
        """The mean length of this bot's replies so far, or a guess."""
        has_log = (self.store.folder / LOG).exists()
        totals = usage(self.store.folder).get(self.store.player) if has_log else None
        if totals and totals.completion_tokens:
            return totals.completion_tokens / max(1, totals.requests - totals.failures)
        return min(REPLY_TOKENS, self.longest_reply)


class Understudy:
    """Makes the very requests that the bot would. It reads the cache, and makes up the other replies."""

    def __init__(self, account: Account, dialogue: Dialogue, bill: Bill) -> None:
        self._account = account
        self._dialogue = dialogue
        self._bill = bill

    def act(self, view: View, rng: np.random.Generator, move: str) -> Decision:
        account = self._account
        turn = self._dialogue.turn(view, rng)
        while turn.request:
            characters = sum(len(message["content"]) for message in turn.request.messages)
            prompt_tokens = characters / CHARACTERS_PER_TOKEN
            key = account.store.key(body_of(turn.request, account.settings))
            entry = account.store.entry(key, view)
            if entry is None:
                self._bill.new += Cost(1, prompt_tokens, account.reply_tokens)
                turn.take(self._made_up_reply(view, turn.request, move))
            else:
                reply = entry.reply
                reply_tokens = reply.completion_tokens or account.reply_tokens
                self._bill.cached += Cost(1, reply.prompt_tokens or prompt_tokens, reply_tokens)
                turn.take(reply, entry.reading)
        return turn.decision

    def _made_up_reply(self, view: View, request: Request, move: str) -> Reply:
        if request.purpose == "probe":
            return Reply(json.dumps({"belief": DONT_KNOW}))
        verb, _, words = move.partition(" ")
        is_free_text = verb == ViewText.of(view).free_verb()
        fields = {"move": verb, "text": words} if is_free_text else {"move": move}
        full_notepad = "x" * self._dialogue.conditions.notepad
        return Reply(json.dumps(fields | {"notepad": full_notepad}))
