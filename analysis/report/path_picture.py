"""The paths that people took for one question on one site, against the shortest path."""

from collections.abc import Callable
from itertools import pairwise, product

import networkx as nx

from analysis.report.drawing import ACCENT, AMBER, INK, SOFT, WIDTH, canvas, wrapped
from analysis.results.questions import Paths
from analysis.words import counted

_MOST_COLUMNS = 6
_MOST_ROWS = 4
_ROW_INCHES = 0.72


def _layers(paths: Paths) -> list[list[str]]:
    """Columns follow the shortest path. Beside each of its pages stand the pages that people chose instead."""
    spine = paths.shortest or [page for page, _ in paths.visits.most_common(1)]
    if len(spine) > _MOST_COLUMNS:
        spine = spine[: _MOST_COLUMNS - 1] + spine[-1:]
    layers = [[page] for page in spine] + [[] for _ in range(max(3 - len(spine), 0))]
    placed = set(spine)
    for before, layer in pairwise(layers):
        for (source, page), _ in paths.moves.most_common():
            if source in before and page not in placed and len(layer) < _MOST_ROWS:
                layer.append(page)
                placed.add(page)
    return [layer for layer in layers if layer]


def drawn_graph(paths: Paths) -> nx.DiGraph:
    graph, layers = nx.DiGraph(), _layers(paths)
    for column, layer in enumerate(layers):
        graph.add_nodes_from((page, {"column": column, "row": row}) for row, page in enumerate(layer))
    shortest = set(pairwise(paths.shortest))
    onward = [move for before, layer in pairwise(layers) for move in product(before, layer)]
    rejoining = [(page, layer[0]) for layer in layers[1:] for page in layer[1:]]
    for move in onward + rejoining:
        if paths.moves[move] or move in shortest:
            kind = "shortest" if move in shortest else "wrong turn" if paths.wrong_turns[move] else "other"
            graph.add_edge(*move, people=paths.moves[move], kind=kind)
    return graph


def path_picture(paths: Paths, title_of: Callable[[str], str]) -> str:
    graph = drawn_graph(paths)
    columns, rows = (1 + max(place for _, place in graph.nodes(data=key)) for key in ("column", "row"))
    letters = min(int(78 / max(columns, 3)), 26)
    half = 0.5 * (letters * 0.062 + 0.12) / (WIDTH / max(columns, 3))
    with canvas(0.1 + _ROW_INCHES * rows, layout=None) as chart:
        axes = chart.axes
        chart.figure.subplots_adjust(0, 0, 1, 1)
        for page, place in graph.nodes(data=True):
            x, y, is_answer = place["column"], place["row"], page in paths.goal.answers
            on_path = page in paths.shortest
            fill, edge = ACCENT if is_answer else "#e7f1f8" if on_path else "white", ACCENT if on_path else SOFT
            axes.fill_between([x - half, x + half], y - 0.39, y + 0.39, fc=fill, ec=edge, lw=1.4 if on_path else 0.7)
            title = wrapped(title_of(page), letters, 3 if letters < 18 else 2)
            words = f"{title}\n{counted(paths.visits[page], 'person', 'people')}"
            axes.text(x, y, words, ha="center", va="center", fontsize=7.3, color="white" if is_answer else INK)
        for source, page, move in graph.edges(data=True):
            one, other = graph.nodes[source], graph.nodes[page]
            colour = {"shortest": ACCENT, "wrong turn": AMBER, "other": SOFT}[move["kind"]]
            arrow = {
                "arrowstyle": "-|>",
                "color": colour,
                "lw": 0.7 + 3.5 * move["people"] / paths.people,
                "shrinkA": 0,
                "shrinkB": 1,
            }
            arrow["ls"] = (0, (2.5, 1.5)) if move["kind"] == "wrong turn" else "-"
            end = (other["column"] - half, other["row"])
            if one["column"] == other["column"]:  # It rejoins the shortest path, round the side of the column.
                end, arrow["connectionstyle"] = (other["column"] + half, 0.2), f"arc3,rad={0.6 / one['row']}"
            axes.annotate("", end, (one["column"] + half, one["row"]), arrowprops=arrow, annotation_clip=False)
        if len(paths.shortest) > columns:
            axes.text(columns - 1.5, 0, "…", ha="center", va="center", fontsize=12)
        axes.set(xlim=(-0.5, max(columns, 3) - 0.5), ylim=(rows - 0.45, -0.55))
        axes.axis("off")
        return chart.svg()
