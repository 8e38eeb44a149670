"""Pictures of roles, as SVG. They are narrow enough to be read on a phone."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter, date2num
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from analysis.graph.page_kinds import BRIDGE, HUB, LEAF, PASSAGE, PLURALS
from analysis.report.drawing import canvas
from analysis.report.look import ACCENT, AMBER, FAINT, INK, SOFT, wrapped
from analysis.roles import Roles
from analysis.roles.clusters import HARTIGAN_LIMIT
from analysis.roles.found import LEADERS, NO_ROLE, SCALED
from analysis.roles.measures import MEASURES
from analysis.roles.names import MEASURE_NAMES
from analysis.roles.wording import section_names
from analysis.words import capitalised

_WIDTH = 4.8  # inches
_MAX_SECTIONS = 12
_KIND_STYLES: dict[str, dict[str, Any]] = {
    HUB: {"color": ACCENT},
    BRIDGE: {"color": "#fdae6b", "hatch": "///"},
    PASSAGE: {"color": "#9ecae1", "hatch": ".."},
    LEAF: {"color": "white"},
}


def _clustered(found: Roles) -> pd.DataFrame:
    return found.roles[found.roles["role"] != NO_ROLE]


def kinds_chart(found: Roles) -> str:
    """Draw a bar for each of a site's largest sections, divided into the shares of its pages of each kind."""
    assert found.sections is not None
    sections = found.sections.head(_MAX_SECTIONS)
    short = section_names(found)
    labels = [f"{wrapped(short(row.section), 20, 1)} ({row.pages:,})" for row in sections.itertuples()]
    with canvas(0.95 + 0.22 * len(sections), width=_WIDTH) as chart:
        axes = chart.axes
        left = np.zeros(len(sections))
        for kind, style in _KIND_STYLES.items():
            shares = (sections[kind] / sections["pages"]).to_numpy()
            axes.barh(sections.index, shares, 0.7, left, ec=SOFT, lw=0.5, label=capitalised(PLURALS[kind]), **style)
            left += shares
        axes.set_yticks(sections.index, labels)
        axes.set(xlim=(0, 1), ylim=(len(sections) - 0.5, -0.5), xlabel="Share of the section's pages")
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(axis="y", length=0)
        chart.figure.legend(loc="outside upper center", ncols=4, columnspacing=1)
        return chart.svg()


def centres_chart(found: Roles) -> str:
    """Draw each role's centre: a bar of each scaled measure, labelled in the measure's own units."""
    roles = _clustered(found)
    with canvas(0.7 + 0.27 * len(roles), columns=len(MEASURES), width=_WIDTH) as chart:
        for axes, measure, scaled in zip(chart.panels, MEASURES, SCALED, strict=True):
            bars = axes.barh(roles["role"], roles[scaled], 0.65, color=ACCENT)
            axes.bar_label(bars, [f"{value:,.{0 if value >= 10 else 1}f}" for value in roles[measure]], padding=2)
            title = MEASURE_NAMES[measure].replace(" ", "\n")
            axes.set(title=title, xlim=(0, 10), ylim=(len(roles) + 0.5, 0.5), xticks=[], yticks=[])
            axes.spines["bottom"].set_visible(False)
        chart.axes.set_yticks(roles["role"], [f"Role {role}" for role in roles["role"]])
        return chart.svg()


def hartigan_chart(found: Roles) -> str:
    """Draw Hartigan's index for each number of roles, with his limit and the number that was used."""
    curve = found.hartigan
    with canvas(2.6, width=_WIDTH) as chart:
        axes = chart.axes
        axes.plot(curve["clusters"], curve["index"], "o-", ms=4, color=ACCENT, label="Index")
        axes.axhline(HARTIGAN_LIMIT, color=INK, lw=0.8, ls="--", label="Hartigan's limit")
        axes.axvline(len(_clustered(found)), color=AMBER, lw=1.5, ls=":", label="Used")
        axes.set_yscale("symlog", linthresh=1)
        axes.set(
            xlabel="Number of roles", ylabel="Gain from one more", ylim=(0, 3 * max([*curve["index"], HARTIGAN_LIMIT]))
        )
        axes.xaxis.set_major_locator(MaxNLocator(12, integer=True))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.grid(axis="y")
        chart.figure.legend(loc="outside upper center", ncols=3)
        return chart.svg()


def history_chart(found: Roles) -> str:
    """Draw the role on each day of the members with the highest PageRank. A higher role is darker and taller."""
    assert found.history is not None
    leaders = found.members.nlargest(LEADERS, "pagerank")["member"].tolist()
    history = found.history[found.history["member"].isin(leaders)]
    count = len(_clustered(found))
    colours = colormaps["viridis"](np.linspace(0, 0.92, count))
    with canvas(1.1 + 0.3 * len(leaders), width=_WIDTH) as chart:
        axes = chart.axes
        for (member, role), days in history.groupby(["member", "role"], observed=True)["day"]:
            height = 0.9 - 0.65 * (role - 1) / count
            base = leaders.index(member) + 0.45
            axes.broken_barh(_spells(days), (base - height, height), color=colours[role - 1], lw=0.3)
        axes.hlines(np.arange(len(leaders)) + 0.45, *axes.get_xlim(), color=FAINT, lw=0.6)
        axes.set_yticks(range(len(leaders)), [wrapped(name, 14, 1) for name in leaders])
        axes.set_ylim(len(leaders) - 0.4, -0.6)
        axes.tick_params(axis="y", length=0)
        locator = AutoDateLocator(minticks=3, maxticks=7)
        axes.xaxis.set(major_locator=locator, major_formatter=ConciseDateFormatter(locator))
        keys = [Patch(color=colour, label=str(role)) for role, colour in enumerate(colours, 1)]
        spacing = {"handlelength": 1, "handletextpad": 0.3, "columnspacing": 0.7}
        chart.figure.legend(handles=keys, title="Role", loc="outside upper center", ncols=count, **spacing)
        return chart.svg()


def _spells(days: pd.Series) -> list[tuple[float, float]]:
    """The start and the length of each unbroken run of days."""
    numbers = date2num(days)
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    return [(run[0], len(run)) for run in runs]
