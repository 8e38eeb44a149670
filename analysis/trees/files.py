"""A tree as a file: indented text, or a table with one column for each level."""

from itertools import islice
from pathlib import Path

from analysis.tables import has_one_column, is_spreadsheet, is_table_file, read_column, read_rows, read_text
from analysis.tables.safecsv import write_csv
from analysis.trees.outline import Line, is_level_header, parse_tree, tree_from_rows
from analysis.trees.tree import MAX_ITEMS, Tree, TreeError
from crawler.errors import UserError


def read_tree(path: Path) -> Tree:
    """Return the tree in a spreadsheet or a CSV file, or else in a file of indented text. Raises UserError."""
    try:
        if not is_table_file(path):
            return parse_tree(read_text(path))
        rows = list(islice(read_rows(path, is_level_header, shown_in="en"), 2 * MAX_ITEMS + 1))
        if has_one_column(rows):
            return parse_tree(_outline_in_column(path))
        return tree_from_rows([Line(row.line, row.cells) for row in rows])
    except TreeError as error:
        raise UserError(f"{path}: {error}.") from None


def _outline_in_column(path: Path) -> str:
    """Return a table's only column as indented text, with each item on the line that it has in the file."""
    rows = islice(read_column(path, shown_in="en"), MAX_ITEMS + 1)
    items = {row.line: " ".join(row.cell(0).splitlines()) for row in rows}
    return "\n".join(items.get(line, "") for line in range(1, max(items, default=0) + 1))


def write_tree(tree: Tree, path: Path) -> None:
    """Write the tree as a CSV file with one column for each level if `path` ends in .csv, or else as indented text."""
    if is_spreadsheet(path):
        raise UserError(f"{path.name} must end in .txt, or in .csv for a spreadsheet.")
    if path.suffix.lower() != ".csv":
        path.write_text(tree.text, encoding="utf-8")
        return
    # With two columns at least, a reader can tell the header and the separator.
    levels = range(1, max(2, *map(tree.depth, tree.items)) + 1)
    rows = ([tree.labels[item] if level == tree.depth(item) else "" for level in levels] for item in tree.items)
    write_csv(path, [f"Level {level}" for level in levels], rows)
