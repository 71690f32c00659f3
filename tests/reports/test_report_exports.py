import csv
import re
from itertools import combinations
from xml.etree import ElementTree

import polars as pl
import pytest
from markdown_it import MarkdownIt
from report_support import LABELS, parse

import hatsim
from hatsim.reports import export_figures, export_tables
from hatsim.reports.formats import as_latex
from hatsim.reports.table import RATING, SHARE, DataTable, EstimateCell, PValue

TABLES = ["standings", "causes", "differences", "ratings", "head_to_head", "figures"]


@pytest.fixture(scope="module")
def awkward():
    return hatsim.tournament(bots=dict.fromkeys(LABELS, "random"), games=88)


def exported(results, folder, kind):
    paths = export_tables(results, folder, kind)
    assert paths == [folder / f"{name}.{kind}" for name in TABLES]
    assert set(folder.iterdir()) == set(paths)
    return dict(zip(TABLES, paths, strict=True))


def test_csv_holds_no_formula_and_loses_no_text(awkward, tmp_path):
    tables = {}
    for name, path in exported(awkward, tmp_path, "csv").items():
        with path.open(encoding="utf-8", newline="") as file:
            tables[name] = list(csv.reader(file))
        assert len(set(map(len, tables[name]))) == 1
        for field in (field for row in tables[name] for field in row):
            assert not field.startswith(("=", "+", "-", "@")) or re.fullmatch(
                r"-\d+\.\d+(e-\d+)?|-\de-\d+", field
            )
    labels = [row[0] for row in tables["standings"][1:]]
    assert [label.removeprefix("'") for label in labels] == awkward.ranking
    assert sum(label.startswith("'") for label in labels) == 4
    assert tables["head_to_head"][0][1::3] == labels


def test_csv_numbers_are_exact(awkward, tmp_path):
    table = pl.read_csv(exported(awkward, tmp_path, "csv")["differences"], infer_schema_length=None)
    expected = []
    for name in ("win_rate", "mean_score"):
        pairs = {}
        for pair in awkward.summary["differences"][name]:
            a, b, value, low, high, p = (
                pair[key] for key in ("first", "second", "value", "low", "high", "p")
            )
            pairs[a, b] = value, low, high, p
            pairs[b, a] = *(None if end is None else -end for end in (value, high, low)), p
        expected += [pairs[both] for both in combinations(awkward.ranking, 2)]
    assert table.select("Difference", "Difference low", "Difference high", "p").rows() == expected
    assert table["Difference"].min() < 0


def test_markdown_renders_labels_as_they_are(awkward, tmp_path):
    markdown, shown = MarkdownIt().enable(["table", "strikethrough"]), [LABELS[a] for a in awkward.ranking]
    pages = {
        name: parse(markdown.render(path.read_text(encoding="utf-8")))
        for name, path in exported(awkward, tmp_path, "md").items()
    }
    for page in pages.values():
        assert {element.tag for element in page.all()} == {"table", "thead", "tbody", "tr", "th", "td", "p"}
    assert pages["head_to_head"].rows[0][1:] == [row[0] for row in pages["standings"].rows[1:]] == shown
    best = awkward.summary["bots"][awkward.ranking[0]]["win_rate"]
    expected = f"{best['value']:.1%} ({100 * best['low']:.1f} to {100 * best['high']:.1f})"
    assert pages["standings"].rows[1][2] == expected


def test_latex_rows_keep_their_columns(awkward, tmp_path):
    for path in exported(awkward, tmp_path, "tex").values():
        _, opening, *lines, _ = path.read_text(encoding="utf-8").splitlines()
        columns = len(re.fullmatch(r"\\begin\{tabular\}\{([lr]+)\}", opening)[1])
        for line in set(lines) - {r"\hline"}:
            bare = re.sub(r"\\[&%$#_{}]|\$([-+<]|\\infty)\$", "", line)
            assert bare.count("&") == columns - 1
            assert bare.count("{") == bare.count("}")
            assert not set(bare) & set("%$#_^~|<>")


def test_latex_spelling():
    rows = [
        ["[a]--$\\_", EstimateCell(0.5, 0.25, 0.75, SHARE), PValue(0)],
        ["*Жук\n", EstimateCell(-3, None, 4, RATING), PValue(None)],
    ]
    assert as_latex(DataTable("t", "Title", "Note.", ["A & B", "5%", "p"], rows)).splitlines()[1:] == [
        r"\begin{tabular}{lrr}",
        r"\hline",
        r"A \& B & 5\% & p \\",
        r"\hline",
        r"{[}a{]}-{}-\$\textbackslash{}\_ & 50.0\% & $<$0.001 \\",
        r" & {\scriptsize 25.0 to 75.0} &  \\[2pt]",
        r"{*}Жук\textbackslash{}n & $-$3 & -- \\",
        r" & {\scriptsize $-$$\infty$ to 4} &  \\[2pt]",
        r"\hline",
        r"\end{tabular}",
    ]


@pytest.mark.slow
def test_svg_is_well_formed_whatever_the_labels(awkward, tmp_path):
    paths = export_figures(awkward, tmp_path, "svg")
    assert paths == [tmp_path / f"{name}.svg" for name in awkward.plot_names]
    for path in paths:
        tags = {element.tag.rpartition("}")[2] for element in ElementTree.parse(path).iter()}
        assert "svg" in tags
        assert not tags & {"script", "img"}


@pytest.mark.parametrize(("kind", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
@pytest.mark.slow
def test_figures_come_out_the_same_each_time(kind, start, tmp_path):
    results = hatsim.tournament(bots=["random"], games=8)
    first, second = ([p.read_bytes() for p in export_figures(results, tmp_path / n, kind)] for n in "ab")
    assert first == second
    assert [data[: len(start)] for data in first] == [start] * len(results.plot_names)
    assert not any(b"/Type3" in data for data in first)


@pytest.mark.parametrize(("export", "kind"), [(export_figures, "csv"), (export_tables, "../x")])
def test_an_unknown_kind_writes_nothing(awkward, export, kind, tmp_path):
    with pytest.raises(hatsim.InputError, match="Choose from"):
        export(awkward, tmp_path / "new", kind)
    assert not list(tmp_path.iterdir())


def test_a_file_in_place_of_the_folder(awkward, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(hatsim.InputError, match="cannot write to"):
        export_tables(awkward, tmp_path / "taken", "csv")
