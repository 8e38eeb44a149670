import csv
import io
import re
import subprocess
import sys

import pytest
from python_calamine import CalamineWorkbook
from selectolax.lexbor import LexborHTMLParser

from analysis.report import build_report
from tests.support.datasets import HOSTILE, dataset
from tests.support.reports import text_of

pytestmark = pytest.mark.slow  # Each test draws every chart of a report.


@pytest.mark.parametrize(
    ("shape", "sentence"),
    [
        ({"per_cell": 0}, "There is no data yet, so nothing can be tested."),
        (
            {"per_cell": 1},
            "4 of 4 Welch tests cannot be computed: each needs two values in both cells, and some spread in one.",
        ),
        (
            {"sites": ["fast"], "treatments": ["site"]},
            "Only one cell has data, so there is nothing to compare it with.",
        ),
        ({"noise": 0}, "No cell has any spread, so Tukey's test and the ANOVA cannot be computed."),
        ({"crawled": False}, "Fast has no crawl, so its structure and paths are not measured."),
    ],
    ids=["nobody", "one in a cell", "one cell", "no spread", "no crawl"],
)
def test_a_thin_study_gets_a_report_that_says_what_it_lacks(shape, sentence):
    data = dataset(**({"sites": ["fast", "slow"]} | shape))
    text = text_of(build_report(data).html())
    assert sentence in text
    assert "Methods" in text
    assert not re.search(r"\b(nan|inf|None|NaN)\b|<NA>", text)


def test_the_report_is_self_contained_and_text_stays_text(tmp_path):
    report = build_report(dataset(["fast", "slow"]))
    tree = LexborHTMLParser(report.html())
    targets = [node.attributes.get("href") or node.attributes.get("src") or "#" for node in tree.css("[href], [src]")]
    assert all(target.startswith(("#", "data:")) for target in targets) and not tree.css("img, main script")
    assert HOSTILE in tree.text() and len(tree.css("figure")) == len(tree.css("figure + .table")) > 4
    assert all("Simulated data" in node.text() for node in tree.css("figure, .table"))
    report.write_parts(tmp_path)
    (name,) = [path.stem for path in tmp_path.glob("*anything*.csv")]
    rows = csv.reader(io.StringIO((tmp_path / f"{name}.csv").read_text("utf-8-sig")))
    assert any(f"'{HOSTILE}" in row for row in rows)
    assert r"\textbackslash{}input\{x\}" in (tmp_path / f"{name}.tex").read_text()
    workbook = CalamineWorkbook.from_path(tmp_path / "tables.xlsx")
    assert HOSTILE in workbook.get_sheet_by_name(name[:31], load_merged_cells=False).to_python()[3]
    assert len(list(tmp_path.glob("*.svg"))) == len(tree.css("figure"))


def test_the_sections_load_no_slow_library_that_they_can_do_without():
    code = "import sys, analysis.report.contents; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "analysis.report.contents" in loaded and not {"numba", "matplotlib", "networkx"} & set(loaded)
