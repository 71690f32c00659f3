"""An entry's process, as the run sees it."""

import atexit
import os
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from multiprocessing import Pipe
from multiprocessing.connection import wait
from typing import Any

import cloudpickle

from hatsim.competitions.faults import Fault
from hatsim.competitions.messages import Order
from hatsim.runs.workers import ONE_THREAD
from hatsim.util.errors import HatsimError

_ORDERING = threading.Lock()


@cache
def _orders(owner: int) -> socket.socket:
    """Starts the program that forks wardens, for the process `owner`. It ends when the socket closes."""
    ours, theirs = socket.socketpair()
    with theirs:
        program = subprocess.Popen(
            [sys.executable, "-P", "-u", "-m", "hatsim.competitions.warden", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            # A fixed hash seed gives a set of names the same order in every run.
            env=os.environ | ONE_THREAD | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "MPLBACKEND": "agg"},
            start_new_session=True,  # Ctrl-C is for the run, and must not look like an entry's failure
        )

    def end() -> None:
        ours.close()
        program.kill()
        program.wait()

    atexit.register(end)
    return ours


class WardenError(HatsimError):
    """The machinery around an entry failed, which is not the entry's fault."""


class EntryProcess:
    """A running entry. It ends when this object is closed or dropped, or its owner dies."""

    def __init__(self, order: Order) -> None:
        self._calls, their_calls = Pipe()
        self._control, their_control = Pipe()
        self._fault: Fault | None = None
        with their_calls, their_control, _ORDERING:
            try:
                socket.send_fds(_orders(os.getpid()), [b"!"], [their_calls.fileno(), their_control.fileno()])
            except ConnectionError:
                _orders.cache_clear()
                raise WardenError("the process that starts entries has died") from None
        self._control.send_bytes(cloudpickle.dumps(order))

    def ask(self, request: object) -> Any:
        """Returns the entry's reply. After a `Fault`, that is the reply to everything."""
        if self._fault is not None:
            return self._fault
        reply = self._reply_to(request)
        if isinstance(reply, Fault):
            self._fault = reply
            self.close()
        return reply

    def _reply_to(self, request: object) -> Any:
        with suppress(EOFError, OSError):  # then the warden says why
            self._calls.send(request)
            if self._control not in wait([self._calls, self._control]):
                return self._calls.recv()
        try:
            return self._control.recv()
        except (EOFError, OSError):
            raise WardenError("the process that watches an entry has died") from None

    def close(self) -> None:
        """Waits until the process has ended and its log is written."""
        with suppress(EOFError, OSError):
            self._control.send(None)
            while True:
                self._control.recv()
        self._control.close()
        self._calls.close()
