"""The file of a study of people, who plays what, and what may change on resuming."""

import tomllib
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

import hatsim
from hatsim.people.design import Design
from hatsim.people.folder import claimed, server_folder
from hatsim.people.orders import balanced_orders, order_of
from hatsim.people.study_file import HumanStudy

STUDY = {"participants": 4, "against": "random", "conditions": {"low": {"stakes": 0}, "high": {"stakes": 1}}}


def study(**changes):
    return HumanStudy.parse(STUDY | changes)


@pytest.mark.parametrize("count", range(1, 8))
def test_counterbalancing_evens_out_places_and_what_came_before(count):
    rows = balanced_orders(count)
    assert all(sorted(row) == list(range(count)) for row in rows)
    places = Counter(pair for row in rows for pair in enumerate(row))
    assert len(places) == count**2
    assert len(set(places.values())) == 1
    successions = Counter(pair for row in rows for pair in pairwise(row))
    assert len(successions) == count * (count - 1)
    assert len(set(successions.values())) <= 1


def test_fixed_random_and_between():
    assert order_of(5, 3, "within", "fixed", seed=0) == [0, 1, 2]
    assert len({tuple(order_of(number, 3, "within", "random", seed=0)) for number in range(60)}) == 6
    given = [order_of(number, 3, "between", "random", seed=0)[0] for number in range(30)]
    assert all(sorted(given[start : start + 3]) == [0, 1, 2] for start in range(0, 30, 3))
    assert given != [0, 1, 2] * 10


@pytest.mark.parametrize("design", ["within", "between"])
def test_no_deal_comes_twice_even_in_a_task_and_its_twin(design):
    conditions = {"a": {"task": "recall-tiny"}, "b": {"task": "recall-tiny-twin"}, "c": {}, "d": {"pace": 3}}
    settings = {"participants": 8, "games": 3, "practice": 2, "design": design, "conditions": conditions}
    planned = Design.of(HumanStudy.parse(settings))
    games = [game for participant in range(8) for game in planned.games_of(participant)]
    assert len(games) == 8 * (2 + (12 if design == "within" else 3))
    assert len({(planned.conditions[game.condition].seed, game.deal) for game in games}) == len(games)


def test_a_condition_overrides_the_top_of_the_file():
    conditions = {"a": {}, "b": {"Pace": 2, "options": {"players": 5}, "against": ["random", "bluffer"]}}
    planned = Design.of(study(pace=1, players=3, conditions=conditions)).conditions
    assert (planned["a"].pace, planned["a"].options["players"], planned["a"].against) == (1, 3, ["random"])
    assert (planned["b"].pace, planned["b"].options["players"]) == (2, 5)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"participants": 1000}, "participants must be less than or equal to 999"),
        ({"belif": True}, "belief"),
        ({"order": "latin"}, "counterbalanced"),
        ({"grid": {"players": [3, 4]}}, "has no grid"),
        ({"guided": True}, "needs practice"),
        ({"conditions": {"a": {"practice": 1}}}, "condition 'a': practice holds for the whole study"),
        ({"conditions": {"a": {"pace": "2"}}}, "condition 'a': pace must be a number with no quotes"),
        ({"conditions": {"a": {"stake": 1}}}, "stakes"),
        ({"conditions": {"a": {"against": "blufer"}}}, "bluffer"),
        ({"conditions": {"a": {"task": "recall-easy"}}}, "against cannot be set"),
        (
            {"game": "hats", "belief": True, "conditions": {"a": {}}},
            "no condition has a game with a question",
        ),
    ],
)
def test_a_slip_is_named(changes, message):
    with pytest.raises(hatsim.InputError, match=message):
        Design.of(study(**changes))


def test_a_task_has_only_so_many_deals():
    with pytest.raises(hatsim.InputError, match="deals for 40 participants with 100 games each"):
        Design.of(HumanStudy.parse({"participants": 41, "games": 100, "task": "recall-tiny"}))


def test_more_participants_change_nothing_for_the_first(tmp_path):
    with claimed(study(order="random"), tmp_path / "run") as first:
        pass
    with claimed(study(order="random", participants=9, title="New"), tmp_path / "run") as grown:
        assert grown.conditions == first.conditions
        assert [grown.games_of(number) for number in range(4)] == [
            first.games_of(number) for number in range(4)
        ]


@pytest.mark.parametrize(
    "changes",
    [
        {"participants": 3},
        {"pace": 9},
        {"instructions": "Other"},
        {"seed": 5},
        {"against": "bluffer"},
        {"conditions": dict(reversed(STUDY["conditions"].items()))},
    ],
)
def test_a_changed_study_is_refused(tmp_path, changes):
    with claimed(study(), tmp_path / "run"):
        before = (tmp_path / "run/study.json").read_bytes()
    with (
        pytest.raises(hatsim.InputError, match="holds another study"),
        claimed(study(**changes), tmp_path / "run"),
    ):
        pass
    assert (tmp_path / "run/study.json").read_bytes() == before


def test_the_two_folders_are_used_only_together(tmp_path):
    with claimed(study(), tmp_path / "run"):
        (tmp_path / "run/records").mkdir()
    with pytest.raises(hatsim.InputError, match="are missing"), claimed(study(), tmp_path / "run"):
        pass
    server_folder(tmp_path / "new").mkdir()
    with (
        pytest.raises(hatsim.InputError, match="left from an earlier study"),
        claimed(study(), tmp_path / "new"),
    ):
        pass


def test_an_older_edition_of_the_rules_is_kept():
    planned = Design.of(study(game="hat_game", conditions={"old": {"referee": 1}}))
    assert planned.conditions["old"].options["referee"] == 1


def test_the_sample_in_the_docs_is_a_study():
    page = (Path(__file__).parents[2] / "docs/human_studies.md").read_text("utf-8")
    sample = page.split("```toml\n")[1].split("```")[0]
    assert len(Design.of(HumanStudy.parse(tomllib.loads(sample))).games_of(0)) == 5


def test_the_example_is_a_study():
    example = Path(__file__).parents[2] / "experiments/people/stakes.toml"
    assert len(Design.of(HumanStudy.read(example)).games_of(0)) == 5
