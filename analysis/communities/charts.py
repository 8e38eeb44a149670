"""Pictures of communities, as SVG."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from analysis.communities.result import Communities
from analysis.communities.wording import short_sections
from analysis.report.drawing import canvas
from analysis.report.look import ACCENT, FAINT, INK, SOFT, wrapped

MAX_COMMUNITIES = 12  # of each snapshot
MAX_SNAPSHOTS = 48
_MAX_NAMED_SNAPSHOTS = 4
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c7ac0", "#b5b030")
_HATCHES = ("", "///", "..", "\\\\\\", "xx", "--")
_MARKS = {"merge": "^", "split": "v", "death": "X"}  # The paper's triangles.
_MARK_STYLE: dict[str, Any] = {"mfc": INK, "mec": "white", "mew": 0.5, "ls": ""}
_GAP = 0.025  # between two communities, as a share of the largest snapshot
_CURVE = (1 - np.cos(np.linspace(0, np.pi, 12))) / 2


class Picture(NamedTuple):
    """A chart, with a name for its file and words on how to read it."""

    name: str
    title: str
    meaning: str
    svg: str


def pictures(found: Communities) -> list[Picture]:
    """Return the pictures that suit the result: how the communities changed, and those of the latest snapshot."""
    drawn = []
    if len(found.snapshots) > 1 and found.communities["event"].notna().any():
        meaning = (
            f"Each column is a snapshot, with up to {MAX_COMMUNITIES} of its largest communities. Bands show where "
            "their members went. A community that continues keeps its colour, and has no mark."
        )
        if len(found.snapshots) > MAX_SNAPSHOTS:
            meaning += f" These are the last {MAX_SNAPSHOTS} snapshots."
        drawn.append(Picture("flow", "How the communities merged and split", meaning, flow_chart(found)))
    if len(found.in_latest(found.communities)):
        meaning = "Each bar is divided by the sections that its pages are filed in." if found.is_site else ""
        drawn.append(Picture("sizes", f"The largest communities in {found.latest}", meaning, size_chart(found)))
    return drawn


def size_chart(found: Communities) -> str:
    """Draw a bar for each of the latest snapshot's largest communities. A site's are divided by section."""
    shown = found.in_latest(found.communities).head(MAX_COMMUNITIES).set_index("id")
    with canvas(1.4 + 0.32 * len(shown), width=5.2) as chart:
        axes = chart.axes
        places = range(len(shown))
        if found.is_site:
            rest = axes.barh(places, shown["size"], 0.7, color=FAINT, ec=SOFT, lw=0.5)
            if (_draw_sections(axes, found, shown.index) < shown["size"]).any():
                rest.set_label("Others, and documents")
            chart.figure.legend(loc="outside lower center", ncols=2)
        else:
            axes.barh(places, shown["size"], 0.7, color=ACCENT)
        lead = "" if "centre_title" in shown else "around "
        axes.set_yticks(places, [wrapped(f"{id_}: {lead}{name}", 26) for id_, name in shown["name"].items()])
        axes.set(ylim=(len(shown) - 0.5, -0.5), xlabel="Pages" if found.is_site else "Members")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="x")
        return chart.svg()


def _draw_sections(axes: Axes, found: Communities, ids: pd.Index) -> np.ndarray:
    """Draw the largest sections' parts of the communities' bars, and return how many pages that is for each."""
    counts = found.in_latest(found.sections)
    counts = counts[counts["community"].isin(ids)]
    largest = counts.groupby("section")["pages"].sum().nlargest(len(_HATCHES)).index
    names = short_sections(found)
    left = np.zeros(len(ids))
    for section, colour, hatch in zip(largest, _COLOURS, _HATCHES, strict=False):
        pages = counts[counts["section"] == section].set_index("community")["pages"].reindex(ids, fill_value=0)
        label = " " + wrapped(names[section], 24, 1)  # Matplotlib hides a label that begins with an underscore.
        axes.barh(range(len(ids)), pages, 0.7, left, color=colour, hatch=hatch, ec="white", lw=0, label=label)
        left = left + pages.to_numpy()
    return left


def flow_chart(found: Communities) -> str:
    """Draw each snapshot's largest communities as a column of bars, with bands for the members who move on."""
    names = found.snapshots["snapshot"].tail(MAX_SNAPSHOTS).tolist()
    bars = _placed(found, names)
    is_named = len(names) <= _MAX_NAMED_SNAPSHOTS
    half_width = 0.02 * len(names) if is_named else 0.18
    with canvas(5.2) as chart:
        axes = chart.axes
        _draw_bands(axes, _flows_between(found, bars), half_width)
        axes.bar(bars["column"], bars["size"], 2 * half_width, bars["top"], color=bars["colour"].tolist())
        middles = bars["top"] + bars["size"] / 2
        keys = []
        for event, mark in _MARKS.items():
            is_marked = bars["event"] == event
            axes.plot(bars["column"][is_marked], middles[is_marked], mark, ms=8 if is_named else 5, **_MARK_STYLE)
            keys.append(Line2D([], [], marker=mark, ms=8, label=event.capitalize(), **_MARK_STYLE))
        if is_named:
            _draw_names(axes, bars, middles, half_width, len(names) - 1)
        step = 1 + (len(names) - 1) // 8
        axes.set_xticks(
            range(0, len(names), step), [wrapped(name, 12 if len(names) > 4 else 22) for name in names[::step]]
        )
        axes.set_yticks([])
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.use_sticky_edges = False
        axes.margins(0.01, 0.02)
        axes.invert_yaxis()
        chart.figure.legend(handles=keys, loc="outside lower center", ncols=3)
        return chart.svg()


def _placed(found: Communities, names: list[str]) -> pd.DataFrame:
    """Return the communities to draw, with each one's `column`, `top` and `colour`.

    Each is placed near those that its members come from, so that few bands cross.
    """
    largest = found.communities.groupby("snapshot").head(MAX_COMMUNITIES)
    largest = largest[largest["snapshot"].isin(names)]
    gap = _GAP * largest.groupby("snapshot")["size"].sum().max()
    columns = []
    middles = pd.Series(dtype=float)
    for column, name in enumerate(names):
        bars = largest[largest["snapshot"] == name]
        if column:
            flows = found.flows[(found.flows["snapshot"] == names[column - 1]) & found.flows["id"].isin(middles.index)]
            pulls = (flows["id"].map(middles) * flows["members"]).groupby(flows["next_id"]).sum()
            origins = pulls / flows.groupby("next_id")["members"].sum()
            bars = bars.sort_values("id", key=lambda ids, origins=origins: ids.map(origins), kind="stable")
        tops = (bars["size"] + gap).cumsum() - bars["size"]
        middles = pd.Series((tops + bars["size"] / 2).to_numpy(), bars["id"])
        columns.append(bars.assign(column=column, top=tops))
    placed = pd.concat(columns, ignore_index=True)
    return placed.assign(colour=_colours(placed))


def _colours(bars: pd.DataFrame) -> pd.Series:
    """A community keeps its colour. A new one gets that which is least used in its column."""
    colours: dict[int, str] = {}
    for _, ids in bars.groupby("column")["id"]:
        for id_ in ids:
            used = [colours.get(other) for other in ids]
            turn = len(colours) % len(_COLOURS)
            colours.setdefault(id_, min(_COLOURS[turn:] + _COLOURS[:turn], key=used.count))
    return bars["id"].map(colours)


def _flows_between(found: Communities, bars: pd.DataFrame) -> pd.DataFrame:
    """Return the flows between drawn bars, with the heights at which each band starts and ends."""
    flows = found.flows.merge(bars[["snapshot", "id", "column", "top", "colour"]], on=["snapshot", "id"])
    later = pd.DataFrame({"column": bars["column"] - 1, "next_id": bars["id"], "next_top": bars["top"]})
    flows = flows.merge(later, on=["column", "next_id"]).sort_values(["top", "next_top"])
    flows["start"] = flows["top"] + flows.groupby(["column", "id"])["members"].cumsum() - flows["members"]
    flows["end"] = flows["next_top"] + flows.groupby(["column", "next_id"])["members"].cumsum() - flows["members"]
    return flows


def _draw_bands(axes: Axes, flows: pd.DataFrame, half_width: float) -> None:
    shapes = []
    for flow in flows.itertuples():
        across = np.linspace(flow.column + half_width, flow.column + 1 - half_width, len(_CURVE))
        upper = flow.start + (flow.end - flow.start) * _CURVE
        shapes.append(np.column_stack([[*across, *across[::-1]], [*upper, *(upper[::-1] + flow.members)]]))
    axes.add_collection(PolyCollection(shapes, facecolors=flows["colour"].tolist(), alpha=0.35, lw=0))


def _draw_names(axes: Axes, bars: pd.DataFrame, middles: pd.Series, half_width: float, last: int) -> None:
    """Name the first column's communities on its left and the last one's on its right, and number the others."""
    for bar, middle in zip(bars.itertuples(), middles, strict=True):
        label = wrapped(f"{bar.id}: {bar.name}", 26, 1) if bar.column in (0, last) else str(bar.id)
        side = -1 if bar.column == 0 else 1
        place = (bar.column + side * half_width, middle)
        alignment = "right" if bar.column == 0 else "left"
        axes.annotate(label, place, (4 * side, 0), textcoords="offset points", ha=alignment, va="center", fontsize=8)
