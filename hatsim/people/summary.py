"""From a study's rows to its estimates, as `summary.json` holds them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from hatsim.core.tasks import find_task
from hatsim.people.design import Condition, Design
from hatsim.people.folder import FORMAT
from hatsim.people.measures import Measure, game_measures, statistics_of, time_measures
from hatsim.people.rows import Row, StudyRows
from hatsim.statistics.differences import corrected
from hatsim.statistics.intervals import Estimate
from hatsim.statistics.participants import difference_of, estimate_of
from hatsim.suite.names_kept import names_kept
from hatsim.suite.scores import scaled

NOT_BEGUN = "not begun"
STOPPED = "stopped early"
FINISHED = "finished"

Measures = Mapping[str, Measure]


def summary_of(design: Design, rows: StudyRows) -> dict[str, Any]:
    """Estimates everything from the finished games that were no practice."""
    games = _scored(rows.games)
    moves = _scored(rows.moves)
    statuses = _statuses(design, rows.games)
    finishers = [code for code, status in statuses.items() if status == FINISHED]
    measures = {}
    conditions = {}
    for name, condition in design.conditions.items():
        games_by_code = _by_participant(games, name, design.codes)
        moves_by_code = _by_participant(moves, name, design.codes)
        statistics = statistics_of(condition)
        measures[name] = game_measures(statistics, list(games_by_code.values()))
        measures[name] |= time_measures(list(moves_by_code.values()))
        figures = _estimates(measures[name])
        of_finishers = game_measures(statistics, [games_by_code[code] for code in finishers])
        conditions[name] = {
            "participants": measures[name]["win_rate"].sample.size,
            "games": sum(map(len, games_by_code.values())),
            "figures": figures,
            "task": _task_score(condition, figures),
            "finishers": _estimates(of_finishers),
            "by_participant": _by_person(condition, games_by_code),
        }
    return {
        "format": FORMAT,
        "statuses": statuses,
        "games": _game_counts(rows.games),
        "untimed_moves": sum(move["seconds"] is None for move in moves),
        "conditions": conditions,
        "differences": _differences(design, measures),
    }


def _scored(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row["finished"] and not row["practice"]]


def _by_participant(rows: Sequence[Row], condition: str, codes: Sequence[str]) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {code: [] for code in codes}
    for row in rows:
        if row["condition"] == condition:
            groups[row["participant"]].append(row)
    return groups


def _statuses(design: Design, games: Sequence[Row]) -> dict[str, str]:
    begun = {game["participant"] for game in games}
    finished = Counter(game["participant"] for game in games if game["finished"])
    statuses = {}
    for participant, code in enumerate(design.codes):
        if finished[code] == len(design.games_of(participant)):
            statuses[code] = FINISHED
        else:
            statuses[code] = STOPPED if code in begun else NOT_BEGUN
    return statuses


def _game_counts(games: Sequence[Row]) -> dict[str, int]:
    practice = sum(game["practice"] for game in games)
    scored = _scored(games)
    return {
        "scored": len(scored),
        "practice": practice,
        "unfinished": len(games) - practice - len(scored),
        "capped": sum(game["capped"] for game in scored),
    }


def _estimates(measures: Measures) -> dict[str, Estimate | None]:
    return {name: estimate_of(*measure) for name, measure in measures.items()}


def _by_person(condition: Condition, games_by_code: Mapping[str, Sequence[Row]]) -> dict[str, Any]:
    """Estimates each participant's own figures. For those, each of the person's games is an observation."""
    statistics = statistics_of(condition)
    people = {}
    for code, games in games_by_code.items():
        if games:
            figures = _estimates(game_measures(statistics, [[game] for game in games]))
            people[code] = {"games": len(games), "figures": figures, "task": _task_score(condition, figures)}
    return people


def _task_score(condition: Condition, figures: Mapping[str, Estimate | None]) -> dict[str, Any] | None:
    if condition.task is None:
        return None
    task = find_task(condition.task)
    raw = figures["mean_score" if task.pays_points else "win_rate"]
    if raw is None:
        return None
    return {"score": scaled(task, raw), "raw": raw, "names_kept": names_kept(task, raw)}


def _differences(design: Design, measures: Mapping[str, Measures]) -> list[dict[str, Any]]:
    """Compares every two conditions of one game. The correction is for the pairs of each metric."""
    pairs_by_metric: dict[tuple[str, str], list[tuple[str, str]]] = {}
    for first, second in combinations(design.conditions, 2):
        game = design.conditions[first].game
        if game == design.conditions[second].game:
            for metric in measures[first]:
                if metric in measures[second]:
                    pairs_by_metric.setdefault((game, metric), []).append((first, second))

    compared = []
    for (_, metric), pairs in pairs_by_metric.items():
        differences = {}
        bounds: list[float] = []
        for first, second in pairs:
            one = measures[first][metric]
            other = measures[second][metric]
            bounds += [*one.limits, *other.limits]
            difference = difference_of(one.sample, other.sample, one.limits)
            if difference is not None:
                differences[first, second] = difference
        estimates = corrected(list(differences.values()), (min(bounds), max(bounds)))
        for (first, second), estimate in zip(differences, estimates, strict=True):
            compared.append({"metric": metric, "first": first, "second": second} | estimate)
    return compared
