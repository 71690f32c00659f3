"""Tournaments with the llm bot: concurrency, the budget, resuming and replaying."""

import itertools
import json
import threading

import numpy as np
import pytest
from mock_llm import (
    PROMPT_TOKENS,
    SMALL,
    by_schema,
    fails,
    first_move,
    mock_server,  # noqa: F401
    says,
    without_probes,  # noqa: F401
)

import hatsim
from hatsim.tournaments.results import Results
from hatsim.util.errors import BotError, InputError

PATIENCE = 60
"""Seconds until a test that would hang fails instead."""


def questions(bots):
    view = hatsim.Game("not_a_hat", **SMALL["not_a_hat"]).view()
    return [(bot, view, np.random.default_rng(seed)) for bot, seed in bots]


def distinct(requests):
    return len({json.dumps(request) for request in requests})


class Crowd:
    """Holds the first requests until `size` have come, and notes the most that were open at once."""

    def __init__(self, size):
        self.size, self.open, self.most = size, 0, 0
        self.changed = threading.Condition()

    def __call__(self, request):
        with self.changed:
            self.open += 1
            self.most = max(self.most, self.open)
            self.changed.notify_all()
            self.changed.wait_for(lambda: self.most >= self.size, PATIENCE)
            self.changed.wait(0.01)  # room for one too many to arrive
            self.open -= 1
        return by_schema(request)


@pytest.mark.slow
def test_games_run_at_once_and_give_the_same_rows(server, tmp_path):
    alone = server.tournament(concurrency=1).rows
    server.cache.rename(tmp_path / "old")
    server.answer = crowd = Crowd(3)
    assert server.tournament(concurrency=3).rows.equals(alone)
    assert crowd.most == 3


def test_more_questions_than_the_limit_wait_their_turn(server):
    server.answer, bot = Crowd(2), server.bot(concurrency=2)
    assert len(bot.act_together(questions((server.bot(), seed) for seed in range(8)))) == 8
    assert server.answer.most == 2


def test_of_two_replies_to_one_request_both_tables_get_the_same(server):
    both, replies = threading.Barrier(2), ["claim duck", "claim clock"]
    server.answer, bot = lambda request: says(replies[both.wait(PATIENCE)]), server.bot()
    first, second = bot.act_together(questions([(bot, 0), (server.bot(), 0)]))
    assert first == second
    assert (bot.usage().requests, bot.usage().decisions) == (2, 1)


@pytest.mark.slow
def test_an_outage_stops_the_run_and_the_same_command_resumes_it(server, run, tmp_path):
    command = ["tournament", "--players", "3", "--set", "items=12", "--set", "penalties=2", "--games", "24"]
    command += ["--bot", "random", "--bot"]
    answered = itertools.count()
    server.answer = lambda request: by_schema(request) if next(answered) < 100 else fails(503, "down")
    status, _, errors = run(*command, server.spec(tries=2))
    assert status == 1
    assert f"{server.endpoint} gave no reply in 2 tries (last: HTTP 503, 'down')" in errors
    assert "repeat the command" in errors
    [folder] = (tmp_path / "runs").iterdir()
    kept = Results.load(folder).rows
    assert server.bot().usage().substitutes == 0

    server.answer, before = by_schema, len(server.requests)
    status, _, errors = run(*command, server.spec(budget=5000, timeout=99))
    assert status == 0
    assert "which are kept" in errors
    assert list((tmp_path / "runs").iterdir()) == [folder]
    resumed, paid = Results.load(folder).rows, 100 + len(server.requests) - before
    assert f"{paid} decisions, 0 of them random substitutes" in errors

    server.cache.rename(tmp_path / "old")
    server.requests.clear()
    unbroken = hatsim.tournament("not_a_hat", ["random", server.spec()], games=24, **SMALL["not_a_hat"]).rows
    assert resumed.equals(unbroken)
    assert 0 < len(kept) < len(unbroken)
    assert kept.equals(unbroken.head(len(kept)))
    assert len(server.requests) == paid


@pytest.mark.lowest
def test_a_server_that_goes_away_is_an_outage(server):
    first_move(bot := server.bot(tries=3))
    server.go_down()
    with pytest.raises(hatsim.HatsimError, match="gave no reply in 3 tries"):
        first_move(bot, seed=1)


@pytest.mark.slow
def test_the_totals_hold_across_workers(server, tmp_path):
    server.answer = lambda request: says("") if request["seed"] % 3 == 0 else by_schema(request)
    run = {"games": 24, "out": tmp_path / "out", "retries": 0}
    assert server.tournament(**run, workers=2, budget=9000, concurrency=7).summary["games"] == 24
    totals, count = server.bot(retries=0).usage(), len(server.requests)
    assert totals.requests == totals.decisions == distinct(server.requests) == count
    assert totals.substitutes == sum(request["seed"] % 3 == 0 for request in server.requests) > 0
    assert totals.prompt_tokens == PROMPT_TOKENS * count


def test_failed_requests_and_other_settings_draw_on_the_same_budget(server):
    server.answer = lambda request: fails(500)
    for context in (1, 2):
        with pytest.raises(hatsim.HatsimError, match="the budget is spent"):
            first_move(server.bot(budget=3, context=context))
    assert len(server.requests) == 3


@pytest.mark.slow
def test_an_instance_or_a_study_resumes_with_another_budget(server, tmp_path):
    def as_instance(**parameters):
        bots = [server.bot(**parameters), "random"]
        return hatsim.tournament("not_a_hat", bots, games=3, out=tmp_path / "one", **SMALL["not_a_hat"])

    def as_study(**parameters):
        study = {"bots": [server.spec(**parameters), "bluffer"], "grid": {"bluffer.capacity": [1, 2]}}
        return hatsim.study(study, games=3, options=SMALL["not_a_hat"], out=tmp_path / "grid")

    for play in (as_instance, as_study):
        with pytest.raises(InputError, match="the budget cannot finish"):
            play(budget=1)
        with pytest.raises(BotError, match="with budget=0 no server is asked"):
            play(budget=0)
        with pytest.raises(InputError, match="holds another run"):
            play(context=2)
        play(budget=999, concurrency=2)


@pytest.mark.slow
def test_games_are_replayed_from_the_cache_and_a_folder_never_calls_a_server(server, tmp_path):
    moves = itertools.count()  # a server that never answers alike
    server.answer = lambda request: by_schema(request | {"seed": next(moves)})
    results = server.tournament(out=tmp_path / "out")
    asked, totals = len(server.keys), server.bot().usage()
    assert distinct(server.requests) == len(server.requests)
    for game in range(12):
        record = results.record(game)
        assert record["result"]["scores"] == results.rows.filter(game=game)["score"].to_list()
    assert Results.load(tmp_path / "out").record(11) == record
    assert server.bot().usage() == totals
    server.cache.rename(tmp_path / "elsewhere")
    with pytest.raises(BotError, match="lacks a reply, and with budget=0 no server is asked"):
        Results.load(tmp_path / "out").record(0)
    assert len(server.keys) == asked
    assert not server.cache.exists()


def test_a_folder_gets_no_further_by_spelling_a_bot_in_capitals(server, tmp_path):
    server.tournament(games=3, out=tmp_path / "out")
    server.cache.rename(tmp_path / "elsewhere")
    asked = len(server.keys)
    for spec, message in (
        (server.spec(budget=9).replace("llm(", "LLM("), "no server is asked"),
        ("MASKABLE_PPO(path=model.zip)", "name it yourself"),
    ):
        results = Results.load(tmp_path / "out")
        results.summary["specs"][next(iter(results.summary["specs"]))] = spec
        with pytest.raises(hatsim.HatsimError, match=message):
            results.record(0)
    assert len(server.keys) == asked
