"""A person's controls reach exactly the legal moves, and tell nothing that the seat may not know."""

import importlib
import json
import re
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from support import hat_game

import hatsim
from hatsim.bots.registry import make_bot
from hatsim.checks.playouts import with_hidden_randomized
from hatsim.core.registry import find_game
from hatsim.engine.controls import Controls
from hatsim.engine.view import scene_of, seat_names

KUHN = Path(__file__).parents[2] / "docs/kuhn"
SMALL_HAT = {"words_per_player": 1, "vocabulary": 12, "turn_seconds": 8, "max_turns": 1}
TABLES = [
    *[("not_a_hat", {"players": players, "length": 8}) for players in range(2, 9)],
    ("not_a_hat", {"length": 8, "memory": "slots(capacity=2)", "passes": "oldest", "stakes": 1, "items": 20}),
    *[("hats", {"players": players}) for players in range(2, 5)],
    *[("hat_game", {"players": players, **SMALL_HAT}) for players in range(4, 13)],
    ("hat_game", {"skips": "none", **SMALL_HAT}),
    ("kuhn", {}),
]
every_table = pytest.mark.parametrize(("name", "settings"), TABLES, ids=str)


@pytest.fixture
def game(name, settings, monkeypatch):
    if name == "kuhn":
        monkeypatch.syspath_prepend(KUHN)
        return hatsim.Game(importlib.import_module("hatsim_kuhn").DEFINITION, seed=1)
    return hatsim.Game(name, seed=1, **settings)


def panel_of(view):
    return Controls.of(view).panel(seat_names(view.players))


def listed_moves(panel):
    """Returns all that the controls can send without free text."""
    moves = [button.move for button in panel.buttons]
    for card in panel.cards:
        moves += [button.move for button in card.buttons]
    if panel.picker:
        for name in panel.picker.names:
            for manner in panel.picker.manners or [""]:
                moves.append(f"{panel.picker.verb} {name} {manner}".strip())
    return moves


def positions(game):
    """Plays a game through the controls alone, and yields the mover's view before each move."""
    rng = np.random.default_rng(2)
    while not game.is_over:
        view = game.view()
        yield view
        panel = panel_of(view)
        moves = listed_moves(panel)
        if panel.text_box:
            texts = [phrase.text for phrase in panel.text_box.phrases] or view.words
            moves += [f"{panel.text_box.verb} {text}" for text in rng.choice(texts, 4)]
            if panel.text_box.verb == "guess":
                moves.append(f"guess {game.view(view.describer).slip}")
        game.play(str(rng.choice(moves)))


def all_that_is_sent(view):
    controls = Controls.of(view)
    seats = seat_names(view.players)
    parts = [controls.standing(seats), controls.belief_panel(), *controls.hints()]
    if view.to_move == view.seat:
        parts.append(controls.panel(seats))
    return json.dumps([controls.rules(), *(asdict(part) for part in parts if part)])


@every_table
def test_the_controls_reach_exactly_the_legal_moves(game):
    for view in positions(game):
        panel = panel_of(view)
        box = panel.text_box
        typed_verbs = set()
        if box:
            typed_verbs = {"guess"} if box.verb == "guess" else {"say", "gesture"}
        # A claim of the object does all that pointing at its card does.
        left_out = {"point", *typed_verbs}
        expected = [move for move in view.legal_moves if move.split()[0] not in left_out]
        assert sorted(listed_moves(panel)) == sorted(expected)
        verbs = {move.split()[0] for move in view.legal_moves}
        assert bool(box) == bool(verbs & typed_verbs)
        if "gesture" in verbs:
            gestures = {move.removeprefix("gesture ") for move in view.legal_moves if "gesture " in move}
            assert gestures <= {phrase.label for phrase in box.phrases}
        for card in panel.cards or [None]:
            offered = [*panel.buttons, *(card.buttons if card else ())]
            keys = [button.key for button in offered if button.key]
            assert len(keys) == len(set(keys))


@every_table
def test_nothing_depends_on_what_the_seat_cannot_see(game):
    rng = np.random.default_rng(3)
    for view in positions(game):
        for seat in (view.seat, (view.seat + 1) % view.players):
            twin = with_hidden_randomized(game._session, seat, rng)
            assert all_that_is_sent(twin.view(seat)) == all_that_is_sent(game.view(seat))


@pytest.mark.parametrize("memory", ["none", "perfect"])
def test_nothing_in_not_a_hat_helps_the_memory(memory):
    lists = set()
    for seed in range(3):
        for view in positions(hatsim.Game("not_a_hat", seed=seed, length=8, memory=memory)):
            controls = Controls.of(view)
            panel = panel_of(view)
            lists.add(controls.belief_panel().picker.names)
            if panel.picker:
                lists.add(panel.picker.names)
            texts = [panel.prompt, *controls.rules(), *(hint.text for hint in controls.hints())]
            named = set(re.findall(r"\w+", " ".join(texts))) & set(view.objects)
            assert named == ({view.claim} if view.claim else set())
    assert lists == {tuple(sorted(view.objects))}


def test_a_belief_may_be_unknown():
    panel = Controls.of(hat_game().view()).belief_panel()
    assert [(button.label, button.move) for button in panel.buttons] == [("I don't know", None)]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_places_in_hats_hold_the_cards_that_the_moves_name(players):
    def card_at(scene, place):
        area = (scene.middle, *scene.seats)[place.area]
        [row] = [row for row in area.rows if row.title == place.row]
        return row.cards[place.index]

    for view in positions(hatsim.Game("hats", seed=4, players=players)):
        scene = scene_of(view)
        for choice in panel_of(view).cards:
            for button in choice.buttons:
                verb, card, *space = button.move.split()
                assert card_at(scene, choice.place).label == card
                if verb == "exchange":
                    assert card_at(scene, button.place).note == f"space {space[0]}"


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_last_running_score_and_the_favourite_make_the_final_score(players):
    game = hatsim.Game("hats", seed=5, players=players)
    seats = seat_names(players)
    while not game.is_over:
        standings = [Controls.of(game.view(seat)).standing(seats) for seat in range(players)]
        game.play("end" if "end" in game.legal_moves() else game.legal_moves()[0])
    for seat, standing in enumerate(standings):
        [so_far] = [row[-1] for row in standing.sheet if row[0] == seats[seat]]
        [favourite] = re.findall(r"[+-]\d+", standing.notes[0])
        assert int(so_far) + int(favourite) == game.scores[seat]


def test_a_describer_is_told_why_a_clue_is_a_foul():
    view = hatsim.Game("hat_game", seed=1).view()
    controls = Controls.of(view)
    assert "foul" in controls.remark(f"clue a big {view.slip}")
    assert controls.remark("clue something quite ordinary") is None
    assert controls.remark("skip") is None


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("not_a_hat", {"watch", "claim", "accepted", "answer", "penalty", "bluff", "end"}),
        ("hats", {"exchange", "optional", "points", "black", "cookie", "favourite"}),
        ("hat_game", {"describe", "clock", "again", "remember", "guess", "one word", "mime"}),
    ],
)
def test_the_guided_game_comes_to_every_step(name, steps):
    lesson = find_game(name).controls.lesson
    make_bot(name, lesson.opponent)
    shown = set()
    for seed in range(3):
        game = hatsim.Game(name, seed=seed, **lesson.options)
        for _ in positions(game):
            shown.update(hint.name for hint in Controls.of(game.view(0)).hints())
    assert shown == steps
