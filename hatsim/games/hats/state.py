"""The state and view layouts of Hats."""

from hatsim.compiled.jit import Record, record
from hatsim.engine.state import BOOKKEEPING, HEADER, VIEWER
from hatsim.games.hats.cards import CARDS
from hatsim.games.hats.options import Options
from hatsim.memory.state import MEMORY, PERFECT

MAX_PLAYERS = 4
MAX_SPACES = 6
HAND_SIZE = 9
TURNS_EACH = HAND_SIZE - 1
SIGNALS = 3
MAX_DRAWS = 64
LOG_SIZE = 256  # more than a game has events

# Actions come in groups with one per card: an exchange for each space, then these. The last group is the
# signals of a swap and then `end`.
BLACK, REDRAW, GIVE, OTHER = range(MAX_SPACES, MAX_SPACES + 4)
GROUPS = OTHER + 1
END = SIGNALS
ACTIONS = 1 + OTHER * CARDS + END + 1

CHOOSING, ASKER_PICKS, PARTNER_PICKS = range(3)
"""The phases of a turn."""

EXCHANGED, BLACKED, DISCARDED, DREW, RESHUFFLED, ASKED, PICKED, RECEIVED, ENDED = range(9)
EVENT_KINDS = 9
EVENT = record(
    kind="i1",
    seat="i1",
    card="i1",  # played in an exchange. In a view's `events` also the viewer's own face-down cards
    taken="i1",
    detail="i1",  # the space of an exchange, the signal of a swap
    padding=("i1", 3),  # to a machine word
)

PUBLIC = record(
    **HEADER,
    first="i1",
    turn="i1",  # turns completed
    owner="i1",  # whose turn it is; in a swap the partner moves too
    phase="i1",
    main_done="?",
    optional_done="?",
    signal="i1",
    pile_size="i1",
    discard_count="i1",
    spaces=("i1", MAX_SPACES),
    hand_sizes=("i1", MAX_PLAYERS),
    black_hats=("i1", MAX_PLAYERS),
    favourites=("i1", MAX_PLAYERS),  # shown when the game is over
    collections=("i8", MAX_PLAYERS),
)

# The pile is a set: each draw takes a random card, which is the same as shuffling.
HIDDEN = record(hands=("i8", MAX_PLAYERS), pile="i8", discards="i8", offered="i1")

# Where a seat knows its out-of-sight cards to have gone. These are also the items of a memory model.
IN_BLACK_HATS, IN_DISCARDS, IN_RESHUFFLE, WITH_PARTNER = range(4)
PLACES = 4

# A determinization: sets of hidden cards by location. Discards are by the seat that made them.
GUESS = record(
    hands=("i8", MAX_PLAYERS),
    black_hats=("i8", MAX_PLAYERS),
    discards=("i8", MAX_PLAYERS),
    pile="i8",
    hand_sizes=("i8", MAX_PLAYERS),
    discard_counts=("i8", MAX_PLAYERS),
)

STATE = record(
    public=PUBLIC,
    hidden=HIDDEN,
    bookkeeping=BOOKKEEPING,
    known=("i8", (MAX_PLAYERS, PLACES)),
    draws=("i1", MAX_DRAWS),
    secrets=("i1", (MAX_PLAYERS, LOG_SIZE)),  # by event: the card that only this seat saw in it
    log=(EVENT, LOG_SIZE),  # public
    script=("i1", MAX_DRAWS),
    guess=GUESS,  # scratch space for resampling
    memories=(MEMORY, MAX_PLAYERS),
)

VIEW = record(
    public=PUBLIC,
    **VIEWER,
    hand="i8",
    offered="i1",  # the viewer's own pick in a swap under way
    known=("i8", PLACES),
    events=(EVENT, LOG_SIZE),
    past=(EVENT, LOG_SIZE),  # the whole game's public events
    secrets=("i1", LOG_SIZE),  # the viewer's own cards in them, as far as it recalls
)


def configure(state: Record, options: Options) -> None:
    state["public"]["first"] = options.first
    for seat in range(options.players):  # a perfect memory is just `known`
        if state["memories"]["model"]["kind"][seat] == PERFECT:
            state["bookkeeping"]["modelled"] &= ~(1 << seat)


def action_count(options: Options, memory_on: bool) -> int:
    return ACTIONS
