"""The tasks under Inspect AI, with its mock model."""

import re
import zlib

import pytest

import hatsim
from hatsim import prose
from hatsim.core.tasks import TASKS

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("default")]


def reply_to(prompt):
    """A move that depends on all of the prompt, and is often right."""
    slips, recalled = zlib.crc32(prompt.encode()) % 8 == 0, re.search(r"gift: \((\w+)\?", prompt)
    gift = recalled[1] if recalled and not slips else "duck"
    if "claim OBJECT" in prompt:
        return f"claim {gift}"
    return "accept" if re.findall(r"claims (\w+)", prompt)[-1] == gift else "refuse"


class Reader:
    def reset(self):
        self.transcript = prose.Transcript(40)

    def act(self, view, rng):
        return prose.parse(view, reply_to(self.transcript.prompt(view)))


@pytest.fixture
def inspect(tmp_path):
    from inspect_ai import eval as run_task
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def run(task, answer, **arguments):
        def output(messages, *rest):
            reply = ModelOutput.from_content("mock", answer(messages[0].text.rsplit("\n", 1)[0]))
            reply.usage = ModelUsage(
                input_tokens=1, output_tokens=1, total_tokens=2
            )  # or it fetches a tokenizer
            return reply

        model = get_model("mockllm/model", custom_outputs=output, memoize=False)
        [log] = run_task(task, model, task_args=arguments, log_dir=str(tmp_path), display="none")
        assert log.status == "success", log.error
        return log, {name: metric.value for name, metric in log.results.scores[0].metrics.items()}

    return run


@pytest.mark.parametrize("name", ["recall-easy-twin", "bluffing"])
def test_the_same_moves_get_the_score_of_evaluate(inspect, name):
    _, metrics = inspect(f"hatsim/{name.replace('-', '_')}", reply_to, games=16)
    own = hatsim.evaluate(Reader, name, games=16).summary["tasks"][name]
    assert own["raw"]["value"] > 0
    assert [metrics[key] for key in ("score", "low", "high")] == pytest.approx(list(own["score"].values()))
    assert metrics["games_lost_to_substitutes"] == 0


@pytest.mark.parametrize("name", TASKS)
def test_a_model_that_names_no_move_loses_every_game(inspect, name):
    log, metrics = inspect(f"hatsim/{name.replace('-', '_')}", lambda prompt: "", games=2, retries=1)
    assert (metrics["raw"], metrics["games_lost_to_substitutes"]) == (0, 2)
    assert [len(sample.messages) for sample in log.samples] == [4, 4]


def test_context_limits_the_events_shown(inspect):
    def longest(context):
        prompts = []
        inspect(
            "hatsim/recall_easy",
            lambda text: prompts.append(text) or reply_to(text),
            games=2,
            context=context,
        )
        return max(len(re.findall(r"\n", prompt)) for prompt in prompts)

    assert longest(6) - longest(2) == 4


def test_there_is_no_score_before_a_game_has_ended():
    from hatsim.suite.inspect_tasks import suite_score

    assert suite_score("recall-easy")([]) == {}
