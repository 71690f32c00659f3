"""The parameters of the `llm` bot."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from hatsim.prose import Conditions
from hatsim.sdk.agents import Spec

KEY_VARIABLE = "HATSIM_LLM_KEY"
INCIDENTAL = ("budget", "concurrency", "timeout", "tries", "backoff", "key_variable", "openai_headers")
"""Settings that affect whether and when a reply arrives, but not the moves played."""
OPTIONAL = ("reasoning_effort", "extra_body")
"""Settings that count as absent while they are not set, so that runs stored without them resume."""
MOST_TOKENS = 32_768
_TOKENS_FOR_AN_ANSWER = 64
_CHARACTERS_PER_TOKEN = 2
"""Half of what English takes, to be safe."""
_RESERVED_FIELDS = {"model", "messages", "seed", "response_format", "stream", "n", "temperature"}
_RESERVED_FIELDS |= {"max_tokens", "max_completion_tokens", "reasoning_effort"}


class LlmSettings(Conditions):
    endpoint: str = Field(description="the base URL of an OpenAI-compatible server, usually ending in /v1")
    model: str = Field(min_length=1, description="the model's name on that server")
    temperature: float | None = Field(None, ge=0, le=2, description="by default the server's")
    max_tokens: int = Field(
        1024,
        ge=1,
        le=1_000_000,
        description="the longest reply, reasoning included; grows unless it is given",
    )
    reasoning_effort: str | None = Field(
        None, min_length=1, description="such as low; by default the server's"
    )
    extra_body: str | None = Field(None, description="more fields for each request, as a JSON object")
    constrained: bool = Field(True, description="ask for replies that fit a JSON schema")
    cache: Path = Field(Path("runs/llm"), description="the folder for prompts, replies and counts")
    budget: int = Field(
        1000, ge=0, le=10**9, description="requests to this model from this cache, ever; 0 only reads it"
    )
    concurrency: int = Field(4, ge=1, le=256, description="requests at once, in each worker")
    timeout: float = Field(600, ge=0.01, le=3600, description="seconds to wait for a reply")
    tries: int = Field(7, ge=1, le=100, description="failures of one request that make an outage")
    backoff: float = Field(1, ge=0, le=60, description="seconds before the second try, doubled for each next")
    key_variable: str = Field(KEY_VARIABLE, description="the environment variable that holds the key")
    openai_headers: bool = Field(False, description="send the headers that OPENAI_* variables set")

    # These messages never repeat the value, which may be a secret.

    @field_validator("endpoint")
    @classmethod
    def _plain_url(cls, endpoint: str) -> str:
        if any(mark in endpoint for mark in "@?#"):
            raise ValueError(
                "an endpoint is stored with the results, so it may hold no user, password or query; "
                f"put the key in the environment variable {KEY_VARIABLE}"
            )
        try:
            parts = urlsplit(endpoint)
            is_url = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_url = False
        if not is_url or not endpoint.isprintable() or " " in endpoint:
            raise ValueError("an endpoint is a URL such as http://127.0.0.1:8080/v1")
        return endpoint.rstrip("/")

    @field_validator("key_variable")
    @classmethod
    def _a_name(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
            raise ValueError("key_variable is the name of an environment variable, in capitals, not the key")
        return name

    @field_validator("extra_body", mode="before")
    @classmethod
    def _json_object(cls, given: Any) -> str | None:
        """In one spelling, since it is part of the cache's keys."""
        if given is None:
            return None
        try:
            fields = json.loads(given) if isinstance(given, str) else given
            text = json.dumps(fields, sort_keys=True, allow_nan=False)
        except (ValueError, TypeError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise ValueError("""extra_body is a JSON object, as in extra_body='{"top_p": 0.9}'""")
        taken = sorted(_RESERVED_FIELDS & fields.keys())
        if taken:
            raise ValueError(f"extra_body may not set {taken[0]}, which the bot or its own parameter decides")
        return text if fields else None

    @property
    def passed_on(self) -> dict[str, Any]:
        """The fields that go into each request as the user gave them."""
        effort = {"reasoning_effort": self.reasoning_effort} if self.reasoning_effort else {}
        return effort | dict(json.loads(self.extra_body or "{}"))

    @property
    def most_tokens(self) -> int:
        """How far the room for a reply may grow. A limit that the user gave is a limit on cost, and holds."""
        return self.max_tokens if "max_tokens" in self.model_fields_set else MOST_TOKENS

    @property
    def room_to_reason(self) -> int:
        """Unless the user gave it, it shrinks to leave room for the answer within `max_tokens`."""
        if "reasoning" in self.model_fields_set:
            return self.reasoning
        spare_tokens = self.most_tokens - _TOKENS_FOR_AN_ANSWER
        spare_characters = spare_tokens * _CHARACTERS_PER_TOKEN - self.notepad
        return max(0, min(self.reasoning, spare_characters))

    @property
    def essential(self) -> dict[str, Any]:
        """The settings that affect its moves or what is measured of them."""
        values = self.model_dump(exclude={*INCIDENTAL, "cache", "memory"}, exclude_none=True)
        if self.memory_model:
            values["memory"] = self.memory_model.label
        return values

    @property
    def player(self) -> str:
        """The bot's spec, with only the essential settings."""
        return str(Spec("llm", self.essential))

    @property
    def mover(self) -> str:
        """The same without the shares of probes, so that a run with more probes pays for no move again."""
        values = self.essential
        del values["probe"], values["repeat_probe"]
        return str(Spec("llm", values))
