"""The addresses under each link. `protocol.py` lists them."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from hatsim import viewer
from hatsim.web.desk import Desk
from hatsim.web.guards import Guard, error_response
from hatsim.web.progress import first_problem
from hatsim.web.protocol import BeliefRequest, MoveRequest, StartRequest, StepRequest
from hatsim.web.visit import RefusalError, Visit

MAX_BODY_BYTES = 16 * 1024
STATIC = Path(__file__).parent / "static"
VIEWER_FILES = ("drawing.js", "layout.js", "table.css")
MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
NOT_FOUND = "There is nothing at this address. Check that the link is whole."

Body = TypeVar("Body", bound=StepRequest)


def make_app(visits: Sequence[Visit], address: str) -> ASGIApp:
    """`address` is the start of every link, such as http://127.0.0.1:8000."""
    desks = {_digest(visit.secret): Desk(visit) for visit in visits}
    files = _static_files()

    def route(method: str, path: str, answer: Callable[[Desk, Request], Awaitable[Response]]) -> Route:
        async def with_desk(request: Request) -> Response:
            desk = desks.get(_digest(request.path_params["secret"]))
            if desk is None:
                raise RefusalError(404, NOT_FOUND)
            return await answer(desk, request)

        return Route("/{secret}" + path, with_desk, methods=[method])

    app = Starlette(
        routes=[
            route("GET", "", _add_slash),
            route("GET", "/", partial(_file, files)),
            route("GET", "/static/{name}", partial(_file, files)),
            route("GET", "/state", _state),
            route("POST", "/start", partial(_step, Visit.start, StartRequest)),
            route("POST", "/next", partial(_step, Visit.next, StepRequest)),
            route("POST", "/belief", partial(_step, Visit.belief, BeliefRequest)),
            route("POST", "/move", partial(_step, Visit.move, MoveRequest)),
            route("POST", "/leave", partial(_step, Visit.leave, StepRequest)),
            route("GET", "/advice", _advice),
            route("GET", "/ending", _ending),
            route("GET", "/replay", _replay),
        ],
        exception_handlers={RefusalError: _refuse, HTTPException: _refuse},
    )
    app.router.redirect_slashes = False
    return Guard(app, address)


def _digest(secret: str) -> bytes:
    """Secrets are looked up by their hashes, so that the time taken says nothing about them."""
    return sha256(secret.encode()).digest()


def _static_files() -> dict[str, bytes]:
    paths = [path for path in STATIC.iterdir() if path.suffix in MEDIA_TYPES]
    paths += [Path(viewer.__file__).with_name(name) for name in VIEWER_FILES]
    return {path.name: path.read_bytes() for path in paths}


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RefusalError):
        return error_response(error.status, str(error))
    assert isinstance(error, HTTPException)
    message = NOT_FOUND if error.status_code == 404 else f"This address does not take {request.method}."
    return error_response(error.status_code, message)


def _json(value: Any) -> Response:
    return Response(to_json(value), media_type="application/json")


async def _add_slash(desk: Desk, request: Request) -> Response:
    return RedirectResponse(f"{desk.visit.secret}/")


async def _file(files: dict[str, bytes], desk: Desk, request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if name not in files:
        raise RefusalError(404, NOT_FOUND)
    return Response(files[name], media_type=MEDIA_TYPES[Path(name).suffix])


async def _state(desk: Desk, request: Request) -> Response:
    return _json(await desk.run(desk.visit.state))


async def _step(
    step: Callable[[Visit, Body], Any], kind: type[Body], desk: Desk, request: Request
) -> Response:
    body = await _read(request, kind)
    return _json(await desk.run(step, desk.visit, body))


async def _read(request: Request, kind: type[Body]) -> Body:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise RefusalError(415, "The request must have the Content-Type application/json.")
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > MAX_BODY_BYTES:
                raise RefusalError(413, f"The request is larger than the limit of {MAX_BODY_BYTES:,} bytes.")
        return kind.model_validate_json(body)
    except ClientDisconnect:
        raise RefusalError(400, "The request was cut off.") from None
    except ValidationError as error:
        raise RefusalError(400, f"The request cannot be read: {first_problem(error)}.") from None


async def _advice(desk: Desk, request: Request) -> Response:
    return _json(await desk.run(desk.visit.advice))


async def _ending(desk: Desk, request: Request) -> Response:
    return _json(await desk.run(desk.visit.ending, _game_number(request)))


async def _replay(desk: Desk, request: Request) -> Response:
    page = await desk.run(desk.visit.replay, _game_number(request))
    # The page brings its own policy, which allows its script and style by their hashes.
    return HTMLResponse(page, headers={"Content-Security-Policy": "frame-ancestors 'self'"})


def _game_number(request: Request) -> int | None:
    text = request.query_params.get("game")
    try:
        return None if text is None else int(text)
    except ValueError:
        raise RefusalError(400, "The game must be given by its number.") from None
