"""Who sits where. Each deal has a freshly drawn seating and is played in every rotation of it.

Rotation alone is not enough: it keeps each bot's neighbours, and they matter.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numba
import numpy as np

from hatsim.bots.accounts import account_of, left_in
from hatsim.bots.protocol import tables_wanted
from hatsim.bots.seats import Seats, view_memory_of
from hatsim.compiled.jit import Array, array_of, entry_point
from hatsim.compiled.streams import FOR_SEATING, STREAM, Key, derive, shuffle
from hatsim.engine.setup import Setup
from hatsim.memory.choice import MemoryChoice
from hatsim.tournaments.entrants import Roster
from hatsim.tournaments.memories import holds_its_own, memory_in_words

MAX_CHUNK_DEALS = 1024
MIN_CHUNKS = 16


@cache
def _seating_drawer() -> Callable[..., None]:
    def draw(seed: Key, first_deal: int, order: Array, streams: Array, seatings: Array) -> None:
        """The deals come in blocks of one per entrant. Each block puts the entrants in a random ring, and
        each deal takes the next stretch of that ring, so that all play equally often."""
        stream = streams[0]
        count = len(order)
        for row in range(len(seatings)):
            block, start = divmod(first_deal + row, count)
            if row == 0 or start == 0:
                for entrant in range(count):
                    order[entrant] = entrant
                stream.counter = derive(derive(derive(seed, block), FOR_SEATING), 0)
                shuffle(stream, order)
            for side in range(seatings.shape[1]):
                seatings[row, side] = order[(start + side) % count]
            stream.counter = derive(derive(derive(seed, first_deal + row), FOR_SEATING), 1)
            shuffle(stream, seatings[row])

    return entry_point(
        draw, numba.uint64, numba.int64, array_of(np.int64), array_of(STREAM), array_of(np.int64, 2)
    )


@dataclass(frozen=True)
class Schedule:
    """All the games of a tournament. Each follows from these fields and its number alone."""

    setup: Setup
    roster: Roster
    seed: int
    deals: int
    move_seconds: float | None = None
    once_per_deal: bool = False
    """Whether a deal is played in one rotation only, the next deal in the next."""
    seals_by_default: bool = True
    """False in a run that one of the first two releases began."""
    first_memory: MemoryChoice | None = None
    """The memory model of the first bot, whatever that bot asks for."""
    memory: MemoryChoice | None = None
    """The memory model of every entrant, whatever it asks for. A fixed opponent keeps its own."""
    kept_games: int = 0
    """The rows keep the moves of so many games, from the first."""
    game_costs: tuple[tuple[int, float], ...] = ()
    """The number of each bot with a budget, and the requests to hold back for each game in play."""
    seats: type[Seats] = Seats
    """What asks the bots for their moves in the Python loop, unless they are timed."""

    def games_covered(self) -> float:
        """Returns how many games may be in play at once, so that the budgets can finish them all."""
        covered = math.inf
        for number, requests in self.game_costs:
            account = account_of(self.roster.bots[number])
            if account is not None and requests:
                covered = min(covered, left_in(account) // requests)
        return max(1, covered)

    def view_memories(self) -> list[MemoryChoice]:
        """Returns, for each bot, the memory model that the game holds for it."""
        return [self._view_memory(number) for number in range(len(self.roster.bots))]

    def _view_memory(self, number: int) -> MemoryChoice:
        bot = self.roster.bots[number]
        if number == 0 and self.first_memory:
            return self.first_memory
        if self.memory and number != self.roster.opponent and not holds_its_own(bot):
            return self.memory
        return view_memory_of(bot, self.setup.definition, self.seals_by_default)

    def memories_in_words(self) -> dict[str, str]:
        """Returns, by label, what each bot remembers with."""
        seated = zip(self.roster.labels, self.roster.bots, self.view_memories(), strict=True)
        return {label: memory_in_words(bot, held, self.setup.definition) for label, bot, held in seated}

    def sealed_labels(self) -> list[str]:
        """Returns the labels of the bots whose views are sealed."""
        features = self.setup.definition.memory_features
        memories = zip(self.roster.labels, self.view_memories(), strict=True)
        return [label for label, memory in memories if memory.is_sealed_in(features)]

    @staticmethod
    def rotations_of(setup: Setup) -> int:
        """There is a rotation for each seat, or with teams of uneven size, for each team."""
        are_even = setup.players % setup.options.sides == 0
        return setup.players if are_even else setup.options.sides

    @property
    def rotations(self) -> int:
        return 1 if self.once_per_deal else self.rotations_of(self.setup)

    @property
    def tables_per_deal(self) -> int:
        """Against a fixed opponent, every entrant plays every deal at a table of its own."""
        return 1 if self.roster.opponent is None else len(self.roster.entrants)

    @property
    def games_per_deal(self) -> int:
        return self.tables_per_deal * self.rotations

    @property
    def games(self) -> int:
        return self.deals * self.games_per_deal

    def game_ids(self, games: Array) -> Array:
        """Returns the games' numbers, deals and rotations, as [3, games]."""
        return np.stack([games, games // self.games_per_deal, games % self.rotations])

    def chunks(self) -> list[range]:
        """Splits the deals into units of work, which do not depend on the number of workers."""
        games_at_once = max(tables_wanted(bot) for bot in self.roster.bots)
        size = max(math.ceil(games_at_once / self.games_per_deal), math.ceil(self.deals / MIN_CHUNKS))
        largest = max(1, MAX_CHUNK_DEALS // self.tables_per_deal)
        size = min(size, largest)
        return [range(start, min(start + size, self.deals)) for start in range(0, self.deals, size)]

    def line_ups(self, deals: range) -> Array:
        """Returns the number of the bot in each seat for each game of these deals, as [games, seats]."""
        players = self.setup.players
        rotations = self.rotations_of(self.setup)
        entrants = self.roster.entrants
        if self.roster.opponent is not None:
            entrants = (*entrants, (self.roster.opponent,))
        # An entrant's members repeat, so that there is one for every place that a rotation can reach.
        members = np.array([np.resize(entrant, 2 * players) for entrant in entrants], np.int64)
        places = np.arange(rotations)[:, None] + np.arange(players)
        member, side = np.divmod(places, self.setup.options.sides)
        rotated = members[self._seatings(deals)[:, side], member]  # [tables, rotations, seats]
        if self.once_per_deal:
            rotation_of_table = np.repeat(deals, self.tables_per_deal) % rotations
            rotated = rotated[np.arange(len(rotated)), rotation_of_table]
        return np.ascontiguousarray(rotated.reshape(-1, players))

    def _seatings(self, deals: range) -> Array:
        """Returns the entrant on each side of each table. A fixed opponent comes after the last entrant."""
        entrants = len(self.roster.entrants)
        sides = self.setup.options.sides
        if self.roster.opponent is not None:
            seatings = np.full((len(deals) * entrants, sides), entrants)
            seatings[:, 0] = np.tile(np.arange(entrants), len(deals))
            return seatings
        seatings = np.empty((len(deals), sides), np.int64)
        order = np.empty(entrants, np.int64)
        _seating_drawer()(self.seed, deals.start, order, np.zeros(1, STREAM), seatings)
        return seatings
