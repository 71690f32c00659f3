import json
from pathlib import Path

import pytest
from support import hat_record
from viewer_support import films_in, travelling_name


def saved(*records, name="games.txt"):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def test_it_writes_one_page_for_all_records(run):
    file = saved(travelling_name(), hat_record())
    assert run("replay", file, "--html", "page.html") == (0, "Wrote page.html\n", "")
    assert [len(replay.steps) for replay in films_in(Path("page.html").read_text("utf-8"))] == [9, 1]


def test_with_json_the_output_stays_json(run):
    status, output, errors = run("replay", saved(travelling_name()), "--html", "page.html", "--json")
    assert (status, json.loads(output)["scores"], errors) == (0, [0, 1, 0], "Wrote page.html\n")


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ("games.txt", "would overwrite"),
        ("link.html", "would overwrite"),
        ("other.json", "named like a file of records"),
        (".", "is a folder"),
        ("games.txt/page.html", "cannot write"),
    ],
)
def test_records_are_never_overwritten(run, page, reason):
    file = saved(travelling_name())
    saved(hat_record(), name="other.json")
    Path("link.html").symlink_to(file)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, errors = run("replay", file, "--html", page)
    assert status == 1
    assert reason in errors
    assert before == {path: path.read_bytes() for path in Path().iterdir()}


def test_an_illegal_record_gives_no_page(run):
    status, _, errors = run("replay", saved(hat_record(), hat_record(["accept"])), "--html", "page.html")
    assert status == 1
    assert "record 2 (line 2): move 1" in errors
    assert not Path("page.html").exists()


def test_a_wrong_stored_result_is_reported_and_can_be_watched(run):
    status, _, errors = run(
        "replay", saved(travelling_name(result={"scores": [9, 9, 9]})), "--html", "p.html"
    )
    assert status == 1
    assert "the stored result" in errors
    assert Path("p.html").exists()
