"""Forecasts of a run's requests, refusals, and what a budget that runs short is spent on."""

import json
import re
import shlex

import pytest
from mock_llm import by_schema, fails, mock_server, says  # noqa: F401

import hatsim
from hatsim.util.errors import BotError, InputError

FIXED = {"players": 3, "items": 30, "penalties": 5, "length": 3}
"""Every game has three passes, however it is played."""


def always_accepts(request):
    fields = request["response_format"]["json_schema"]["schema"]["properties"]
    if "move" not in fields:
        return by_schema(request)
    moves = fields["move"]["enum"]
    return says(json.dumps({"move": "accept" if "accept" in moves else moves[0]}))


def play(server, games=12, out=None, workers=1, **parameters):
    bots = {"model": server.spec(**parameters)}
    return hatsim.tournament("not_a_hat", bots, games=games, out=out, workers=workers, **FIXED)


@pytest.mark.slow
def test_a_dry_run_needs_no_server_writes_nothing_and_counts_what_the_run_then_asks(server, tmp_path):
    [model] = hatsim.dry_run(play, server, out=tmp_path / "out", repeat_probe=0).models
    assert (server.keys, list(tmp_path.iterdir())) == ([], [])
    play(server, repeat_probe=0)
    assert model.expected.requests == pytest.approx(len(server.requests))
    assert len(server.requests) >= 12 * 3 * 2  # a claim and an answer for each pass
    assert model.worst.requests == pytest.approx(3 * len(server.requests))  # with both retries

    [longer] = hatsim.dry_run(play, server, games=18, repeat_probe=0).models
    assert longer.expected.requests == pytest.approx(len(server.requests) / 2)
    assert longer.expected.prompt_tokens == pytest.approx(100 * longer.expected.requests)
    assert longer.left == longer.budget - len(server.requests)


@pytest.mark.slow
def test_cached_and_finished_runs_need_no_budget(server, tmp_path):
    rows = play(server, games=3, out=tmp_path / "out").rows
    spent = len(server.requests)
    for budget in (0, 1, spent):
        assert play(server, games=3, budget=budget).rows.equals(rows)
    assert len(server.requests) == spent
    server.cache.rename(tmp_path / "elsewhere")
    [model] = hatsim.dry_run(play, server, games=3, out=tmp_path / "out", budget=1).models
    assert (model.expected.requests, model.refusal) == (0, None)


@pytest.mark.slow
def test_two_models_that_may_always_accept_are_refused_with_flags_that_work(server, run, tmp_path):
    server.answer = always_accepts
    command = ["tournament", "--games", "4", "--out", str(tmp_path / "out")]
    for name in ("one", "two"):
        command += ["--bot", server.spec(model=name, budget=1000)]
    status, _, errors = run(*command)
    assert (status, server.requests, (tmp_path / "out").exists()) == (1, [], False)
    flags = re.search(r"--set length=\d+ --games (\d+)", errors)
    assert run(*command, *shlex.split(flags[0]))[0] == 0
    assert hatsim.Results.load(tmp_path / "out").summary["games"] == int(flags[1])


@pytest.mark.slow
def test_too_many_games_are_refused_with_a_number_that_fits(server):
    with pytest.raises(InputError, match="This run takes about") as refusal:
        play(server, games=300, budget=120)
    assert server.requests == []
    games = int(re.search(r"  --games (\d+)", str(refusal.value))[1])
    assert play(server, games=games, budget=120).summary["games"] == games
    assert 120 / 3 < len(server.requests) <= 120


def test_a_studys_cells_share_the_budget(server):
    study = {"bots": {"m": server.spec(repeat_probe=0)}, "options": FIXED, "games": 6}
    [one] = hatsim.dry_run(hatsim.study, study).models
    [three] = hatsim.dry_run(hatsim.study, study | {"grid": {"m.context": [1, 2, 3]}}).models
    assert three.expected.requests == pytest.approx(3 * one.expected.requests)


@pytest.mark.slow
def test_a_budget_that_runs_short_goes_to_the_first_games(server, tmp_path):
    """Each request fails once, so the run takes twice what was forecast."""
    whole = play(server, games=24, repeat_probe=0, cache=str(tmp_path / "other")).rows
    per_game = len(server.requests) // 24
    seen = set()

    def fails_once(request):
        text = json.dumps(request)
        is_new = text not in seen
        seen.add(text)
        return fails(500) if is_new else by_schema(request)

    server.answer = fails_once
    server.requests.clear()
    settings = {"games": 24, "out": tmp_path / "out", "workers": 2, "repeat_probe": 0, "concurrency": 8}
    with pytest.raises(BotError, match=r"(?s)the budget is spent.*12 of this tournament's 24 games") as stop:
        play(server, **settings, budget=25 * per_game)
    assert len(server.requests) == 25 * per_game
    assert stop.value.results.rows.equals(whole.filter(whole["game"] < 12))
    with pytest.raises(InputError, match="--games 12"):
        play(server, **settings, budget=25 * per_game)
    assert play(server, **settings, budget=48 * per_game).rows.equals(whole)


@pytest.mark.slow
def test_training_among_models_is_forecast_and_refused(server, run):
    spec = server.spec(probe=0)
    status, output, errors = run("exploit", "--bot", spec, "--steps", "5000", "--dry-run")
    assert (status, server.keys) == (0, []), errors
    assert "expected: 15,000 requests" in output  # three other seats
    status, _, errors = run("train", "--against", spec, "--steps", "5000")
    assert (status, server.requests) == (1, [])
    assert "--steps 266" in errors  # a budget of 1000, less the margin


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        "tournament --game hats --bot random --games 4",
        "tournament --game hat_game --set max_turns=2 --set turn_seconds=8 --games 4",
        "tournament --bot bluffer --precision 0.1",
        "population --bot bluffer --players 3 --set length=5 --games 3",
        "evaluate --task recall-easy",
    ],
)
def test_every_command_forecasts_without_a_server(server, run, tmp_path, command):
    status, output, errors = run(*command.split(), "--bot", server.spec(), "--dry-run")
    assert status == 0, errors
    assert re.search(r"expected: [1-9][\d,]* requests, [1-9][\d,]* tokens in", output)
    assert (server.keys, list(tmp_path.iterdir())) == ([], [])
