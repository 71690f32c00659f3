"""Totals of a cache folder's log."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from hatsim import InputError
from hatsim.migrations.caches import OLD_FORMAT
from hatsim.sdk import quoted
from hatsim_agents.llm.store import FORMAT, LOG


@dataclass(frozen=True)
class Usage:
    """What one bot asked of its server. A reply that is read from the cache is not counted again."""

    requests: int = 0
    failures: int = 0
    """Requests that brought no reply, or one that was cut off before any text."""
    bad_replies: int = 0
    unconstrained: int = 0
    """Replies to requests with no schema."""
    decisions: int = 0
    substitutes: int = 0
    """Decisions that ended in a random move."""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    refusals: int = 0
    """Bad replies in which the model or its provider declined to answer."""
    probes: int = 0
    """Questions about the model's belief, repeats included."""
    unanswered_probes: int = 0
    """Probes to which no reply could be read."""

    def __str__(self) -> str:
        return (
            f"{self.decisions:,} decisions, {self.substitutes:,} of them random substitutes; "
            f"{self.probes:,} probes, {self.unanswered_probes:,} of them unanswered; "
            f"{self.requests:,} requests ({self.failures:,} failed, {self.bad_replies:,} bad replies, "
            f"{self.refusals:,} refusals, {self.unconstrained:,} with no schema); "
            f"{self.prompt_tokens:,} tokens in and {self.completion_tokens:,} out"
        )


def usage(cache: str | PathLike[str]) -> dict[str, Usage]:
    """The totals of each bot that has used a cache folder, by its spec."""
    path = Path(cache).expanduser() / LOG
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    try:
        with path.open("rb") as lines:
            for line in lines:
                try:
                    entry = json.loads(line)
                except ValueError:  # being written, or cut short by a crash
                    continue
                found = entry.get("format") if isinstance(entry, dict) else None
                if found not in (FORMAT, OLD_FORMAT):
                    raise InputError(f"{path} has the format {quoted(found)}, not {FORMAT!r}")
                outcome = entry["outcome"]
                totals[entry["bot"]].update(
                    requests=1,
                    failures=outcome == "failed",
                    bad_replies=outcome in ("retried", "substituted", "unanswered"),
                    unconstrained=entry.get("constrained") is False,
                    decisions=outcome in ("played", "substituted"),
                    substitutes=outcome == "substituted",
                    prompt_tokens=entry.get("prompt_tokens") or 0,
                    completion_tokens=entry.get("completion_tokens") or 0,
                    refusals="refusal" in entry and outcome != "duplicate",
                    probes=outcome in ("answered", "unanswered"),
                    unanswered_probes=outcome == "unanswered",
                )
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return {
        bot: Usage(**{name: int(count) for name, count in counts.items()}) for bot, counts in totals.items()
    }
