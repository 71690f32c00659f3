"""A language model as a bot, through any OpenAI-compatible endpoint."""

from hatsim_agents.llm.bot import Llm
from hatsim_agents.llm.totals import Usage, usage

__all__ = ["Llm", "Usage", "usage"]
