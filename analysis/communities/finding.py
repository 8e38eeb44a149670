"""From timed links, or a site's crawls, to their communities."""

import math
from collections.abc import Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.communities.detection import Groups, detect
from analysis.communities.forecast import forecast
from analysis.communities.link_files import read_timed_links
from analysis.communities.periods import usual_window
from analysis.communities.result import Communities, Settings
from analysis.communities.snapshots import Snapshot, site_snapshots, timed_snapshots
from analysis.communities.steadying import steadied
from analysis.communities.tabulating import Rows, rows_of, stacked
from analysis.communities.timed_links import TimedLinks
from analysis.communities.tracking import EVENTS, follow, lasting_ids
from analysis.graph import load_graph
from analysis.graph.sources import named_crawl
from analysis.progress import Progress, no_progress
from analysis.stats.logistic import Scores
from analysis.windows import Window
from crawler.crawl import Crawl
from crawler.errors import UserError

PAPER_DECAYS = (0.5, 0.75, 0.9, 1.0)
PAPER_THRESHOLDS = (0.05, 5.0)
_WINDOW = "1mo"
_THRESHOLD_SHARE = 0.05  # of the lightest link's weight


def communities(
    *sources: Any,
    window: str | None = None,
    decay: float | None = None,
    threshold: float | None = None,
    seed: int = 0,
    names: Sequence[str] | None = None,
    on_progress: Progress = no_progress,
) -> Communities:
    """Return the communities in one list of timed links, or in a site's crawls, the earliest first.

    Timed links are a file, or a data frame with the columns `source`, `target`, `time` and perhaps `weight`. They make
    a snapshot for each `window`: by default a month, or the step between yearly or quarterly dates. It keeps the share
    `decay` of the weights before it, by default none, and leaves out links below `threshold`, by default a twentieth
    of the lightest link's weight.

    A crawl is anything that `structure` takes, and makes one snapshot, which `names` may name. `on_progress` is called
    with the snapshots that are done and their total. Raises UserError for a source or a setting that is not valid.

    >>> links = pd.DataFrame({"source": list("acaaa"), "target": list("bdbcd")})
    >>> links["time"] = pd.to_datetime(["2024-01-05"] * 2 + ["2024-02-05"] * 3)
    >>> communities(links).communities[["snapshot", "id", "size", "event"]]
      snapshot  id  size  event
    0  2024-01   1     2  merge
    1  2024-01   2     2  merge
    2  2024-02   3     4    NaN
    """
    if not sources:
        raise UserError("Give a file of timed links, or one or more crawls.")
    if not 0 <= seed < 2**32:
        raise UserError(f"The seed must be a whole number from 0 to {2**32 - 1:,}.")
    lists = [_timed_links(source) for source in sources]
    if len(sources) == 1 and lists[0]:
        links = lists[0]
        if links.times is not None:
            return _of_timed_links(links, window, decay, threshold, seed, on_progress)
        snapshots = timed_snapshots(links, Window.parse(_WINDOW), 0, threshold=0)
        remarks = [*links.remarks]
    elif any(links and links.times is not None for links in lists):
        raise UserError("Give one file of timed links by itself. Several sources must all be crawls or graph files.")
    else:
        graphs = [load_graph(source) for source in sources]
        snapshots = site_snapshots(graphs, _distinct(names or list(map(_name, sources))))
        remarks = [remark for graph in graphs for remark in graph.remarks]
    if window or decay or threshold:
        remarks.append("These links have no times, so the window, the decay and the threshold were not used.")
    return _follow(snapshots, Settings(seed), remarks, on_progress)


def paper_grid(
    source: Any, window: str | None = None, seed: int = 0, on_progress: Progress = no_progress
) -> pd.DataFrame:
    """Return the paper's tables for a list of timed links: a row for each of its thresholds and decays.

    Each row counts the events and the members who `stay` and `leave`, and has the area and interval of each prediction.
    """
    links = _timed_links(source)
    if links is None or links.times is None:
        raise UserError("The grid of decays and thresholds needs a file of links with a column of times.")
    grid = list(product(PAPER_THRESHOLDS, PAPER_DECAYS))
    rows = []
    for done, (threshold, decay) in enumerate(grid):
        on_progress(done, len(grid))
        found = communities(links, window=window, decay=decay, threshold=threshold, seed=seed)
        events = found.communities["event"].value_counts().reindex(EVENTS, fill_value=0)
        actions = found.members["action"].value_counts().reindex(["stay", "leave"], fill_value=0)
        row = {"threshold": threshold, "decay": decay, **events, **actions}
        for outcome, figures in found.predictions.set_index("outcome")[["auc", "low", "high"]].iterrows():
            row |= figures.add_prefix(f"{outcome}_").to_dict()
        rows.append(row)
    return pd.DataFrame(rows)


def _timed_links(source: Any) -> TimedLinks | None:
    if isinstance(source, TimedLinks):
        return source
    if isinstance(source, pd.DataFrame):
        return TimedLinks.from_table(source)
    if not isinstance(source, str | PathLike):
        return None
    if crawl := named_crawl(source):
        crawl.close()
        return None
    return read_timed_links(Path(source))


def _name(source: Any) -> str:
    if isinstance(source, Crawl):
        return source.name
    if isinstance(source, str | PathLike):
        return Path(source).name
    return ""


def _distinct(names: Sequence[str]) -> list[str]:
    """Return the names, numbered if any is empty or repeated."""
    if all(names) and len(set(names)) == len(names):
        return list(names)
    return [f"{number} {name}".strip() for number, name in enumerate(names, 1)]


def _of_timed_links(
    links: TimedLinks,
    window: str | None,
    decay: float | None,
    threshold: float | None,
    seed: int,
    on_progress: Progress,
) -> Communities:
    assert links.times is not None
    length = Window.parse(window) if window else usual_window(links.times)
    decay = decay or 0.0
    if threshold is None:
        threshold = _THRESHOLD_SHARE * float(links.weights.min())
    if not 0 <= decay <= 1:
        raise UserError(f"The decay is the share of a link's weight that is kept, from 0 to 1, not {decay:g}.")
    if not 0 <= threshold < math.inf:
        raise UserError(f"The threshold must be a number that is not below 0, not {threshold:g}.")
    snapshots = timed_snapshots(links, length, decay, threshold)
    return _follow(snapshots, Settings(seed, str(length), decay, threshold), links.remarks, on_progress)


def _follow(
    snapshots: list[Snapshot], settings: Settings, remarks: Sequence[str], on_progress: Progress
) -> Communities:
    groups = _groups_of(snapshots, settings.seed, on_progress)
    numbers = [snapshot.numbers for snapshot in snapshots]
    steps = list(map(follow, numbers, groups, numbers[1:], groups[1:]))
    ids = lasting_ids(groups, steps)
    parts = list(map(rows_of, snapshots, groups, ids, [*steps, None], [*ids[1:], None]))
    names = [snapshot.name for snapshot in snapshots]
    tables = {table: stacked(names, [getattr(rows, table) for rows in parts]) for table in Rows._fields}
    tables["communities"] = tables["communities"].astype({"next_id": "Int64"})

    ahead = forecast(snapshots, groups, tables["communities"], tables["members"], settings.seed)
    _add_to_latest(tables["communities"], names[-1], "merge_chance", ahead.merging)
    _add_to_latest(tables["members"], names[-1], "leave_chance", ahead.leaving)
    is_site = all(snapshot.site and snapshot.site.urls for snapshot in snapshots)
    return Communities(**tables, predictions=ahead.predictions, settings=settings, is_site=is_site, remarks=remarks)


def _groups_of(snapshots: list[Snapshot], seed: int, on_progress: Progress) -> list[Groups]:
    """Timed links are grouped afresh each time, as in the paper. Crawls are steadied, from the latest backwards."""
    backwards: list[Groups] = []
    later = None
    for snapshot in reversed(snapshots):
        on_progress(len(backwards), len(snapshots))
        groups = detect(snapshot.weights, seed)
        if later and snapshot.site is not None:
            groups = steadied(snapshot, groups, later, backwards[-1], seed)
        backwards.append(groups)
        later = snapshot
    return backwards[::-1]


def _add_to_latest(table: pd.DataFrame, latest: str, column: str, chances: Scores | None) -> None:
    if chances is not None:
        table.loc[table["snapshot"] == latest, column] = chances
