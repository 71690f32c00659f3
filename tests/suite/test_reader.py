"""The flawless reader, and the default contexts that it justifies."""

import json
import shutil

import numpy as np
import pytest

import hatsim
from hatsim import prose
from hatsim.core.tasks import GROUPS
from hatsim.engine.view_text import ViewText
from hatsim.suite.reader import default_context, reader_score
from hatsim_agents.not_a_hat.reader import Reader


class Model(Reader):
    """Passes for a language model, and plays as the reader does."""

    def reply_counts(self):
        return 0, 0, 0

    def context_at(self, view):
        return self.settings.context


@pytest.mark.parametrize("task", GROUPS["memory"])
def test_each_memory_task_can_be_won_with_its_default_context(task):
    assert reader_score(task, None, 24)["value"] > 0.7


def test_forty_events_are_too_few_for_seventeen_cards():
    assert default_context("recall-hard") > 40
    assert reader_score("recall-hard", 40, 24)["value"] < 0.1
    assert reader_score("hats", 40, 24) is None


@pytest.mark.parametrize("context", [0, 3, 12])
def test_the_reader_believes_a_name_only_if_the_prompt_holds_it(context):
    rng = np.random.default_rng(0)
    beliefs = []
    for seed in range(10):
        game = hatsim.Game(seed=seed)
        reader = Reader(context=context)
        events = []
        while not game.is_over:
            view = game.view()
            if view.seat != 0:
                game.play(rng.choice(["accept"] * 3 + ["refuse"]) if view.claim else game.sample_action())
                continue
            events += prose.events(view)
            decision = reader.act(view, rng)
            if decision.believed:
                assert decision.believed in "\n".join(events[max(0, len(events) - context) :])
            beliefs.append(decision.believed)
            game.play(decision)
    assert None in beliefs
    assert any(beliefs) == (context > 0)


def test_with_the_whole_past_the_reader_is_never_wrong():
    results = hatsim.tournament("not_a_hat", ["reader(context=100000)"], against="bluffer", games=40, seed=1)
    rows = results.rows.filter(bot="reader(context=100000)")
    assert len(rows) == 40
    assert rows["score"].sum() == 0


def test_the_reader_stands_beside_a_model(tmp_path):
    results = hatsim.evaluate(Model(context=40), ["recall-easy", "recall-hard"], out=tmp_path / "run")
    for result in results.summary["tasks"].values():
        assert result["reader"] == {"context": 40, "score": result["score"]}
    assert "Flawless reader" in str(results)
    assert "Flawless reader" in (tmp_path / "run" / "report.html").read_text()
    [warning] = [line for line in results.summary["warnings"] if "flawless" in line]
    assert warning.startswith("In recall-hard, even a flawless reader scores only 0.0")
    alone = shutil.copy(tmp_path / "run" / "summary.json", tmp_path)
    assert hatsim.SuiteResults.load(alone).summary == json.loads(json.dumps(results.summary))


def test_a_script_gets_no_reader():
    results = hatsim.evaluate("perfect", "recall-tiny", games=4)
    assert "reader" not in results.summary["tasks"]["recall-tiny"]
    assert "reader" not in str(results)


@pytest.mark.parametrize(
    "memory", ["perfect", "slots(capacity=2, sealed=false)", "slots(capacity=2, sealed=true)"]
)
def test_a_claim_by_pointing_has_the_intent_of_the_name_that_it_says(memory):
    game = hatsim.Game(seed=1, players=3, hand=2, memory=memory)
    game.play("point gift")
    game.play("accept")
    view = game.view()
    text = ViewText.of(view)
    column = view.columns[view.seat]
    neighbours = view.columns[(view.seat + 1) % 3]
    assert text.intent("point 0", column[0].face) == "sincere"
    assert text.intent("point 3 cautious", neighbours[1].face) == "sincere"
    assert text.intent("point 0", neighbours[1].face) == "lie"
    assert text.intent("point gift", view.gift.recalled) == "sincere"
    assert text.intent("point gift", None) == "guess"
    assert text.intent("accept", column[0].face) is None
