"""Sketches of one site's structure, as SVG: its bow tie, and the links between its sections."""

from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle, Patch, Polygon

from analysis.graph.wording import PART_NAMES
from analysis.report.drawing import canvas
from analysis.report.look import ACCENT, FAINT, INK, SOFT, wrapped
from analysis.report.structure_charts import PART_PAINTS, Figures
from analysis.words import counted, percent

MAX_SECTIONS = 12


def bow_tie_picture(figures: Figures) -> str:
    """Sketch one site's bow tie, not to scale. A part with no pages is only outlined."""
    counts = figures["bow_tie"]
    with canvas(3.1) as chart:
        axes = chart.axes
        _draw_part(axes, figures, "in", Polygon([(-4.2, 1.2), (-1.1, 0.3), (-1.1, -0.3), (-4.2, -1.2)]), middle=-3.1)
        _draw_part(axes, figures, "out", Polygon([(4.2, 1.2), (1.1, 0.3), (1.1, -0.3), (4.2, -1.2)]), middle=3.1)
        _draw_part(axes, figures, "lscc", Circle((0, 0), 1.25), middle=0)
        arrow = {"arrowstyle": "-|>", "color": INK}
        axes.annotate("", (-1.3, 0), (-2.1, 0), arrowprops=arrow)
        axes.annotate("", (2.1, 0), (1.3, 0), arrowprops=arrow)
        axes.annotate(
            "", (3.4, -1.05), (-3.4, -1.05), arrowprops=arrow | {"connectionstyle": "arc3,rad=0.16", "color": SOFT}
        )
        axes.annotate("", (-2.7, 1.55), (-3.4, 1.02), arrowprops=arrow | {"color": SOFT})
        for part, x, y in (("tubes", 0, -1.85), ("tendrils", -1.7, 1.62), ("disconnected", 2.6, 1.62)):
            axes.text(x, y, f"{PART_NAMES[part]}: {counts[part]:,}", ha="center", va="center")
        axes.set(xlim=(-4.5, 4.5), ylim=(-2.05, 1.85), aspect="equal")
        axes.axis("off")
        return chart.svg()


def _draw_part(axes: Axes, figures: Figures, part: str, shape: Patch, middle: float) -> None:
    pages = figures["bow_tie"][part]
    if pages:
        shape.set(fc=PART_PAINTS[part].colour, ec=SOFT, ls="-")
    else:
        shape.set(fc="white", ec=SOFT, ls="--")
    axes.add_patch(shape)
    words = f"{PART_NAMES[part]}\n{counted(pages, 'page')}\n{percent(pages / figures['pages'], 1)}"
    ink = "white" if part == "lscc" else INK
    axes.text(middle, 0, words, ha="center", va="center", color=ink, fontsize=10)


def section_map(sections: pd.DataFrame, between: pd.DataFrame, home: str) -> str:
    """Draw the largest `sections` on a ring, each with arrows to the two that it links to most.

    `between` counts the `links` from each `source` section to each `target`, and `home` is the home page's section.
    """
    pages = sections.head(MAX_SECTIONS).set_index("section")["pages"]
    strongest = _strongest_links(between, pages.index)
    graph = nx.DiGraph()
    graph.add_nodes_from(pages.index)
    graph.add_weighted_edges_from(strongest[["source", "target", "links"]].itertuples(index=False))
    places = nx.circular_layout(graph)
    sizes = 120 + 1500 * np.sqrt(pages / pages.max())
    widths = [0.6 + 3.5 * np.sqrt(links / strongest["links"].max()) for *_, links in graph.edges(data="weight")]
    colours = [ACCENT if name == home else FAINT for name in pages.index]
    with canvas(4.8 if len(pages) > 2 else 1.6) as chart:
        axes = chart.axes
        nx.draw_networkx_edges(
            graph,
            places,
            ax=axes,
            width=widths,
            edge_color=SOFT,
            node_size=sizes.tolist(),
            connectionstyle="arc3,rad=0.12",
            alpha=0.7,
        )
        nx.draw_networkx_nodes(graph, places, ax=axes, node_size=sizes.tolist(), node_color=colours, edgecolors=SOFT)
        for name, (x, y) in places.items():
            label = "Top level" if name == home else name.removeprefix(home)
            words = f"{wrapped(label, 24)}\n{counted(pages[name], 'page')}"
            _label_outside_ring(axes, words, x, y, distance=np.sqrt(sizes[name]) / 2 + 5)
        axes.set(xlim=(-2.1, 2.1), ylim=(-1.45, 1.45))
        axes.axis("off")
        return chart.svg()


def _strongest_links(between: pd.DataFrame, shown: pd.Index) -> pd.DataFrame:
    """Return the two rows of `between` with most links from each of the sections `shown` to another of them."""
    is_shown = between["source"].isin(shown) & between["target"].isin(shown)
    across = between[is_shown & (between["source"] != between["target"])]
    return across.sort_values("links", ascending=False, kind="stable").groupby("source").head(2)


def _label_outside_ring(axes: Axes, words: str, x: float, y: float, distance: float) -> None:
    """Write `words` at `distance` points from a place on the ring, on the side that is away from its middle."""
    annotate = partial(axes.annotate, words, (x, y), textcoords="offset points")
    if x > 0.1:
        annotate((distance, 0), ha="left", va="center")
    elif x < -0.1:
        annotate((-distance, 0), ha="right", va="center")
    elif y > 0:
        annotate((0, distance), ha="center", va="bottom")
    else:
        annotate((0, -distance), ha="center", va="top")
