import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatsim import InputError
from hatsim.util.specs import Spec, parse_spec


@pytest.mark.parametrize(
    ("text", "name", "arguments"),
    [
        (" random ", "random", {}),
        ("a(x=1, y=-2.5e1, z=word, on=true,)", "a", {"x": 1, "y": -25.0, "z": "word", "on": True}),
        (
            """a(path="runs/a, (b)", items=[1, 'x', []])""",
            "a",
            {"path": "runs/a, (b)", "items": [1, "x", []]},
        ),
        ("bluffer(memory = decay( d=0.5 ))", "bluffer", {"memory": "decay(d=0.5)"}),
        ("my.module:MyBot(depth=2)", "my.module:MyBot", {"depth": 2}),
        (r"C:\my bots\bot.py:MyBot(url='a:b')", r"C:\my bots\bot.py:MyBot", {"url": "a:b"}),
        ("runs/lr=0.1/bot.py:MyBot(x=1)", "runs/lr=0.1/bot.py:MyBot", {"x": 1}),
        ("a(memory=mine.py:Mine)", "a", {"memory": "mine.py:Mine"}),
        ('"runs (lr=1)/bot.py:MyBot"(x=1)', "runs (lr=1)/bot.py:MyBot", {"x": 1}),
        ('a(path="Bo\'s ""best""", empty="")', "a", {"path": 'Bo\'s "best"', "empty": ""}),
    ],
)
def test_parsing(text, name, arguments):
    spec = parse_spec(text)
    assert (spec.name, spec.arguments) == (name, arguments)
    assert parse_spec(str(spec)) == spec


@given(st.text("ab /\\:.,=()[]'\"", max_size=12))
def test_any_path_survives_being_written_as_a_spec(folder):
    spec = Spec(f"/{folder}/bot.py:MyBot", {"path": folder, "others": [folder, folder]})
    assert parse_spec(str(spec)) == spec


@pytest.mark.parametrize(
    "text", ["", "a(", "a(3)", "a(x=)", "a(x=1 y=2)", "a(x=1, x=2)", "a()b", "a(x='y)", "a(x=print('ran'))"]
)
def test_what_is_no_spec_is_refused(text):
    with pytest.raises(InputError, match="spec"):
        parse_spec(text)


@pytest.mark.parametrize("text", ["a(x=" * 500 + "1" + ")" * 500, "a(x=" + "[" * 2000, "a" * 10**6], ids=len)
def test_limits_are_stated(text):
    with pytest.raises(InputError, match=r"limit of \d+"):
        parse_spec(text)


@pytest.mark.parametrize("path", ["my bot.py", "entries (2)/Ada's bot.PY"])
def test_a_bare_file_may_have_spaces_and_brackets_in_its_path(path):
    spec = parse_spec(path)
    assert (spec.name, spec.arguments) == (path, {})
    assert parse_spec(str(spec)) == spec
