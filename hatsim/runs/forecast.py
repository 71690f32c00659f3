"""What a run will ask of its language models, and whether their budgets cover it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from hatsim.bots.accounts import Account, Cost, left_in
from hatsim.util.errors import InputError

MARGIN = 1.25
"""Advice leaves this much room for games that take longer than expected."""
SHORT_LENGTHS = (20, 10, 5, 2, 1)
"""The values of a game's length option that a refusal may propose."""


@dataclass(frozen=True, kw_only=True)
class Need:
    """What one bot will draw from its account in one tournament or training run."""

    account: Account
    size_flag: str = "--games"
    deals: int
    """In training, these are steps."""
    rotations: int
    """What each deal adds to the value of `size_flag`."""
    paid_deals: int
    """The deals that are finished, or whose replies are all cached."""
    expected: Cost
    """For each of the other deals."""
    slowest: Cost
    """For each of the other deals, if the model plays so as to make the games long."""
    is_measured: bool
    """Whether `expected` comes from the model's own cached games."""
    length_option: str | None = None
    slowest_at: Callable[[int], float] | None = None
    """Gives the requests of `slowest` with `length_option` set to a value."""
    times: float = 1
    """How many tournaments like this one the run has."""

    def open_deals(self, games: int | None = None) -> float:
        """Returns the deals that are still to be paid for, if `--games` were lowered to `games`."""
        deals = self.deals if games is None else min(self.deals, math.ceil(games / self.rotations))
        return self.times * max(0, deals - self.paid_deals)


class ModelForecast:
    """What a run will draw from one budget."""

    def __init__(self, needs: Sequence[Need]) -> None:
        self._needs = [need for need in needs if need.open_deals()]
        # Bots count their requests together, so the one with the lowest limit stops first.
        self._account = min((need.account for need in self._needs or needs), key=lambda each: each.budget)
        self.name = self._account.name
        self.budget = self._account.budget
        self.left = left_in(self._account)
        self.expected = Cost()
        self.worst = Cost()
        for need in self._needs:
            self.expected += need.expected * need.open_deals()
            self.worst += _worst_deal(need) * need.open_deals()
        deals = sum(need.deals * need.times for need in needs)
        self._paid_share = sum(need.paid_deals * need.times for need in needs) / max(1, deals)

    @property
    def refusal(self) -> str | None:
        """Why the run would not be started, and with which flags it would. None if it would be."""
        if not self.budget or not self._needs:
            return None
        # Until the model has shown how it plays, even its slowest play must lead to some result.
        unmeasured = [need.slowest.requests for need in self._needs if not need.is_measured]
        slowest_deal = max(unmeasured, default=0)
        if slowest_deal > self.left:
            problem = f"One deal, in all its rotations, can take {slowest_deal:,.0f} requests"
            fewer_games = None
        elif self.expected.requests > self.left:
            problem = f"This run takes about {self.expected.requests:,.0f} requests"
            fewer_games = self._fewer_games()
        else:
            return None
        enough = self._account.spent() + MARGIN * max(slowest_deal, self.expected.requests)
        remedies = [fewer_games, self._shorter_games(), f"budget={_rounded_up(enough)} in the bot's spec"]
        lines = [
            f"the budget cannot finish the games of {self.name}.",
            f"{problem}, and budget={self.budget} has {self.left:,} left. The run fits with:",
            *(f"  {remedy}" for remedy in remedies if remedy),
        ]
        return "\n".join(lines)

    def _fewer_games(self) -> str | None:
        def requests(games: int) -> float:
            return sum(need.expected.requests * need.open_deals(games) for need in self._needs)

        games = self._most_games(requests)
        return f"{self._needs[0].size_flag} {games}, or" if games else None

    def _shorter_games(self) -> str | None:
        option = self._needs[0].length_option
        if option is None:
            return None
        for length in SHORT_LENGTHS:
            games = self._most_games_at(length)
            if games:
                return f"--set {option}={length} --games {games}, which ends each game sooner, or"
        return None

    def _most_games_at(self, length: int) -> int:
        per_deal = [need.times * need.slowest_at(length) if need.slowest_at else 0 for need in self._needs]

        def requests(games: int) -> float:
            deals = [math.ceil(games / need.rotations) for need in self._needs]
            return sum(cost * count for cost, count in zip(per_deal, deals, strict=True))

        return self._most_games(requests)

    def _most_games(self, requests: Callable[[int], float]) -> int:
        """Finds by bisection the most games, in whole deals, that the budget covers with a margin."""
        rotations = max(need.rotations for need in self._needs)
        fitting = 0
        too_many = 1 + max(need.deals for need in self._needs)
        while too_many - fitting > 1:
            deals = (fitting + too_many) // 2
            if MARGIN * requests(deals * rotations) <= self.left:
                fitting = deals
            else:
                too_many = deals
        return fitting * rotations

    def lines(self) -> Iterator[str]:
        yield f"{self.name}:"
        if self._paid_share:
            yield f"  finished or cached: {self._paid_share:.0%} of its deals"
        if self._needs:
            is_measured = all(need.is_measured for need in self._needs)
            basis = "its cached games" if is_measured else "a scripted bot's play"
            yield f"  expected: {_in_words(self.expected)}, going by {basis}"
            yield f"  worst case: {_in_words(self.worst)}"
        yield f"  budget: {self.left:,} of {self.budget:,} requests left"
        refusal = self.refusal
        if refusal:
            yield from f"The run would be refused, as {refusal}".split("\n")


class Forecast:
    """What a run will ask of each language model. `models` is empty if it seats none."""

    def __init__(self, needs: Iterable[Need]) -> None:
        by_name: dict[str, list[Need]] = {}
        for need in needs:
            by_name.setdefault(need.account.name, []).append(need)
        self.models = [ModelForecast(shared) for shared in by_name.values()]
        self.note: str | None = None

    def check(self) -> None:
        """Refuses a run that a budget cannot finish."""
        refusals = [model.refusal for model in self.models]
        if any(refusals):
            raise InputError("\n".join(text for text in (*refusals, self.note) if text))

    def lines(self) -> Iterator[str]:
        for model in self.models:
            yield from model.lines()
        if self.models and self.note:
            yield self.note

    def __str__(self) -> str:
        return "\n".join(self.lines()) or "The run seats no language model."

    __repr__ = __str__


class DryRunEnded(BaseException):
    """Ends a dry run where play would begin. It is no error, so nothing that handles errors may catch it."""

    def __init__(self, forecast: Forecast) -> None:
        super().__init__()
        self.forecast = forecast


def _worst_deal(need: Need) -> Cost:
    """The games are long, each question is put as often as it may be, and each reply fills its room."""
    account = need.account
    cost = need.slowest * account.attempts
    return Cost(cost.requests, cost.prompt_tokens, cost.requests * account.longest_reply)


def _in_words(cost: Cost) -> str:
    tokens = f"{cost.prompt_tokens:,.0f} tokens in and {cost.completion_tokens:,.0f} out"
    return f"{cost.requests:,.0f} requests, {tokens}"


def _rounded_up(requests: float) -> int:
    """Keeps two significant digits."""
    step: int = 10 ** max(0, len(str(int(requests))) - 2)
    return math.ceil(requests / step) * step
