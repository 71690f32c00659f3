import pytest
from gymnasium.utils.env_checker import check_env

import hatsim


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
