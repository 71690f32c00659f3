"""Listening for visitors."""

import gc
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from urllib.parse import urlsplit

import uvicorn

from hatsim.runs.folders import read_json
from hatsim.util.errors import InputError, quoted, warn
from hatsim.util.files import write_json
from hatsim.util.parameters import whole_number
from hatsim.web.app import make_app
from hatsim.web.programme import Programme
from hatsim.web.rehearsal import rehearse
from hatsim.web.visit import Visit

LOOPBACK = "127.0.0.1"
PRIVATE = "private"
"""The part of a folder that holds secrets and seeds, and is not to be shared."""
ADDRESS_FORMAT = "hatsim-address/1"
SHUTDOWN_SECONDS = 2


@dataclass(frozen=True)
class Address:
    host: str = LOOPBACK
    port: int | None = None
    """None is the port that the folder was last served on, or else a free one. 0 is always a free one."""
    url: str | None = None
    """How the links begin, if visitors come by another name or through a proxy."""

    def __post_init__(self) -> None:
        if self.port is not None:
            whole_number("--port", self.port, 0, 65535)
        if not self.host.strip():
            raise InputError("--host is empty; give an address, such as 127.0.0.1")
        if self.url is not None and not _is_web_address(self.url):
            raise InputError(f"--url is an address such as https://lab.example.org, not {quoted(self.url)}")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not (parts.query or parts.fragment)


class Server:
    """A server that is ready: its `links` work as soon as it runs. `opened` makes one."""

    def __init__(self, visits: Sequence[Visit], listener: socket.socket, url: str) -> None:
        self.links = {visit.programme.code: f"{url}/{visit.secret}/" for visit in visits}
        """By each visitor's code."""
        self._listener = listener
        config = uvicorn.Config(
            make_app(visits, url),
            lifespan="off",
            ws="none",
            log_level="error",
            access_log=False,  # Addresses hold secrets.
            server_header=False,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        self._uvicorn = uvicorn.Server(config)

    def run(self) -> None:
        """Serves until Ctrl-C, or until another thread calls `stop`."""
        with suppress(KeyboardInterrupt):
            self._uvicorn.run([self._listener])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


@contextmanager
def opened(programmes: Sequence[Programme], folder: Path, address: Address) -> Iterator[Server]:
    """Takes the port, and compiles what the games need. The caller must own `folder`."""
    private = folder / PRIVATE
    private.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _listen(address, private / "address.json") as listener:
        visits = [Visit(programme, private / "visits" / f"{programme.code}.json") for programme in programmes]
        rehearse(programmes)
        gc.freeze()  # A full collection would go through all that is loaded by now, and stall every table.
        yield Server(visits, listener, _url(address, listener))


def _listen(address: Address, path: Path) -> socket.socket:
    """Opens the port, and notes it in `path` so that the same links work after a restart."""
    port = address.port
    if port is None:
        port = read_json(path, ADDRESS_FORMAT)["port"] if path.exists() else 0
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host, port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise InputError(
            f"cannot listen on port {port} of {quoted(address.host)}: {reason}. "
            "Choose another --host or --port; --port 0 picks a free port"
        ) from None
    if not (address.url or ip_address(listener.getsockname()[0]).is_loopback):
        warn("the links are plain http, so whoever can read this network's traffic can use them")
    # Connections inherit this. Without it, an answer's body waits 40 ms for its head to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    write_json(path, {"format": ADDRESS_FORMAT, "port": listener.getsockname()[1]})
    return listener


def _url(address: Address, listener: socket.socket) -> str:
    if address.url:
        return address.url.rstrip("/")
    bound_to, port, *_ = listener.getsockname()
    host = socket.gethostname() if ip_address(bound_to).is_unspecified else address.host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
