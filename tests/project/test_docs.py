"""The Python samples of the README, the docs and the notebooks run as written, and their links resolve."""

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
SLOW_NOTEBOOKS = {"training_an_agent.ipynb", "learning_to_bluff.ipynb"}
SAMPLE = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(path):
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


def broken_links(page):
    parts = (part for token in tokens_of(page) for part in token.children or ())
    for link in filter(None, (part.attrGet("href") or part.attrGet("src") for part in parts)):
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


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_a_pages_samples_run(page, namespace):
    text = page.read_text(encoding="utf-8")
    for sample in SAMPLE.finditer(text):
        lines_above = "\n" * text.count("\n", 0, sample.start(1))  # a traceback then names the page's line
        exec(compile(lines_above + sample[1], page, "exec"), namespace)


@pytest.mark.parametrize(
    "notebook",
    [pytest.param(path, marks=[pytest.mark.slow] * (path.name in SLOW_NOTEBOOKS)) for path in NOTEBOOKS],
    ids=name_of,
)
@pytest.mark.slow
def test_a_notebook_runs(notebook, namespace):
    for number, cell in enumerate(cells(notebook, "code"), 1):
        exec(compile("".join(cell["source"]), f"{notebook.name}, code cell {number}", "exec"), namespace)


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=name_of)
def test_a_notebook_stores_no_output(notebook):
    assert not any(cell["outputs"] or cell["execution_count"] for cell in cells(notebook, "code"))


@pytest.mark.parametrize("page", PAGES + NOTEBOOKS, ids=name_of)
def test_a_pages_links_resolve(page):
    assert list(broken_links(page)) == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# A `b()`, c\n# D\n# D\n```\n# E\n[code](none.md)\n```\n"
        "[1](#a-b-c) [2](page.md#d-1) [3](https://example.org/x) [4](#e) [5](gone.md#d) ![6](gone.png)"
    )
    assert list(broken_links(page)) == ["#e", "gone.md#d", "gone.png"]
