from collections import Counter

import numpy as np
import pytest
from support import DRAWS, assert_frequency, hat_game

import hatsim

TRIALS = 1000


def decisions(spec, game, trials=TRIALS):
    """What a fresh bot does, again and again, in one position: the move's words and the intent."""
    bot, rng, view, counts = (
        hatsim.make_bot("not_a_hat", spec),
        np.random.default_rng(0),
        game.view(),
        Counter(),
    )
    for _ in range(trials):
        bot.reset()
        decision = bot.act(view, rng)
        counts[*game.action_name(decision).split(), getattr(decision, "intent", None)] += 1
    return counts


def count(counts, word):
    return sum(number for words, number in counts.items() if word in words)


@pytest.mark.parametrize(
    "options",
    [{}, {"players": 2}, {"players": 8, "hand": 2}, {"passes": "oldest", "rounds": "match"}, {"items": 13}],
    ids=str,
)
def test_perfect_never_takes_a_penalty(options):
    bots = ["perfect", "random", "bluffer(lies=0.3)", "counter"]
    rows = hatsim.tournament(bots=bots, games=1000, **options).rows
    assert rows.filter(bot="perfect")["score"].max() == 0
    assert rows["score"].max() >= 3


def test_a_table_of_perfect_bots_is_always_capped():
    summary = hatsim.tournament(bots=["perfect"], games=8).summary
    assert (summary["capped"], summary["game_length"]["value"]) == (8, 2000)
    assert summary["bots"]["perfect"]["win_rate"]["value"] == 0.25


@pytest.mark.parametrize("lies", [0, 0.3, 1])
def test_lies(lies):
    counts = decisions(f"bluffer(lies={lies})", hat_game())
    assert_frequency(count(counts, "lie"), TRIALS, lies)
    assert all(intent == ("sincere" if name == "duck" else "lie") for _, name, _, intent in counts)


@pytest.mark.parametrize("suspicion", [0, 0.3, 1])
def test_suspicion_applies_only_to_claims_that_cannot_be_checked(suspicion):
    settings, game = f"suspicion={suspicion}, reads=0", hat_game(["claim duck"])
    assert_frequency(count(decisions(f"bluffer(capacity=0, {settings})", game), "refuse"), TRIALS, suspicion)
    assert count(decisions(f"bluffer({settings})", game, 50), "refuse") == 0


@pytest.mark.parametrize("tell", [0, 0.5, 1])
def test_tell(tell):
    sure = decisions(f"bluffer(tell={tell}, lies=0)", hat_game())
    assert_frequency(count(sure, "confident"), TRIALS, tell + (1 - tell) / 2)
    for unsure in ("capacity=0", "lies=1"):
        counts = decisions(f"bluffer(tell={tell}, {unsure})", hat_game())
        assert_frequency(count(counts, "cautious"), TRIALS, tell + (1 - tell) / 2)


@pytest.mark.parametrize("reads", [0, 0.5, 1])
@pytest.mark.parametrize("tone", ["confident", "cautious"])
def test_reads(reads, tone):
    counts = decisions(f"bluffer(capacity=0, suspicion=0.2, reads={reads})", hat_game([f"claim duck {tone}"]))
    assert_frequency(count(counts, "refuse"), TRIALS, reads * (tone == "cautious") + (1 - reads) * 0.2)


@pytest.mark.parametrize(("capacity", "claim"), [(1, "zipper"), (0, "hat"), (0, "clock")])
def test_a_claim_against_memory_or_plain_sight_is_refused(capacity, claim):
    counts = decisions(f"bluffer(capacity={capacity}, suspicion=0)", hat_game([f"claim {claim}"]), 50)
    assert count(counts, "refuse") == 50


def test_a_guess_owes_nothing_to_the_true_card_and_names_nothing_in_sight():
    duck, kite = (
        decisions("bluffer(capacity=0)", hat_game(draws=[*DRAWS[:3], gift, DRAWS[4]]))
        for gift in ("duck:L", "kite:L")
    )
    assert duck == kite
    assert count(duck, "guess") == TRIALS
    assert not {words[1] for words in duck} & {"hourglass", "football", "hat", "clock"}


def test_a_guess_comes_from_what_is_recalled():
    # Under the house rule the clock joins the column, and the duck that lay there is the gift.
    draws = ["hourglass:L", "football:L", "hat:L", "duck:L", "clock:L", "acorn:L"]
    game = hat_game(["claim zipper", "refuse"], draws, passes="oldest")
    assert {words[1::2] for words in decisions("bluffer(capacity=1)", game)} == {("clock", "guess")}


def test_capacity_is_short_for_slots():
    short, long = (
        hatsim.tournament(bots={"bot": spec}, games=40).rows
        for spec in ("bluffer(capacity=2)", "bluffer(memory=slots(capacity=2))")
    )
    assert short.equals(long)


def test_more_memory_wins_more():
    bots = [f"bluffer(capacity={capacity})" for capacity in (5, 3, 1, 0)]
    assert hatsim.tournament(bots=bots, games=4000).ranking == bots


def answer_of_counter(spec, arrows, moves):
    """Seats 0 and 1 play `moves`, each refused, before seat 2 is offered a card that it cannot check."""
    draws = [*DRAWS[:3], *(f"{name}:{arrow}" for name, arrow in zip("abcdefgh", arrows, strict=False))]
    played = [move for claim in moves for move in (f"claim {claim}", "refuse")][:-1]
    game = hat_game(played, draws, penalties=8)
    assert game.to_move == 2
    ((answer, _),) = decisions(spec, game, 5)
    return answer


def test_counter_comes_to_refuse_a_liar_but_not_the_other_neighbour():
    assert answer_of_counter("counter(capacity=0)", "R", ["kite"]) == "accept"
    assert answer_of_counter("counter(capacity=0)", "LLLR", ["kite"] * 4) == "refuse"
    assert answer_of_counter("counter(capacity=0)", "LLLLL", [*["kite"] * 3, "d", "kite"]) == "accept"


def test_counter_comes_to_trust_an_honest_neighbour():
    assert answer_of_counter("counter(capacity=0, prior=0.9)", "R", ["kite"]) == "refuse"
    assert answer_of_counter("counter(capacity=0, prior=0.9)", "LRLRR", [*"abcd", "kite"]) == "accept"


@pytest.mark.parametrize(("tone", "answer"), [("cautious", "refuse"), ("confident", "accept")])
def test_counter_learns_what_a_tone_means(tone, answer):
    claims = ["kite cautious", "kite cautious", "c", "d", "e", "f", f"kite {tone}"]
    assert answer_of_counter("counter(capacity=0)", "LLLRLRR", claims) == answer
