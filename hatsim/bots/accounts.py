"""What a bot that pays for its moves tells a run, so that the run can forecast its cost and keep a budget."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from hatsim.engine.view import View

_IS_DRY_RUN = ContextVar("is_dry_run", default=False)


@dataclass(frozen=True)
class Cost:
    requests: float = 0
    prompt_tokens: float = 0
    completion_tokens: float = 0

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(
            self.requests + other.requests,
            self.prompt_tokens + other.prompt_tokens,
            self.completion_tokens + other.completion_tokens,
        )

    def __mul__(self, factor: float) -> "Cost":
        return Cost(self.requests * factor, self.prompt_tokens * factor, self.completion_tokens * factor)


@dataclass
class Bill:
    """What some moves in a rehearsal would have cost."""

    new: Cost = Cost()
    cached: Cost = Cost()
    """The replies that are already paid for."""
    decisions: int = 0
    """The moves for which there was a choice."""

    def __deepcopy__(self, memo: object) -> "Bill":
        return self  # every seat's copy of a bot writes to the same one


class Understudy(Protocol):
    """Takes a bot's seat in a rehearsal. It sends nothing and writes nothing."""

    def act(self, view: View, rng: np.random.Generator, move: str) -> Any:
        """Bills the bot's requests for this decision. Returns its cached move, or else `move`."""
        ...


class Account(Protocol):
    """A budget of requests. Bots whose accounts have the same `name` draw on the same one."""

    name: str
    budget: int
    """With 0 the bot only reads its cache, and no run is refused."""
    attempts: int
    """How often a question is put at most, if the replies are bad."""
    requests_per_decision: float
    """On average, if the replies are good."""
    longest_reply: int
    """In tokens."""

    def spent(self) -> int: ...

    def understudy(self, bill: Bill) -> Understudy: ...


def account_of(bot: Any) -> Account | None:
    account: Account | None = bot.account() if hasattr(bot, "account") else None
    return account


def left_in(account: Account) -> int:
    return max(0, account.budget - account.spent())


def is_dry_run() -> bool:
    """Whether the run is only forecast. A bot's `prepare` should then call no server and write no file."""
    return _IS_DRY_RUN.get()


@contextmanager
def dry_running() -> Iterator[None]:
    token = _IS_DRY_RUN.set(True)
    try:
        yield
    finally:
        _IS_DRY_RUN.reset(token)
