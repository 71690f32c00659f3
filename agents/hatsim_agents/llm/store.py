"""The cache folder, `hatsim-llm/1`: replies, a log of requests, and how much of each budget is spent.

Threads and processes share it under one file lock.
"""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock

from hatsim import HatsimError
from hatsim.sdk import quoted
from hatsim.sdk.agents import write_json
from hatsim_agents.llm.conversation import FAILED, Reply
from hatsim_agents.llm.settings import LlmSettings

LOCK = ".lock"

FORMAT = "hatsim-llm/1"
LOG = "requests.jsonl"


class BudgetError(HatsimError):
    """The request budget is spent."""


def _digest(*parts: Any) -> str:
    return sha256(json.dumps([FORMAT, *parts], sort_keys=True).encode()).hexdigest()


def _tokens(reply: Reply) -> dict[str, Any]:
    return {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.completion_tokens}


class Store:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings, self._player = settings, settings.player
        self.folder = settings.cache.expanduser().absolute()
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
        with FileLock(self.folder / LOCK):
            yield

    def key(self, request: dict[str, Any]) -> str:
        return _digest(self._player, request)

    def _path(self, key: str) -> Path:
        return self.folder / "replies" / key[:2] / f"{key}.json"

    def reply(self, key: str) -> Reply | None:
        """The cached reply; None if it is missing, damaged, or a provider's failure in an old cache."""
        try:
            entry = json.loads(self._path(key).read_bytes())
            reply = Reply(**entry["reply"], is_old="reading" not in entry)
        except (OSError, ValueError, LookupError, TypeError):
            return None
        return reply if isinstance(reply.text, str) and reply.finish_reason not in FAILED else None

    def spend(self) -> None:
        """Counts a request that is about to be sent."""
        settings = self._settings
        with self._locked():
            try:
                spent = int(json.loads(self._spent.read_bytes())["requests"]) if self._spent.exists() else 0
            except (ValueError, LookupError, TypeError):
                raise HatsimError(f"{self._spent} is damaged; delete it to count the budget from 0") from None
            if spent >= settings.budget:
                raise BudgetError(
                    f"the budget is spent: {self.folder} counts {spent:,} requests to "
                    f"{quoted(settings.model)}. Raise budget={settings.budget} and repeat the command, "
                    "which pays for no reply twice"
                )
            whose = {"format": FORMAT, "endpoint": settings.endpoint, "model": settings.model}
            write_json(self._spent, whose | {"requests": spent + 1})

    def keep(self, key: str, sent: dict[str, Any], reply: Reply, outcome: str, problem: str) -> Reply:
        """Caches a reply and returns it. Of two replies to one request the first wins, so games replay."""
        refusal = {"refusal": reply.refusal} if reply.refusal else {}
        with self._locked():
            if first := self.reply(key):
                outcome, problem = "duplicate", ""
            else:
                fields = {"text": reply.text, "finish_reason": reply.finish_reason} | _tokens(reply) | refusal
                entry = {"format": FORMAT, "reading": "final", "bot": self._player, "request": sent}
                write_json(self._path(key), entry | {"reply": fields})
            self._log(
                key, outcome, problem, constrained="response_format" in sent, **_tokens(reply), **refusal
            )
        return first or reply

    def note_failure(self, key: str, problem: str, paid_for: Reply | None = None) -> None:
        with self._locked():
            self._log(key, "failed", problem, **(_tokens(paid_for) if paid_for else {}))

    def _log(self, key: str, outcome: str, problem: str, **more: Any) -> None:
        time = datetime.now(UTC).isoformat(timespec="seconds")
        line = {"format": FORMAT, "time": time, "bot": self._player, "key": key, "outcome": outcome}
        with (self.folder / LOG).open("ab") as file:
            file.write(json.dumps(line | {"problem": problem or None} | more).encode() + b"\n")
