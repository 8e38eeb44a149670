"""What a measure takes, and what it gives."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from analysis.graph.sitegraph import SiteGraph
from analysis.progress import Progress


@dataclass(frozen=True, eq=False)
class Subject:
    """A graph, with the set of its links that is being measured: all of them, or those in the content."""

    graph: SiteGraph
    links: sparse.csr_array
    tail_break: int
    on_progress: Progress
    unfetched_links: NDArray[np.int64] | None = None  # of a crawl: how many each page has to URLs that were not fetched


@dataclass(frozen=True, eq=False)
class Measurement:
    """What one measure found. A part that the measure does not have, or the graph does not define, is empty."""

    figures: dict[str, Any] = field(default_factory=dict)  # about the whole graph, as plain data that is ready for JSON
    pages: pd.DataFrame | None = None  # a row for every page, in the order of their numbers
    table: pd.DataFrame | None = None  # any other rows


# Gives another measure of the same graph and links, by its name.
Lookup = Callable[[str], Measurement]


def page_columns(lookup: Lookup, names: Iterable[str]) -> pd.DataFrame:
    """Return one table with a row for every page, and the columns of the named measures."""
    tables = [lookup(name).pages for name in names]
    return pd.concat([table for table in tables if table is not None], axis="columns")
