"""Why a finished game of Hats scored as it did, in sentences."""

from collections.abc import Iterator, Sequence

from hatsim.compiled.jit import Record
from hatsim.engine.state import NONE
from hatsim.games.hats.cards import NAMES, names
from hatsim.games.hats.scoring import COOKIE_POINTS
from hatsim.games.hats.sheet import ScoreSheet, sheet_of
from hatsim.util.english import counted, listed


def explain(public: Record, seats: Sequence[str]) -> list[str]:
    sheet = sheet_of(public)
    sides = int(public["sides"])
    collections = [names(cards) for cards in public["collections"][: len(seats)]]
    points: dict[str, int] = {}
    for space, card in enumerate(public["spaces"], 1):
        if card != NONE:
            points.setdefault(NAMES[card][0], space)
    by_type = ", ".join(f"{space} for {kind}" for kind, space in points.items())
    lines = [
        *_teams(sides, seats),
        f"A collected card scores the number of the lowest space that shows its type: {by_type}, "
        "0 for any other. A black hat scores 1.",
    ]
    for seat, (cards, score) in enumerate(zip(collections, sheet.seats, strict=True)):
        collected = _sum(cards, [points.get(card[0], 0) for card in cards], score.collection)
        favourite = _favourite(NAMES[public["favourites"][seat]], cards, score.favourite)
        lines.append(f"{seats[seat]}: collection {collected}; favourite {favourite}.")
    return [*lines, _cookie(sheet, collections, seats), *_tie_break(sheet, sides, seats)]


def _teams(sides: int, seats: Sequence[str]) -> Iterator[str]:
    if sides != len(seats):
        teams = (f"Team {side} is {listed(seats[side::sides])}." for side in range(sides))
        yield f"{' '.join(teams)} Partners add their scores."


def _sum(cards: list[str], points: list[int], total: int) -> str:
    if not cards:
        return "empty"
    terms = " + ".join(map(str, points))
    return f"{' '.join(cards)} scores {_worked(terms, total)}"


def _worked(terms: str, total: int) -> str:
    return terms if terms == str(total) else f"{terms} = {total}"


def _favourite(favourite: str, cards: list[str], total: int) -> str:
    kind = favourite[0]
    value = favourite[1]
    alike = [card for card in cards if card[0] == kind]
    values = " + ".join(card[1] for card in alike) or "0"
    source = " ".join(alike) or f"no {kind} collected"
    return f"{favourite} scores {values} ({source}) - {value} (its own value) = {total}"


def _cookie(sheet: ScoreSheet, collections: list[list[str]], seats: Sequence[str]) -> str:
    types = []
    for cards, score in zip(collections, sheet.seats, strict=True):
        count = len({card[0] for card in cards})
        types.append(count + 1 if score.black_hats else count)
    leaders = [seat for seat, count in enumerate(types) if count == max(types)]
    holder = next((seat for seat in leaders if sheet.seats[seat].cookie), None)
    most = f"most types ({max(types)}, where black hats count as one)"
    prize = f"the cookie's {COOKIE_POINTS} points"
    if len(leaders) == 1:
        return f"{seats[leaders[0]]} has {most} and gets {prize}."
    tied = f"{listed(seats[seat] for seat in leaders)} tie for {most}."
    by_leader = []
    for seat in leaders:
        face_values = " ".join(sorted(card[1] for card in collections[seat]))
        by_leader.append(f"{face_values or 'none'} for {seats[seat]}")
    values = "; ".join(by_leader)
    if holder is None:
        return f"{tied} Their collected values ({values}) leave a tie, so nobody gets the cookie."
    rule = "From the lowest up, the first lower value wins, and any beats none"
    return f"{tied} Their collected values decide ({values}). {rule}: {seats[holder]} gets {prize}."


def _tie_break(sheet: ScoreSheet, sides: int, seats: Sequence[str]) -> Iterator[str]:
    called = seats if sides == len(seats) else [f"Team {side}" for side in range(sides)]
    totals = [sum(sheet.scores[side::sides]) for side in range(sides)]
    level = [side for side in range(sides) if totals[side] == max(totals)]
    if len(level) == 1:
        return
    hats = {side: sum(score.black_hats for score in sheet.seats[side::sides]) for side in level}
    hat_counts = ", ".join(f"{count} for {called[side]}" for side, count in hats.items())
    winners = [side for side in level if side in sheet.winners]
    tied = f"{listed(called[side] for side in level)} tie on {counted(max(totals), 'point')}."
    if list(hats.values()).count(max(hats.values())) == 1:
        yield f"{tied} Most black hats break the tie: {hat_counts}."
    elif len(winners) == 1:
        winner = called[winners[0]]
        yield f"{tied} Black hats leave a tie ({hat_counts}), so the cookie breaks it for {winner}."
    else:
        yield f"{tied} Neither black hats ({hat_counts}) nor the cookie break the tie, so the win is shared."
