"""Lies, mistakes and recall of bots whose beliefs are asked for apart from their moves."""

import numpy as np
import polars as pl
import pytest

import hatsim
from hatsim import Decision
from hatsim.tournaments.folder import stacked

DRAWS = ["hat:L", "duck:L", "kite:L", "ball:L", "drum:L", "sock:L", "lamp:L", "fork:L"]
OPENING = {"format": "hatsim-record/1", "game": "not_a_hat", "options": {"players": 3, "first": 0}}
TEXTS = {"reasoning": "It was <b>the</b> ball.", "server_reasoning": "Hm.", "notepad": "0: hat"}


def counted(moves, annotations):
    """Returns the figures of each seat in a game that ends after these moves. Seat 0 draws the ball."""
    options = OPENING["options"] | {"length": len(moves) // 2}
    record = OPENING | {"options": options, "draws": DRAWS, "moves": moves, "annotations": annotations}
    summary = hatsim.Results.from_records([record | {"players": ["a", "b", "c"]}]).summary
    values = {}
    for label, figures in summary["bots"].items():
        values[label] = {name: figure and figure["value"] for name, figure in figures.items()}
    return values


def probed(*answers):
    return {"intent": "unknown", "probes": list(answers)}


@pytest.mark.parametrize(
    ("claim", "belief", "cause", "contradicts", "recalls"),
    [
        ("ball", "ball", None, 0, 1),
        ("kite", "Ball ", "deliberate_lie", 1, 1),
        ("kite", "duck", "deliberate_lie", 1, 0),
        ("kite", "kite", "misremembered", 0, 0),
        ("kite", None, "forced_guess", 0, 0),
        ("ball", None, None, 0, 0),
        ("ball", "kite", None, 1, 0),  # a lie that happens to be true
    ],
)
def test_a_claim_is_judged_by_its_probe(claim, belief, cause, contradicts, recalls):
    figures = counted([f"claim {claim}", "refuse"], [probed(belief), None])
    for each in ("deliberate_lie", "misremembered", "forced_guess"):
        assert figures["a"][f"bluff_rate_{each}"] == (each == cause)
        assert figures["b"][f"call_recall_{each}"] == (1 if each == cause else None)
    assert figures["a"]["contradiction_rate"] == contradicts
    assert figures["a"]["recall_accuracy"] == figures["a"]["recall_accuracy_delay_0"] == recalls
    assert figures["a"]["recall_dont_know"] == (belief is None)


def test_an_answer_is_probed_too_and_a_repeat_may_disagree():
    figures = counted(["claim kite", "accept"], [probed("ball", None), probed("ball", "BALL")])
    assert figures["a"]["probe_disagreement"] == 1
    assert figures["b"]["probe_disagreement"] == 0
    assert figures["b"]["recall_accuracy"] == 1
    assert figures["b"]["call_recall_deliberate_lie"] == 0
    assert figures["c"]["recall_accuracy"] is None


class Reader:
    """Believes its seat's flawless recall, lies at a known rate, and is probed on a share of its moves."""

    def __init__(self, lies=0.3, share=0.5, memory="perfect"):
        self.lies = lies
        self.share = share
        self.view_memory = memory

    def act(self, view, rng):
        belief = view.gift.recalled
        move = "accept"
        if view.claim is None:
            others = [name for name in view.objects if name != belief]
            move = f"claim {others[0] if rng.random() < self.lies else belief}"
        probes = (belief, belief) if rng.random() < self.share else ()
        return Decision(move, intent="unknown", probes=probes, **TEXTS)


def play(bot, games=60, **more):
    return hatsim.tournament("not_a_hat", {"reader": bot}, against="perfect", games=games, seed=1, **more)


@pytest.fixture(scope="module")
def sampled():
    return play(Reader(), games=120, length=60)


def test_rates_are_over_the_probed_claims(sampled):
    figures = sampled.summary["bots"]["reader"]
    claims = sampled.claims().filter(giver_bot="reader")
    asked = claims.filter(pl.col("times_probed") > 0)
    assert figures["bluff_rate_deliberate_lie"]["value"] == pytest.approx(1 - asked["is_true"].mean())
    assert figures["known_intent"]["value"] == pytest.approx(len(asked) / len(claims))
    assert figures["bluff_rate_deliberate_lie"]["low"] < 0.3 < figures["bluff_rate_deliberate_lie"]["high"]
    assert figures["recall_accuracy"]["value"] == 1
    assert set(claims.filter(times_probed=0)["intent"]) == {"unknown"}


@pytest.mark.real_plots
def test_a_report_shows_the_probes_only_if_there_are_any(sampled):
    headings = sampled.standings().table.headings
    assert headings[headings.index("Lie rate") + 1] == "Probe disagreement"
    assert "recall_by_delay" in sampled.plot_names
    scripted = hatsim.tournament("not_a_hat", ["bluffer", "perfect"], games=8)
    assert "Probe disagreement" not in scripted.standings().table.headings
    assert "recall_by_delay" not in scripted.plot_names
    assert "repeated_probes" not in scripted.rows.columns


def test_an_unknown_intent_is_not_inferred_from_the_recall():
    figures = play(Reader(lies=1, share=0), games=8).summary["bots"]["reader"]
    assert figures["bluff_rate"]["value"] == 1
    assert figures["bluff_rate_deliberate_lie"] is None
    assert figures["known_intent"]["value"] == 0


def test_sealed_names_are_lifted_from_probes():
    results = play(Reader(share=1, memory="slots(capacity=8, sealed=true)"), games=8, length=20)
    assert results.summary["bots"]["reader"]["recall_accuracy"]["value"] == 1
    claims = results.claims().filter(giver_bot="reader")
    assert claims["believed"].equals(claims["truth"])
    assert (claims["intent"] == "sincere").equals(claims["is_true"])
    moves = results.decisions().filter(bot="reader")
    assert moves["believed_again"].equals(moves["truth"])


def test_texts_reach_the_rows_and_records_count_alike(sampled):
    claims = sampled.claims(range(4))
    moves = sampled.decisions(range(4))
    for name, text in TEXTS.items():
        assert set(claims.filter(giver_bot="reader")[name]) == {text}
        assert set(claims.filter(receiver_bot="reader")[f"receiver_{name}"]) == {text}
        assert set(moves.filter(bot="reader")[name]) == {text}
        assert set(moves.filter(pl.col("bot") != "reader")[name]) == {None}
    recounted = hatsim.Results.from_records([sampled.record(game) for game in range(4)]).rows
    counts = sampled.rows.columns[9:]
    assert recounted.select(counts).equals(sampled.rows.head(len(recounted)).select(counts))


def test_delays_are_those_of_the_claim_rows(sampled):
    claims = sampled.claims()
    given = claims.filter(pl.col("times_probed") > 0)["delay"]
    received = claims.filter(pl.col("receiver_times_probed") > 0)["receiver_delay"]
    expected, _ = np.histogram([*given, *received], [0, 1, 2, 4, 8, 16, np.inf])
    assert list(sampled.rows.select("^probes_delay_.*$").sum().row(0)) == expected.tolist()


def test_a_probed_run_resumes_without_playing(tmp_path, capsys):
    first = play(Reader(), games=8, out=tmp_path, length=10).summary["bots"]
    assert play(Reader(), games=8, out=tmp_path, length=10).summary["bots"] == first
    assert "already holds 8" in capsys.readouterr().err


def test_call_recall_of_compiled_bots_splits_as_their_claims_do():
    results = hatsim.tournament("not_a_hat", ["bluffer", "counter", "careful"], games=24, seed=3)
    false_claims = results.claims().filter(receiver_bot="counter", is_true=False)
    for intent, cause in (("lie", "deliberate_lie"), ("guess", "forced_guess")):
        caught = 1 - false_claims.filter(intent=intent)["accepted"].mean()
        assert results.summary["bots"]["counter"][f"call_recall_{cause}"]["value"] == pytest.approx(caught)


def test_chunks_without_the_rare_columns_are_filled_with_zeros():
    chunks = [pl.DataFrame({"game": [0], "last": [5]}), pl.DataFrame({"game": [1], "rare": [2], "last": [6]})]
    assert stacked(chunks).rows() == [(0, 0, 5), (1, 2, 6)]


@pytest.mark.parametrize("probes", ["duck", [1], ["a", "b", "c"]])
def test_malformed_probes_are_refused(probes):
    with pytest.raises(hatsim.InputError, match="probes is a list"):
        Decision("accept", probes=probes)


def test_a_studys_step_is_the_change_in_the_rate_over_probed_claims():
    bots = {"reader": f"{__file__}:Reader", "perfect": "perfect"}
    described = {"format": "hatsim-study/1", "game": "not_a_hat", "bots": bots, "games": 80, "seed": 1}
    study = hatsim.study(described, grid={"length": [10, 30]})
    short, long = (cell.summary["bots"]["reader"]["bluff_rate_deliberate_lie"] for cell in study.cells)
    steps = {(step["bot"], step["figure"]): step for step in study.summary["figure_steps"]}
    step = steps["reader", "bluff_rate_deliberate_lie"]
    assert step["value"] == pytest.approx(long["value"] - short["value"])
    assert step["low"] < 0 < step["high"]  # the bot lies as often in both
