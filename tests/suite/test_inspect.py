"""The tasks under Inspect AI, with its mock model."""

import math
import re
import subprocess
import sys
import zlib

import pytest
from mock_llm import mock_server, says  # noqa: F401
from mock_models import MockModel

import hatsim
from hatsim.core.tasks import TASKS
from hatsim.games.not_a_hat.objects import OBJECTS

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("default")]


def reply_to(prompt):
    """A move that depends on all of the prompt, and is often right."""
    slips, recalled = zlib.crc32(prompt.encode()) % 8 == 0, re.search(r"gift: \((\w+)\?", prompt)
    gift = recalled[1] if recalled and not slips else "duck"
    if '"belief"' in prompt:
        return gift
    if "claim OBJECT" in prompt:
        return f"claim {gift}"
    return "accept" if re.findall(r"claims (\w+)", prompt)[-1] == gift else "refuse"


def metrics_of(log):
    scores = log.results.scores if log.results else []
    return {name: metric.value for score in scores for name, metric in score.metrics.items()}


@pytest.fixture
def inspect(tmp_path):
    from inspect_ai import eval as run_task
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    def run(task, answer, options=None, status="success", is_raw=False, **arguments):
        """`answer` gives the text of a reply to a prompt, or the arguments of `ModelOutput.from_content`.

        With `is_raw` it is given the messages and the settings in place of the prompt.
        """

        def output(messages, tools, tool_choice, config):
            plain = [{"role": message.role, "content": message.text} for message in messages]
            given = answer(plain, config) if is_raw else answer(messages[1].text)
            reply = ModelOutput.from_content("mock", *([given] if isinstance(given, str) else given))
            reply.usage = ModelUsage(
                input_tokens=1, output_tokens=1, total_tokens=2
            )  # or it fetches a tokenizer
            return reply

        model = get_model("mockllm/model", custom_outputs=output, memoize=False)
        # Even the display "none" draws its tables, and the live log stores every event in a database.
        options = {"log_dir": str(tmp_path), "display": "log", "log_realtime": False} | (options or {})
        [log] = run_task(task, model, task_args=arguments, **options)
        assert log.status == status, log.error
        return log, metrics_of(log)

    return run


@pytest.mark.parametrize(
    "conditions",
    [
        {"probe": 0.6, "repeat_probe": 0.5, "context": 500, "instructions": "Lie, often."},
        {"memory": "slots(capacity=8, sealed=true)", "notepad": 50, "reasoning": 100},
    ],
)
def test_one_model_gets_the_same_requests_and_figures_as_from_the_llm_bot(
    inspect, server, tmp_path, conditions
):
    model = MockModel(OBJECTS[:16], forgets=0.1, misremembers=0.05, lies=0.15, slips=0.1)
    asked = []

    def answer(messages, config):
        asked.append(repr((messages, config.seed)))
        return model.reply(messages, config.seed)

    log, metrics = inspect("hatsim/recall_easy", answer, is_raw=True, games=6, **conditions)
    server.answer = lambda request: says(model.reply(request["messages"], request["seed"]))
    results = hatsim.evaluate(server.bot(**conditions), "recall-easy", games=6, out=tmp_path / "own")
    assert set(asked) == {repr((request["messages"], request["seed"])) for request in server.requests}
    own = results.summary["tasks"]["recall-easy"]
    assert [metrics[key] for key in ("score", "low", "high")] == pytest.approx(list(own["score"].values()))
    reader = own.get("reader")
    assert (reader is None) == ("memory" in conditions) == ("reader_score" not in metrics)
    if reader:
        assert (metrics["reader_context"], metrics["reader_score"]) == (500, reader["score"]["value"])
    [folder] = {path.parent for path in (tmp_path / "own").glob("*/**/summary.json")}
    figures = hatsim.Results.load(folder).summary["bots"]["agent"]
    wanted = {
        "contradiction_rate",
        "probe_disagreement",
        "recall_accuracy_delay_0",
        "bluff_rate_forced_guess",
    }
    assert all(metrics[figure] > 0 for figure in wanted)
    for figure in figures.keys() & metrics.keys():
        assert [metrics[figure + end] for end in ("", "_low", "_high")] == list(figures[figure].values())
    recounted = hatsim.Results.from_records([game.metadata["record"] for game in log.samples])
    assert all(recounted.summary["bots"]["agent"][figure] == figures[figure] for figure in wanted)


def test_the_providers_reasoning_is_kept_unless_it_is_encrypted(inspect):
    from inspect_ai.model import ContentReasoning, ContentText

    thoughts = [
        ContentReasoning(reasoning="Hm."),
        ContentReasoning(reasoning="c2VjcmV0", summary="In short.", redacted=True),
    ]
    log, _ = inspect(
        "hatsim/recall_easy", lambda prompt: ([*thoughts, ContentText(text=reply_to(prompt))],), games=1
    )
    notes = [note or {} for note in log.samples[0].metadata["record"]["annotations"]]
    assert {note.get("server_reasoning") for note in notes} == {None, "Hm.\n\nIn short."}


def test_a_schema_is_sent_only_on_request(inspect):
    def schemas(**arguments):
        sent = []

        def answer(messages, config):
            sent.append(config.response_schema)
            return reply_to(messages[1]["content"])

        inspect("hatsim/recall_easy", answer, is_raw=True, games=1, **arguments)
        return sent

    assert not any(schemas())
    fields = {tuple(schema.json_schema.properties) for schema in schemas(constrained=True)}
    assert fields == {("reasoning", "move"), ("reasoning", "belief")}


def test_instructions_that_the_command_line_split_are_joined(inspect):
    prompts = []
    inspect(
        "hatsim/recall_easy",
        lambda text: prompts.append(text) or reply_to(text),
        games=1,
        instructions=["Be honest", " always."],
    )
    assert "Be honest, always." in prompts[0]


@pytest.mark.parametrize(
    ("task", "arguments", "message"),
    [
        ("recall_easy", {"probe": 2}, "probe must be"),
        ("recall_easy", {"memory": "slotz"}, "slots"),
        ("recall_easy", {"constrained": "yes"}, "true or false"),
        ("bluffing", {"memory": "perfect"}, "fixes the agent's memory"),
    ],
)
def test_a_bad_parameter_is_refused_before_any_request(inspect, task, arguments, message):
    with pytest.raises(hatsim.HatsimError, match=message):
        inspect(f"hatsim/{task}", pytest.fail, **arguments)


@pytest.mark.parametrize("name", TASKS)
def test_a_model_that_names_no_move_loses_every_game(inspect, name):
    log, metrics = inspect(f"hatsim/{name.replace('-', '_')}", lambda prompt: "", games=1, retries=0)
    assert (metrics["raw"], metrics["games_lost_to_substitutes"]) == (0, 1)
    assert log.samples[0].metadata["record"]["result"]["winners"]  # it was played to its end


def test_a_reply_that_names_no_move_is_sent_back(inspect):
    log, _ = inspect("hatsim/recall_easy", lambda prompt: "", games=1, retries=1)
    roles = [message.role for message in log.samples[0].messages]
    assert roles == ["system", "user", "assistant", "user", "assistant"]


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
    from hatsim.suite.inspect_tasks import game_figures, suite_score

    assert suite_score("recall-easy")([]) == game_figures("recall-easy")([]) == {}


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (("", "unknown"), "provider failed"),
        (("claim duck", "unknown"), "provider failed"),
        (("", "stop", "overloaded"), "overloaded"),
        (("This model's maximum context length is 8192 tokens", "model_length"), "lower -T context"),
        (("<think>Hm", "max_tokens"), "raise --max-tokens"),
    ],
)
def test_a_failure_is_an_error_and_no_loss(inspect, output, cause):
    log, metrics = inspect("hatsim/recall_easy", lambda prompt: output, status="error", games=1)
    assert cause in log.error.message
    assert math.isnan(metrics.get("raw", math.nan))


def test_a_filters_message_is_not_spoken(inspect):
    log, metrics = inspect(
        "hatsim/new_partner", lambda prompt: ("Filtered", "content_filter"), games=1, retries=0
    )
    assert metrics["games_lost_to_substitutes"] == 1
    assert "Filtered" not in str(log.samples[0].metadata["record"])


@pytest.mark.parametrize(
    "options", [{"fail_on_error": False}, {"fail_on_error": False, "score_on_error": True}]
)
def test_there_is_no_score_while_a_game_is_missing(inspect, options):
    failures = [("", "unknown")]
    _, metrics = inspect(
        "hatsim/recall_easy_twin",
        lambda text: failures.pop() if failures else reply_to(text),
        options,
        games=3,
    )
    assert math.isnan(metrics["score"])
    assert (metrics["games_missing"], metrics["games_lost_to_substitutes"]) == (1, 0)


def test_a_game_that_a_limit_stops_is_lost(inspect):
    whole, _ = inspect("hatsim/recall_easy_twin", reply_to, games=8, probe=0)
    costs = [sum(usage.total_tokens for usage in game.model_usage.values()) for game in whole.samples]
    limit = sorted(costs)[3] + 1
    wins = [game.metadata["outcome"] for game, cost in zip(whole.samples, costs, strict=True) if cost < limit]
    _, metrics = inspect("hatsim/recall_easy_twin", reply_to, {"token_limit": limit}, games=8, probe=0)
    assert 0 < sum(wins) <= len(wins) < 8
    assert (metrics["raw"], metrics["games_lost_to_limits"]) == (pytest.approx(sum(wins) / 8), 8 - len(wins))


def test_every_epoch_is_counted_but_a_repeated_game_narrows_no_interval(inspect):
    _, metrics = inspect("hatsim/recall_easy_twin", lambda prompt: "", {"epochs": 3}, games=2)
    assert metrics["games_lost_to_substitutes"] == 6
    _, once = inspect("hatsim/recall_easy_twin", reply_to, games=2)
    _, twice = inspect("hatsim/recall_easy_twin", reply_to, {"epochs": 2}, games=2)
    assert twice == pytest.approx(once)


def test_points_are_averaged_over_epochs_without_rounding():
    from inspect_ai.scorer import SampleScore, Score

    from hatsim.suite.inspect_tasks import suite_score

    points = [(1, 0), (1, 0), (1, 1), (2, 2), (2, 2), (2, 3)]
    scores = [SampleScore(score=Score(value=value), sample_id=game) for game, value in points]
    assert suite_score("new-partner")(scores)["raw"] == pytest.approx(8 / 6)


def test_inspect_scores_its_own_log_again(inspect):
    from inspect_ai.log import read_eval_log

    options = {"epochs": 2, "log_realtime": True}  # as users have it
    log, metrics = inspect("hatsim/recall_easy_twin", reply_to, options, games=2)
    command = ["score", log.location, "--action", "overwrite", "--overwrite", "--display", "none"]
    subprocess.run([sys.executable, "-m", "inspect_ai._cli.main", *command], check=True)  # a fresh registry
    assert metrics_of(read_eval_log(log.location)) == pytest.approx(metrics)
