"""The parameters of the `llm` bot."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from hatsim.sdk import Parameters
from hatsim.sdk.agents import Spec

KEY_VARIABLE = "HATSIM_LLM_KEY"
INCIDENTAL = ("budget", "concurrency", "timeout", "tries", "backoff", "key_variable")
"""Settings that affect whether and when a reply arrives, but not the moves played."""


class LlmSettings(Parameters):
    endpoint: str = Field(description="the base URL of an OpenAI-compatible server, usually ending in /v1")
    model: str = Field(min_length=1, description="the model's name on that server")
    context: int = Field(40, ge=0, le=100_000, description="how many of the latest events it is shown")
    temperature: float | None = Field(None, ge=0, le=2, description="by default the server's")
    max_tokens: int = Field(1024, ge=1, le=1_000_000, description="the longest reply, reasoning included")
    constrained: bool = Field(True, description="ask for replies that fit a JSON schema")
    retries: int = Field(2, ge=0, le=10, description="after a bad reply, before a random move stands in")
    cache: Path = Field(Path("runs/llm"), description="the folder for prompts, replies and counts")
    budget: int = Field(
        1000, ge=0, le=10**9, description="requests to this model from this cache, ever; 0 only reads it"
    )
    concurrency: int = Field(4, ge=1, le=256, description="requests at once, in each worker")
    timeout: float = Field(120, ge=0.01, le=3600, description="seconds to wait for a reply")
    tries: int = Field(7, ge=1, le=100, description="failures of one request that make an outage")
    backoff: float = Field(1, ge=0, le=60, description="seconds before the second try, doubled for each next")
    key_variable: str = Field(KEY_VARIABLE, description="the environment variable that holds the key")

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

    @property
    def player(self) -> str:
        """The bot's spec, with only the settings that affect its play."""
        values = self.model_dump(exclude={*INCIDENTAL, "cache"}, exclude_none=True)
        return str(Spec("llm", values))
