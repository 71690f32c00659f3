import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import hatsim
from hatsim import IllegalMoveError, InputError, RecordError

SLIPS = ["hat", "mouse", "body", "duck"]


def record_of(moves=(), draws=SLIPS, **options):
    options = {"words_per_player": 1} | options
    return {
        "format": "hatsim-record/1",
        "game": "hat_game",
        "options": options,
        "draws": draws,
        "moves": moves,
    }


def table(draws=SLIPS, memory="none", **options):
    return hatsim.Game.from_record(record_of([], list(draws), **options), seed=0, memory=memory)


def any_clue(game):
    return "clue [flap arms]" if game.view().phase == 3 else "clue zzz"


def win_slip(game):
    """Three seconds."""
    slip = game.view().slip
    game.play(any_clue(game))
    game.play(f"guess {slip}")
    return slip


def use_up_turn(game):
    describer = game.view().describer
    while game.view().describer == describer and not game.is_over:
        game.play("skip")
    return describer


def reach_phase(game, phase):
    while game.view().phase < phase:
        win_slip(game)
    return game


@pytest.mark.parametrize(
    ("options", "order"),
    [
        ({}, [0, 1, 2, 3, 0, 1]),
        ({"first": 3}, [3, 0, 1, 2, 3]),
        ({"players": 5}, [0, 1, 2, 3, 4, 1, 0, 3, 2, 1, 4, 3]),
        ({"players": 5, "first": 4}, [4, 1, 0, 3, 2, 1]),
        ({"players": 7, "teams": 3}, [0, 1, 2, 3, 4, 5, 6, 1, 2, 0, 4, 5, 3]),
    ],
)
@pytest.mark.parametrize("max_turns", [1, 3, 50])
def test_teams_alternate_and_describers_rotate_across_phases_and_rounds(options, order, max_turns):
    game = hatsim.Game("hat_game", seed=1, max_turns=max_turns, rounds=5, **options)
    assert [use_up_turn(game) for _ in order] == order


@pytest.mark.parametrize(
    ("options", "describer", "clock"),
    [
        ({}, 0, 48),
        ({"carry_time": False}, 1, 60),
        ({"turn_seconds": 12}, 1, 12),
        ({"turn_seconds": 13}, 0, 1),
    ],
)
def test_who_opens_the_next_phase(options, describer, clock):
    view = reach_phase(table(**options), 2).view()
    assert (view.describer, view.clock, view.hat_size, view.scores) == (describer, clock, 4, [4, 0, 4, 0])


def test_carried_time_does_not_cost_a_describer_their_place():
    game = reach_phase(hatsim.Game("hat_game", players=5, words_per_player=1, seed=0), 2)
    assert [use_up_turn(game) for _ in range(5)] == [0, 1, 2, 3, 4]


def test_the_same_slips_return_in_each_phase_and_new_ones_in_each_round():
    game = hatsim.Game("hat_game", seed=3, rounds=2, vocabulary=16, words_per_player=2, turn_seconds=10)
    won = []
    while not game.is_over:
        if game.view().clock == 1:
            game.play("skip")
        else:
            won.append(win_slip(game))
    phases = [set(won[start : start + 8]) for start in range(0, 48, 8)]
    assert len(won) == 48
    assert phases[0] == phases[1] == phases[2]
    assert phases[3] == phases[4] == phases[5]
    assert len(phases[0] | phases[3]) == 16
    assert sum(game.scores[:2]) == 48


@pytest.mark.parametrize(
    ("moves", "seconds"),
    [
        (["clue on your head"], 3),
        (["clue head [flap arms]"], 2),
        (["say duck", "say mouse", "done"], 2),
        (["clue head", "guess cap"], 3),
        (["clue head", "no idea"], 3),
        (["clue head", "guess hat"], 3),
        (["skip"], 3),
        (["clue two big hats"], 5),
    ],
)
def test_the_clock(moves, seconds):
    assert hatsim.Game.from_record(record_of(moves)).view().clock == 60 - seconds


def test_teammates_answer_once_each_in_seat_order_until_one_is_right():
    game = hatsim.Game("hat_game", players=8, first=2, seed=0)
    slip, movers = game.view().slip, []
    for move in ("clue zzz", "no idea", "guess qqq", "no idea", "clue yyy", "no idea", f"guess {slip}"):
        game.play(move)
        movers.append(game.to_move)
    assert movers == [0, 4, 6, 2, 0, 4, 2]
    assert game.scores == [1, 0] * 4


def test_a_clue_that_empties_the_clock_is_heard_but_not_answered():
    game = table(turn_seconds=2)
    game.play("clue you wear it")
    assert (game.to_move, game.view().hat_size) == (1, 4)
    assert [event.clue.text for event in game.view().events if event.clue] == ["you wear it"]


def test_a_guess_begun_in_time_counts_and_draws_no_further_slip():
    game = table(turn_seconds=2)
    win_slip(game)
    assert (game.scores, game.to_move, game.view().slip) == ([1, 0, 1, 0], 1, "mouse")


@pytest.mark.parametrize("seed", range(5))
def test_a_slip_set_aside_comes_back_only_when_no_other_is_left(seed):
    game, seen = hatsim.Game("hat_game", words_per_player=2, seed=seed), []
    for move in ["skip", "clue {}"] * 4 + ["skip"]:
        seen.append(game.view().slip)
        game.play(move.format(seen[-1]))
    assert len(set(seen[:8])) == 8
    assert seen[8] in seen[:8]


@pytest.mark.parametrize(("skips", "points", "mover"), [("free", 0, 0), ("minus", -1, 0), ("none", 0, 1)])
def test_a_foul_is_not_heard_and_costs_what_a_skip_costs(skips, points, mover):
    game = table(skips=skips)
    game.play("clue a hatbox")
    assert (game.scores[0], game.to_move, game.view().hat_size) == (points, mover, 4)
    for seat in range(4):
        view = game.view(seat)
        assert "foul" in [event.kind for event in view.events]
        assert "hatbox" not in f"{view} {view.events} {view.clues} {vars(view)}"
    assert ("skip" in game.legal_moves()) == (skips != "none")


@pytest.mark.parametrize(
    ("phase", "clue", "is_foul"),
    [
        (1, "zzz yyy [flap arms]", False),
        (2, "zzz", False),
        (2, "zzz yyy", True),
        (2, "[flap arms]", True),
        (3, "[flap arms] [big]", False),
        (3, "Flap arms, big", False),
        (3, "zzz", True),
        (3, "[flap arms] zzz", True),
        (3, "[zzz]", True),
    ],
)
def test_each_phase_allows_its_kind_of_clue(phase, clue, is_foul):
    game = reach_phase(table(), phase)
    game.play(f"clue {clue}")
    assert ("foul" in [event.kind for event in game.view(1).events]) == is_foul


def test_in_phase_two_a_slips_one_word_stands_for_the_whole_turn():
    game = reach_phase(table(), 2)
    slip = game.view().slip
    assert "wait" not in game.legal_moves()
    for move in ("clue Zzz!", "no idea", "wait", "no idea"):
        game.play(move)
    assert (game.legal_moves(), game.view().clock) == (["wait", "skip"], 48 - 6)
    game.play("skip")
    for _ in range(3):
        win_slip(game)
    assert (game.view().slip, game.legal_moves()) == (slip, ["wait", "skip"])
    assert [clue.text for clue in game.view(2).clues] == ["Zzz!"]
    game.play("clue yyy")
    assert game.view(2).events[-2].kind == "foul"
    use_up_turn(game)
    assert (game.view().slip, game.view().clues) == (slip, [])


@pytest.mark.parametrize(
    ("guess", "points"), [("  A Hat! ", 1), ("HATS", 1), ("the hat.", 1), ("chat", 0), ("duck", 0)]
)
def test_guesses(guess, points):
    assert hatsim.Game.from_record(record_of(["clue head", f"guess {guess}"])).scores[0] == points


def test_masks_offer_no_foul_and_a_clue_has_up_to_fifteen_tokens():
    game = table()
    assert "say hat" not in game.legal_moves()
    with pytest.raises(IllegalMoveError, match="would be a foul"):
        game.play("say hat")
    assert "done" not in game.legal_moves()
    for _ in range(15):
        game.play("say duck")
    assert game.legal_moves() == ["done"]
    with pytest.raises(IllegalMoveError, match="under way"):
        game.play("clue head")


def test_tokens_and_text_play_one_game():
    by_token, by_text = table(), table()
    for move in ("say duck", "gesture flap arms", "done", "guess mouse"):
        by_token.play(by_token.action_number(move))
    for move in ("clue duck [flap arms]", "guess Mice"):
        by_text.play(move)
    for seat in (1, 2, 3):
        assert (by_token.observation(seat) == by_text.observation(seat)).all()


@given(st.text(st.characters(exclude_categories=["Cs"]), max_size=40))
def test_any_words_reach_partners_and_records_unchanged(words):
    text = f"Qqq{words}qqq"
    game = table()
    game.play(f"clue {text}")
    replayed = hatsim.Game.from_record(json.loads(json.dumps(game.to_record())))
    for view in (game.view(2), replayed.view(2), game.clone().view(2)):
        assert view.events[-2].kind == "foul" or [clue.text for clue in view.clues] == [text]
    assert replayed.view(2) == game.view(2)


@pytest.mark.parametrize("encoding", ["features", "ids"])
def test_only_the_describer_learns_the_slip(encoding):
    seen = []
    for draws in (SLIPS, SLIPS[::-1]):
        env = hatsim.env(
            "hat_game", words_per_player=1, encoding=encoding, render_mode="rgb_array", render_from=2
        )
        env.reset(seed=0, options={"record": record_of(["clue zzz", "no idea", "skip", "clue yyy"], draws)})
        tensors = [[part.tolist() for part in env.observe(agent).values()] for agent in env.agents]
        texts = [str(env.game.view(seat)) for seat in range(4)]
        seen.append((tensors, texts, env.render().tobytes()))
    (tensors, texts, frame), (other_tensors, other_texts, other_frame) = seen
    assert (tensors[1:], texts[1:], frame) == (other_tensors[1:], other_texts[1:], other_frame)
    assert tensors[0] != other_tensors[0]


def test_an_observation_holds_the_history_since_the_seat_last_decided():
    env = hatsim.env("hat_game", words_per_player=1, encoding="ids", vocabulary=8)
    env.reset(seed=0)
    words = env.game.view().words
    slip = words.index(env.game.view().slip)
    token = (slip + 1) % 8
    for move in (f"say {words[token]}", "done", f"guess {words[slip]}"):
        env.step(move)
    seen = env.observe("player_1")["observation"]
    events = seen[env.observation_layout["events"]].reshape(-1, 3).tolist()
    # Seat 0 is three to the left of seat 1, and seat 2 one. Everything counts from 1.
    opening = [[1, 4, 1], [2, 4, 1], [3, 4, 0], [4, 4, 0]]
    assert events[:9] == [*opening, [5, 4, token + 1], [6, 4, 0], [10, 2, slip + 1], [4, 4, 0], [0, 0, 0]]
    assert seen[env.observation_layout["scores"]].tolist() == [0, 1]


@pytest.mark.parametrize(("memory", "count"), [("none", 0), ("slots(capacity=2)", 2), ("perfect", 4)])
def test_a_memory_model_recalls_the_slips_shown(memory, count):
    game = reach_phase(table(memory=memory), 2)
    won = win_slip(game)
    recalled = game.view(1).recalled
    assert len(recalled) == count
    assert recalled == {word: word == won for word in SLIPS if word in recalled}


def test_resampling_keeps_to_what_was_shown_and_said():
    game = reach_phase(table(memory="perfect"), 2)
    won, slip = win_slip(game), game.view().slip
    wrong, other = sorted(set(SLIPS) - {won, slip})
    game.play("clue zzz")
    game.play(f"guess {wrong}")
    assert {hatsim.Game.resample(game.view(2), seed).view(0).slip for seed in range(40)} == {slip, other}


def test_own_words_travel_in_the_record(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("Crème brûlée\nNew York\nice cream\nZebu\n", "utf-16")
    game = hatsim.Game("hat_game", words=str(path), words_per_player=1, seed=0)
    while not game.is_over:
        win_slip(game)
    path.write_text("one\ntwo\nthree\nfour\n")
    assert hatsim.Game.from_record(game.to_record()).scores == [12, 0, 12, 0]
    assert hatsim.Game("hat_game", words=str(path), words_per_player=1).view().words[0] == "one"


def test_a_record_from_a_real_table_may_use_any_slips():
    moves = ["clue French emperor", "guess napoleon", "clue hot drink"]
    game = hatsim.Game.from_record(record_of(moves, ["Napoleon", "Earl Grey"]))
    assert (game.scores[0], game.view(0).slip) == (1, "Earl Grey")


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (record_of(["guess hat"]), "move 1 .* is describing"),
        (record_of(["clue head", "clue more"]), "move 2 .* must answer"),
        (record_of(["clue ..."]), "at least one word"),
        (record_of(["wait"]), "only in phase 2"),
        (record_of(["skip"], skips="none"), "skips=none"),
        (record_of(["skip"], ["hat", "hat"]), "draw 2 is hat, which is not in the pile"),
        (record_of([], [*SLIPS, "cat"]), "5 different slips, but the hat holds 4"),
        (record_of([], words="words.txt"), "words is a list"),
    ],
)
def test_bad_records(record, message):
    with pytest.raises(RecordError, match=message):
        hatsim.Game.from_record(record)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"vocabulary": 19}, "too few words.* need 20"),
        ({"words": ["a1", "A1 ", "b2"], "words_per_player": 1}, "the list has 2"),
        ({"players": 5, "teams": 3}, "3 teams need 6"),
        ({"words": "missing.txt"}, "cannot read missing.txt"),
        ({"players": 10, "memory": "perfect"}, "up to 42 slips"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        hatsim.Game("hat_game", **options)


class Telepath:
    """Describes a slip by its number, which a `Telepath` reads at once and a `Slow` one at the second try."""

    def act(self, view, rng):
        if view.slip is None:
            return f"guess {view.words[int(view.clues[0].text)]}"
        if view.phase == 3:
            return "clue zzz"
        return "wait" if "wait" in view.legal_moves else f"clue {view.words.index(view.slip)}"


class Slow(Telepath):
    def act(self, view, rng):
        if view.slip is None and not any(event.kind == "no_idea" for event in view.events[:1]):
            return "no idea"
        return super().act(view, rng)


def test_statistics_by_phase_and_by_pair():
    results = hatsim.tournament("hat_game", [Telepath, Slow], partners="all", games=24, vocabulary=20)
    for phase in (1, 2):
        matrix = results.summary["pairings"][f"first_guess_accuracy_phase{phase}"]
        accuracy = {(row, column): cell["value"] for row in matrix for column, cell in matrix[row].items()}
        assert accuracy == {(row, column): column == "Telepath" for row in matrix for column in matrix}
    totals = results.rows.sum().row(0, named=True)
    assert totals["slips_won_phase1"] == totals["slips_won_phase2"] == 24 * 20
    assert totals["fouls_phase1"] == totals["slips_won_phase3"] == 0
    assert totals["turns_phase3"] == 24 * 20
    assert 11.4 < results.summary["bots"]["Slow"]["fouls_per_turn_phase3"]["value"] <= 12


def test_a_bot_may_refuse_a_table_before_play(tmp_path):
    class Picky(Telepath):
        def prepare(self, view):
            raise InputError(f"cannot describe {len(view.words)} words")

    with pytest.raises(InputError, match=r"'Picky': cannot describe 20 words"):
        hatsim.tournament("hat_game", [Picky], vocabulary=20, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_view_holds_no_free_text_from_before_its_seat_last_decided():
    game = table(memory="slots(capacity=0)")
    first = game.view().slip
    game.play("clue xylophonist")
    assert "xylophonist" in game.view().raw.said.values()
    game.play(f"guess {first}")
    game.play("clue quagmire")
    assert [text for text in game.view().raw.said.values() if text != first] == ["quagmire"]
