"""The deadline of what an entry is doing, in memory that its process shares with its warden."""

import mmap
import time

_DEADLINE = 0
_QUESTION = 1
_LIMIT = 2

LOADING = 0
MOVING = 1
CATCHING_UP = 2
"""The limits that can set a deadline: those of loading, of one move, and of the mean time of all moves."""


class Clock:
    def __init__(self) -> None:
        self._values = memoryview(mmap.mmap(-1, 3 * 8)).cast("d")

    def start(self, seconds: float, limit: int, question: int = 0) -> None:
        self._values[_DEADLINE] = time.monotonic() + seconds
        self._values[_QUESTION] = question
        self._values[_LIMIT] = limit

    def allow_at_least(self, seconds: float) -> None:
        self._values[_DEADLINE] = max(self._values[_DEADLINE], time.monotonic() + seconds)

    def stop(self) -> None:
        self._values[_DEADLINE] = 0
        self._values[_QUESTION] = 0

    @property
    def has_run_out(self) -> bool:
        return 0 < self._values[_DEADLINE] < time.monotonic()

    @property
    def question(self) -> int:
        return int(self._values[_QUESTION])

    @property
    def limit(self) -> int:
        return int(self._values[_LIMIT])
