"""Single requests to the server, through the official client. The key is known only here."""

import json
import os
import re
import weakref
from threading import Lock
from typing import TYPE_CHECKING, Any

from hatsim import HatsimError
from hatsim.sdk import quoted
from hatsim.sdk.agents import needs
from hatsim_agents.llm.conversation import Reply
from hatsim_agents.llm.settings import KEY_VARIABLE, LlmSettings

if TYPE_CHECKING:
    from openai import OpenAI

GREETING_SECONDS = 15
SHORTEST_SECRET = 8
"""A shorter key is a placeholder such as "none", and hiding it would garble replies."""
_CONNECTING = Lock()


class RequestError(HatsimError):
    """A request that got no reply. `status` is the HTTP error code, or None if there was none."""

    def __init__(self, message: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after

    @property
    def may_pass(self) -> bool:
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500


class Server:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self._client: OpenAI | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_client": None}  # it holds the key

    def _key(self) -> str:
        name = self._settings.key_variable
        key = os.environ.get(name, "").strip()
        if not key and name != KEY_VARIABLE:
            raise HatsimError("the environment variable that key_variable names is not set")
        if not re.fullmatch(r"[!-~]*", key):
            raise HatsimError(f"the key in {name} holds a space, or a character that no key has")
        return key

    def connect(self) -> "OpenAI":
        with _CONNECTING:
            if self._client is None:
                with needs("llm"):
                    from openai import OpenAI
                # Given no key, the client would send OPENAI_API_KEY to whoever is at the endpoint.
                self._client = OpenAI(
                    base_url=self._settings.endpoint,
                    api_key=self._key() or "none",
                    timeout=self._settings.timeout,
                    max_retries=0,  # each try counts against the budget
                )
                weakref.finalize(self, self._client.close)
            return self._client

    def greet(self) -> None:
        """Checks the connection and the key. Other errors are ignored: not every server lists its models."""
        settings = self._settings
        try:
            self._call(self.connect().models.with_raw_response.list, timeout=GREETING_SECONDS)
        except RequestError as error:
            if error.status is None:
                raise HatsimError(f"cannot reach {settings.endpoint}: {error}") from None
            if error.status == 401:
                raise HatsimError(
                    f"{settings.endpoint} wants a valid key in {settings.key_variable}: {error}"
                ) from None

    def send(self, request: dict[str, Any]) -> Reply:
        body = self._call(self.connect().chat.completions.with_raw_response.create, **request)
        try:
            answer = json.loads(body)
            choice, counts = answer["choices"][0], answer.get("usage") or {}
            content, reason = choice["message"].get("content") or "", choice.get("finish_reason")
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            tokens = [counts.get(name) for name in ("prompt_tokens", "completion_tokens")]
            return Reply(
                self._redacted(content.encode(errors="replace").decode()),
                self._redacted(reason) if isinstance(reason, str) else None,
                *(count if isinstance(count, int) else None for count in tokens),
            )
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
        raise RequestError(f"the answer is no chat completion: {quoted(self._redacted(body), 200)}")

    def _call(self, method: Any, **arguments: Any) -> str:
        import openai

        try:
            return str(method(**arguments).text)
        except openai.APIStatusError as error:
            said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
            wait = error.response.headers.get("retry-after", "")
            failure = RequestError(
                f"HTTP {error.status_code}, {quoted(self._redacted(str(said)), 400)}",
                error.status_code,
                float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else 0,
            )
        except openai.APITimeoutError:
            failure = RequestError("timed out")
        except openai.APIConnectionError as error:
            failure = RequestError(quoted(self._redacted(str(error.__cause__ or error)), 200))
        raise failure  # raised outside `except`: the client's error may contain the key

    def _redacted(self, text: str) -> str:
        key = self.connect().api_key
        return text.replace(key, "[key]") if len(key) >= SHORTEST_SECRET else text
