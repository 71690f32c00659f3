"""A person's recall by delay, beside what memories of a few slots would have held in the same positions.

The person's own games are played again, move for move, with a memory model in their seat. So both meet the
same cards at the same delays, and hear the same false names.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypedDict

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.core.records import parse_record
from hatsim.core.replay import replayed, setup_of
from hatsim.core.session import Session
from hatsim.engine.probing import DELAYS, delay_group
from hatsim.engine.setup import Setup
from hatsim.engine.state import NONE
from hatsim.memory.choice import choose_memory
from hatsim.statistics.intervals import share_by_group
from hatsim.tournaments.notebook import bits_of
from hatsim.util.english import counted, listed

SLOTS = (1, 2, 3)
REPEATS = 24
"""A full memory forgets a card at random, so each is the mean of this many replays."""
MAX_REPLAYED_MOVES = 2400
"""For each memory. A long game gets fewer replays, and has more cases to make up for it."""
MAX_POOLED_GAMES = 20


class PlayedGame(NamedTuple):
    record: Mapping[str, Any]
    seat: int
    """The person's."""


class RecallRow(TypedDict):
    delay: str
    cases: int
    right: int
    low: float
    high: float
    """The 95% interval of the person's share, with the cases taken as independent."""
    slots: list[float]
    """For each of `SLOTS`, the share of these cases in which it held the true name."""


class Recall(TypedDict):
    summary: str
    columns: list[str]
    """What the memories of `slots` are called."""
    rows: list[RecallRow]
    """One for each group of delays that has a case."""
    total: RecallRow
    notes: list[str]


class Case(NamedTuple):
    """A decision that shows whether the person knew the card."""

    move: int
    """Its index in the record's moves."""
    delay: int
    is_right: bool
    is_probe: bool
    """Whether the person was asked for their belief. If not, their claim stands for it."""


class _Comparison(NamedTuple):
    case: Case
    slots: tuple[float, ...]


def recall_of(games: Sequence[PlayedGame]) -> Recall | None:
    """Pools the last game with the earlier ones of its kind. Returns None if they test no recall."""
    same_game = [game for game in games if game.record["game"] == games[-1].record["game"]]
    by_game = [_compared(json.dumps(game.record), game.seat) for game in same_game[-MAX_POOLED_GAMES:]]
    by_game = [comparisons for comparisons in by_game if comparisons]
    if not by_game:
        return None
    # A claim can be a lie and a belief cannot, so the two measures are never mixed.
    is_probed = by_game[-1][0].case.is_probe
    by_game = [comparisons for comparisons in by_game if comparisons[0].case.is_probe == is_probed]
    pooled = [comparison for comparisons in by_game for comparison in comparisons]

    rows = []
    for group, delay in enumerate(DELAYS):
        in_group = [comparison for comparison in pooled if delay_group(comparison.case.delay) == group]
        if in_group:
            rows.append(_row(delay, in_group))
    total = _row("All", pooled)
    return Recall(
        summary=_summary(total, len(by_game), is_probed),
        columns=[counted(slots, "slot") for slots in SLOTS],
        rows=rows,
        total=total,
        notes=_notes(is_probed),
    )


@lru_cache(maxsize=1024)
def _compared(record_text: str, seat: int) -> tuple[_Comparison, ...]:
    """Works on the record's text, so that a game is replayed once however often it is pooled."""
    stored = json.loads(record_text)
    record = parse_record(stored)
    setup = setup_of(record, {})
    claim_rows = setup.definition.statistics(setup.options).claims
    if not (claim_rows and setup.definition.probing and setup.definition.decision_facts):
        return ()
    cases = [case for claim in claim_rows(stored) for case in _cases_in(claim, seat)]
    cases = [case for case in cases if case.is_probe] or cases
    if not cases:
        return ()
    game = replayed(record, 0, {})
    moves = [case.move for case in cases]
    shares = np.array([_share_recalled(game, seat, moves, slots) for slots in SLOTS])
    return tuple(map(_Comparison, cases, map(tuple, shares.T.tolist())))


def _cases_in(claim: Mapping[str, Any], seat: int) -> Iterator[Case]:
    """An answer says nothing of recall unless it was probed, since accepting everything is often right."""
    move = claim["move"] - 1
    if claim["giver"] == seat:
        is_probe = claim["times_probed"] > 0
        named = claim["believed"] if is_probe else claim["claim"]
        yield Case(move, claim["delay"], named == claim["truth"], is_probe)
    if claim["receiver"] == seat and claim["receiver_times_probed"]:
        yield Case(move + 1, claim["receiver_delay"], claim["receiver_believed"] == claim["truth"], True)


def _share_recalled(game: Session, seat: int, moves: Sequence[int], slots: int) -> Array:
    """Returns, for each of the seat's moves, how often such a memory holds the true name just before it."""
    setup = _with_slots(game.setup, seat, slots)
    facts = setup.definition.decision_facts
    assert facts is not None
    session = Session(setup, 0)
    states = setup.new_states(len(moves))
    repeats = max(1, min(REPEATS, MAX_REPLAYED_MOVES // len(game.actions)))
    times_recalled = np.zeros(len(moves))
    for seed in range(repeats):
        session.begin(seed, 0)
        session.scripts = game.scripts
        session.deal()
        for row, move in enumerate(moves):
            for action in game.actions[len(session.actions) : move]:
                session.play_action(action, None)
            _bytes_of(states)[row] = _bytes_of(session.states)
        recall = states["memories"]["recall"][:, seat]
        columns = facts.before(setup, states, np.where(bits_of(recall["cards"]), recall["item"], NONE))
        times_recalled += columns["recalled"] == columns["truth"]
    return times_recalled / repeats


def _with_slots(setup: Setup, seat: int, slots: int) -> Setup:
    """A seal would only rename the objects, and so is left off."""
    memories = [choose_memory("none")] * setup.players
    memories[seat] = choose_memory(f"slots(capacity={slots}, sealed=false)")
    return setup.with_seat_memories(memories)


def _bytes_of(states: Array) -> Array:
    """NumPy copies bytes far faster than nested records."""
    return states.view(np.uint8).reshape(len(states), -1)


def _row(delay: str, comparisons: Sequence[_Comparison]) -> RecallRow:
    are_right = np.array([comparison.case.is_right for comparison in comparisons])
    share = share_by_group(are_right, np.ones_like(are_right))
    assert share is not None  # a row has a case
    return RecallRow(
        delay=delay,
        cases=len(comparisons),
        right=int(are_right.sum()),
        low=share["low"],
        high=share["high"],
        slots=np.mean([comparison.slots for comparison in comparisons], axis=0).tolist(),
    )


def _summary(total: RecallRow, games: int, is_probed: bool) -> str:
    """Says how the person did, and which memories the interval does not tell them from."""
    noun = "answer" if is_probed else "claim"
    where = "In this game" if games == 1 else f"In {games} games"
    cases = counted(total["cases"], noun)
    result = f"{where} you named the card correctly in {total['right']} of {cases}."
    shares = dict(zip(SLOTS, total["slots"], strict=True))
    beaten = [slots for slots, share in shares.items() if share < total["low"]]
    better = [slots for slots, share in shares.items() if share > total["high"]]
    undecided = [slots for slots in SLOTS if slots not in beaten + better]
    sentences = [result]
    if beaten:
        sentences.append(f"That is better than {_a_bot_with(beaten)} in your place.")
    if better:
        sentences.append(f"That is worse than {_a_bot_with(better)} in your place.")
    if undecided:
        sentences.append(f"These are too few cases to tell you from {_a_bot_with(undecided)}.")
    return " ".join(sentences)


def _a_bot_with(slots: Sequence[int]) -> str:
    return f"a bot with {listed(slots, 'or')} {'slot' if slots[-1] == 1 else 'slots'}"


def _notes(is_probed: bool) -> list[str]:
    if is_probed:
        source = "Your recall comes from your private answers. “I don't know” counts as not recalled."
    else:
        source = "Your recall comes from your claims, so a lie counts as a card that you forgot."
    return [
        source,
        "The delay is the number of decisions that you had made since the card was last shown, or accepted "
        "under its true name.",
        "A slot holds one card, and a full memory forgets one at random. Each bot's memory watched your "
        "games from your seat, and was asked about the same cards. It gets nothing for a lucky guess.",
        "The ranges are 95% intervals that take the cases as independent. One forgotten card can spoil "
        "several, so your true recall is less certain still.",
    ]
