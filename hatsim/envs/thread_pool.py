"""Threads that wait for the parts of a batch. A step is too short to pay for an executor's futures."""

import os
import threading
import weakref
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from typing import Any

Job = tuple[Callable[..., Any], Sequence[Any], SimpleQueue[Any]]


class ThreadPool:
    """Its threads start when first needed: also after `close`, and in a forked process."""

    def __init__(self) -> None:
        self._inboxes: list[SimpleQueue[Job | None]] = []
        self._threads: list[threading.Thread] = []
        self._process = os.getpid()
        weakref.finalize(self, _stop_threads, self._inboxes)

    def run(self, call: Callable[..., Any], parts: Sequence[Sequence[Any]]) -> list[Any]:
        """Calls with each part's arguments at once, the first on this thread."""
        if len(parts) == 1:
            return [call(*parts[0])]
        if self._process != os.getpid():
            self.close()
        while len(self._threads) < len(parts) - 1:
            self._start_thread()
        replies: list[SimpleQueue[Any]] = [SimpleQueue() for _ in parts[1:]]
        try:
            for inbox, arguments, reply in zip(self._inboxes, parts[1:], replies, strict=False):
                inbox.put((call, arguments, reply))
            results = [call(*parts[0]), *(reply.get() for reply in replies)]
        except BaseException:  # even after an interrupt, no thread may go on writing
            self.close()
            raise
        for result in results:
            if isinstance(result, BaseException):
                raise result
        return results

    def _start_thread(self) -> None:
        inbox: SimpleQueue[Job | None] = SimpleQueue()
        thread = threading.Thread(target=_serve, args=(inbox,), name="hatsim-batch", daemon=True)
        thread.start()
        self._inboxes.append(inbox)
        self._threads.append(thread)

    def close(self) -> None:
        threads, self._threads, self._process = self._threads, [], os.getpid()
        _stop_threads(self._inboxes)
        for thread in threads:
            thread.join()


def _stop_threads(inboxes: list[SimpleQueue[Job | None]]) -> None:
    while inboxes:
        inboxes.pop().put(None)


def _serve(inbox: SimpleQueue[Job | None]) -> None:
    while job := inbox.get():
        call, arguments, reply = job
        try:
            reply.put(call(*arguments))
        except BaseException as error:
            reply.put(error)
