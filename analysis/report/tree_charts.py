"""Charts of a tree test, as SVG."""

from collections.abc import Mapping, Sequence

from analysis.report import axes
from analysis.report.look import ACCENT, AMBER, FAINT, INK, SOFT, STRIPE, wrapped
from analysis.report.plot import Plot, add_legend, add_plot
from analysis.report.svg import WIDTH, Area, Paint, Pen, Picture, cut_to
from analysis.trees.attempts import RESULTS, TreeQuestion
from analysis.trees.figures import Figures, Flow

MAX_ROWS = 24
_ROW = 14.5
_TREE_WIDTH = 238  # to the left of its bars
_LABEL_LETTERS = 44  # on a line
_BAR_ROW = 26  # with a label of two lines
_TALL_BAR_ROW = 38  # of three
_MAX_TALL_ROWS = 12  # More would be shrunk to fit a printed page.
_INDENT = 12
_COUNTS_WIDTH = 34  # to their right
_BOLD = 1.13  # how much wider bold text is
_RED = "#8c1d18"
_EDGE = Pen("white", 0.5)
# Lightness and hatching tell the parts apart in grey print too.
_RESULT_PAINTS = {
    "direct success": Paint(ACCENT, _EDGE),
    "indirect success": Paint("#8fc1e3", _EDGE),
    "direct failure": Paint(_RED, _EDGE, "rising"),
    "indirect failure": Paint("#e8a9a0", _EDGE, "rising"),
    "direct skip": Paint(SOFT, _EDGE, "dotted"),
    "indirect skip": Paint(FAINT, _EDGE, "dotted"),
}
_FLOW_PAINTS = {
    "Ended further in": Paint("#c3d3df", _EDGE),
    "Chose it, rightly": Paint(ACCENT, _EDGE),
    "Chose it, wrongly": Paint(_RED, _EDGE),
    "Skipped here": Paint(SOFT, _EDGE, "dotted"),
    "Turned back": Paint(AMBER, _EDGE, "rising"),
}


def row_label(question: str, tree: str, rows: int) -> str:
    """Return a question's words for a `results_chart` of so many `rows`, above the `tree`'s title if that is given."""
    is_crowded = tree and rows > _MAX_TALL_ROWS
    words = wrapped(question, _LABEL_LETTERS, lines=1 if is_crowded else 2)
    return f"{words}\n{wrapped(f'on {tree}', _LABEL_LETTERS, lines=1)}" if tree else words


def results_chart(labels: Sequence[str], questions: Sequence[Figures]) -> str:
    """Draw how each question's attempts ended, with the interval of its share of successes."""
    picture = Picture()
    add_legend(picture, [(result.capitalize(), paint) for result, paint in _RESULT_PAINTS.items()])
    row_height = _TALL_BAR_ROW if any(label.count("\n") > 1 for label in labels) else _BAR_ROW
    plot = add_plot(picture, axes.shares("Share of those asked"), axes.rows(labels), 5 + row_height * len(questions))
    plot.stacks([{result: found.results[result].share for result in RESULTS} for found in questions], _RESULT_PAINTS)
    for row, found in enumerate(questions):
        plot.line([(found.success.low, row + 0.44), (found.success.high, row + 0.44)], Pen(INK, 1.2))
    return picture.svg()


def drawn_items(question: TreeQuestion, flows: Mapping[int, Flow]) -> list[int]:
    """Return the items to draw, in the tree's order: the ways to the answers, and then those that most people opened.

    Nobody opens an item without its parent, so the parent of a drawn item is drawn too.
    """

    def rank(item: int) -> tuple[bool, int, int]:
        return item not in question.on_course, -sum(flows[item]), question.tree.depth(item)

    return sorted(sorted(flows, key=rank)[: max(MAX_ROWS, min(len(question.on_course), MAX_ROWS) + 8)])


def _flow_parts(flow: Flow, is_answer: bool) -> dict[str, float]:
    return {
        "Ended further in": flow.stayed_below,
        "Chose it, rightly" if is_answer else "Chose it, wrongly": flow.chose,
        "Skipped here": flow.skipped,
        "Turned back": flow.turned_back,
    }


def _draw_tree(bars: Plot, question: TreeQuestion, items: Sequence[int]) -> None:
    """Draw the items' labels and the lines to their parents, to the left of their `bars`."""
    picture = bars.picture
    tree = question.tree
    middles = {item: bars.y(row) for row, item in enumerate(items)}
    depths = {item: tree.depth(item) - tree.depth(tree.start) for item in items}
    indent = min(_INDENT, _TREE_WIDTH / 2 / max(*depths.values(), 1))
    for item in items[1::2]:  # A stripe leads the eye from the label to its bar.
        picture.box(Area(0, middles[item] - _ROW / 2, _TREE_WIDTH, _ROW), Paint(STRIPE))
    for item, middle in middles.items():
        is_right = item in question.on_course
        left = 4 + indent * depths[item]
        if item != tree.start:
            stem = left - indent + 3.5
            corner = [(stem, middles[tree.parents[item]] + 0.45 * _ROW), (stem, middle), (left - 2, middle)]
            picture.line(corner, Pen(ACCENT, 1.3) if is_right else Pen(SOFT, 0.5))
        room = _TREE_WIDTH - left - 12
        label = cut_to(tree.labels[item] or "The top", room / _BOLD if is_right else room, 8)
        if item in question.answers:
            label += " ✓"
        picture.text((left, middle), label, size=8, colour=ACCENT if is_right else INK, is_bold=is_right)


def tree_picture(question: TreeQuestion, flows: Mapping[int, Flow]) -> str:
    """Draw the part of the tree that people opened, and beside each item what became of them."""
    items = drawn_items(question, flows)
    picture = Picture()
    add_legend(picture, _FLOW_PAINTS.items(), size=8)
    area = Area(_TREE_WIDTH, picture.height + 4, WIDTH - _TREE_WIDTH - _COUNTS_WIDTH, _ROW * len(items))
    people = axes.numbers(0, max(len(question.attempts), 1), "People who opened the item", are_whole=True)
    bars = Plot(picture, area, people, axes.bare_rows(len(items)))
    _draw_tree(bars, question, items)
    bars.stacks([_flow_parts(flows[item], item in question.answers) for item in items], _FLOW_PAINTS)
    for row, item in enumerate(items):
        opened = sum(flows[item])
        picture.text((bars.x(opened) + 3, bars.y(row)), f"{opened:,}", size=7.5)
    bars.draw_axis_up()
    bars.draw_axis_across()
    return picture.svg()
