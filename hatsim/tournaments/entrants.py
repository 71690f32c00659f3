"""Who plays: bots with their labels, in entrants that each take one side of a table."""

import copy
import re
from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

import cloudpickle

from hatsim.bots.protocol import Bot
from hatsim.bots.registry import make_bot
from hatsim.tournaments.fingerprints import fingerprint
from hatsim.tournaments.memories import give_memory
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

    def numbers_of(self, labels: Iterable[str]) -> tuple[int, ...]:
        return tuple(self.labels.index(label) for label in labels)


class _Entry(NamedTuple):
    """One of the bots that a user named."""

    bot: Bot
    name: str | None
    spec: str | None
    """None for an instance or a class."""

    @property
    def description(self) -> str:
        return type(self.bot).__qualname__ if self.spec is None else str(parse_spec(self.spec))

    @property
    def label(self) -> str:
        if self.name is not None:
            return self.name
        return type(self.bot).__name__ if self.spec is None else self.spec.strip()

    def identity(self) -> object:
        """Entries with equal identities are one bot."""
        if self.name is not None:
            return self.name
        return _instance_key(self.bot) if self.spec is None else self.description

    def fingerprint(self) -> str:
        return fingerprint(self.bot, None if self.spec is None else parse_spec(self.spec).arguments)


def gather(game: Any, bots: Iterable[Any] | Mapping[str, Any], memory: object = None) -> Roster:
    """Makes the bots. Equal specs, and instances that are alike, pool under one label.

    With a `memory`, the roster's copy of each bot is given that model.
    """
    if isinstance(bots, str) or not isinstance(bots, Iterable):
        bots = [bots]
    named = list(bots.items()) if isinstance(bots, Mapping) else [(None, bot) for bot in bots]
    if not 1 <= len(named) <= MAX_BOTS:
        raise InputError(f"a tournament takes from 1 to {MAX_BOTS} bots, not {len(named)}")
    numbers: dict[object, int] = {}
    by_label: dict[str, _Entry] = {}
    copies = []
    fingerprints = []
    entrants = []
    for name, given in named:
        entry = _entry_for(game, name, given)
        identity = entry.identity()
        if identity not in numbers:
            numbers[identity] = len(numbers)
            label = _unique_label(entry.label, by_label)
            by_label[label] = entry
            copies.append(_copied(entry.bot, label))
            if memory is not None:
                _give(copies[-1], label, memory)
                entry = entry._replace(bot=copies[-1])
            fingerprints.append(entry.fingerprint())
        entrants.append((numbers[identity],))
    return Roster(
        labels=tuple(by_label),
        bots=tuple(copies),
        descriptions=tuple(entry.description for entry in by_label.values()),
        fingerprints=tuple(fingerprints),
        instances=tuple(label for label, entry in by_label.items() if entry.spec is None),
        entrants=tuple(entrants),
    )


def _give(bot: Bot, label: str, memory: object) -> None:
    try:
        give_memory(bot, memory)
    except InputError as error:
        raise InputError(f"the bot {quoted(label, 200)} cannot take that memory: {error}") from None


def _entry_for(game: Any, name: str | None, given: Any) -> _Entry:
    if name is not None and (not isinstance(name, str) or not name.strip()):
        raise InputError(f"a bot's name is text, not {quoted(name)}")
    text = name or given
    if isinstance(text, str) and re.search("[\ud800-\udfff]", text):
        raise InputError(f"{quoted(text)} is not valid Unicode, so it cannot label a bot")
    bot = make_bot(game, given)
    if not isinstance(given, str):
        return _Entry(bot, name, None)
    # Arguments that do not affect play, such as a timeout, are no part of what the bot is called.
    spec = _without(given, bot.incidental) if hasattr(bot, "incidental") else given
    return _Entry(bot, spec if name == given else name, spec)


def in_teams(roster: Roster, partners: object, team_size: int) -> Roster:
    """Puts the bots in teams of partners, given by label. "all" is every pair, and each bot with itself."""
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
    return replace(roster, entrants=tuple(roster.numbers_of(team) for team in partners))


def against(game: Any, roster: Roster, opponent: Any) -> Roster:
    """Adds one more bot, among whose copies each entrant plays alone."""
    if isinstance(opponent, list | tuple | Mapping):
        raise InputError(f"against takes one bot, not {quoted(opponent)}")
    added = gather(game, [opponent])
    label = added.labels[0]
    if label in roster.labels:  # an entrant's estimates must come from its own seats alone
        label = _unique_label(f"{label} (opponent)", roster.labels)
    return Roster(
        labels=(*roster.labels, label),
        bots=roster.bots + added.bots,
        descriptions=roster.descriptions + added.descriptions,
        fingerprints=roster.fingerprints + added.fingerprints,
        instances=(*roster.instances, label) if added.instances else roster.instances,
        entrants=roster.entrants,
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


def _unique_label(label: str, taken: Container[str]) -> str:
    """Numbers a label that is taken, as two instances of one class that differ must not pool."""
    unique = label
    number = 1
    while unique in taken:
        number += 1
        unique = f"{label} #{number}"
    return unique


def _copied(bot: Bot, label: str) -> Bot:
    try:
        return copy.deepcopy(bot)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"each seat needs its own copy of {quoted(label)}, which cannot be copied ({error!r}); "
            "give it a __deepcopy__ method that shares that part"
        ) from error
