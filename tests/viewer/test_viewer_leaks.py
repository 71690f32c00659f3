"""A seat's frames stay the same when what it cannot see is changed. The browser's tests check the page."""

import pytest
from viewer_secrets import TWINS, hats_with_unseen_cards_exchanged
from viewer_support import TRUTH

from hatsim.core.records import parse_record
from hatsim.viewer import MAX_MOVES, frames


def shown_in_each_view(record, first_step=0):
    """All that the page has for the truth, and then for each seat."""
    replay = frames.replay_of(parse_record(record), MAX_MOVES)
    shared = replay._replace(steps=(), note="")  # The page shows the note with the truth alone.
    return [(shared, view_frames) for view_frames in zip(*replay.steps[first_step:], strict=True)]


def seats_that_see_no_difference(one, other, first_step=0):
    views = shown_in_each_view(one, first_step)
    other_views = shown_in_each_view(other, first_step)
    assert views[TRUTH] != other_views[TRUTH]
    return [seat for seat in range(len(views) - 1) if views[1 + seat] == other_views[1 + seat]]


@pytest.mark.parametrize("secret", TWINS)
def test_only_the_seats_in_the_know_see_a_difference(secret):
    twins = TWINS[secret]()
    assert seats_that_see_no_difference(twins.one, twins.other, twins.first_step) == twins.blind_seats


@pytest.mark.parametrize(("players", "seat"), [(2, 0), (2, 1), (3, 2), (4, 0), (4, 3)])
def test_in_hats_no_unseen_card_shows_in_a_game_of_swaps_or_redraws(players, seat):
    one, other = hats_with_unseen_cards_exchanged(players, seat, seed=seat)
    assert seats_that_see_no_difference(one, other) == [seat]
    _, seats_frames = shown_in_each_view(one)[1 + seat]
    meanings = {mark.meaning for frame in seats_frames for mark in frame.marks}
    assert meanings >= ({"Swap"} if players == 4 else {"Redraw", "Reshuffle"})


def leaking(field):
    """Returns a `capture` that copies one field of the truth's frame into every seat's."""
    capture = frames._Recorder.capture

    def leaky_capture(recorder, annotation):
        truth, *seats = capture(recorder, annotation)
        leaked = {field: getattr(truth, field)}
        return (truth, *(frame._replace(**leaked) for frame in seats))

    return leaky_capture


@pytest.mark.parametrize(
    ("secret", "field"),
    [
        *((secret, "areas") for secret in TWINS),
        *((secret, "lines") for secret in ("a swap", "a redraw", "a foul", "skips")),
        *(("a declaration at eight seats", field) for field in ("declared", "marks", "trail", "texts")),
    ],
)
def test_a_planted_leak_is_found(monkeypatch, secret, field):
    twins = TWINS[secret]()
    monkeypatch.setattr(frames._Recorder, "capture", leaking(field))
    assert seats_that_see_no_difference(twins.one, twins.other, twins.first_step) == []
