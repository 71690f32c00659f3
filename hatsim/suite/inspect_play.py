"""One game of a task, played by the model of an Inspect evaluation. It is asked as the `llm` bot asks."""

from typing import Any

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentReasoning,
    GenerateConfig,
    ModelOutput,
    ResponseSchema,
    get_model,
)
from inspect_ai.solver import TaskState
from inspect_ai.util import JSONSchema

from hatsim.prose import Conditions, Dialogue, Reply
from hatsim.prose.dialogue import Request
from hatsim.suite.scores import WORST
from hatsim.suite.single_game import TaskGame
from hatsim.util.errors import HatsimError, quoted

_SEEDS = 2**31
_MESSAGES: dict[str, Any] = {
    "system": ChatMessageSystem,
    "user": ChatMessageUser,
    "assistant": ChatMessageAssistant,
}


async def play(state: TaskState, game: TaskGame, conditions: Conditions, constrained: bool) -> dict[str, Any]:
    """Plays the game to its end, and returns what the log keeps of it."""
    dialogue = Dialogue(conditions)
    while game.view:
        turn = dialogue.turn(game.view, game.rng)
        while turn.request:
            turn.take(await _ask(state, turn.request, constrained))
        game.play(turn.decision)
    is_substituted = dialogue.substitutes > 0
    return {
        "outcome": WORST if is_substituted else game.outcome(),
        "is_substituted": is_substituted,
        "record": game.record(),
        "rows": game.rows().to_dict(as_series=False),
    }


async def _ask(state: TaskState, request: Request, constrained: bool) -> Reply:
    messages: list[ChatMessage] = []
    for message in request.messages:
        messages.append(_MESSAGES[message["role"]](content=message["content"]))
    # With one seed for all, a repeated probe or a later epoch could only get the same reply again.
    config = GenerateConfig(seed=(request.seed + state.epoch - 1) % _SEEDS)
    if constrained:
        schema = JSONSchema.model_validate(request.schema)
        config.response_schema = ResponseSchema(name=request.purpose, json_schema=schema, strict=True)
    output = await get_model().generate(messages, config=config)
    if not output.choices:
        raise HatsimError(f"the provider failed: {quoted(output.error or 'it sent no reply', 400)}")
    state.output = output
    state.messages = [*messages, output.message]
    return _reply_in(output)


def _reply_in(output: ModelOutput) -> Reply:
    """Raises if an output says nothing about how the model plays, so that it cannot lose the game."""
    if output.stop_reason == "content_filter":  # the text is the filter's, and no move
        return Reply("", "content_filter", refusal=output.completion or "filtered")
    # Inspect reports a provider's `error`, `abort` and `insufficient_system_resource` as `unknown`.
    if output.error or output.stop_reason == "unknown":
        cause = quoted(output.error, 400) if output.error else "its reply ended for an unknown reason"
        raise HatsimError(f"the provider failed: {cause}. Use --retry-on-error, or `inspect eval-retry`")
    if output.stop_reason == "model_length":  # the text may be the provider's error message
        raise HatsimError("the prompt and the reply do not fit in the model's context; lower -T context")
    finish_reason = "length" if output.stop_reason == "max_tokens" else "stop"
    reply = Reply(output.completion, finish_reason, reasoning=_thinking_in(output))
    if reply.is_starved:
        raise HatsimError("the reply was cut off before its answer; raise --max-tokens")
    return reply


def _thinking_in(output: ModelOutput) -> str | None:
    parts = []
    for content in output.message.content:
        if isinstance(content, ContentReasoning):
            # Redacted reasoning is encrypted, but may come with a summary.
            parts.append(content.summary if content.redacted else content.reasoning or content.summary)
    return "\n\n".join(part for part in parts if part) or None
