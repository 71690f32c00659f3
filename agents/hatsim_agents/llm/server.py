"""Single requests to the server, through the official client. The key is known only here."""

import json
import os
import re
import weakref
from contextlib import suppress
from threading import Lock
from typing import TYPE_CHECKING, Any

from hatsim import HatsimError
from hatsim.prose.replies import CUT_OFF, FAILED, REFUSED, Reply
from hatsim.sdk import quoted
from hatsim.sdk.agents import needs
from hatsim_agents.llm.settings import KEY_VARIABLE, LlmSettings

if TYPE_CHECKING:
    from openai import OpenAI

GREETING_SECONDS = 15
SHORTEST_SECRET = 8
"""A shorter key is a placeholder such as "none", and hiding it would garble replies."""
_CONNECTING = Lock()
_NO_QUOTA = re.compile(r"insufficient[ _](quota|balance|credits)|exceeded_current_quota", re.IGNORECASE)

_OUT_OF_TOKENS = re.compile(r"could not finish the message because max_tokens", re.IGNORECASE)


class RequestError(HatsimError):
    """A request that got no reply. `status` is the HTTP error code, or None if there was none."""

    def __init__(
        self, message: str, status: int | None = None, retry_after: float = 0, is_quota: bool = False
    ) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = retry_after
        self.is_quota = is_quota or status == 402

    @property
    def may_pass(self) -> bool:
        """Whether the same request may succeed later."""
        if self.is_quota:
            return False
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500


class UnreachableError(RequestError):
    """No connection could be made."""


class NoTextError(RequestError):
    """An HTTP error that stands for a reply with no text: it was filtered, or ran out of tokens."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(str(reply.finish_reason), 400)
        self.reply = reply


def _reply_meant_by(error: Any) -> Reply | None:
    """Returns the reply that a server's error stands for, if it is one."""
    if isinstance(error, dict) and error.get("code") == "content_filter":  # Azure
        return Reply("", "content_filter", refusal="content_filter")
    if _OUT_OF_TOKENS.search(str(error)):  # GPT-5
        return Reply("", "length")
    return None


def _thinking_in(message: dict[str, Any]) -> str:
    """Returns the reasoning that a server sets apart, in a field of the message or in its content."""
    for name in ("reasoning_content", "reasoning"):
        if isinstance(message.get(name), str) and message[name].strip():
            return str(message[name])
    content = message.get("content")
    parts = content if isinstance(content, list) else []
    return "".join(_words_of(part.get("thinking")) for part in parts)


def _words_of(thinking: Any) -> str:
    """Mistral sends thinking as a list of parts."""
    if isinstance(thinking, list):
        return "".join(str(part.get("text", "")) for part in thinking if isinstance(part, dict))
    return thinking if isinstance(thinking, str) else ""


def _client(settings: LlmSettings, key: str) -> "OpenAI":
    with needs("llm"):
        from openai import OpenAI

    class Discreet(OpenAI):
        """The plain client adds headers from OPENAI_* variables, whoever is at the endpoint."""

        @property
        def default_headers(self) -> dict[str, Any]:
            kinds = dict.fromkeys(("Accept", "Content-Type"), "application/json")
            return kinds | {"User-Agent": self.user_agent, "Authorization": f"Bearer {self.api_key}"}

    client_class = OpenAI if settings.openai_headers else Discreet
    return client_class(
        base_url=settings.endpoint,
        api_key=key or "none",  # given no key, the client would send OPENAI_API_KEY
        timeout=settings.timeout,
        max_retries=0,  # each try counts against the budget
    )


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
                self._client = _client(self._settings, self._key())
                weakref.finalize(self, self._client.close)
            return self._client

    def greet(self) -> None:
        """Checks only the connection: some servers do not list their models, even for a valid key."""
        try:
            self._call(self.connect().models.with_raw_response.list, timeout=GREETING_SECONDS)
        except UnreachableError as error:
            raise HatsimError(f"cannot reach {self._settings.endpoint}: {error}") from None
        except RequestError:
            pass

    def send(self, request: dict[str, Any]) -> Reply:
        # As `extra_body`, a field need not be known to this version of the client.
        named = {name: request[name] for name in ("model", "messages")}
        create = self.connect().chat.completions.with_raw_response.create
        try:
            body = self._call(create, **named, extra_body=request)
        except NoTextError as error:
            return error.reply
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return self._reply_in(json.loads(body))
        raise RequestError(f"the answer is no chat completion: {quoted(self._redacted(body), 200)}")

    def _reply_in(self, answer: Any) -> Reply:
        self._check(answer.get("error"))
        choice = answer["choices"][0]
        counts = answer.get("usage") or {}
        reason = choice.get("finish_reason")
        self._check(choice.get("error") or (reason if reason in FAILED else None))
        # Gemini adds a cause, as in "content_filter: PROHIBITED_CONTENT", and sends no message.
        is_filtered = str(reason).partition(":")[0] in REFUSED
        message = (choice.get("message") or {}) if is_filtered or reason in CUT_OFF else choice["message"]
        content = message.get("content") or ""
        refusal = message.get("refusal")
        if isinstance(content, list):  # other parts hold thinking
            refusal = refusal or "".join(part.get("refusal") or "" for part in content)
            content = "".join(part.get("text", "") for part in content if part.get("type", "text") == "text")
        refusal = refusal or (reason if is_filtered else None)
        prompt_tokens = counts.get("prompt_tokens")
        completion_tokens = counts.get("completion_tokens")
        return Reply(
            self._storable(content),
            self._redacted(reason) if isinstance(reason, str) else None,
            prompt_tokens if isinstance(prompt_tokens, int) else None,
            completion_tokens if isinstance(completion_tokens, int) else None,
            self._storable(str(refusal)) if refusal else None,
            self._storable(_thinking_in(message)) or None,
        )

    def _storable(self, text: str) -> str:
        """Returns the text as valid Unicode, and without the key."""
        return self._redacted(text.encode(errors="replace").decode())

    def _check(self, error: Any) -> None:
        """Raises a failure that a provider reports inside a successful response."""
        if error:
            is_unpaid = isinstance(error, dict) and error.get("code") == 402
            is_quota = is_unpaid or bool(_NO_QUOTA.search(str(error)))
            raise RequestError(f"the provider failed: {self._message_of(error)}", is_quota=is_quota)

    def _message_of(self, error: Any) -> str:
        message = error.get("message", error) if isinstance(error, dict) else error
        return quoted(self._redacted(str(message)), 400)

    def _call(self, method: Any, **arguments: Any) -> str:
        import openai

        try:
            return str(method(**arguments).text)
        except openai.APIStatusError as error:
            wait = error.response.headers.get("retry-after", "")
            failure = RequestError(
                f"HTTP {error.status_code}, {self._message_of(error.body)}",
                error.status_code,
                float(wait) if re.fullmatch(r"[0-9]+(\.[0-9]+)?", wait) else 0,
                bool(_NO_QUOTA.search(str(error.body))),
            )
            reply = _reply_meant_by(error.body) if error.status_code == 400 else None
            if reply:
                failure = NoTextError(reply)
        except openai.APIConnectionError as error:
            cause = error.__cause__ or error
            is_late = isinstance(error, openai.APITimeoutError)
            # By name, as the client's versions use different HTTP libraries.
            kind = UnreachableError if type(cause).__name__.startswith("Connect") else RequestError
            failure = kind("timed out" if is_late else quoted(self._redacted(str(cause)), 200))
        raise failure  # raised outside `except`: the client's error may contain the key

    def _redacted(self, text: str) -> str:
        key = self.connect().api_key
        return text.replace(key, "[key]") if len(key) >= SHORTEST_SECRET else text
