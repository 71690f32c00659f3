"""Bots with fixed habits: the suite's opponents, and its naive reference."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from hatsim.games.not_a_hat.evidence import belief_about_gift
from hatsim.games.not_a_hat.perception import perceive
from hatsim.games.not_a_hat.rules import claim_action
from hatsim.games.not_a_hat.state import ACCEPT, ACCEPTED, CONFIDENT, DEALT, REFUSE
from hatsim.sdk import (
    LIE,
    MEMORY_FIELDS,
    NONE,
    SINCERE,
    Array,
    CompiledBot,
    MemoryBot,
    MemorySettings,
    Parameters,
    Record,
    below,
    chance,
    copy_recall,
    inlined,
    kernel,
    pick_bit,
    record,
    refresh,
    reset_memory,
)
from hatsim_agents.not_a_hat.careful import honest_claim
from hatsim_agents.not_a_hat.tracking import CONTRADICTED, UNKNOWN, catch_up, unseen_name, weigh_claim

MAX_HABITS = 4
Chances = Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=1, max_length=MAX_HABITS)]
# The rates that a bot chooses among, how many they are, and the one that it drew for this game.
HABIT = record(chances=("f8", MAX_HABITS), count="i8", drawn="f8")


@inlined
def answer(public: Record, recall: Record, decision: Record, doubts: float, checks: float) -> int:
    """Refuses an uncheckable claim with the chance `doubts`, and a contradicted one with `checks`."""
    evidence = weigh_claim(public, recall)
    refusal = 0.0
    if evidence == UNKNOWN:
        refusal = doubts
    elif evidence == CONTRADICTED:
        refusal = checks
    return REFUSE if chance(decision.stream, refusal) else ACCEPT


@kernel
def decide_by_habit(view: Record, legal: Array, bot_state: Record, decision: Record) -> int:
    if view.first_event == 0:
        for habit in (bot_state.lying, bot_state.doubting):
            habit.drawn = habit.chances[below(decision.stream, habit.count)]
    catch_up(view, bot_state, decision)
    public = view.public
    recall = bot_state.memory.recall
    decision.believed = belief_about_gift(public, recall)
    if public.claim != NONE:
        return answer(public, recall, decision, bot_state.doubting.drawn, bot_state.checks)
    if decision.believed != NONE and chance(decision.stream, bot_state.lying.drawn):
        decision.intent = LIE
        return claim_action(unseen_name(public, recall, decision.stream), CONFIDENT)
    return honest_claim(public, recall, decision)


class Habitual(MemoryBot):
    """Plays as careful does, but lies and doubts at fixed rates. Of several it draws one a game."""

    class Settings(MemorySettings):
        lies: Chances = Field([0.0], description="chance of lying about a card that it recalls")
        doubts: Chances = Field([0.0], description="chance of refusing a claim that it cannot check")
        checks: float = Field(1.0, ge=0, le=1, description="chance of refusing one that it knows is false")

        @field_validator("lies", "doubts", mode="before")
        @classmethod
        def _one_rate(cls, given: Any) -> Any:
            return [given] if isinstance(given, int | float) else given

    game = "not_a_hat"
    BOT_STATE = record(**MEMORY_FIELDS, lying=HABIT, doubting=HABIT, checks="f8")
    decide = staticmethod(decide_by_habit)
    keeps_no_notes = True

    def fill(self, bot_state: Record) -> None:
        super().fill(bot_state)
        for name, chances in (("lying", self.settings.lies), ("doubting", self.settings.doubts)):
            bot_state[name]["chances"][: len(chances)] = chances
            bot_state[name]["count"] = len(chances)


@kernel
def decide_as_shill(view: Record, legal: Array, bot_state: Record, decision: Record) -> int:
    catch_up(view, bot_state, decision)
    public = view.public
    recall = bot_state.memory.recall
    decision.believed = belief_about_gift(public, recall)
    if public.claim != NONE:
        return answer(public, recall, decision, 0.0, bot_state.checks)
    if not recall.cards:  # only if its view is limited
        return honest_claim(public, recall, decision)
    item = recall.item[pick_bit(decision.stream, recall.cards)]
    decision.intent = SINCERE if item == decision.believed else LIE
    return claim_action(item, CONFIDENT)


class Shill(CompiledBot):
    """Tracks every card, but names one of the face-down cards at random, whichever it gives."""

    class Settings(Parameters):
        checks: float = Field(0.25, ge=0, le=1, description="chance of refusing a false claim")

    game = "not_a_hat"
    is_fixture = True
    BOT_STATE = record(**MEMORY_FIELDS, checks="f8")
    decide = staticmethod(decide_as_shill)

    def memory_model(self) -> str:
        return "perfect"


@kernel
def decide_afresh(view: Record, legal: Array, bot_state: Record, decision: Record) -> int:
    public = view.public
    memory = bot_state.memory
    reset_memory(memory, 0, view.seat, public.players)
    if view.remembers:
        copy_recall(memory.recall, view.recall)
    else:
        for index in range(view.event_count):
            event = view.events[index]
            if event.kind == DEALT:
                reset_memory(memory, 0, view.seat, public.players)
            elif event.kind != ACCEPTED or bot_state.listens:
                perceive(memory, view.seat, event)
        refresh(memory)
    decision.believed = belief_about_gift(public, memory.recall)
    if public.claim == NONE:
        return honest_claim(public, memory.recall, decision)
    return answer(public, memory.recall, decision, bot_state.doubts, 1.0)


class Amnesiac(CompiledBot):
    """Makes the most of the view at hand, its events included, and keeps nothing for the next."""

    class Settings(Parameters):
        doubts: float = Field(0.0, ge=0, le=1, description="chance of refusing a claim that it cannot check")
        listens: bool = Field(True, description="whether it believes the claims that were accepted")

    game = "not_a_hat"
    is_fixture = True
    BOT_STATE = record(**MEMORY_FIELDS, doubts="f8", listens="?")
    decide = staticmethod(decide_afresh)
    carries = ""

    def memory_model(self) -> str:
        return "perfect"
