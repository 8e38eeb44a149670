import random
import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
import xlwt
from xlsxwriter import Workbook

from analysis.tables import Cells, read_by_column, read_columns, read_table
from analysis.tables.numerals import numbers_in
from crawler.errors import UserError
from tests.support.needs import ROOT

ODS = """<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0">
<office:body><office:spreadsheet><table:table table:name="Data">
<table:table-row><table:table-cell><text:p>g</text:p></table:table-cell>
<table:table-cell><text:p>y</text:p></table:table-cell></table:table-row>
<table:table-row table:number-rows-repeated="{repeats}">
<table:table-cell><text:p>a<text:s/>b</text:p></table:table-cell>
<table:table-cell office:value-type="percentage" office:value="0.1234"><text:p>12%</text:p></table:table-cell>
</table:table-row>
<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="16384"/>
</table:table-row>
<table:table-row><table:table-cell table:number-columns-repeated="16383"/>
<table:table-cell><text:p>x</text:p></table:table-cell></table:table-row>
</table:table></office:spreadsheet></office:body></office:document-content>"""


def write_ods(path, repeats=1):
    with ZipFile(path, "w") as archive:
        archive.writestr("content.xml", ODS.format(repeats=repeats))


def write_xlsx(path):
    with Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["g", "y"])
        sheet.write(1, 0, "a b")
        sheet.write(1, 1, 0.1234, book.add_format({"num_format": "0%"}))
        sheet.write(1_048_575, 16_383, "x")


def write_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, column, text in [(0, 0, "g"), (0, 1, "y"), (1, 0, "a b"), (65_535, 255, "x")]:
        sheet.write(row, column, text)
    sheet.write(1, 1, 0.1234, xlwt.easyxf(num_format_str="0%"))
    book.save(path)


@pytest.fixture(params=["xlsx", "xls", "ods"])
def workbook(request, tmp_path):
    """A table of one row, and a stray cell in the sheet's last corner."""
    path = tmp_path / f"table.{request.param}"
    {"xlsx": write_xlsx, "xls": write_xls, "ods": write_ods}[request.param](path)
    return path


def peak_megabytes(path):
    program = (
        "import re, sys, pathlib; from analysis.tables import read_columns;"
        "read_columns(pathlib.Path(sys.argv[1]), ['g', 'y']);"
        r"print(re.search(r'VmHWM:\s*(\d+)', open('/proc/self/status').read())[1])"
    )
    return int(subprocess.check_output([sys.executable, "-c", program, path], cwd=ROOT)) / 1024


def test_a_cell_gives_its_full_value_or_what_it_shows(workbook):
    assert read_columns(workbook, ["g", "y"], ["absent"])[0].cells == ["a b", "0.1234", ""]
    assert next(read_table(workbook, ["g", "y"], shown_in="en").rows).cells[:2] == ["a b", "12%"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.slow
def test_a_stray_cell_costs_no_memory(workbook):
    assert peak_megabytes(workbook) < 150


def test_a_stray_space_adds_no_row():
    rows = read_columns(ROOT / "fixtures/faults/table-stray-cell.xlsx", ["g", "y"])
    assert [row.cells[1] for row in rows] == ["0", "1.5", "3", "4.5", "6", "7.5", "9", "10.5"]


def test_a_workbook_that_unpacks_to_far_more_than_its_size_is_refused(tmp_path):
    with ZipFile(tmp_path / "a.xlsx", "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2**25)
    with pytest.raises(UserError, match="unpacks to 32 MB"):
        read_columns(tmp_path / "a.xlsx", ["g"])
    write_ods(tmp_path / "a.ods", repeats=10**9)
    with pytest.raises(UserError, match="line 2: cells repeat too often"):
        read_columns(tmp_path / "a.ods", ["g"])


@pytest.mark.parametrize("shown_in", [None, "en"])
def test_a_damaged_workbook_is_refused_in_words(workbook, shown_in):
    workbook.write_bytes(workbook.read_bytes()[:700])
    with pytest.raises(UserError, match="cannot be read as a spreadsheet"):
        read_table(workbook, ["g"], shown_in=shown_in)


def test_reading_by_column_gives_the_cells_of_reading_by_row(tmp_path):
    rng = random.Random(7)
    cells = ["", " a ", "'=1", "it's", '"two\nlines"', "7"]
    rows = [",".join(rng.choices(cells, k=rng.randint(0, 3))) for _ in range(350)]
    path = tmp_path / "a.csv"
    path.write_text("\n".join(["A title", "x,y,z", *rows, "x,y,z", *["short"] * 150]))
    by_row = read_columns(path, ["z", "x"], ["absent"])
    for place, column in enumerate(read_by_column(path, ["z", "x"], ["absent"]).values()):
        assert column.texts == [row.cells[place] for row in by_row]
        assert column.lines == [row.line for row in by_row]


def test_plain_numbers_are_read_alike_beside_a_cell_that_is_not_plain():
    rng = random.Random(7)
    plain = ["", "0", "-3", "1.250", "900", "12.5", "1e-05", "007", "123456789012345678"]
    for _ in range(100):
        texts = rng.choices(plain, k=3)
        alone = numbers_in(Cells(texts, [1, 2, 3], ","), "here")
        assert numbers_in(Cells([*texts, "NA"], [1, 2, 3, 4], ","), "here") == [*alone, None]
