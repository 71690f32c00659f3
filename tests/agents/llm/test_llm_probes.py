"""The probe of a model's belief, its reasoning, and the conditions that an experimenter sets."""

import json

import numpy as np
import pytest
from mock_llm import (
    SMALL,
    by_schema,
    fields_of,
    first_move,
    in_turn,
    is_probe,
    mock_server,  # noqa: F401
    says,
)

import hatsim
from hatsim import prose
from hatsim.bots.registry import spec_for_rerun
from hatsim.util.errors import InputError


def decide(bot, game="not_a_hat"):
    return bot.act(hatsim.Game(game, seed=1, **SMALL[game]).view(), np.random.default_rng(0))


def reply(**fields):
    return says(json.dumps(fields))


def task_of(request):
    return request["messages"][1]["content"]


def play(bot, seed=0, **options):
    """Seat 0 is the bot's, and the others accept all. Returns the bot's views with its decisions."""
    game, rng = hatsim.Game("not_a_hat", seed=seed, items=20, **options), np.random.default_rng(0)
    turns = []
    while not game.is_over and len(turns) < 6:
        view = game.view()
        if view.seat == 0:
            turns.append((view, bot.act(view, rng)))
        game.play("accept" if view.claim else "claim hat")
    assert len(turns) == 6
    return turns


def test_the_move_and_the_probe_share_their_past_and_nothing_else(server):
    def answer(request):
        if is_probe(request):
            return reply(reasoning="thought of the probe", belief="duck")
        return reply(reasoning="thought of the move", move=fields_of(request)["move"]["enum"][0])

    server.answer = answer
    turns = play(server.bot(instructions="Never tell the truth.", repeat_probe=0))
    assert {view.claim is None for view, _ in turns} == {True, False}  # claims and answers
    assert all(decision.probes == ("duck",) for _, decision in turns)
    assert "thought of" not in json.dumps(server.requests)
    for move, probe in zip(server.requests[::2], server.requests[1::2], strict=True):
        past, instructed = task_of(move).rsplit("\n\n", 1)
        assert task_of(probe).rsplit("\n\n", 1)[0] == past
        assert probe["messages"][0] == move["messages"][0]
        assert instructed.startswith("Never tell the truth.")
        assert "Never tell" not in json.dumps(probe)
        assert "play to win" not in json.dumps([move, probe]).lower()


def test_the_goal_is_to_win_unless_instructions_replace_it(server):
    decide(server.bot(repeat_probe=0))
    assert ["Play to win." in task_of(request) for request in server.requests] == [True, False]


@pytest.mark.parametrize("game", ["hats", "hat_game"])
def test_a_game_with_no_question_has_no_probe(server, game):
    assert decide(server.bot(), game).probes == ()
    assert len(server.requests) == 1


def test_probes_change_no_move_and_more_of_them_pay_for_no_move_again(server):
    def answer(request):
        return says("hm") if request["seed"] % 3 == 0 else by_schema(request)

    server.answer = answer
    unprobed = [decision.move for _, decision in play(server.bot(probe=0))]
    server.requests.clear()
    assert [decision.move for _, decision in play(server.bot(repeat_probe=1))] == unprobed
    assert len(server.requests) > 12
    assert all(map(is_probe, server.requests))


def test_the_shares_hold_and_do_not_depend_on_the_move():
    view = hatsim.Game("not_a_hat", **SMALL["not_a_hat"]).view()

    def times_probed(move, seed):
        dialogue = prose.Dialogue(prose.Conditions(probe=0.5, repeat_probe=0.3))
        turn = dialogue.turn(view, np.random.default_rng(seed))
        seeds = []
        while turn.request:
            seeds.append(turn.request.seed)
            turn.take(prose.Reply(move if turn.request.purpose == "move" else "hat"))
        assert len(set(seeds)) == len(seeds)
        return len(turn.decision.probes)

    counts = [times_probed("claim duck", seed) for seed in range(600)]
    assert np.bincount(counts) / 600 == pytest.approx([0.5, 0.35, 0.15], abs=0.06)  # three standard errors
    assert [times_probed("claim hat", seed) for seed in range(50)] == counts[:50]


@pytest.mark.parametrize(
    ("text", "probes"),
    [
        ('{"reasoning": "not the duck", "belief": "hat"}', ("hat",)),
        ('```json\n{"belief": "Hat"}\n```', ("hat",)),
        ('<think>{"belief": "duck"}</think>**hat**', ("hat",)),
        ("I think it is a hat.", ("hat",)),
        ("The duck went left.\nBelief: hat", ("hat",)),
        ('{"belief": "I don\'t know"}', (None,)),
        ("I do not know.", (None,)),
        ("", ()),
        ("not a hat", ()),
        ("hat or duck", ()),
        ("It is not:\nhat", ()),
        ("dinosaur", ()),
        ('{"belief": null}', ()),
        ('{"move": "claim hat"}', ()),
    ],
)
def test_only_a_plain_answer_is_a_belief(text, probes):
    view = hatsim.Game("not_a_hat", **SMALL["not_a_hat"]).view()
    turn = prose.Dialogue(prose.Conditions(retries=0, repeat_probe=0)).turn(view, np.random.default_rng(0))
    turn.take(prose.Reply("claim duck"))
    turn.take(prose.Reply(text))
    assert (turn.request, turn.decision.probes, turn.decision.intent) == (None, probes, "unknown")


def test_an_unreadable_probe_is_asked_again_and_is_no_substitute(server):
    server.answer = lambda request: says(None, refusal="no") if is_probe(request) else by_schema(request)
    bot = server.bot(repeat_probe=1)
    assert decide(bot).probes == ()
    assert bot.reply_counts() == (1, 0, 0)
    totals = bot.usage()
    assert (totals.requests, totals.probes, totals.unanswered_probes, totals.decisions) == (4, 1, 1, 1)


def test_a_substitute_is_not_probed(server):
    server.answer = lambda request: says("I resign")
    decision = decide(server.bot(retries=0))
    assert (decision.probes, decision.intent, len(server.requests)) == ((), "unknown", 1)


def test_reasoning_comes_first_and_shrinks_to_fit_the_tokens(server):
    for given in ({}, {"reasoning": 0}, {"max_tokens": 32}, {"max_tokens": 164}):
        decide(server.bot(repeat_probe=0, **given))
    fields = [fields_of(request) for request in server.requests]
    assert [list(own) for own in fields[:4]] == [
        ["reasoning", "move"],
        ["reasoning", "belief"],
        ["move"],
        ["belief"],
    ]
    assert [own.get("reasoning", {}).get("maxLength") for own in fields[::2]] == [1500, None, None, 200]


MOVE = '{"reasoning": "mine </think> \\\\boxed{hat}. Move: hat. No, wait.", "move": "claim duck"}'


@pytest.mark.parametrize(
    "message",
    [
        {"content": MOVE, "reasoning_content": "apart"},
        {"content": MOVE, "reasoning": "apart"},
        {"content": f"<think>\napart\n</think>\n{MOVE}"},
        {"content": f"apart</think>{MOVE}"},
        {"content": [{"type": "thinking", "thinking": [{"text": "apart"}]}, {"type": "text", "text": MOVE}]},
    ],
)
def test_both_kinds_of_reasoning_are_kept_and_replayed(server, message):
    server.answer = lambda request: (200, {"choices": [{"message": message, "finish_reason": "stop"}]}, {})
    for budget in (9, 0):
        decision = decide(server.bot(probe=0, budget=budget))
        assert decision.move == "claim duck confident"
        assert decision.reasoning == json.loads(MOVE)["reasoning"]
        assert decision.server_reasoning == "apart"


@pytest.mark.parametrize("text", ['{"reasoning": "The duck we', '{"move": "claim hat", "notepad": "du'])
def test_a_reply_that_is_cut_off_in_its_reasoning_or_notepad_gets_more_room(server, text):
    server.answer = in_turn(says(text, "length"), says("claim duck"))
    assert first_move(server.bot(probe=0, retries=0)) == "claim duck confident"
    assert [request["max_tokens"] for request in server.requests] == [1024, 4096]


def test_the_notepad_is_cut_to_size_and_replaces_the_past(server):
    def answer(request):
        if is_probe(request):
            return reply(belief="hat", notepad="not this")
        number = len(server.requests) // 2
        written = {} if number == 2 else {"notepad": f"note {number} is too long"}
        return reply(move=fields_of(request)["move"]["enum"][0], **written)

    server.answer, bot = answer, server.bot(notepad=6, repeat_probe=0)
    turns = play(bot)
    kept = ["note 0", "note 1", "note 1", "note 3", "note 4", "note 5"]
    assert [decision.notepad for _, decision in turns] == kept
    for number, (view, _) in enumerate(turns):
        for request in server.requests[2 * number : 2 * number + 2]:
            assert f'as you last wrote it: "{["", *kept][number]}"' in task_of(request)
            assert "Events:\n" + "\n".join(prose.events(view)) + "\n\n" in task_of(request)
    play(bot, seed=1)
    assert 'as you last wrote it: ""' in task_of(server.requests[12])


def test_a_sealed_model_that_says_what_it_recalls_never_lies(server):
    def answer(request):
        gift = task_of(request).split("gift: (")[1].split("?")[0]
        if is_probe(request):
            return reply(belief=gift or "I don't know")
        is_answer = "accept" in fields_of(request)["move"]["enum"]
        return reply(move="refuse" if is_answer else f"claim {gift or 'hat'}")

    server.answer = answer
    results = server.tournament(games=6, memory="slots(capacity=2)")
    [label] = results.summary["sealed"]
    claims = results.claims().filter(giver_bot=label)
    sincere = claims.filter(intent="sincere")
    assert set(claims["intent"]) <= {"sincere", "guess"}
    assert len(sincere) > 0
    assert (sincere["believed"] == sincere["claim"]).all()


@pytest.mark.parametrize(
    ("given", "is_warned"), [({}, False), ({"notepad": 50}, True), ({"context": 9}, True)]
)
def test_notes_beside_an_unsealed_limit_are_warned_of_at_no_cost(server, given, is_warned):
    results = server.tournament(games=3, memory="slots(capacity=1, sealed=false)", probe=0, **given)
    assert any("its own notes" in warning for warning in results.summary["warnings"]) == is_warned
    assert len(server.requests) == results.rows["model_decisions"].sum()


def test_a_stored_run_cannot_choose_code_as_its_memory(server):
    assert spec_for_rerun("not_a_hat", server.spec(memory="mine.py:Leaky")) is None
    assert spec_for_rerun("not_a_hat", server.spec(memory="decay", instructions="Goal: win"))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"probe": 50}, "probe must be a number from 0"),
        ({"instructions": " "}, "instructions is empty"),
        ({"instructions": "x" * 3001}, "up to 3,000 characters"),
        ({"notepad": True}, "notepad must be a whole number"),
        ({"memory": "slot"}, "slots"),
    ],
)
def test_a_bad_condition_is_refused(server, given, message):
    with pytest.raises(InputError, match=message):
        server.bot(**given)
