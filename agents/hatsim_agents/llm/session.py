"""Fetches replies within the budget: drops rejected fields, makes room for reasoning, and retries."""

import re
from secrets import SystemRandom
from threading import Event
from typing import Any

from hatsim import HatsimError
from hatsim.prose import Reply
from hatsim.sdk import quoted
from hatsim.sdk.agents import is_dry_run
from hatsim_agents.llm.body import unbounded
from hatsim_agents.llm.server import RequestError, Server
from hatsim_agents.llm.settings import LlmSettings
from hatsim_agents.llm.store import Store

MAX_BACKOFF = 60
MAX_RETRY_AFTER = 300
GROWTH = 4
"""The factor by which `max_tokens` grows after a reply that ran out of them."""
_ABOUT_SCHEMAS = re.compile(r"response_format|schema|grammar", re.IGNORECASE)
_ABOUT_LENGTH = re.compile(r"context[ _](length|size|window)|prompt is too long", re.IGNORECASE)
_ABOUT_ROOM = re.compile(r"max_(completion_|output_|new_)?tokens", re.IGNORECASE)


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
        self._settings = settings
        self.store = Store(settings)
        self._server = Server(settings)
        self._refused_fields: frozenset[str] = frozenset()
        """The fields of a request that this server has refused."""
        self._takes_schemas = False
        self._room = settings.max_tokens
        """The most tokens that a reply has needed to be offered."""

    def __deepcopy__(self, memo: object) -> "Session":
        return self

    def open(self) -> None:
        if self._settings.budget and not is_dry_run():
            self._server.greet()
            self.store.open()

    def fetch(self, key: str, request: dict[str, Any], stop: Event) -> tuple[dict[str, Any], Reply]:
        """Returns the request as finally sent, without rejected fields, and the reply."""
        settings = self._settings
        refused_fields = self._refused_fields
        room = self._room
        failures = 0
        if not settings.budget:
            raise HatsimError(f"{self.store.folder} lacks a reply, and with budget=0 no server is asked")
        self._server.connect()
        while not stop.is_set():
            sent = _without(request | {"max_tokens": room}, refused_fields)
            self.store.spend()
            try:
                reply = self._server.send(sent | settings.passed_on)
            except RequestError as error:
                self.store.note_failure(key, str(error))
                field = self._refused_field(sent, error)
                if field:
                    refused_fields |= {field}
                    continue
                failures += 1
                if not error.may_pass or failures == settings.tries:
                    raise OutageError(self._explained(error, failures, room)) from None
                stop.wait(pause(settings, failures, error.retry_after))
                continue
            if reply.is_starved:
                self.store.note_failure(key, f"cut off at {room} tokens with no text", reply)
                room = self._more_than(room, reply)
                continue
            # Once the server has accepted a schema, keep sending schemas even if it rejects one.
            if "response_format" in sent:
                self._takes_schemas = True
            if self._takes_schemas:
                refused_fields -= {"response_format"}
            self._refused_fields = refused_fields
            self._room = max(self._room, room)
            return sent | settings.passed_on, reply
        raise AbandonedError

    def _more_than(self, room: int, reply: Reply) -> int:
        settings = self._settings
        if reply.finish_reason == "model_length":  # more room for the reply would not help
            raise OutageError(
                f"the reply of {quoted(settings.model)} was cut off with no text at the end of the model's "
                "context. No move is substituted. Give the bot a smaller context or a lower reasoning_effort"
            )
        if room >= settings.most_tokens:
            raise OutageError(
                f"the reply of {quoted(settings.model)} was cut off at {room:,} tokens with no text, as "
                "reasoning counts against that limit. No move is substituted. Give the bot a larger "
                "max_tokens or a lower reasoning_effort. If the server's context ran out, enlarge that"
            )
        return min(room * GROWTH, settings.most_tokens)

    def _refused_field(self, sent: dict[str, Any], error: RequestError) -> str | None:
        """The optional field that the server rejected, if any. An unspecific 400 or 422 blames the schema."""
        message = str(error)
        is_malformed = error.status in (400, 422)
        if error.is_quota or _ABOUT_LENGTH.search(message):
            return None
        if is_malformed and "max_tokens" in sent and "max_completion_tokens" in message:
            return "max_tokens"
        schema_field = _schema_field_to_drop(sent)
        if schema_field and error.status in (400, 422, 500, 501) and _ABOUT_SCHEMAS.search(message):
            return schema_field
        if is_malformed and "seed" in sent and re.search(r"\bseed\b", message):
            return "seed"
        # What the user asked for is never left out: the result would be of another model than its label.
        named_settings = self._settings.passed_on.keys() & re.findall(r"\w+", message)
        names_another = named_settings or _ABOUT_ROOM.search(message)
        return schema_field if is_malformed and not names_another else None

    def _explained(self, error: RequestError, failures: int, room: int) -> str:
        settings = self._settings
        message = str(error)
        endpoint = settings.endpoint
        remedy = "repeat the command, which pays for no reply twice"
        if error.is_quota:
            return f"the quota at {endpoint} is spent ({error}). When it is renewed, {remedy}"
        if error.may_pass:
            advice = ""
            if message == "timed out":
                advice = ". A model that reasons at length needs a higher timeout="
            return (
                f"{endpoint} gave no reply in {failures} tries (last: {error}). No game is scored for this. "
                f"When the server is back, {remedy}{advice}"
            )
        if error.status == 401:
            return f"{endpoint} wants a valid key in {settings.key_variable}: {error}"
        advice = ". Give the bot a smaller context or max_tokens" if _ABOUT_LENGTH.search(message) else ""
        if room > settings.max_tokens and (advice or _ABOUT_ROOM.search(message)):
            advice = (
                f". It asked for {room:,} tokens, as a reply was cut off with no text in fewer. "
                "Set max_tokens= to the most that the server allows, or lower reasoning_effort="
            )
        return f"{endpoint} refused the request: {error}{advice}"


def _schema_field_to_drop(sent: dict[str, Any]) -> str | None:
    """A schema first loses its limit on length, and only then is it left out."""
    if "response_format" not in sent:
        return None
    return "maxLength" if "'maxLength'" in str(sent["response_format"]) else "response_format"


def _without(request: dict[str, Any], refused_fields: frozenset[str]) -> dict[str, Any]:
    if "maxLength" in refused_fields:
        request = unbounded(request)
    renamed = {"max_completion_tokens": request["max_tokens"]} if "max_tokens" in refused_fields else {}
    return {name: value for name, value in request.items() if name not in refused_fields} | renamed
