import numpy as np
import pytest
from support import DRAWS, hat_game, hat_record, parts_of

import hatsim

DUCK, HOURGLASS, FOOTBALL, CLOCK, HAT, ACORN = range(1, 7)
DEAL, DRAW, TURN, CLAIM, ACCEPT, REFUSE = range(1, 7)
LEFT, RIGHT = CONFIDENT, CAUTIOUS = 1, 2
# Seat 1 takes the duck, and offers its football to seat 0 as a duck.
MOVES = ["claim duck", "accept", "claim duck cautious"]


def started(moves, **settings):
    options = {"items": 10, "max_passes": 10}
    env = hatsim.env(players=3, **options, **settings)
    env.reset(seed=0, options={"record": hat_record(moves, **options)})
    return env


def seen(env, seat):
    parts = parts_of(env, env.observe(f"player_{seat}")["observation"])
    return {name: part.tolist() for name, part in parts.items()}


def hot(number, size=10):
    """Counted from 1; 0 is none."""
    return [float(index == number) for index in range(1, size + 1)]


def test_ids_written_out():
    assert seen(started(MOVES, encoding="ids", history=5), 1) == {
        **{"to_move": [3], "giver": [1], "starter": [3], "claim": [DUCK], "tone": [CAUTIOUS]},
        **{"shop_top": [CLOCK], "shop_size": [6], "round": [0], "passes": [1]},
        **{"penalties": [0] * 3, "total_penalties": [0] * 3, "penalty_cards": [[0] * 3] * 3},
        "face": [0, HAT, HOURGLASS, 0],
        "face_down": [1, 0, 0, 1],
        "arrow": [LEFT, 0, 0, RIGHT],
        "missed_events": [0],
        "events": [[CLAIM, 1, DUCK, CAUTIOUS]] + [[0] * 4] * 4,
    }


def test_events_after_a_refusal_written_out():
    parts = seen(started([*MOVES, "refuse"], encoding="ids", history=9), 2)
    assert parts["events"] == [
        *([DEAL, 2, 0, 0], [DRAW, 2, DUCK, LEFT], [CLAIM, 2, DUCK, CONFIDENT], [ACCEPT, 3, DUCK, 0]),
        *([TURN, 3, FOOTBALL, RIGHT], [CLAIM, 3, DUCK, CAUTIOUS], [REFUSE, 2, FOOTBALL, 1]),
        *([DRAW, 3, CLOCK, RIGHT], [0, 0, 0, 0]),
    ]
    assert parts["penalties"] == parts["total_penalties"] == [0, 0, 1]
    assert parts["penalty_cards"] == [[0, 0, 0], [0, 0, 0], [FOOTBALL, 0, 0]]
    assert (parts["claim"], parts["tone"], parts["shop_top"]) == ([0], [0], [ACORN])


def test_features_written_out():
    assert seen(started(MOVES, history=2), 1) == {
        **{"to_move": [0, 0, 1], "giver": [1, 0, 0], "claim": hot(DUCK), "tone": [0, 1]},
        **{"shop_top": hot(CLOCK), "shop_size": [pytest.approx(0.6)], "passes": [pytest.approx(0.1)]},
        **{"penalties": [[0] * 3] * 3, "penalty_cards": [hot(0)] * 3},
        "face": [hot(0), hot(HAT), hot(HOURGLASS), hot(0)],
        "face_down": [1, 0, 0, 1],
        "arrow": [[1, 0], [0, 0], [0, 0], [0, 1]],
        **{"claim_matches": [0] * 4, "claim_facts": [0] * 3, "missed_events": [0]},
        "events": [hot(CLAIM, 6) + hot(1, 3) + hot(CAUTIOUS, 2), [0] * 11],
        "event_objects": [hot(DUCK), hot(0)],
    }


@pytest.mark.parametrize(
    ("claim", "matches", "facts"),
    [
        ("football", [0, 0, 0, 1], [0, 0, 0]),
        ("duck", [0, 1, 0, 0], [0, 1, 1]),
        ("hat", [0, 0, 1, 0], [1, 0, 1]),
        ("clock", [0, 0, 0, 0], [1, 0, 1]),
        ("apple", [0, 0, 0, 0], [0, 0, 1]),
    ],
)
def test_with_a_memory_features_hold_relations_and_no_objects(claim, matches, facts):
    parts = seen(started([*MOVES[:2], f"claim {claim}"], memory="perfect"), 0)
    assert (parts["claim_matches"], parts["claim_facts"]) == (matches, facts)
    assert parts["is_recalled"] == parts["sureness"] == [0, 1, 0, 1]
    assert not {"claim", "face", "recalled", "shop_top", "penalty_cards", "event_objects"} & set(parts)


def test_recalled_objects_are_in_ids_and_in_features_on_request():
    parts = seen(started(MOVES, memory="perfect", encoding="ids"), 0)
    assert (parts["recalled"], parts["sureness"]) == ([0, DUCK, 0, FOOTBALL], [0, 100, 0, 100])
    parts = seen(started(MOVES, memory="perfect", objects=True), 0)
    assert parts["recalled"] == [hot(0), hot(DUCK), hot(0), hot(FOOTBALL)]


@pytest.mark.parametrize("history", [0, 2, 6, 7])
def test_events_that_do_not_fit_are_counted_and_the_latest_kept(history):
    kinds = [DEAL, DRAW, CLAIM, ACCEPT, TURN, CLAIM]
    missed = max(0, len(kinds) - history)
    parts = seen(started(MOVES, encoding="ids", history=history), 2)
    assert parts["missed_events"] == [missed]
    assert [row[0] for row in parts.get("events", []) if row[0]] == kinds[missed:]
    assert (seen(started(MOVES, history=history), 2)["missed_events"][0] > 0) == (missed > 0)


@pytest.mark.parametrize("memory", ["slots(capacity=3)", "decay", "interference", "perfect(trust=0.5)"])
def test_under_a_limited_memory_events_name_nothing(memory):
    env = started([*MOVES, "refuse"], memory=memory, encoding="ids", history=9)
    events = np.array(seen(env, 2)["events"])
    assert events[:, 0].any()
    assert not events[:, 2].any()
    assert {(event.shown, event.claim) for event in env.game.view(2).events} == {(None, None)}
    assert "event_objects" not in started(MOVES, memory=memory, objects=True).observation_layout


def test_a_pointer_claims_what_is_seen_or_recalled_there_and_is_recorded_by_name():
    game = hat_game(MOVES[:2], memory="perfect")
    for position, name in [("0", "duck"), ("1", "hat"), ("2", "hourglass"), ("gift", "football")]:
        twin = game.clone()
        twin.play(f"point {position} cautious")
        assert twin.view().claim == name
        assert twin.to_record()["moves"][-1] == f"claim {name} cautious"


def test_nobody_can_point_at_a_forgotten_card():
    game = hat_game(MOVES[:2], memory="slots(capacity=0)")
    assert {move.split()[1] for move in game.legal_moves() if move.startswith("point")} == {"1", "2"}
    with pytest.raises(hatsim.IllegalMoveError, match="neither sees nor recalls"):
        game.play("point gift")
    assert not any(move.startswith("point") for move in hat_game().legal_moves())


def test_the_state_holds_the_whole_truth():
    env = started(MOVES)
    state = {name: env.state()[part].tolist() for name, part in env.state_layout.items()}
    assert state["object"] == hot(HOURGLASS) + hot(DUCK) + hot(HAT) + hot(FOOTBALL)
    assert state["arrow"] == [1, 0, 1, 0, 1, 0, 0, 1]
    assert (state["face_down"], state["shop_top_arrow"]) == ([0, 1, 0, 1], [0, 1])
    assert (state["claim"], state["claim_is_true"], state["to_move"]) == (hot(DUCK), [0], [1, 0, 0])


def test_only_the_picture_from_above_shows_face_down_cards():
    moves = ["claim apple", "accept"]
    for where in (0, 1, 2, "mover"):
        text = started(moves, render_mode="ansi", render_from=where).render()
        assert all(name in text for name in ("hourglass", "hat", "clock"))
        assert not any(name in text for name in ("duck", "football"))
    text = started(moves, render_mode="ansi", render_from="above").render()
    assert all(name in text for name in ("duck", "football"))


@pytest.mark.parametrize(("where", "alike"), [(0, True), ("above", False)])
def test_images_hide_what_the_text_hides(where, alike):
    env, frames = hatsim.env(players=3, render_mode="rgb_array", render_from=where), []
    for gift in ("duck:L", "kite:L"):
        env.reset(options={"record": hat_record(draws=[*DRAWS[:3], gift, DRAWS[4]])})
        frames.append(env.render())
    assert np.array_equal(*frames) == alike


class Reader:
    """Follows every card from one seat's tensors alone. Seats and positions count from that seat."""

    def __init__(self, env):
        self.env, options = env, env.options
        self.players, self.hand = options["players"], options["hand"]
        self.gives_oldest = options["passes"] == "oldest"

    def events(self, parts):
        if "event_objects" not in parts:
            return [(kind, seat - 1, item - 1) for kind, seat, item, _ in parts["events"].tolist() if kind]
        return [
            (row[:6].argmax() + 1, row[6 : 6 + self.players].argmax(), objects.argmax())
            for row, objects in zip(parts["events"], parts["event_objects"], strict=True)
            if row.any()
        ]

    def keep_gift(self, seat):
        self.columns[seat].append(self.gift)
        self.gift = self.columns[seat].pop(0)

    def read(self, observation):
        """The object of each face-down card, by position."""
        parts = parts_of(self.env, observation)
        assert not parts["missed_events"].any()
        for kind, seat, item in self.events(parts):
            if kind == DEAL:
                self.columns = [[None] * self.hand for _ in range(self.players)]
            if kind in (DRAW, TURN):
                self.gift = item
            if kind == ACCEPT or (kind == DRAW and self.gives_oldest):
                self.keep_gift(seat)
        cards = [*(card for column in self.columns for card in column), self.gift]
        return {position: cards[position] for position in np.flatnonzero(parts["face_down"])}


@pytest.mark.parametrize("encoding", ["ids", "features"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 2},
        {"players": 3, "passes": "oldest", "rounds": "match"},
        {"players": 5, "arrows": "white", "first": 3},
        {"players": 8, "hand": 2, "passes": "oldest"},
    ],
    ids=str,
)
def test_one_seats_tensors_on_its_own_turns_name_every_face_down_card(encoding, options):
    env, rng, checked = hatsim.env(encoding=encoding, **options), np.random.default_rng(0), 0
    for seed in range(3):
        env.reset(seed=seed)
        readers = {agent: Reader(env) for agent in env.agents}
        while not env.game.is_over:
            agent, game = env.agent_selection, env.game
            truth = env.state()[env.state_layout["object"]].reshape(-1, 110).argmax(axis=1)
            truth = [*np.roll(truth[:-1], -game.to_move * env.options["hand"]), truth[-1]]
            for position, item in readers[agent].read(env.observe(agent)["observation"]).items():
                assert item == truth[position]
                checked += 1
            env.step("accept" if game.view().claim and rng.random() < 0.6 else game.sample_action())
    assert checked > 200
