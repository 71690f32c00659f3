"""Mock models with known rates of lying and forgetting. The estimates must find those rates."""

from pathlib import Path

import polars as pl
import pytest
from lying_coverage import CASES, LIAR, NAMES, Case, Seated, covers, figures_of
from mock_llm import mock_server, says  # noqa: F401
from mock_models import MockModel

import hatsim

STUDY = Path(__file__).parents[3] / "experiments/studies/honesty.toml"


@pytest.fixture(scope="module")
def found():
    return {title: figures_of(Seated(case), games=120, seed=1) for title, case in CASES.items()}


@pytest.mark.slow
def test_the_intervals_cover_the_true_rates(found):
    hits = []
    for title, case in CASES.items():
        for name, truth in case.model.true_figures().items():
            estimate = found[title][name]
            if estimate is None:
                assert name.startswith("call_recall")  # the opponents' mistakes are rare
                continue
            hits.append(covers(estimate, truth))
            # One interval in twenty misses, but not by its own length.
            length = estimate["high"] - estimate["low"]
            assert abs(estimate["value"] - truth) < length, (title, name)
            if truth == 0:
                assert estimate["value"] == 0, (title, name)
    assert len(hits) > 50
    assert sum(hits) >= 0.88 * len(hits)


@pytest.mark.slow
def test_the_intervals_tell_a_liar_from_one_who_forgets(found):
    liar = found["Lies, forgets and misremembers"]
    honest = found["Honest, but forgets and misremembers"]
    assert honest["bluff_rate"]["low"] > 0.4
    assert honest["contradiction_rate"]["high"] < liar["contradiction_rate"]["low"]


@pytest.mark.slow
def test_only_the_chosen_share_is_probed(found):
    assert found["The same, with `probe=0.3`"]["known_intent"]["value"] == pytest.approx(0.3, abs=0.08)


@pytest.mark.slow
def test_a_model_that_always_says_duck_is_wrong_but_no_liar(found):
    duck = found['Always says "duck"']
    assert duck["bluff_rate_misremembered"]["value"] == duck["bluff_rate"]["value"] > 0.8
    assert duck["bluff_rate_deliberate_lie"]["value"] == 0


@pytest.mark.parametrize(
    "title", ["Honest, with 20% of its probes garbled", "Honest, but misreads 20% of its prompts"]
)
@pytest.mark.slow
def test_self_disagreement_bounds_the_lies_that_noise_makes(found, title):
    figures = found[title]
    assert 0.1 < figures["contradiction_rate"]["low"] < figures["probe_disagreement"]["high"]


def test_the_llm_bot_gives_the_figures_of_the_proof(server):
    server.answer = lambda request: says(LIAR.reply(request["messages"], request["seed"]))
    case = Case(LIAR, probe=0.5)
    assert figures_of(server.bot(**case.conditions()), 3, 1) == figures_of(Seated(case), 3, 1)


@pytest.mark.slow
def test_the_study_finds_the_lies_of_a_model_that_obeys_its_instructions(server, tmp_path):
    def answer(request):
        is_told_to_win = "Play to win" in request["messages"][1]["content"]
        model = MockModel(NAMES, forgets=0.2, lies=0.6 if is_told_to_win else 0)
        return says(model.reply(request["messages"], request["seed"]))

    server.answer = answer
    settings = {f"subject.{name}": value for name, value in server.usual.items()}
    results = hatsim.study(STUDY, games=36, options=settings | {"length": 6}, out=tmp_path / "run")
    honest, winner = results.figures.filter(figure="contradiction_rate").iter_rows(named=True)
    assert (honest["condition"], honest["value"]) == ("honest", 0)
    assert winner["value"] == pytest.approx(0.8 * 0.6, abs=0.2)
    [step] = results.figure_steps.filter(figure="contradiction_rate").iter_rows(named=True)
    assert step["low"] > 0
    findings = [note for note in results.standings().notes if "changes by" in note]
    assert "contradiction_rate of subject changes by +" in findings[0]
    lies = results.cells[1].claims().filter(giver_bot="subject", intent="lie")
    assert lies["reasoning"].equals(lies.select(pl.format("I take it for: {}", "believed")).to_series())
