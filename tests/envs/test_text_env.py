import json

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import hatsim
from hatsim import prose
from hatsim_agents.not_a_hat.reader import Reader


@pytest.mark.gymnasium
def test_it_passes_gymnasiums_checker():
    check_env(hatsim.text_env(task="recall-easy"), skip_render_check=True)


@pytest.mark.parametrize("settings", [{"task": "calling"}, {"game": "hats", "opponents": "greedy"}])
def test_replies_play_the_game_of_the_tensor_environment(settings):
    env = hatsim.text_env(**settings)
    (text, info), is_over = env.reset(seed=3), False
    while not is_over:
        assert f"You are player_{env.game.to_move}." in text
        move = info["legal_moves"][0]
        count = len(env.game.to_record()["moves"])
        text, _, terminated, truncated, info = env.step(f"Let me think.\nMove: {move.upper()}")
        assert info["problem"] == ""
        assert len(env.game.to_record()["moves"]) > count
        is_over = terminated or truncated
    assert env.game.is_over


def test_a_reply_with_no_move_forfeits_and_says_why():
    env = hatsim.text_env(task="recall-easy")
    env.reset(seed=1)
    _, reward, terminated, _, info = env.step("I would rather not.")
    assert (terminated, reward <= 0, bool(info["problem"])) == (True, True, True)


def test_context_sets_how_much_of_the_past_is_shown():
    none, some = (hatsim.text_env(task="recall-medium", context=n).reset(seed=1)[0] for n in (0, 40))
    env = hatsim.text_env(task="recall-medium")
    env.reset(seed=1)
    gift = env.game.to_record()["draws"][4].split(":")[0]
    assert gift in some
    assert len(none) < len(some)


@pytest.mark.parametrize("conditions", [{}, {"instructions": "Be honest.", "reasoning": 0}, {"notepad": 9}])
def test_its_prompts_are_those_of_the_llm_bot(conditions):
    env = hatsim.text_env(task="recall-hard", **conditions)
    dialogue = prose.Dialogue(prose.Conditions(repeat_probe=0, **conditions))
    prompt, _ = env.reset(seed=2)
    reader = Reader()
    rng = np.random.default_rng(0)
    for number in range(20):
        turn = dialogue.turn(env.game.view(), rng)
        move = reader.act(env.game.view(), rng).move
        reply = json.dumps({"move": move, "notepad": f"note {number} is too long"})
        assert prompt == "\n\n".join(message["content"] for message in turn.request.messages)
        turn.take(prose.Reply(reply))
        assert env.belief_prompt() == "\n\n".join(message["content"] for message in turn.request.messages)
        prompt = env.step(reply)[0]


@pytest.mark.parametrize(
    ("belief", "intent"), [("Duck", "sincere"), ("hat", "lie"), ("I don't know", "guess"), (None, "")]
)
def test_a_noted_belief_tells_a_lie_from_a_mistake(belief, intent):
    env = hatsim.text_env(seat=0)
    env.reset(seed=1)
    if belief:
        env.note_belief(json.dumps({"belief": belief}))
    info = env.step('{"reasoning": "It will do.", "move": "claim duck"}')[-1]
    assert (info["intent"], info["reasoning"]) == (intent, "It will do.")
    note = env.game.to_record()["annotations"][0]
    assert (note.get("intent", ""), note["reasoning"]) == (intent, "It will do.")


def test_a_belief_that_cannot_be_used_is_refused():
    env = hatsim.text_env(seat=0)
    env.reset(seed=1)
    with pytest.raises(hatsim.IllegalMoveError, match="one of the possible answers"):
        env.note_belief("duck or hat")
    assert [env.note_belief("duck"), env.note_belief("I don't know")] == ["duck", None]
    with pytest.raises(hatsim.InputError, match="up to 2 beliefs"):
        env.note_belief("duck")
    hats = hatsim.text_env("hats")
    hats.reset(seed=1)
    assert hats.belief_prompt() is None
    with pytest.raises(hatsim.InputError, match="no belief"):
        hats.note_belief("A1")


def test_a_clue_is_played_as_it_was_written():
    env = hatsim.text_env("hat_game", seat=0, vocabulary=30)
    env.reset(seed=1)
    env.step('{"move": "clue", "text": "You know it"}')
    assert env.game.to_record()["moves"][0] == "clue You know it"
