"""Finding what a tournament will ask of its language models, by playing some deals without them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path

import numpy as np

from hatsim.bots.accounts import Account, Bill, Cost, account_of, is_dry_run
from hatsim.bots.compiled import runs_compiled
from hatsim.bots.protocol import Bot, is_repeatable
from hatsim.core.settings import make_setup
from hatsim.runs.forecast import Need
from hatsim.tournaments import folder as store
from hatsim.tournaments.python_loop import GameRunner
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.stand_ins import StandIn, slow_players, usual_player
from hatsim.util.errors import BotError, InputError

SAMPLE_DEALS = 12
SAMPLE_DECISIONS = 400
"""A sample ends at this many deals or decisions, whichever comes first."""
SAMPLE_DEALS_WITH_PYTHON_BOTS = 2
"""These can take seconds over a game."""
MEASURED_DEALS = 3
"""With this many cached deals, the model's own games replace the scripted ones in the forecast."""

Bills = dict[int, Bill]
"""By the number of the bot."""


def accounts_in(schedule: Schedule) -> dict[int, Account]:
    """Returns the accounts by the numbers of their bots."""
    accounts = {number: account_of(bot) for number, bot in enumerate(schedule.roster.bots)}
    return {number: account for number, account in accounts.items() if account is not None}


def needs_of(schedule: Schedule, folder: Path | None = None) -> Iterator[Need]:
    """Yields what each bot with an account needs for the deals that the tournament's folder lacks."""
    accounts = accounts_in(schedule)
    can_spend = any(account.budget for account in accounts.values())
    if not accounts or not (can_spend or is_dry_run()):
        return
    finished = _finished_deals(schedule, folder)
    cached: dict[int, Bills] = {}
    scripted: dict[int, Bills] = {}
    if len(finished) < schedule.deals:
        cached, scripted = _rehearsed(schedule, accounts)
    paid = finished | {deal for deal in cached if deal < schedule.deals}
    is_measured = len(cached) >= MEASURED_DEALS
    sample = cached if is_measured else cached | scripted
    slowest = _slowest_decisions(schedule, accounts) if len(paid) < schedule.deals else {}
    slowest_at = cache(partial(_slowest_decisions_at, schedule, accounts))
    for number, account in accounts.items():
        bills = [by_bot[number] for by_bot in sample.values()]
        per_deal = _total(bills) * (1 / max(1, len(bills)))
        per_decision = _per_decision(bills)
        begun = [scripted[deal][number].cached for deal in scripted if deal < schedule.deals]
        slowest_deal = per_decision * slowest.get(number, 0)

        def requests_at(length: int, number: int = number, each: float = per_decision.requests) -> float:
            return each * slowest_at(length).get(number, np.inf)

        yield Need(
            account=account,
            deals=schedule.deals,
            rotations=schedule.rotations,
            paid_deals=len(paid),
            expected=_less_what_is_begun(per_deal, sum(begun, Cost()), schedule.deals - len(paid)),
            slowest=max(per_deal, slowest_deal, key=lambda cost: cost.requests),
            is_measured=is_measured,
            length_option=schedule.setup.definition.length_option,
            slowest_at=requests_at,
        )


def cost_of_a_decision(schedule: Schedule) -> Cost:
    """Returns the mean cost of one decision of the schedule's first bot."""
    cached, scripted = _rehearsed(schedule, accounts_in(schedule))
    bills = [by_bot[0] for by_bot in (cached | scripted).values()]
    return _per_decision(bills)


def _total(bills: Iterable[Bill]) -> Cost:
    return sum((bill.new + bill.cached for bill in bills), Cost())


def _per_decision(bills: Sequence[Bill]) -> Cost:
    decisions = sum(bill.decisions for bill in bills)
    return _total(bills) * (1 / max(1, decisions))


def with_game_costs(schedule: Schedule) -> Schedule:
    """Notes in a schedule how many requests to hold back for each game that is being played."""
    accounts = accounts_in(schedule)
    if not any(account.budget for account in accounts.values()):
        return schedule
    slowest = _slowest_decisions(schedule, accounts)
    by_name = dict.fromkeys((account.name for account in accounts.values()), 0.0)
    for number, account in accounts.items():
        per_game = slowest[number] * account.requests_per_decision / schedule.games_per_deal
        by_name[account.name] += per_game * account.attempts
    costs = tuple((number, by_name[account.name]) for number, account in accounts.items())
    return replace(schedule, game_costs=costs)


def _less_what_is_begun(per_deal: Cost, begun: Cost, open_deals: int) -> Cost:
    """Takes off the cached replies of unfinished games. However long they are, half a deal remains."""
    if not open_deals or not per_deal.requests:
        return per_deal
    begun_deals = min(begun.requests / per_deal.requests, open_deals - 0.5)
    return per_deal * (1 - begun_deals / open_deals)


def _finished_deals(schedule: Schedule, folder: Path | None) -> set[int]:
    if folder is None:
        return set()
    chunks = {deals.start: deals for deals in schedule.chunks()}
    rows_per_deal = schedule.games_per_deal * schedule.setup.players
    finished: set[int] = set()
    for path in store.chunk_files(folder):
        deals = chunks.get(store.first_deal_of(path), range(0))
        rows = store.read_chunk(path)
        if rows is not None and len(rows) == len(deals) * rows_per_deal:
            finished.update(deals)
    return finished


def _sample_deals(schedule: Schedule, accounts: Mapping[int, Account]) -> int:
    """The size does not depend on the number of games, so that advice to play fewer holds when taken."""
    others = [bot for number, bot in enumerate(schedule.roster.bots) if number not in accounts]
    return SAMPLE_DEALS if all(map(runs_compiled, others)) else SAMPLE_DEALS_WITH_PYTHON_BOTS


def _rehearsed(
    schedule: Schedule, accounts: Mapping[int, Account]
) -> tuple[dict[int, Bills], dict[int, Bills]]:
    """Returns by deal the bills of those that are wholly cached, and of a sample of the others."""
    script = usual_player(schedule.setup)
    # The entrants sit equally often only within each block of deals.
    block = len(schedule.roster.entrants) if schedule.roster.opponent is None else 1
    sample_deals = _sample_deals(schedule, accounts)
    cached = {}
    scripted: dict[int, Bills] = {}
    unasked: dict[int, Bills] = {}
    decisions = 0
    for deal in count():
        is_enough = len(scripted) + len(unasked) >= sample_deals or decisions >= SAMPLE_DECISIONS
        if deal % block == 0 and is_enough and (scripted or deal >= schedule.deals):
            break
        bills = {number: Bill() for number in accounts}
        seated = _with_stand_ins(schedule, script, bills, accounts)
        for _ in _play(seated, range(deal, deal + 1), bills):
            pass
        if any(bill.new.requests for bill in bills.values()):
            scripted[deal] = bills
            decisions += sum(bill.decisions for bill in bills.values())
        elif any(bill.cached.requests for bill in bills.values()):
            cached[deal] = bills
        else:
            unasked[deal] = bills
    # A deal without a model belongs with its neighbours, or it would pass for a measurement.
    last_cached = max(cached, default=-1)
    first_open = min(scripted, default=deal)
    for deal, bills in unasked.items():
        group = cached if cached and deal < max(first_open, last_cached) else scripted
        group[deal] = bills
    return cached, scripted


def _slowest_decisions(schedule: Schedule, accounts: Mapping[int, Account]) -> dict[int, float]:
    """Returns each bot's mean decisions in a deal, for the way of playing that makes them most."""
    deals = range(max(_sample_deals(schedule, accounts) // 4, len(schedule.roster.entrants)))
    slowest = dict.fromkeys(accounts, 0.0)
    for script in slow_players(schedule.setup):
        bills = {number: Bill() for number in accounts}
        games = 0
        for _ in _play(_with_stand_ins(schedule, script, bills, {}), deals, bills):
            games += 1
            decisions = [bill.decisions for bill in bills.values()]
            if all(decisions) and sum(decisions) >= 4 * SAMPLE_DECISIONS:
                break
        for number, bill in bills.items():
            slowest[number] = max(slowest[number], bill.decisions * schedule.games_per_deal / games)
    return slowest


def _slowest_decisions_at(
    schedule: Schedule, accounts: Mapping[int, Account], length: int
) -> dict[int, float]:
    """Returns nothing if the games are as short already, or if their other options rule out this length."""
    definition = schedule.setup.definition
    option = str(definition.length_option)
    options = schedule.setup.options.model_dump()
    if options[option] is not None and options[option] <= length:
        return {}
    try:
        shorter = replace(schedule, setup=make_setup(definition, options | {option: length}))
    except InputError:
        return {}
    return _slowest_decisions(shorter, accounts)


def _with_stand_ins(
    schedule: Schedule, script: Bot, bills: Bills, accounts: Mapping[int, Account]
) -> Schedule:
    """Replaces every bot that asks a model. Those in `accounts` follow their caches, and price each move."""
    bots = list(schedule.roster.bots)
    for number, bot in enumerate(bots):
        if number in bills or not is_repeatable(bot):
            bill = bills.get(number, Bill())
            understudy = accounts[number].understudy(bill) if number in accounts else None
            bots[number] = StandIn(bot, script, bill, understudy)
    return replace(schedule, roster=replace(schedule.roster, bots=tuple(bots)))


def _play(schedule: Schedule, deals: range, bills: Bills) -> Iterator[None]:
    """Yields after each game. Games that seat no billed bot are skipped."""
    runner = GameRunner(schedule, is_alone=True)
    first_game = deals.start * schedule.games_per_deal
    for game, line_up in enumerate(schedule.line_ups(deals).tolist(), first_game):
        if bills.keys() & line_up:
            with suppress(BotError):  # the run itself reports a bot that fails, with the game's record
                runner.begin(game, line_up, np.zeros(1, schedule.setup.rules.COUNTERS))
                runner.play_on()
        yield
