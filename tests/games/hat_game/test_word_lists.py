"""Word lists as users save them."""

import csv
import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hatsim.games.hat_game.word_lists import MAX_WORDS, clean_words, read_glosses, read_words
from hatsim.util.errors import InputError

WORDS = ("hat", "ice cream", "Café")


@pytest.fixture
def saved(tmp_path):
    def save(text, name="words.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(saved, encoding, newline):
    assert read_words(saved(newline.join(WORDS), "words.txt", encoding)) == WORDS


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "\n hat \n\nice \xa0 cream\nHAT\nCafe\u0301\ncafé\nIce Cream\n---\n",
        "Word\nhat\nice cream\nCafé",
        "Words:\nhat\nice cream\nCafé",
        "word\nhat\nword\nice cream\nCafé",
        "# for the party\nhat\nice cream\nCafé",
        '"hat"\n"ice cream"\n"Café"',
        "hat, ice cream, Café\n",
        "hat;ice cream;Café;",
        "hat,\nice cream,\nCafé,",
        "1. hat\n2. ice cream\n3. Café",
        "- hat\n- ice cream\n- Café",
        "1,hat\n2,ice cream\n3,Café",
        ",0\n0,hat\n1,ice cream\n2,Café",
        "Nr;Begriff\n1;hat\n2;ice cream\n3;Café",
        "level\tword\neasy\that\neasy\tice cream\nhard\tCafé",
        "name,category\nhat,clothes\nice cream,food\nCafé,places",
        "sep=;\nhat;a, b\nice cream;c, d\nCafé;e, f",
        "hat;warm, soft\nice cream;cold, sweet\nCafé;small, busy",
        'word,hint\nhat,"worn on\nthe head"\n,\nice cream,cold\nCafé',
        "Party list,\n\nword,points\nhat,1\nice cream,2\nCafé,3\nTotal,6",
        "Details,,Scores\nword,hint,points\nhat,a,1\nice cream,b,2\nCafé,c,3",
    ],
)
def test_layouts(saved, text, name):
    assert read_words(saved(text, name)) == WORDS


@pytest.mark.parametrize("name", ["words.txt", "words.csv"])
@pytest.mark.parametrize(
    "first",
    [
        "name",
        "card",
        "slip",
        "sword",
        "word search",
        "1984",
        "Monsters, Inc.",
        '"Weird Al" Yankovic',
        "#1 fan",
    ],
)
def test_an_ordinary_first_slip_is_kept(saved, first, name):
    assert read_words(saved("\n".join([first, *WORDS]), name)) == (first, *WORDS)


def test_a_first_row_of_data_is_kept(saved):
    assert read_words(saved("word,a unit of language\nhat,headwear")) == ("word", "hat")
    assert read_words(saved("word,hat,dog")) == ("word", "hat", "dog")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no words"),
        ("word,description\n", "holds no words"),
        ("hat\n\n" + "x" * 101, "line 3: .* limit of 100 characters"),
        ("hat\n" + "x" * 200_000, "line 2: .* too long"),
        ("hat\nd\x1bog\ncat\nowl\nteapot\numbrella\n", "line 2: .* control character"),
        ('hat\n"dog\ncat\n', "line 2: a quotation mark is never closed"),
        ("hat, dog\ncat, owl", "line 1: cannot tell"),
        ("\n".join(f"w{n}" for n in range(5001)), "line 5001: .* limit of 5000"),
        ("hat\n" * (2**18 + 1), "limit of 1 MiB"),
    ],
    ids=range(9),
)
def test_refusals_name_the_file_line_and_cause(saved, text, message):
    with pytest.raises(InputError, match=r"words\.txt.*" + message):
        read_words(saved(text, "words.txt"))


def test_the_limits_themselves_are_allowed():
    assert len(clean_words(f"w{n}" for n in range(MAX_WORDS))) == 5000
    assert clean_words(["e\u0301" * 100]) == ("é" * 100,)


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["hat", 3], "entry 2 .* not text"),
        ([None], "entry 1 .* not text"),
        (["\ud800"], "control character"),
        ("hat", "a list of slips"),
        (map(str, itertools.count()), "limit of 5000"),
        (itertools.repeat("hat"), "entries; shorten"),
    ],
)
def test_bad_entries(entries, message):
    with pytest.raises(InputError, match=message):
        clean_words(entries)


@given(st.lists(st.text(st.characters(exclude_categories=["Cc", "Cs"]), max_size=20)))
def test_cleaning_is_idempotent(entries):
    assert clean_words(clean_words(entries)) == clean_words(entries)


@given(
    st.lists(st.from_regex(r"""[a-cé]([a-c,;"' ]?[a-c]){0,5}""", fullmatch=True), min_size=1, unique=True),
    st.sampled_from(",;\t"),
)
def test_what_a_spreadsheet_writes_is_read_back(tmp_path_factory, slips, separator):
    path = tmp_path_factory.mktemp("list") / "words.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "word"), *enumerate(slips)])
    assert read_words(path) == tuple(slips)


@pytest.mark.parametrize(
    "text",
    [
        'Hat,"warm, soft"\nIce  cream,Cold\nhat,again\ndog,',
        "Hat,warm, soft\nice cream,Cold",
        "word;description\nHat;warm, soft\nice cream;Cold",
        'id,meaning,word,level\n1,"warm, soft",Hat,easy\n2,Cold,ice cream,hard',
    ],
)
def test_glosses(saved, text):
    assert read_glosses(saved(text)) == {"hat": "warm, soft", "ice cream": "Cold"}


@pytest.mark.parametrize("text", ["hat\ndog", "word,level\nhat,1\ndog,2"])
def test_glosses_need_descriptions(saved, text):
    with pytest.raises(InputError, match="holds no descriptions"):
        read_glosses(saved(text))
