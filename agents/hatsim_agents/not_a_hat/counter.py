"""The bot that keeps count of who tells the truth."""

from pydantic import Field

from hatsim.compiled.intrinsics import fill_bytes
from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.engine.parts import NONE
from hatsim.games.not_a_hat.state import ACCEPT, ACCEPTED, CLAIMED, MAX_PLAYERS, REFUSE, REFUSED
from hatsim.memory.models import has, recalled, refresh
from hatsim_agents.not_a_hat.bluffer import make_claim
from hatsim_agents.not_a_hat.tracking import (
    CONTRADICTED,
    UNKNOWN,
    belief_about_gift,
    recollect,
    take_in,
    weigh_claim,
)
from hatsim_agents.remembering import TRACKING, MemorySettings, RememberingBot, first_unread

TRACK_RECORD = record(checked=("i4", 2), false=("i4", 2))  # by tone


@kernel
def _count(brain: Record, event: Record) -> None:
    """Counts a claim whose truth came out in a refusal, or that was about a card the bot recalls seeing."""
    if event.kind == CLAIMED:
        brain.speaker, brain.tone = event.seat, event.detail
        return
    was_false = event.detail == 0
    if event.kind == ACCEPTED and event.item != NONE:
        refresh(brain.mind)
        seen = recalled(brain.mind.recall, event.card)
        if seen == NONE or has(brain.mind.recall.heard, event.card):
            return
        was_false = seen != event.item
    elif event.kind != REFUSED:
        return
    speaker = brain.seats[brain.speaker]
    speaker.checked[brain.tone] += 1
    speaker.false[brain.tone] += was_false


@kernel
def _false_rate(brain: Record, seat: int, tone: int) -> float:
    """The seat's rate in this tone, drawn towards its overall rate, which is drawn towards the prior."""
    counts, weight = brain.seats[seat], brain.weight
    overall = (counts.false[0] + counts.false[1] + weight * brain.prior) / (
        counts.checked[0] + counts.checked[1] + weight
    )
    return float((counts.false[tone] + weight * overall) / (counts.checked[tone] + weight))


@kernel
def decide(view: Record, legal: Array, brain: Record, turn: Record) -> int:
    if view.first_event == 0:
        fill_bytes(brain.seats, 0)
    for index in range(first_unread(view, brain, turn), view.event_count):
        _count(brain, view.events[index])
        take_in(view, brain.mind, view.events[index], turn)
    recollect(view, brain.mind)
    table, recall = view.table, brain.mind.recall
    turn.believed = belief_about_gift(table, recall)
    if table.claim == NONE:
        return make_claim(table, recall, turn, 0.0, 0.0)
    evidence = weigh_claim(table, recall)
    if evidence != UNKNOWN:
        return REFUSE if evidence == CONTRADICTED else ACCEPT
    return REFUSE if _false_rate(brain, table.giver, table.tone) > brain.threshold else ACCEPT


class Counter(RememberingBot):
    """Learns during the game how often each neighbour's claims are false, in each tone, and refuses those
    it cannot check when that rate is high. It never lies by choice, and its tone says nothing."""

    class Settings(MemorySettings):
        prior: float = Field(
            0.25, ge=0, le=1, description="the rate of false claims that it expects at first"
        )
        weight: float = Field(2.0, ge=0.01, le=1000, description="how many claims that expectation is worth")
        threshold: float = Field(0.5, ge=0, le=1, description="the rate above which it refuses")

    game = "not_a_hat"
    BRAIN = record(
        **TRACKING,
        prior="f8",
        weight="f8",
        threshold="f8",
        speaker="i1",
        tone="i1",
        seats=(TRACK_RECORD, MAX_PLAYERS),
    )
    decide = staticmethod(decide)
