"""Doing each visit's work apart from the others', so that a slow or failing bot holds up no other table."""

import asyncio
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from hatsim.util.errors import HatsimError
from hatsim.util.text import printable
from hatsim.web.visit import RefusalError, Visit

FAULT = "The game cannot go on just now. Your moves are saved, and the server's terminal says why."

Result = TypeVar("Result")


class Desk:
    """Does a visit's work in a thread, one request at a time."""

    def __init__(self, visit: Visit) -> None:
        self.visit = visit
        self._one_at_a_time = asyncio.Lock()

    async def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        outcome: Future[Result] = Future()
        outcome.set_running_or_notify_cancel()
        task = partial(work, *arguments)
        try:
            async with self._one_at_a_time:
                # A pool's threads are awaited at exit, so Ctrl-C could not stop a bot that hangs.
                threading.Thread(target=self._do, args=(task, outcome), daemon=True).start()
                return await asyncio.wrap_future(outcome)
        except asyncio.CancelledError:
            raise RefusalError(503, "The server is stopping.") from None

    def _do(self, task: Callable[[], Result], outcome: Future[Result]) -> None:
        try:
            outcome.set_result(task())
        except RefusalError as refusal:
            outcome.set_exception(refusal)
        except BaseException as error:  # Its text may name a bot or a card, so it stays on this machine.
            try:
                self._log(error)
            finally:
                outcome.set_exception(RefusalError(500, FAULT))

    def _log(self, error: BaseException) -> None:
        text = str(error) if isinstance(error, HatsimError) else "".join(traceback.format_exception(error))
        lines = [printable(line) for line in text.splitlines()]
        code = self.visit.programme.code
        print(f"hatsim: error at the table of {code}: " + "\n".join(lines), file=sys.stderr)
