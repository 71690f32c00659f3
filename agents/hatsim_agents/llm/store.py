"""The cache folder, `hatsim-llm/2`: replies, a log of requests, and how much of each budget is spent.

Threads and processes share it under one file lock.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from filelock import Timeout

from hatsim import HatsimError, View
from hatsim.migrations.caches import old_player, upgraded_entry
from hatsim.prose.replies import Reading, Reply
from hatsim.sdk import quoted
from hatsim.sdk.agents import lock_of, write_json
from hatsim_agents.llm.body import unbounded
from hatsim_agents.llm.settings import LlmSettings

FORMAT = "hatsim-llm/2"
LOG = "requests.jsonl"
_SALT = "hatsim-llm/1"
"""It is part of every file's name, so it stays the same whatever the format."""


class BudgetError(HatsimError):
    """The request budget is spent."""


class Entry(NamedTuple):
    """A cached reply. Its reading is kept too, so that its game replays whatever a later parser would say."""

    reply: Reply
    reading: Reading


def _digest(*parts: Any) -> str:
    return sha256(json.dumps([_SALT, *parts], sort_keys=True).encode()).hexdigest()


def _tokens(reply: Reply) -> dict[str, Any]:
    return {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.completion_tokens}


class Store:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self.folder = settings.cache.expanduser().absolute()
        self.old_player = old_player(self.folder, settings.essential, settings.model_fields_set)
        self.player = self.old_player or settings.player
        """The bot's name in the log."""
        self._mover = self.old_player or settings.mover
        self._spent = self.folder / "spent" / f"{_digest(settings.endpoint, settings.model)[:16]}.json"
        self._is_open = False

    def open(self) -> None:
        """Creates the folder once, so that a worker cannot create its own and get a separate budget."""
        if not self._is_open:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                (self.folder / LOG).touch()
            except OSError as error:
                raise HatsimError(f"cannot use {self.folder} as a cache: {error.strerror}") from None
            self._is_open = True

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.open()
        if not (self.folder / LOG).exists():
            raise HatsimError(f"the cache {self.folder} is gone, or is not shared with this worker's machine")
        try:
            lock = lock_of(self.folder).acquire()
        except Timeout as error:
            raise HatsimError(
                f"the cache {self.folder} stays locked. If a run was killed, delete {error.lock_file}"
            ) from None
        with lock:
            yield

    def key(self, request: dict[str, Any]) -> str:
        return _digest(self._mover, unbounded(request))

    def _path(self, key: str) -> Path:
        return self.folder / "replies" / key[:2] / f"{key}.json"

    def entry(self, key: str, view: View) -> Entry | None:
        """The cached reply with its reading; None if it is missing or damaged, or should be fetched again."""
        try:
            stored = json.loads(self._path(key).read_bytes())
            stored = upgraded_entry(stored, view, self._settings.cache, can_ask=self._settings.budget > 0)
            if stored is None:
                return None
            entry = Entry(Reply(**stored["reply"]), Reading(**stored["reading"]))
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return None
        return entry if isinstance(entry.reply.text, str) else None

    def spent(self) -> int:
        """The requests that this cache has sent to the model."""
        try:
            return int(json.loads(self._spent.read_bytes())["requests"]) if self._spent.exists() else 0
        except (ValueError, LookupError, TypeError):
            raise HatsimError(f"{self._spent} is damaged; delete it to count the budget from 0") from None

    def spend(self) -> None:
        """Counts a request that is about to be sent."""
        settings = self._settings
        with self._locked():
            spent = self.spent()
            if spent >= settings.budget:
                raise BudgetError(
                    f"the budget is spent: {self.folder} counts {spent:,} requests to "
                    f"{quoted(settings.model)}. To go on, give the bot a budget larger than "
                    f"{settings.budget} and repeat the command. Cached replies are not paid for again"
                )
            header = {"format": FORMAT, "endpoint": settings.endpoint, "model": settings.model}
            write_json(self._spent, header | {"requests": spent + 1})

    def keep(self, key: str, view: View, sent: dict[str, Any], entry: Entry, outcome: str) -> Entry:
        """Caches a reply and returns it. Of two replies to one request the first wins, so games replay."""
        reply, reading = entry
        refusal = {"refusal": reply.refusal} if reply.refusal else {}
        details = {"constrained": "response_format" in sent} | _tokens(reply) | refusal
        with self._locked():
            first = self.entry(key, view)
            if first is not None:
                self._log(key, "duplicate", "", **details)
                return first
            stored = {"format": FORMAT, "reading": reading._asdict(), "bot": self.player, "request": sent}
            write_json(self._path(key), stored | {"reply": reply._asdict()})
            self._log(key, outcome, reading.problem, **details)
        return entry

    def note_failure(self, key: str, problem: str, paid_for: Reply | None = None) -> None:
        with self._locked():
            self._log(key, "failed", problem, **(_tokens(paid_for) if paid_for else {}))

    def _log(self, key: str, outcome: str, problem: str, **more: Any) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        line = {"format": FORMAT, "time": time, "bot": self.player, "key": key, "outcome": outcome}
        with (self.folder / LOG).open("ab") as file:
            file.write(json.dumps(line | {"problem": problem or None} | more).encode() + b"\n")
