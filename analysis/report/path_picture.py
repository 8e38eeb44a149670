"""The paths that people took for one question on one site, against the usual way to the answer."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise, product
from typing import NamedTuple

from analysis.paths.measures import Move
from analysis.report.look import ACCENT, AMBER, INK, SOFT, wrapped
from analysis.report.svg import WIDTH, Area, Paint, Pen, Picture, Point
from analysis.results.paths import Paths
from analysis.words import counted

_MIN_COLUMNS = 3
_MAX_COLUMNS = 6
_MAX_ROWS = 4
_ROW = 47
_BOX_HEIGHT = 39
_HEADING = 18
_ARC = 16  # the room above the top row for arrows that skip a column
_SIDE = 6  # the room on the right for arrows that rejoin the top row
_LETTER = 4.4
_ARROWHEAD = (0, -7 - 3.5j, -7 + 3.5j)  # its corners, when it points to the right
_ON_PATH_FILL = "#e7f1f8"
_KINDS = {True: "on course", False: "wrong turn", None: "not judged"}
_COLOURS = {"shortest": ACCENT, "on course": ACCENT, "wrong turn": AMBER, "not judged": SOFT}


class Drawn(NamedTuple):
    """The paths on one site, under a `title`. `title_of` gives the words for a page's address."""

    title: str
    paths: Paths
    title_of: Callable[[str], str]


class DrawnMove(NamedTuple):
    """An arrow: how many people made the move, and its kind, which is shortest or else the crawl's verdict."""

    people: int
    kind: str


def _layers(paths: Paths) -> list[list[str]]:
    """Columns follow the usual way. Beside each of its pages stand the pages that people chose instead."""
    spine = paths.usual or [page for page, _ in paths.visits.most_common(1)]
    if len(spine) > _MAX_COLUMNS:
        spine = spine[: _MAX_COLUMNS - 1] + spine[-1:]
    layers = [[page] for page in spine] + [[] for _ in range(_MIN_COLUMNS - len(spine))]
    placed = set(spine)
    for before, layer in pairwise(layers):
        for move, _ in paths.moves.most_common():
            if move.source in before and move.page not in placed and len(layer) < _MAX_ROWS:
                layer.append(move.page)
                placed.add(move.page)
    return [layer for layer in layers if layer]


def _kind(paths: Paths, move: Move) -> str:
    if move in pairwise(paths.shortest):
        return "shortest"
    return _KINDS[paths.verdicts.get(move)]


def drawn_moves(paths: Paths) -> dict[Move, DrawnMove]:
    """Return the moves between the drawn pages, in the order of the pages that they leave."""
    layers = _layers(paths)
    onward = [move for before, layer in pairwise(layers) for move in product(before, layer)]
    rejoining = [(page, layer[0]) for layer in layers[1:] for page in layer[1:]]
    skipping = list(combinations([layer[0] for layer in layers], 2))
    pages = [page for layer in layers for page in layer]
    moves = sorted(map(Move._make, onward + rejoining + skipping), key=lambda move: pages.index(move.source))
    drawn = {move: DrawnMove(paths.moves[move], _kind(paths, move)) for move in moves}
    return {move: arrow for move, arrow in drawn.items() if arrow.people or arrow.kind == "shortest"}


def _draw_page(picture: Picture, drawn: Drawn, page: str, box: Area, letters: int) -> None:
    paths = drawn.paths
    ink = INK
    if page in paths.goal.answers:
        paint = Paint(ACCENT, Pen(ACCENT))
        ink = "white"
    elif page in paths.usual:
        paint = Paint(_ON_PATH_FILL, Pen(ACCENT))
    else:
        paint = Paint("white", Pen(SOFT))
    picture.box(box, paint)
    words = wrapped(drawn.title_of(page), letters, 3) + "\n" + counted(paths.visits[page], "person", "people")
    picture.text((box.left + box.width / 2, box.top + box.height / 2), words, "middle", 7.3, ink)


def _point(number: complex) -> Point:
    return number.real, number.imag


def _draw_arrow(picture: Picture, one: Area, other: Area, span: int, pen: Pen) -> None:
    """Draw the arrow between two boxes that are `span` columns apart. Points are complex numbers."""
    start = complex(one.right, one.top + one.height / 2)
    end = complex(other.left, other.top + other.height / 2)
    bend = (start + end) / 2
    if span == 0:  # It rejoins the top row, round the side of the column.
        end = complex(other.right, other.top + 0.8 * other.height)
        bend = (start + end) / 2 + 24
    elif span > 1:  # A short cut, over the top row.
        start = complex(one.left + one.width / 2, one.top)
        end = complex(other.left + other.width / 2, other.top)
        bend = (start + end) / 2 - 1.8j * _ARC
    heading = (end - bend) / abs(end - bend)
    picture.curve(_point(start), _point(bend), _point(end - 6 * heading), pen)
    picture.polygon([_point(end + corner * heading) for corner in _ARROWHEAD], Paint(pen.colour))


def _heading(drawn: Drawn) -> str:
    title = wrapped(drawn.title, 70, 1)
    if skipped := max(len(drawn.paths.usual) - _MAX_COLUMNS, 0):
        title += f" ({counted(skipped, 'page')} before the answer left out)"
    return title


def _add_panel(picture: Picture, drawn: Drawn) -> None:
    layers = _layers(drawn.paths)
    moves = drawn_moves(drawn.paths)
    column_of = {page: column for column, layer in enumerate(layers) for page in layer}
    spans = {move: column_of[move.page] - column_of[move.source] for move in moves}
    picture.text((2, picture.height + 8), _heading(drawn), is_bold=True)
    picture.height += _HEADING
    if any(span > 1 for span in spans.values()):
        picture.height += _ARC

    columns = max(len(layers), _MIN_COLUMNS)
    letters = min(84 // columns, 26)
    width = letters * _LETTER + 9
    spacing = (WIDTH - _SIDE) / columns
    boxes = {
        page: Area((column + 0.5) * spacing - width / 2, picture.height + row * _ROW, width, _BOX_HEIGHT)
        for column, layer in enumerate(layers)
        for row, page in enumerate(layer)
    }
    for move, (people, kind) in moves.items():
        pen = Pen(_COLOURS[kind], 0.7 + 3.5 * people / drawn.paths.people, "4 2.5" if kind == "wrong turn" else "")
        _draw_arrow(picture, boxes[move.source], boxes[move.page], spans[move], pen)
    for page, box in boxes.items():
        _draw_page(picture, drawn, page, box, letters)
    picture.height += _ROW * max(map(len, layers))


def path_picture(sites: Sequence[Drawn]) -> str:
    """Return each site's pages and `drawn_moves`, one site below the other, as SVG."""
    picture = Picture()
    for drawn in sites:
        _add_panel(picture, drawn)
    return picture.svg()
