"""Fetches replies: enforces the budget, drops fields that the server rejects, and retries with backoff."""

import re
from secrets import SystemRandom
from threading import Event
from typing import Any

from hatsim import HatsimError
from hatsim_agents.llm.conversation import Reply
from hatsim_agents.llm.server import RequestError, Server
from hatsim_agents.llm.settings import LlmSettings
from hatsim_agents.llm.store import Store

MAX_BACKOFF, MAX_RETRY_AFTER = 60, 300
_ABOUT_SCHEMAS = re.compile(r"response_format|schema|grammar", re.IGNORECASE)
_ABOUT_LENGTH = re.compile(r"context[ _](length|size|window)", re.IGNORECASE)


class OutageError(HatsimError):
    """The server gave no reply. The run stops, and no move is substituted."""


class AbandonedError(Exception):
    """The request was dropped because another table's request failed."""


def pause(settings: LlmSettings, failures: int, retry_after: float) -> float:
    """Seconds before the next try. Jitter keeps tables from returning all at once."""
    doubled = min(settings.backoff * 2.0 ** (failures - 1), MAX_BACKOFF)
    return max(doubled, min(retry_after, MAX_RETRY_AFTER)) * SystemRandom().uniform(1, 1.25)


class Session:
    """Shared by all copies of a bot."""

    def __init__(self, settings: LlmSettings) -> None:
        self._settings, self.store, self._server = settings, Store(settings), Server(settings)
        self._unknown: frozenset[str] = frozenset()
        """The fields of a request that this server has refused."""
        self._takes_schemas = False

    def __deepcopy__(self, memo: object) -> "Session":
        return self

    def open(self) -> None:
        if self._settings.budget:
            self._server.greet()
            self.store.open()

    def fetch(self, key: str, request: dict[str, Any], stop: Event) -> tuple[dict[str, Any], Reply]:
        """Returns the request as finally sent, without rejected fields, and the reply."""
        settings, unknown, failures = self._settings, self._unknown, 0
        if not settings.budget:
            raise HatsimError(f"{self.store.folder} lacks a reply, and with budget=0 no server is asked")
        self._server.connect()
        while not stop.is_set():
            sent = _without(request, unknown)
            self.store.spend()
            try:
                reply = self._server.send(sent)
            except RequestError as error:
                self.store.note_failure(key, str(error))
                if field := _refused_field(sent, error):
                    unknown |= {field}
                    continue
                failures += 1
                if not error.may_pass or failures == settings.tries:
                    raise OutageError(self._explained(error, failures)) from None
                stop.wait(pause(settings, failures, error.retry_after))
                continue
            # Once the server has accepted a schema, keep sending schemas even if it rejects one.
            self._takes_schemas |= "response_format" in sent
            self._unknown = unknown - {"response_format"} if self._takes_schemas else unknown
            return sent, reply
        raise AbandonedError

    def _explained(self, error: RequestError, failures: int) -> str:
        endpoint = self._settings.endpoint
        if error.may_pass:
            return (
                f"{endpoint} gave no reply in {failures} tries (last: {error}). No game is scored for this. "
                "When the server is back, repeat the command, which pays for no reply twice"
            )
        advice = ". Lower context= or max_tokens=" if _ABOUT_LENGTH.search(str(error)) else ""
        return f"{endpoint} refused the request: {error}{advice}"


def _without(request: dict[str, Any], unknown: frozenset[str]) -> dict[str, Any]:
    renamed = {"max_completion_tokens": request["max_tokens"]} if "max_tokens" in unknown else {}
    return {name: value for name, value in request.items() if name not in unknown} | renamed


def _refused_field(sent: dict[str, Any], error: RequestError) -> str | None:
    """The optional field that the server rejected, if any. An unspecific 400 or 422 blames the schema."""
    said, is_malformed = str(error), error.status in (400, 422)
    if _ABOUT_LENGTH.search(said):
        return None
    if is_malformed and "max_tokens" in sent and "max_completion_tokens" in said:
        return "max_tokens"
    names_schema = error.status in (400, 422, 500, 501) and _ABOUT_SCHEMAS.search(said)
    if "response_format" in sent and names_schema:
        return "response_format"
    if is_malformed and "seed" in sent and re.search(r"\bseed\b", said):
        return "seed"
    return "response_format" if is_malformed and "response_format" in sent else None
