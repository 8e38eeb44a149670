"""Tables for `compare`, in the encodings, separators and number formats in which people save them."""

import pytest
from xlsxwriter import Workbook

from analysis.observations.reading import read_observations
from crawler.errors import UserError

CLEAN = [[0.5, "Zürich"], [1250.25, "Zürich"], [3.0, "Bern"]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("rate,site\n0.5,Zürich\n1250.25,Zürich\n3,Bern\n", "utf-8"),
        ("Results, 2026\r\n\r\n RATE ;Site\r\n0,5;Zürich\r\n;\r\n1.250,25;zürich \r\n3;Bern\r\n", "cp1252"),
        ("Site\tRate\nZürich\t0,5\nZürich\t1 250,25\nBern\t3\nBern\tNA\n", "utf-16"),
        ('rate,site,note\n0.5,Zürich,"two\nlines"\n1250.25,"Zürich" ,"Fine" she said\n3,Bern,5" disk\n', "utf-8"),
        ('"rate"\t"site"\n"1"\t0.5\t"Zürich"\n"2"\t1250.25\t"Zürich"\n"5"\t3\t"Bern"\n', "utf-8"),
        ("rate,site\n0.5,Zürich\n1250.25,Zu\u0308rich.\n3,Bern\n", "utf-8"),
        ('sep=,\nrate,site\n"0,5",Zürich\n"1250,25",Zürich\n3,Bern\n', "utf-8-sig"),
    ],
)
def test_a_table_is_read_as_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    table, left_out, notes = read_observations(tmp_path / "a.csv", "rate", ["site"])
    assert table.values.tolist() == CLEAN
    assert left_out == text.count("NA") == len([note for note in notes if "Left out 1 row" in note])


def test_an_excel_table_below_a_title(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Results"], [], ["Rate", "Site"], *CLEAN]):
            sheet.write_row(number, 1, row)
    assert read_observations(tmp_path / "a.xlsx", "rate", ["site"]).table.values.tolist() == CLEAN


def test_three_decimals_are_decimals_where_nothing_puts_them_in_doubt(tmp_path):
    for text in ("rate,site\n1.125,A\n4,A\n", "rate;site\n1.125;A\n4.000;A\n"):
        (tmp_path / "a.csv").write_text(text)
        assert read_observations(tmp_path / "a.csv", "rate", ["site"]).table["rate"].tolist() == [1.125, 4]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"Data": [1.125, "2,5"]}, "1.125 on line 2 and 2,5 on line 3"),
        ({"Pilot": [1, 2, 3], "Main": [4, 5]}, "several sheets: Pilot, Main"),
    ],
)
def test_an_ambiguous_workbook_names_the_cause(tmp_path, sheets, message):
    with Workbook(tmp_path / "a.xlsx") as book:
        for name, rates in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["rate", *rates])
            sheet.write_column(0, 1, ["site", *"A" * len(rates)])
    with pytest.raises(UserError, match=message):
        read_observations(tmp_path / "a.xlsx", "rate", ["site"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rate;site\n1,250;A\n", "line 2: the comma in 1,250"),
        ("rate;site\n900;A\n1.250;A\n", "line 3: the point in 1.250"),
        ("rate;site\n0.5;A\n0,5;A\n", "mixes decimal marks"),
        ("rate,site\n1,A\nfast,B\n", "line 3: expected a number, found fast"),
        ("rate,site\n0,5,A\n", "line 2 has 3 cells"),
        ('rate,site\n1,A\n2,"A\n3,B\n4,B\n', "line 3: .* quotation mark left open"),
        ('rate,site\n1,"A\n2,A\n3,"B"\n4,B\n', "line 2: .* quotation mark left open"),
        ("speed,site\n1,A\n", "no column rate. Line 1 has: speed, site"),
    ],
)
def test_an_ambiguous_table_names_the_row_and_the_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_observations(tmp_path / "a.csv", "rate", ["site"])
