import openpyxl
import pytest

from analysis.trees.files import read_tree, write_tree
from analysis.trees.outline import parse_tree
from crawler.errors import UserError
from tests.support.needs import reference

TREE = parse_tree("Müll und mehr\n  Glas, Dosen\n    2024\n  =Papier\nParken\n  Glas, Dosen\n")


@pytest.mark.parametrize("name", ["tree.txt", "tree.csv"])
@pytest.mark.parametrize("tree", [TREE, parse_tree("Only one level\nBut, with spaces\n")])
def test_a_written_tree_reads_back(tmp_path, name, tree):
    write_tree(tree, tmp_path / name)
    assert read_tree(tmp_path / name) == tree


@pytest.mark.parametrize(
    "text",
    [
        "Ebene 1;Ebene 2;Ebene 3\nMüll und mehr;;\n;Glas, Dosen;\n;;2024\n;=Papier;\nParken;;\n;Glas, Dosen;\n",
        "Our menu;;\n1;2;3\nMüll und mehr;Glas, Dosen;2024\n;=Papier;\nParken;Glas, Dosen;\n",
        "Müll und mehr;Glas, Dosen;2024\nMüll und mehr;=Papier;\nParken;Glas, Dosen;\n",
    ],
)
def test_tables_as_a_german_excel_saves_them(tmp_path, text):
    (tmp_path / "tree.csv").write_text(text, encoding="cp1252", newline="\r\n")
    assert read_tree(tmp_path / "tree.csv") == TREE


@pytest.mark.parametrize(
    ("written", "label"),
    [("  Bulky items", "Bulky items"), ('"  Glass, tins"', "Glass, tins"), ('"  The ""blue"" bin"', 'The "blue" bin')],
)
def test_a_table_of_one_column_keeps_its_labels_and_their_indents(tmp_path, written, label):
    (tmp_path / "tree.csv").write_text(f"Bins and recycling\n{written}\nParking\n")
    assert read_tree(tmp_path / "tree.csv").text == f"Bins and recycling\n  {label}\nParking\n"


@pytest.mark.slow
def test_a_workbook_of_one_column_keeps_its_indents(tmp_path):
    book = openpyxl.Workbook()
    for line in TREE.text.splitlines():
        book.active.append([line])
    book.save(tmp_path / "tree.xlsx")
    assert read_tree(tmp_path / "tree.xlsx") == TREE


@pytest.mark.slow
def test_a_workbook_with_a_margin_and_a_number(tmp_path):
    book = openpyxl.Workbook()
    for row in ([], [None, "Years"], [None, None, 2024], [None, "Parking"]):
        book.active.append(row)
    book.save(tmp_path / "tree.xlsx")
    assert read_tree(tmp_path / "tree.xlsx").text == "Years\n  2024\nParking\n"


def test_a_mistake_names_the_file_and_the_line(tmp_path):
    (tmp_path / "tree.csv").write_text("1,2,3\nA,,\n,,B\n")
    with pytest.raises(UserError, match=r"tree.csv: “B”, on line 3, has no parent"):
        read_tree(tmp_path / "tree.csv")


def test_the_real_tree():
    assert len(read_tree(reference("treetest/tree.csv"))) == 332
