"""Stored caches of a language model's replies. With `budget=0`, no server is called."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import hatsim
from hatsim.prose.replies import own_reasoning
from hatsim_agents.llm import Llm, usage
from hatsim_agents.llm.settings import LlmSettings
from hatsim_agents.llm.store import Store

STORED = Path(__file__).with_name("stored")


def test_the_prompts_of_the_second_release_find_its_replies_in_every_game(tmp_path):
    cache = shutil.copytree(STORED / "llm-0.2.0/cache", tmp_path / "cache")
    given = json.loads((STORED / "llm-0.2.0/given.json").read_bytes())
    for stored in given["games"]:
        options = stored["options"] | ({"referee": 1} if stored["game"] == "hat_game" else {})
        game, rng = hatsim.Game(stored["game"], seed=1, **options), np.random.default_rng(0)
        bots = [Llm(**given["parameters"], cache=cache, budget=0) for _ in range(game.view().players)]
        for _ in range(3):
            game.play(bots[game.to_move].act(game.view(), rng))
        assert game.to_record()["moves"] == stored["record"]["moves"]


def test_a_cache_with_probes_reasoning_and_notepads_opens():
    cache = STORED / "llm-2/cache"
    given = json.loads((STORED / "llm-2/given.json").read_bytes())
    store = Store(LlmSettings(**given["parameters"], cache=cache, budget=0))
    view = hatsim.Game("not_a_hat").view()
    lines = [json.loads(line) for line in (cache / "requests.jsonl").read_text().splitlines()]
    moves = [store.entry(line["key"], view) for line in lines if line["outcome"] == "played"]
    kept = {(own_reasoning(reply), reply.reasoning, reading.notepad) for reply, reading in moves}
    plain_clue = (None, None, None)
    assert kept == {("A thought.", "Hm.", "a note that is too long"), plain_clue}
    totals = usage(cache)[store.player]
    assert totals.requests == len(lines)
    assert totals.probes >= 3


@pytest.mark.filterwarnings("ignore::hatsim.HatsimWarning")
@pytest.mark.parametrize("game", ["not_a_hat", "hats", "hat_game"])
def test_a_run_of_the_third_release_replays_and_resumes_from_its_cache(game, tmp_path, monkeypatch):
    """A reply is found by a hash of its request, so this pins each word of the prompts and the probes."""
    monkeypatch.chdir(shutil.copytree(STORED / "llm-results-2", tmp_path / "copy"))
    given = json.loads(Path("given.json").read_bytes())[game]
    stored = hatsim.Results.load(game)
    rows = stored.rows
    records = [stored.record(number) for number in range(stored.summary["games"])]
    assert [record["moves"] for record in records] == given["moves"]
    shutil.rmtree(Path(game, "rows"))
    bots = {label: spec.replace("llm(", "llm(budget=0, ") for label, spec in given["bots"].items()}
    resumed = hatsim.tournament(game, bots, games=given["games"], out=game, **given["options"])
    assert resumed.rows.select(rows.columns).equals(rows)
