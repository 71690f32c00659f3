"""Compiling before the links are given out, so that nobody waits for it in the middle of a game."""

from collections.abc import Sequence
from contextlib import suppress

from hatsim.bots.advice import advice_for
from hatsim.bots.compiled import CompiledBot
from hatsim.bots.registry import registered_bots
from hatsim.bots.seats import SAMPLE_SEED
from hatsim.engine.controls import Controls
from hatsim.engine.view_text import ViewText
from hatsim.util.errors import IllegalMoveError
from hatsim.util.text import tidy
from hatsim.web import screens
from hatsim.web.ending import ending_of
from hatsim.web.programme import Deal, GamePlan, Programme
from hatsim.web.recall import PlayedGame
from hatsim.web.table import PersonsTable

MAX_MOVES = 60


def rehearse(programmes: Sequence[Programme]) -> None:
    """Plays some moves at each kind of table, mostly at random. A table that cannot be set up fails here."""
    rehearsed = set()
    for programme in programmes:
        for number in range(1, (programme.games or 1) + 1):
            plan = programme.plan(number)
            if plan.kind not in rehearsed:
                rehearsed.add(plan.kind)
                _rehearse(plan, plan.is_guided)
                if plan.offers_guide:
                    _rehearse(plan, is_guided=True)


def _rehearse(plan: GamePlan, is_guided: bool) -> None:
    deal = plan.deal(SAMPLE_SEED, is_guided)
    table = PersonsTable(deal, plan.shown_name)
    session = deal.session
    screens.facts(table, plan, is_guided)
    screens.table_now(table.view(), table.names)
    if screens.has_advice(table, plan):
        advice_for(session.view())
    verb = ViewText.of(session.view()).free_verb()
    if verb:  # Free text has a kernel of its own, and its judging may load a dictionary.
        with suppress(IllegalMoveError):
            session.clone().play(f"{verb} example")
    asked = set()
    while not session.is_over and len(session.actions) < MAX_MOVES:
        if not table.is_bots_turn:
            Controls.of(table.view()).panel(table.names)
            table.play_person(session.action_name(session.sample_action()), probes=[], times={})
        elif session.mover not in asked and _is_free_to_ask(deal):
            asked.add(session.mover)
            table.play_bot()
        else:
            session.play(session.sample_action())
    session.standing()
    ending_of(PlayedGame(table.record(), table.seat), table.names)


def _is_free_to_ask(deal: Deal) -> bool:
    """Whether the mover's bot may be tried. A model costs money, and a user's script may do anything."""
    bot, view, _ = deal.seats.question(deal.session)
    name = tidy(deal.players[view.seat].partition("(")[0])
    asks_a_model = hasattr(bot, "reply_counts")
    return isinstance(bot, CompiledBot) or (name in registered_bots(view.game) and not asks_a_model)
