"""Measures that need no search: PageRank, homophily and the degree tails."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

TAIL_BREAK = 50
_DAMPING = 0.85


def pagerank(links: sparse.csr_array) -> NDArray[np.float64]:
    """Damping 0.85; a dead end shares its rank among all pages. The ranks sum to 1."""
    pages = links.shape[0]
    links_out = np.maximum(np.diff(links.indptr), 1)
    backward = links.T.astype(float)
    rank = np.full(pages, 1 / pages)
    while True:
        following = _DAMPING * (backward @ (rank / links_out))
        following += (1 - following.sum()) / pages
        if np.abs(following - rank).sum() < 1e-11:
            return np.asarray(following)
        rank = following


def section_links(links: sparse.csr_array, sections: Sequence[str]) -> pd.DataFrame:
    """How many links run from each section to each other one, itself included."""
    codes, names = pd.factorize(pd.Series(sections), sort=True)
    ends = links.tocoo()
    counts = sparse.coo_array((np.ones(ends.nnz, np.int64), (codes[ends.row], codes[ends.col])), (len(names),) * 2)
    counts = counts.tocsr().tocoo()
    return pd.DataFrame({"source": names[counts.row], "target": names[counts.col], "links": counts.data})


def homophily(sections: Sequence[str], between: pd.DataFrame) -> pd.DataFrame:
    """χ (Petříček 2007, equation 2.3): a section's share of links that stay in it, over its share of pages.

    1 means that its pages link without regard to section. A section with no links out has no χ.
    """
    table = pd.Series(sections).value_counts().rename("pages").rename_axis("section").to_frame()
    table["links_out"] = between.groupby("source")["links"].sum().reindex(table.index, fill_value=0)
    within = between[between["source"] == between["target"]].set_index("source")["links"]
    table["links_within"] = within.reindex(table.index, fill_value=0)
    table["homophily"] = table["links_within"] / table["links_out"] * len(sections) / table["pages"]
    return table.reset_index().sort_values(["pages", "section"], ascending=[False, True], ignore_index=True)


def degree_tail(degrees: NDArray[np.integer], tail_break: int = TAIL_BREAK) -> dict[str, object]:
    """Bins of 1, 2-3, 4-7... links, and the log-log slope of their density on each side of the break.

    A bin stands at the geometric mean of its first and last degree. A side with under two filled bins has no slope.
    """
    pages = np.bincount(np.frexp(degrees[degrees > 0])[1] - 1)
    first = 2 ** np.arange(len(pages))
    last = 2 * first - 1
    centre, density = np.sqrt(first * last.astype(float)), pages / first / len(degrees)
    bins = pd.DataFrame({"first": first, "last": last, "pages": pages, "density": density})
    tail: dict[str, object] = {"break": tail_break, "bins": bins.to_dict("records")}
    for name, side in (("slope_below", centre < tail_break), ("slope_above", centre >= tail_break)):
        if (filled := side & (pages > 0)).sum() >= 2:
            tail[name] = float(np.polyfit(np.log(centre[filled]), np.log(density[filled]), 1)[0])
    return tail
