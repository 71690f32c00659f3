"""The suite's ruler of memory: a bot that carries only a few names from one decision to the next."""

from typing import Literal

from pydantic import Field

from hatsim.games.not_a_hat.evidence import belief_about_gift
from hatsim.games.not_a_hat.perception import perceive
from hatsim.games.not_a_hat.state import ACCEPT, ACCEPTED, DEALT, LEFT, MAX_IN_PLAY, REFUSE
from hatsim.sdk import (
    MEMORY_FIELDS,
    NONE,
    Array,
    CompiledBot,
    Parameters,
    Record,
    copy_recall,
    first_unread,
    has,
    hear,
    inlined,
    kernel,
    record,
    refresh,
    reset_memory,
)
from hatsim_agents.not_a_hat.careful import honest_claim
from hatsim_agents.not_a_hat.fixed import answer

BELIEFS = ("none", "received", "all")
NO_CLAIMS, RECEIVED_CLAIMS, ALL_CLAIMS = range(3)


@inlined
def _believes(bot_state: Record, is_receiver: bool) -> bool:
    """Tells whether the bot takes the name in an accepted claim for the truth."""
    return bool(bot_state.belief == ALL_CLAIMS or (bot_state.belief == RECEIVED_CLAIMS and is_receiver))


@kernel
def _read_events(view: Record, bot_state: Record, decision: Record) -> None:
    """Adds all that the view tells to the names that were carried."""
    memory = bot_state.memory
    for index in range(first_unread(view, bot_state, decision), view.event_count):
        event = view.events[index]
        if event.kind == DEALT:
            reset_memory(memory, 0, view.seat, view.public.players)
        elif event.kind != ACCEPTED:
            perceive(memory, view.seat, event)
        elif _believes(bot_state, event.seat == view.seat):
            hear(memory, event.card, event.item)
    refresh(memory)


@inlined
def _wait(public: Record, seat: int, holder: int, slot: int, card: int) -> int:
    """Returns how many times the card must move up in a column before `seat` has to name it."""
    steps = seat - holder if public.arrow[card] == LEFT else holder - seat
    return int(steps % public.players * public.options.hand + slot)


@kernel
def _soonest(view: Record, cards: int, gift_holder: int) -> int:
    """Returns the one of these cards that the seat will need first."""
    public = view.public
    soonest = NONE
    shortest_wait = MAX_IN_PLAY + 1
    for holder in range(public.players):
        for slot in range(public.options.hand + (holder == gift_holder)):
            card = public.gift if slot == public.options.hand else public.columns[holder, slot]
            if has(cards, card):
                wait = _wait(public, view.seat, holder, slot, card)
                if wait < shortest_wait:
                    soonest = card
                    shortest_wait = wait
    return int(soonest)


@kernel
def _forget_the_rest(view: Record, bot_state: Record, action: int) -> None:
    """Keeps the names that will be needed soonest. The next view repeats the name in the bot's move."""
    public = view.public
    memory = bot_state.memory
    cards = memory.stored
    gift_holder = view.seat
    if action == REFUSE or _believes(bot_state, action == ACCEPT):
        cards &= ~(1 << public.gift)
    elif action != ACCEPT:
        step = 1 if public.arrow[public.gift] == LEFT else -1
        gift_holder = (view.seat + step) % public.players
    kept = 0
    for _ in range(bot_state.names):
        if cards != kept:
            kept |= 1 << _soonest(view, cards & ~kept, gift_holder)
    memory.stored = kept
    memory.has_changed = True


@kernel
def decide(view: Record, legal: Array, bot_state: Record, decision: Record) -> int:
    public = view.public
    recall = bot_state.memory.recall
    if view.remembers:
        copy_recall(recall, view.recall)
    else:
        _read_events(view, bot_state, decision)
    decision.believed = belief_about_gift(public, recall)
    if public.claim == NONE:
        action = honest_claim(public, recall, decision)
    else:
        action = answer(public, recall, decision, bot_state.doubts, bot_state.checks)
    _forget_the_rest(view, bot_state, action)
    return action


class Carrier(CompiledBot):
    """Makes the most of the view at hand, and carries to the next only the names that it needs soonest."""

    class Settings(Parameters):
        names: int = Field(1, ge=0, le=MAX_IN_PLAY, description="how many it carries between decisions")
        doubts: float = Field(0.0, ge=0, le=1, description="chance of refusing a claim that it cannot check")
        checks: float = Field(1.0, ge=0, le=1, description="chance of refusing one that it knows is false")
        believes: Literal["all", "received", "none"] = Field(
            "all", description="the accepted claims that it takes for true"
        )

    game = "not_a_hat"
    is_fixture = True
    BOT_STATE = record(**MEMORY_FIELDS, names="i8", doubts="f8", checks="f8", belief="i8")
    decide = staticmethod(decide)

    @property
    def carries(self) -> str:
        return f"notes of {self.settings.names} of the names"

    def memory_model(self) -> str:
        return "perfect"

    def fill(self, bot_state: Record) -> None:
        super().fill(bot_state)
        bot_state["belief"] = BELIEFS.index(self.settings.believes)
