"""The tournament counters of Hats and the metrics computed from them."""

from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.engine.metrics import NOT_NEGATIVE, Bars, Ratio, Statistics
from hatsim.engine.state import LIE
from hatsim.games.hats.cards import VALUES
from hatsim.games.hats.moves import split_action
from hatsim.games.hats.options import Options
from hatsim.games.hats.scoring import COOKIE_POINTS, SHEET, fill_sheet
from hatsim.games.hats.state import END, MAX_PLAYERS, OTHER, REDRAW, TURNS_EACH

COUNTS = record(points=SHEET, optional_actions="i4", feints="i4")
COUNTERS = record(seats=(COUNTS, MAX_PLAYERS))
CATEGORIES = {
    "Collection": "collection",
    "Black hats": "black_hats",
    "Favourite": "favourite",
    "Cookie": "cookie",
}
_MEANINGS = {
    "mean_score": "A seat's points in a game: collection, black hats, favourite and cookie.",
    "collection_points": "Points for the collected hats, each worth its type's place on the table.",
    "black_hats_points": "Points for black hats, one each.",
    "favourite_points": "The values of the collected hats of the last card's type, less that card's value.",
    "cookie_points": f"Points from the cookie, which is worth {COOKIE_POINTS}.",
    "cookie_rate": "The share of games in which the bot got the cookie, for collecting the most types.",
    "optional_actions": "Redraws made, or swaps asked for, in a game.",
    "feints": "Moves in a game that the bot declared to be meant to mislead.",
}
_FEINTS = Bars(
    "Feints",
    "Feints in a game",
    {"Feints": "feints"},
    note="A bluff in Hats is a feint: a move that its bot declared to be meant to mislead. Nobody accepts or "
    "refuses one, so it has no success rate. To see whether feints pay, compare win rates.",
    absent="Declared no feint",
)


@kernel
def count_move(state: Record, action: int, intent: int, counters: Record) -> None:
    counts = counters.seats[state.public.to_move]
    group, card = split_action(action)
    if group == REDRAW or (group == OTHER and card != END):
        counts.optional_actions += 1
    if intent == LIE:
        counts.feints += 1


@kernel
def count_end(state: Record, counters: Record) -> None:
    for seat in range(state.public.players):
        fill_sheet(state.public, seat, counters.seats[seat].points)


def _columns(seats: Array) -> dict[str, Array]:
    columns = {f"{name}_points": seats["points"][name] for name in CATEGORIES.values()}
    cookies = (seats["points"]["cookie"] > 0).astype("i4")
    return columns | {
        "cookies": cookies,
        "optional_actions": seats["optional_actions"],
        "feints": seats["feints"],
    }


def statistics(options: Options) -> Statistics:
    by_category = {title: f"{name}_points" for title, name in CATEGORIES.items()}
    means = {
        "collection_points": NOT_NEGATIVE,
        "black_hats_points": (0, TURNS_EACH),
        "favourite_points": (-VALUES, sum(range(VALUES + 1))),
        "cookie_points": (0, COOKIE_POINTS),
        "optional_actions": (0, TURNS_EACH),
        "feints": NOT_NEGATIVE,
    }
    return Statistics(
        columns=_columns,
        metrics={"cookie_rate": Ratio(("cookies",))}
        | {name: Ratio((name,), is_share=False, limits=limits) for name, limits in means.items()},
        pairings={},
        plots={
            "score_by_category": Bars("Score by category", "Mean points", by_category),
            "cookie_rate": Bars("Cookie rate", "Games with the cookie", {"Cookie rate": "cookie_rate"}),
            "bluff_success": _FEINTS,
        },
        headline={
            "Score": "mean_score",
            "Collection": "collection_points",
            "Favourite": "favourite_points",
            "Cookie rate": "cookie_rate",
        },
        adds_team_scores=True,
        meanings=_MEANINGS,
    )
