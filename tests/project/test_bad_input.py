import pytest
from support import every_game

import hatsim

WAYS_IN = pytest.mark.parametrize("way", ["Game", "env", "parallel_env", "batch_env", "tournament"])


@WAYS_IN
@every_game
def test_an_unknown_game_or_option_gets_the_nearest_name(way, name):
    with pytest.raises(hatsim.InputError, match=f"Did you mean '{name}'"):
        getattr(hatsim, way)(name + "z")
    with pytest.raises(hatsim.InputError, match="Did you mean 'players'"):
        getattr(hatsim, way)(name, plyers=4)


@WAYS_IN
@every_game
@pytest.mark.parametrize("players", [1, 99, 2.5, True, "many", None, 10**30])
def test_a_value_out_of_range_gets_the_range(way, name, players):
    with pytest.raises(hatsim.InputError, match=r"players .*from \d+ to \d+"):
        getattr(hatsim, way)(name, players=players)


@pytest.mark.parametrize(
    ("way", "settings", "message"),
    [
        ("Game", {"first": 4}, "0 to 3"),
        ("Game", {"arrows": "red"}, "'mixed' or 'black' or 'white'"),
        ("Game", {"rounds": 0}, "from 1 to 100 or 'match'"),
        ("Game", {"seed": -1}, "0 or more"),
        ("Game", {"memory": "decai"}, "Did you mean 'decay'"),
        ("Game", {"memory": "slots(capacty=2)"}, "Did you mean 'capacity'"),
        ("Game", {"memory": "decay(trust=nan)"}, "from 0 to 1"),
        ("Game", {"memory": 3}, "spec"),
        ("env", {"encoding": "id"}, "'ids'"),
        ("env", {"history": -1}, "from 0 to"),
        ("env", {"reward": "wins"}, "Did you mean 'win'"),
        ("env", {"on_illegal": "forfit"}, "Did you mean 'forfeit'"),
        ("env", {"render_mode": "rgb"}, "rgb_array"),
        ("env", {"rewards": "win"}, "Did you mean 'reward'"),
        ("batch_env", {"num_envs": 0}, "from 1 to"),
    ],
)
def test_bad_settings(way, settings, message):
    with pytest.raises(hatsim.InputError, match=message):
        getattr(hatsim, way)(**settings)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bots": ["blufer"]}, "Did you mean 'bluffer'"),
        ({"bots": ["bluffer(suspicon=1)"]}, "Did you mean 'suspicion'"),
        ({"bots": ["bluffer(lies=2)"]}, "lies .*from 0 to 1"),
        ({"bots": ["bluffer(memory=decay(d=-1))"]}, "from 0 to"),
        ({"bots": ["bluffer(memory=decay, capacity=2)"]}, "not both"),
        ({"bots": ["no_such_module:Bot"]}, "no_such_module"),
        ({"bots": []}, "from 1 to"),
        ({"bots": [3]}, "no bot"),
        ({"games": 0}, "from 1 to"),
        ({"workers": 0}, "from 1 to"),
        ({"worker": 2}, "Did you mean 'workers'"),
        ({"memory": "decai"}, "decay"),
    ],
)
def test_a_tournament_is_refused_before_any_play(tmp_path, settings, message):
    with pytest.raises(hatsim.InputError, match=message):
        hatsim.tournament(out=tmp_path / "run", **settings)
    assert not (tmp_path / "run").exists()
