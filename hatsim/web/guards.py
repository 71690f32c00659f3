"""The checks that every request passes, and the headers that every answer gets."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "Referrer-Policy": "no-referrer",  # The address holds the secret.
    "Cache-Control": "no-store",  # The browser's history must not show a card again.
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}


def error_response(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


class Guard:
    """Refuses requests for other hosts, which stops DNS rebinding, and requests from other sites' pages."""

    def __init__(self, app: ASGIApp, address: str) -> None:
        """`address` is the start of every link, such as http://127.0.0.1:8000."""
        self._app = app
        parts = urlsplit(address)
        self._origin = f"{parts.scheme}://{parts.netloc}".lower()
        self._host_names: Collection[str | None] = (parts.hostname, *LOOPBACK_NAMES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        problem = self._problem(scope)
        answer = error_response(403, problem) if problem else self._app
        await answer(scope, receive, send_with_headers)

    def _problem(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        own_address, _ = scope["server"]
        if _name_in(host) not in (own_address, *self._host_names):
            return "This server does not answer to that host name. Start it with --url to give it one."
        is_other_origin = headers.get("origin") not in (None, self._origin, f"http://{host}")
        is_other_site = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_followed_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        if is_other_origin or (is_other_site and not is_followed_link):
            return "Requests from other origins are refused."
        return None


def _name_in(host: str) -> str:
    """Returns a Host header without its port. It is empty if the header cannot be read."""
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""
