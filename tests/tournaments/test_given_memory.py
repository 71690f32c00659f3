"""One memory model for all entrants, and the memory in the standings."""

import json

import polars as pl
import pytest

import hatsim
from hatsim.tournaments.folder import as_parquet, chunk_files, give_all_chunks_the_same_columns, write_chunk
from hatsim.tournaments.planning import plan

TWO = "slots(capacity=2)"


class Modelless:
    def act(self, view, rng):
        recalled = view.gift.recalled
        if view.claim is None:
            return f"claim {recalled or rng.choice(view.objects)}"
        return "accept" if recalled in (None, view.claim) else "refuse"


class Limited(Modelless):
    view_memory = TWO


class Greedy(Modelless):
    view_memory = "perfect"


class Stubborn(Modelless):
    seals_by_default = False

    @property
    def view_memory(self):
        return "perfect"


class Slotted:
    __slots__ = ()
    view_memory = "perfect"
    act = Modelless.act


def rows_of(bot, **settings):
    return hatsim.tournament("not_a_hat", {"it": bot}, against="bluffer", games=24, **settings).rows


@pytest.mark.parametrize("bot", [Modelless, Greedy, Stubborn, Slotted])
def test_a_given_memory_plays_as_if_the_bot_had_declared_it(bot):
    assert rows_of(bot, memory=TWO).equals(rows_of(Limited))


def test_a_built_in_bot_plays_as_with_that_parameter():
    expected = rows_of(f"bluffer(memory={TWO})")
    assert rows_of("bluffer(memory=decay(sealed=true))", memory=TWO).equals(expected)
    assert not rows_of("bluffer").equals(expected)


def test_the_users_instance_is_left_alone():
    bot = Greedy()
    plan("not_a_hat", [bot], 4, 0, {}, memory=TWO)
    assert bot.view_memory == "perfect"


@pytest.mark.parametrize(
    ("bot", "own", "given"),
    [
        (Modelless, "own notes", "2 slots, sealed"),
        (Greedy, "perfect", "2 slots, sealed"),
        ("random", "none", "2 slots, sealed"),
        ("perfect", "perfect", "2 slots, sealed"),
        ("amnesiac", "none", "2 slots, sealed"),
        ("bluffer(memory=slots(capacity=1, evict=oldest))", "1 slot (evict=oldest)", "2 slots"),
        ("reader(context=5)", "the latest 5 events", "2 slots, sealed; the latest 5 events"),
    ],
)
def test_each_kind_of_memory_has_its_words(bot, own, given):
    for memory, words in ((None, own), (TWO, given)):
        assert plan("not_a_hat", {"it": bot}, 4, 0, {}, memory=memory).memories_in_words() == {"it": words}


def test_a_network_takes_a_model_only_if_its_observations_fit():
    assert plan("not_a_hat", ["trained"], 4, 0, {}, memory=TWO).view_memories()[0].label == TWO
    with pytest.raises(hatsim.InputError, match=r"the bot 'tracker'.*does not fit"):
        plan("not_a_hat", ["tracker"], 4, 0, {}, memory=TWO)


def test_the_memory_is_stored_shown_and_needed_to_resume(tmp_path):
    def play(memory):
        bots = ["bluffer", "random"]
        return hatsim.tournament("not_a_hat", bots, against="bluffer", memory=memory, games=8, out=tmp_path)

    play(TWO)
    results = hatsim.Results.load(tmp_path)
    expected = {"bluffer": "2 slots", "random": "2 slots, sealed", "bluffer (opponent)": "3 slots"}
    assert results.summary["memories"] == expected
    assert "2 slots, sealed" in str(results)
    assert "2 slots, sealed" in (tmp_path / "report.html").read_text()
    assert results.record(0)["moves"]  # it is compared with the stored rows
    with pytest.raises(hatsim.InputError, match="its memory is"):
        play(None)
    del results.summary["memories"]
    (tmp_path / "summary.json").write_text(json.dumps(results.summary))
    assert hatsim.Results.load(tmp_path).memory_of("random") == "not recorded"


def test_a_study_can_vary_the_memory_of_all():
    grid = {"memory.capacity": [1, 4]}
    study = hatsim.study({"bots": ["bluffer", "random"], "memory": "slots", "games": 8, "grid": grid})
    assert [cell.memory_of("bluffer") for cell in study.cells] == ["1 slot", "4 slots"]
    assert "bluffer: 1 slot | 4 slots" in str(study)


def test_reading_recalled_without_a_model_names_the_line_to_add():
    with pytest.raises(hatsim.BotError, match="Add this line to its class: view_memory = ") as caught:
        rows_of(Modelless)
    assert "recalled = view.gift.recalled" in str(caught.value)


def test_a_bot_may_declare_that_it_has_no_model():
    class Deliberate(Modelless):
        view_memory = "none"

    assert len(rows_of(Deliberate)) == 24 * 4


def test_chunks_without_a_rare_column_gain_it(tmp_path):
    write_chunk(tmp_path, 0, as_parquet(pl.DataFrame({"game": [0]})))
    write_chunk(tmp_path, 1, as_parquet(pl.DataFrame({"game": [1], "probes": [3]})))
    give_all_chunks_the_same_columns(tmp_path)
    assert pl.scan_parquet(chunk_files(tmp_path)).collect()["probes"].to_list() == [0, 3]
