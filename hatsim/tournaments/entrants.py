"""Who plays: bots with their labels, in entrants that each take one side of a table."""

import copy
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any

import cloudpickle

from hatsim.bots.protocol import Bot
from hatsim.bots.registry import make_bot
from hatsim.tournaments.fingerprints import fingerprint
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.specs import Spec, parse_spec
from hatsim.util.text import tidy

MAX_BOTS = 256


@dataclass(frozen=True)
class Roster:
    labels: tuple[str, ...]
    bots: tuple[Bot, ...]
    descriptions: tuple[str, ...]
    """Each bot's spec, or its class."""
    fingerprints: tuple[str, ...]
    instances: tuple[str, ...]
    """The labels of the bots that were given as an instance or a class."""
    entrants: tuple[tuple[int, ...], ...]
    """By number in `bots`. An entrant's members take the seats of a side in turn."""
    opponent: int | None = None
    """The bot, last in `bots` and in no entrant, whose copies take all sides but the entrant's."""


def gather(game: Any, bots: Iterable[Any] | Mapping[str, Any]) -> Roster:
    """Makes the bots. Equal specs, and instances that are alike, pool under one label."""
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        bots = [bots]
    named = list(bots.items()) if isinstance(bots, Mapping) else [(None, bot) for bot in bots]
    if not 1 <= len(named) <= MAX_BOTS:
        raise InputError(f"a tournament takes from 1 to {MAX_BOTS} bots, not {len(named)}")
    numbers: dict[object, int] = {}
    labels: list[str] = []
    made, descriptions, fingerprints, instances, entrants = [], [], [], [], []
    for name, given in named:
        if name is not None and (not isinstance(name, str) or not name.strip()):
            raise InputError(f"a bot's name is text, not {quoted(name)}")
        if isinstance(text := name or given, str) and re.search("[\ud800-\udfff]", text):
            raise InputError(f"{quoted(text)} is not valid Unicode, so it cannot label a bot")
        bot = make_bot(game, given)
        if isinstance(given, str) and hasattr(bot, "incidental"):
            lasting = _without(given, bot.incidental)
            name, given = lasting if name == given else name, lasting
        description = str(parse_spec(given)) if isinstance(given, str) else type(bot).__qualname__
        identity = name or (description if isinstance(given, str) else _instance_key(bot))
        if identity not in numbers:
            numbers[identity] = len(labels)
            labels.append(
                _unique_label(
                    name or (given.strip() if isinstance(given, str) else type(bot).__name__), labels
                )
            )
            made.append(_copied(bot, labels[-1]))
            descriptions.append(description)
            fingerprints.append(
                fingerprint(bot, parse_spec(given).arguments if isinstance(given, str) else None)
            )
            if not isinstance(given, str):
                instances.append(labels[-1])
        entrants.append((numbers[identity],))
    return Roster(
        tuple(labels),
        tuple(made),
        tuple(descriptions),
        tuple(fingerprints),
        tuple(instances),
        tuple(entrants),
    )


def in_teams(roster: Roster, partners: object, team_size: int) -> Roster:
    """The same bots in teams of partners, given by label. "all" is every pair, and each bot with itself."""
    if team_size == 1:
        raise InputError("partners need a game with teams, such as hats with four players")
    if isinstance(partners, str) and tidy(partners) == "all":
        return replace(roster, entrants=tuple(combinations_with_replacement(range(len(roster.bots)), 2)))
    if not isinstance(partners, list | tuple) or not partners:
        raise InputError(f'partners is "all" or a list of teams such as [["a", "b"]], not {quoted(partners)}')
    for team in partners:
        if not isinstance(team, list | tuple) or not 1 <= len(team) <= team_size:
            raise InputError(f"a team is a list of 1 to {team_size} bots' labels, not {quoted(team)}")
        for label in team:
            if label not in roster.labels:
                raise InputError(unknown("bot label", label, roster.labels))
    return replace(roster, entrants=tuple(tuple(map(roster.labels.index, team)) for team in partners))


def against(game: Any, roster: Roster, opponent: Any) -> Roster:
    """The same entrants, each to play alone among copies of one more bot."""
    if isinstance(opponent, list | tuple | Mapping):
        raise InputError(f"against takes one bot, not {quoted(opponent)}")
    own = gather(game, [opponent])
    label = own.labels[0]
    if label in roster.labels:  # an entrant's estimates must come from its own seats alone
        label = _unique_label(f"{label} (opponent)", list(roster.labels))
    return Roster(
        (*roster.labels, label),
        roster.bots + own.bots,
        roster.descriptions + own.descriptions,
        roster.fingerprints + own.fingerprints,
        (*roster.instances, label) if own.instances else roster.instances,
        roster.entrants,
        opponent=len(roster.bots),
    )


def _without(text: str, names: Iterable[str]) -> str:
    spec = parse_spec(text)
    return str(Spec(spec.name, {name: value for name, value in spec.arguments.items() if name not in names}))


def _instance_key(bot: Bot) -> object:
    try:
        return type(bot), cloudpickle.dumps(bot.__getstate__())
    except Exception:
        return id(bot)


def _unique_label(label: str, taken: list[str]) -> str:
    """Two instances of one class that differ must not pool."""
    candidates = (label, *(f"{label} #{number}" for number in range(2, len(taken) + 2)))
    return next(candidate for candidate in candidates if candidate not in taken)


def _copied(bot: Bot, label: str) -> Bot:
    try:
        return copy.deepcopy(bot)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"each seat needs its own copy of {quoted(label)}, which cannot be copied ({error!r}); "
            "give it a __deepcopy__ method that shares that part"
        ) from error
