"""The processes that start and watch entries.

Importing hatsim takes a second, so one process, this module run as a program, does it once. It has seen no
game and no entry. For each order it forks a warden, which forks the entry's process. The warden runs none of
the entry's code, so it can always keep the log, enforce the time, say how the process ended, and end it when
the run does.
"""

import faulthandler
import gc
import os
import resource
import signal
import socket
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import IO, NoReturn

from hatsim.competitions.clock import CATCHING_UP, LOADING, Clock
from hatsim.competitions.faults import Fault, place_in_dump
from hatsim.competitions.host import Host
from hatsim.competitions.messages import Order

MAX_LOG_BYTES = 100_000
LOG_IS_FULL = b"\n[hatsim: the log is full, and further output is dropped]\n"
_TICK_SECONDS = 0.05
_DUMP_SECONDS = 0.2
"""How long a late process gets to write where it is."""


def take_orders(orders: socket.socket) -> None:
    """Each order comes as two connections: one to the entry, and one to its warden."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody waits for the wardens
    while True:
        _, descriptors, _, _ = socket.recv_fds(orders, 1, 2)
        if not descriptors:
            return
        with Connection(descriptors[0]) as calls, Connection(descriptors[1]) as control:
            try:
                order = control.recv()  # this imports the game, once for all entries
            except EOFError:
                continue
            gc.freeze()  # or a collection in each fork would copy the memory that they share
            if os.fork() == 0:
                orders.close()
                _run_and_exit(partial(_guard, order, calls, control))


def _run_and_exit(task: Callable[[], None]) -> NoReturn:
    """A fork must never return into its parent's code."""
    leave = os._exit
    try:
        task()
    except (EOFError, ConnectionError):  # the run has ended
        pass
    except BaseException:
        traceback.print_exc()
    finally:
        leave(0)


def _guard(order: Order, calls: Connection, control: Connection) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    clock = Clock()
    output, entrys_output = os.pipe()
    with tempfile.TemporaryFile() as dump:
        process = os.fork()
        if process == 0:
            control.close()
            os.close(output)
            _confine(order, entrys_output, dump)
            _run_and_exit(Host(order, clock, calls).serve)
        calls.close()
        os.set_blocking(output, False)
        try:
            reason = _watch(process, order, clock, control, output)
        finally:
            for kill in (os.kill, os.killpg):  # the group has whatever the entry started
                with suppress(OSError):
                    kill(process, signal.SIGKILL)
            os.waitpid(process, 0)
        _copy_output(output, order.log)
        if reason is not None:
            dump.seek(0)
            details = dump.read(MAX_LOG_BYTES).decode(errors="replace")
            place = place_in_dump(details, order.entry.path.parent)
            control.send(Fault(reason, place, details, clock.question))


def _confine(order: Order, output: int, dump: IO[bytes]) -> None:
    """Sets up the entry's process."""
    os.setpgid(0, 0)
    os.dup2(output, sys.stdout.fileno())
    os.dup2(output, sys.stderr.fileno())
    faulthandler.enable(dump, all_threads=False)
    faulthandler.register(signal.SIGUSR1, dump, all_threads=False)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    leave = os._exit

    def exit_with_traceback(status: int) -> NoReturn:
        faulthandler.dump_traceback(dump, all_threads=False)
        leave(status)

    os._exit = exit_with_traceback


def _watch(process: int, order: Order, clock: Clock, control: Connection, output: int) -> str | None:
    """Returns how the entry failed, or None when the run has no more use for it."""
    while True:
        ready = wait([control, output], _TICK_SECONDS)
        if control in ready:
            return None
        _copy_output(output, order.log)
        # The process stays a zombie for now, so that its number cannot pass to another.
        ending = os.waitid(os.P_PID, process, os.WEXITED | os.WNOHANG | os.WNOWAIT)
        if ending is not None:
            if ending.si_code == os.CLD_EXITED:
                return f"ended its process with status {ending.si_status}"
            return f"crashed its process: {signal.strsignal(ending.si_status)}"
        if clock.has_run_out:
            reason = _lateness(order, clock)
            os.kill(process, signal.SIGUSR1)
            time.sleep(_DUMP_SECONDS)
            return reason


def _lateness(order: Order, clock: Clock) -> str:
    limits = order.limits
    if clock.limit == LOADING:
        return f"took longer than {limits.load_seconds:g} s to load"
    if clock.limit == CATCHING_UP:
        return f"took longer than {limits.mean_seconds:g} s a move on average"
    return f"took longer than {limits.move_seconds:g} s over a move"


def _copy_output(output: int, log: Path | None) -> None:
    """Adds what the entry has printed to its log, until that is full. A silent entry gets no log."""
    try:
        printed = os.read(output, 2**20)
    except BlockingIOError:
        return
    if log is None:
        return
    with suppress(OSError), log.open("ab") as file:  # a full disk is not the entry's fault
        room = MAX_LOG_BYTES - file.tell()
        if room > 0:
            file.write(printed[:room])
            if len(printed) >= room:
                file.write(LOG_IS_FULL)


if __name__ == "__main__":
    take_orders(socket.socket(fileno=int(sys.argv[1])))
