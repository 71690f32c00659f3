"""A request as the body of a chat completion."""

from copy import deepcopy
from typing import Any

from hatsim.prose.dialogue import Request
from hatsim_agents.llm.settings import LlmSettings


def body_of(request: Request, settings: LlmSettings) -> dict[str, Any]:
    schema = {"name": request.purpose, "strict": True, "schema": request.schema}
    body = {
        "model": settings.model,
        "messages": request.messages,
        "max_tokens": settings.max_tokens,
        "temperature": settings.temperature,
        "seed": request.seed,
        "response_format": {"type": "json_schema", "json_schema": schema} if settings.constrained else None,
    }
    return {name: value for name, value in body.items() if value is not None}


def unbounded(body: dict[str, Any]) -> dict[str, Any]:
    """Returns the body without its schema's limits on length, which some servers refuse."""
    if "response_format" not in body:
        return body
    body = deepcopy(body)
    for field in body["response_format"]["json_schema"]["schema"]["properties"].values():
        field.pop("maxLength", None)
    return body
