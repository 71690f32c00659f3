"""The last screen of a game: the result, who the opponents were, the false claims and the person's recall.

All of it shows the truth, so none of it may be sent before the game is over.
"""

import inspect
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from hatsim.bots.registry import registered_bots
from hatsim.core.records import parse_record
from hatsim.core.replay import outcome, replayed
from hatsim.core.session import Session
from hatsim.util.english import counted
from hatsim.util.text import tidy
from hatsim.viewer.page import page_of
from hatsim.web.recall import PlayedGame, Recall, recall_of

KINDS = {"lie": "Lie", "guess": "Wrong guess", "sincere": "Mistake"}
"""What a false claim is called, by its intent."""
UNEXPLAINED = "Cause unknown"
LUCKY_LIE = "Lie, true by chance"

ClaimRow = Mapping[str, Any]


class Opponent(TypedDict):
    name: str
    """As the table called it."""
    bot: str
    about: str


class ShownClaim(TypedDict):
    step: int
    """The step of the replay at which it was made."""
    giver: str
    receiver: str
    claim: str
    truth: str
    kind: str
    was_refused: bool
    involves_you: bool


class Claims(TypedDict):
    summary: str
    tally: list[list[str]]
    """A table with its header: each player's claims, and the false ones by kind."""
    untrue: list[ShownClaim]
    """Each claim that was false, or meant to be."""
    notes: list[str]


class Ending(TypedDict):
    headline: str
    outcome: list[str]
    sheet: list[list[str]]
    score_notes: list[str]
    opponents: list[Opponent]
    claims: Claims | None
    recall: Recall | None


def ending_of(game: PlayedGame, names: Sequence[str], earlier: Sequence[PlayedGame] = ()) -> Ending:
    """Looks back on a game that is over. The record's "players" are the bots' specs.

    `names` are the seats' names at the table. The `earlier` games of the same person add to their recall.
    """
    session = replayed(parse_record(game.record), 0, {})
    seats = list(names)
    seats[game.seat] += " (you)"
    definition = session.setup.definition
    claim_rows = definition.statistics(session.setup.options).claims
    claims = list(claim_rows(dict(game.record))) if claim_rows and definition.probing else []
    opponents = []
    for seat, spec in enumerate(game.record["players"]):
        if seat != game.seat:
            opponents.append(Opponent(name=seats[seat], bot=spec, about=_about(definition.name, spec)))
    return Ending(
        headline=_headline(session, game.seat),
        outcome=list(outcome(session, seats)),
        sheet=session.notation.score_sheet(session.state, seats) if session.is_finished else [],
        score_notes=session.notation.score_notes(session.state, seats) if session.is_finished else [],
        opponents=opponents,
        claims=_claims(claims, game.seat, seats) if claims else None,
        recall=recall_of([*earlier, game]) if claims else None,
    )


def replay_page(game: PlayedGame, names: Sequence[str]) -> str:
    """Returns the game's replay page, where each opponent has both its name at the table and its bot's."""
    players = []
    for seat, spec in enumerate(game.record["players"]):
        player = "you" if seat == game.seat else spec.partition("(")[0]
        players.append(f"{names[seat]} ({player})")
    return page_of({**game.record, "players": players})


def _headline(session: Session, seat: int) -> str:
    if not session.is_finished:
        return "The game ended without a winner"
    if seat not in session.winners:
        return "You lost"
    sides = session.setup.options.sides
    winning_sides = {winner % sides for winner in session.winners}
    if len(winning_sides) > 1:
        return "You share the win"
    return "You won" if len(session.winners) == 1 else "Your team won"


def _about(game: str, spec: str) -> str:
    """Returns the first paragraph of a registered bot's docstring."""
    entry_point = registered_bots(game).get(tidy(spec.partition("(")[0]))
    if entry_point is None:
        return ""
    first_paragraph = (inspect.getdoc(entry_point.load()) or "").partition("\n\n")[0]
    return " ".join(first_paragraph.replace("`", "").split())


def _kind(claim: ClaimRow) -> str | None:
    """Returns None for a claim that was true, unless it was meant as a lie."""
    if claim["is_true"]:
        return LUCKY_LIE if claim["intent"] == "lie" else None
    return KINDS.get(claim["intent"], UNEXPLAINED)


def _claims(claims: Sequence[ClaimRow], seat: int, names: Sequence[str]) -> Claims:
    untrue = []
    for claim in claims:
        kind = _kind(claim)
        if kind is None:
            continue
        shown = ShownClaim(
            step=claim["move"],
            giver=names[claim["giver"]],
            receiver=names[claim["receiver"]],
            claim=claim["claim"],
            truth=claim["truth"],
            kind=kind,
            was_refused=not claim["accepted"],
            involves_you=seat in (claim["giver"], claim["receiver"]),
        )
        untrue.append(shown)
    notes = [
        "A lie contradicts what its player believed. A guess was made with no belief, and a mistake with a "
        "wrong one. The built-in bots note which it is as they play."
    ]
    if any(claim["kind"] == UNEXPLAINED for claim in untrue):
        notes.append("The cause of a false claim is unknown if its player was not asked what they believed.")
    return Claims(summary=_summary(claims, seat), tally=_tally(claims, names), untrue=untrue, notes=notes)


def _summary(claims: Sequence[ClaimRow], seat: int) -> str:
    false_claims = [claim for claim in claims if not claim["is_true"]]
    verb = "was" if len(false_claims) == 1 else "were"
    sentences = [f"Of {counted(len(claims), 'claim')}, {len(false_claims)} {verb} false."]

    handed = [claim for claim in false_claims if claim["receiver"] == seat]
    if handed:
        sentences.append(f"You were handed {len(handed)} of those, and caught {_refusals(handed)}.")
    made = [claim for claim in false_claims if claim["giver"] == seat]
    if made:
        sentences.append(f"You made {len(made)}, and got away with {len(made) - _refusals(made)}.")
    misjudged = _refusals([claim for claim in claims if claim["is_true"] and claim["receiver"] == seat])
    if misjudged:
        sentences.append(f"You refused {counted(misjudged, 'true claim')}.")
    return " ".join(sentences)


def _refusals(claims: Sequence[ClaimRow]) -> int:
    return sum(not claim["accepted"] for claim in claims)


def _tally(claims: Sequence[ClaimRow], names: Sequence[str]) -> list[list[str]]:
    headings = {"Lie": "Lies", "Wrong guess": "Wrong guesses", "Mistake": "Mistakes"}
    if any(_kind(claim) == UNEXPLAINED for claim in claims):
        headings[UNEXPLAINED] = UNEXPLAINED
    table = [["", "Claims", *headings.values(), "Times caught"]]
    for seat, name in enumerate(names):
        made = [claim for claim in claims if claim["giver"] == seat]
        false_claims = [claim for claim in made if not claim["is_true"]]
        kinds = Counter(map(_kind, false_claims))
        counts = [len(made), *(kinds[kind] for kind in headings), _refusals(false_claims)]
        table.append([name, *map(str, counts)])
    return table
