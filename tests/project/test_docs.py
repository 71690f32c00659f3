"""The Python samples of the README and the docs run as written. Their links resolve, as do the notebooks'."""

import json
import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from matplotlib import pyplot

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
INDEX = ROOT / "docs/README.md"
TUTORIAL = ROOT / "docs/tutorial.md"  # test_tutorial.py runs it, with its shell commands
SAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(path):
    if path == INDEX:
        return "index"  # the project's README has the same name
    return path.relative_to(ROOT).as_posix().removeprefix("docs/").removeprefix("notebooks/")


def cells(notebook, kind):
    return [cell for cell in json.loads(notebook.read_bytes())["cells"] if cell["cell_type"] == kind]


def tokens_of(page):
    if page.suffix == ".ipynb":
        text = "\n\n".join("".join(cell["source"]) for cell in cells(page, "markdown"))
    else:
        text = page.read_text(encoding="utf-8")
    return MarkdownIt().enable("table").parse(text)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    names = Counter(
        re.sub(r"[^\w -]", "", "".join(part.content for part in inline.children).lower()).replace(" ", "-")
        for opening, inline in pairwise(tokens_of(page))
        if opening.type == "heading_open"
    )
    return {f"{name}-{n}" if n else name for name, count in names.items() for n in range(count)}


def links_of(page):
    parts = (part for token in tokens_of(page) for part in token.children or ())
    return filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts))


def broken_links(page):
    for link in links_of(page):
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = page.parent / unquote(url.path) if url.path else page
        has_anchor = url.fragment and target.suffix == ".md"
        if not target.exists() or (has_anchor and unquote(url.fragment) not in anchors_of(target)):
            yield link


@pytest.fixture
def namespace(tmp_path, monkeypatch):
    """The globals of a script that runs in an empty folder."""
    script = ModuleType("sample")
    monkeypatch.setitem(sys.modules, script.__name__, script)  # so that its classes can be pickled
    monkeypatch.chdir(tmp_path)
    yield vars(script)
    pyplot.close("all")


@pytest.mark.parametrize("page", [page for page in PAGES if page != TUTORIAL], ids=name_of)
def test_a_pages_samples_run(page, namespace):
    text = page.read_text(encoding="utf-8")
    for sample in SAMPLE.finditer(text):
        lines_above = "\n" * text.count("\n", 0, sample.start(1))  # a traceback then names the page's line
        exec(compile(lines_above + sample[1], page, "exec"), namespace)


@pytest.mark.parametrize(
    "page", [*PAGES, *NOTEBOOKS, ROOT / "notebooks/README.md", ROOT / "CHANGELOG.md"], ids=name_of
)
def test_a_pages_links_resolve(page):
    assert list(broken_links(page)) == []


def test_the_index_lists_every_page():
    listed = {INDEX.parent / link for link in links_of(INDEX)}
    assert set(ROOT.glob("docs/**/*.md")) - listed == {INDEX}


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `b()`, c\n# D\n# D\n```\n# E\n[code](none.md)\n```\n"
        "[1](#a-b-c) [2](page.md#d-1) [3](https://example.org/x) [4](#e) [5](gone.md#d) ![6](gone.png)"
    )
    assert list(broken_links(page)) == ["#e", "gone.md#d", "gone.png"]
