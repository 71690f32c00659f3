"""A run's decisions as data."""

from typing import ClassVar

import numpy as np
import polars as pl
import pytest
from training_support import SHORT_WORDS, random_policy, saved

import hatsim


class Spy:
    seen: ClassVar[list] = []
    repeatable = False

    def __init__(self, memory):
        self.view_memory = memory

    def act(self, view, rng):
        action = int(rng.choice(view.legal_actions[-6:]))
        recalled = view.gift.recalled if view.game == "not_a_hat" else None
        Spy.seen.append((view.observation().tolist(), view.action_mask.tolist(), action, recalled))
        return action


@pytest.mark.parametrize(
    ("game", "memory"), [("not_a_hat", "decay(sealed=false)"), ("not_a_hat", "slots"), ("hats", "slots")]
)
def test_rows_hold_exactly_what_the_bot_saw_and_chose(game, memory, monkeypatch):
    monkeypatch.setattr(Spy, "seen", [])
    monkeypatch.setattr("hatsim.tournaments.run.notes_warning", lambda *_: None)  # it would call the spy too
    results = hatsim.tournament(game, {"spy": Spy(memory), "other": "bluffer"}, games=8, players=4)
    seen, decisions = [row[:3] for row in Spy.seen], results.decisions()
    assert decisions.filter(bot="spy").select("observation", "action_mask", "action").rows() == seen
    assert len(decisions) == results.rows.filter(seat=0)["moves"].sum()
    outcomes = decisions.select("game", "seat", "bot", "win", "score").unique()
    assert outcomes.join(results.rows.cast(outcomes.schema), on=outcomes.columns, how="anti").is_empty()


@pytest.mark.parametrize("bot", ["careful(capacity=2)", "careful(memory=slots(capacity=2, sealed=true))"])
def test_a_claim_is_sincere_exactly_when_its_giver_recalled_the_card(bot):
    results = hatsim.tournament(bots=[bot, "random"], games=20)
    claims = results.claims()
    own = claims.filter(giver_bot=bot)
    sincere, guessed = own.filter(intent="sincere"), own.filter(intent="guess")
    assert (sincere["claim"] == sincere["giver_recalled"]).all()
    assert guessed["giver_recalled"].null_count() > 0.8 * len(guessed) > 0  # the rest are in sight elsewhere
    assert own.filter(age=0)["is_true"].all()
    assert claims["giver_has_model"].to_list() == (claims["giver_bot"] == bot).to_list()
    answered = claims.filter(pl.col("receiver_recalled") == pl.col("truth"), receiver_bot=bot)
    assert answered["accepted"].to_list() == answered["is_true"].to_list() != []
    rows = results.decisions(encoding="ids").filter(pl.col("move") % 2 == 1)
    columns = ["game", "move", "is_true", "accepted", "age", "intent"]
    if "sealed" not in bot:  # a sealed row has its view's names, and a claim the record's
        columns += ["claim", "truth"]
    assert rows.select(columns).rows() == claims.select(columns).rows()
    assert rows.filter(bot=bot)["recall"].list.len().max() == 2


def test_a_cards_age_counts_the_passes_since_it_was_shown():
    results = hatsim.tournament(bots=["bluffer"], games=4)
    for game in range(4):
        record, shown, ages = results.record(game), {}, []
        for made in range(0, len(record["moves"]), 2):
            start = {key: record[key] for key in ("format", "game", "options", "draws")}
            view = hatsim.Game.from_record(start | {"moves": record["moves"][:made]}).view()
            if view.events[-1].kind in ("draw", "turn"):
                shown[view.gift.id] = view.passes
            ages.append(view.passes - shown[view.gift.id])
        assert results.claims([game])["age"].to_list() == ages


def test_a_policy_has_its_own_encoding_and_relative_actions(tmp_path):
    spec = saved(tmp_path, random_policy(memory="slots", actions="relative", history=0))
    rows = hatsim.tournament(bots=[spec, "bluffer"], games=8).decisions().filter(bot=spec)
    size = hatsim.env(memory="slots", history=0).observation_space("player_0")["observation"].shape[0]
    assert np.array(rows["observation"].to_list()).shape[1] == size
    masks = np.array(rows["action_mask"].to_list())
    assert masks.shape[1] == 15
    assert masks[np.arange(len(rows)), rows["action"]].all()
    pointed = rows.filter(pl.col("action").is_in([11, 12]))
    assert pointed["claim"].to_list() == pointed["recalled"].to_list() != []


def test_free_text_has_no_action_number():
    class Talker:
        def act(self, view, rng):
            return "clue xyzzy" if view.slip and view.phase == 1 else int(rng.choice(view.legal_actions))

    rows = hatsim.tournament("hat_game", [Talker], games=1, **SHORT_WORDS).decisions([0])
    assert rows["action"].is_null().to_list() == (rows["played"] == "clue xyzzy").to_list()
    assert 0 < rows["action"].null_count() < len(rows)


@pytest.mark.slow
def test_the_command_streams_them_in_bounded_files(run, monkeypatch):
    results = hatsim.tournament(bots=["bluffer", "random"], games=12, out="out")
    monkeypatch.setattr("hatsim.tournaments.decisions.FRAME_BYTES", 10**6)
    assert run("report", "out", "--decisions")[0] == 0
    assert len(list(results.folder.glob("decisions/*.parquet"))) > 2
    assert pl.read_parquet("out/decisions/*.parquet").equals(results.decisions())
    results.save_decisions("out/decisions", [3])
    assert pl.read_parquet("out/decisions/*.parquet")["game"].unique().to_list() == [3]
    monkeypatch.setattr("hatsim.util.sizes.machine_bytes", lambda: 10**6)
    with pytest.raises(hatsim.InputError, match="use save_decisions"):
        results.decisions()


def test_a_bare_number_of_games_is_ambiguous():
    with pytest.raises(hatsim.InputError, match=r"\[3\] or range\(3\)"):
        hatsim.tournament(bots=["bluffer"], games=4).decisions(3)


MIXED = ["bluffer(memory=slots(capacity=2, sealed=true))", "careful", "random"]


@pytest.mark.parametrize(("game", "bots"), [("not_a_hat", MIXED), ("hats", ["bluffer", "random"])])
def test_the_compiled_loop_notes_what_the_python_loop_does(game, bots, monkeypatch):
    results = hatsim.tournament(game, bots, games=12, players=3)
    compiled = results.decisions([7, 2, 2, 11])
    monkeypatch.setattr("hatsim.tournaments.notebook.SNAPSHOT_BYTES", 50_000)  # room for a few moves
    assert results.decisions([7, 2, 2, 11]).equals(compiled)
    monkeypatch.setattr("hatsim.tournaments.rerun.runs_compiled", lambda _: False)
    from_python = results.decisions([7, 2, 2, 11])
    assert from_python.schema == compiled.schema
    assert from_python.equals(compiled)
    assert compiled["recall"].list.len().max() > 0


def test_a_sealed_row_is_in_the_names_of_its_observation():
    rows = hatsim.tournament(bots=MIXED[:1], games=8).decisions(encoding="ids")
    view = hatsim.Game("not_a_hat").view()
    layout = hatsim.env(memory="slots(capacity=2)", encoding="ids").observation_layout
    for row in rows.iter_rows(named=True):
        heard = int(row["observation"][layout["claim"]][0])
        gift = int(row["observation"][layout["recalled"]][-1])
        assert row["recalled"] == (view.objects[gift - 1] if gift else None)
        assert row["is_true"] == (row["claim"] == row["truth"])
        if heard:
            assert row["claim"] == view.objects[heard - 1]
        else:
            assert row["played"].startswith(f"claim {row['claim']} ")


def test_tensors_are_arrays_unless_their_lengths_differ(monkeypatch):
    assert hatsim.tournament(bots=["bluffer"], games=4).decisions()["observation"].dtype == pl.Array
    monkeypatch.setattr("hatsim.tournaments.decisions.FRAME_BYTES", 1)  # a frame for each game
    results = hatsim.tournament(bots=MIXED[:2], against="random", games=8)
    assert results.decisions(encoding="ids")["observation"].dtype == pl.List
