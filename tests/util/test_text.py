"""Turning a file's bytes into text."""

import pytest

from hatsim.util.errors import InputError
from hatsim.util.text import read_text


def read(folder, data):
    (folder / "words.txt").write_bytes(data)
    return read_text(folder / "words.txt", max_bytes=2**20)


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
@pytest.mark.parametrize(
    "text",
    [
        "",
        "hat\n",
        "naïve\nfaçade\n",
        "Straße\nÄpfel\nÖl\nüber\n",
        "ação\ncoração\npão\n\n",
        '{"game": "hats", "players": ["Zoë", "José"]}',
        "hat\nice cream\n" * 5000 + "café\n",
    ],
    ids=lambda text: ascii(text[:12]),
)
@pytest.mark.lowest
def test_western_text_reads_the_same_in_each_encoding(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["шляпа для кошки", "猫\n犬\n帽子\n", "🎩\n🎉🎉\nhat\n"], ids=ascii)
def test_unicode_holds_any_script(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1251", "кошка собака шляпа"),
        ("koi8-r", "кошка собака шляпа дом машина"),
        ("cp1253", "γάτα σκύλος καπέλο"),
        ("cp1250", "żółw łódź książka gęś"),
    ],
)
def test_another_code_page_is_refused_with_the_remedy(tmp_path, encoding, words):
    with pytest.raises(InputError, match=r"words\.txt.*save it as UTF-8"):
        read(tmp_path, "\r\n".join(words.split()).encode(encoding))
