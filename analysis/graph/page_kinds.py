"""Whether each page is a hub, a bridge, a passage or a leaf, by its content links."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from analysis.graph.filing import filed_sections
from analysis.graph.sitegraph import SiteGraph, clicks_from

HUB = "hub"
BRIDGE = "bridge"
LEAF = "leaf"
PASSAGE = "passage"
KINDS = (HUB, BRIDGE, PASSAGE, LEAF)
PLURALS = {HUB: "hubs", BRIDGE: "bridges", PASSAGE: "passages", LEAF: "leaves"}
MEANINGS = {
    HUB: "A hub leads on to many pages of its own section.",
    BRIDGE: "A bridge links mostly to other sections.",
    PASSAGE: "A passage leads on to a few pages that lie deeper in the site.",
    LEAF: "A leaf leads no deeper: any links in its content go sideways or back up.",
}
_HUB_FACTOR = 3
_MIN_BRIDGE_LINKS = 2
_MIN_HUB_LINKS = 3
_MIN_SITE_WIDE_LINKS = 20


def section_numbers(graph: SiteGraph) -> NDArray[np.int64]:
    """Return a number for each page's section. Pages that have no web address are all in one."""
    sections = filed_sections(graph)
    if sections is None:
        return np.zeros(len(graph), np.int64)
    return np.asarray(pd.factorize(pd.Series(sections))[0])


def _leads_deeper(graph: SiteGraph, links: sparse.coo_array) -> NDArray[np.bool_]:
    """Whether each link ends further from the home page than it starts, with menus or without them."""
    is_deeper = np.zeros(links.nnz, bool)
    for layer in (graph.links, links.tocsr()):
        depths = clicks_from(layer, [graph.home])
        is_deeper |= (depths[links.row] >= 0) & (depths[links.col] > depths[links.row])
    return is_deeper


def page_kinds(graph: SiteGraph) -> pd.DataFrame:
    """Return each page's `kind`, with how many of its content links stay in its section, leave it, and lead deeper.

    The first rule that fits holds. A bridge has two or more links to other sections, and fewer to its own. A hub has
    three or more to its own section, which lead deeper or are three times as many as that section's median page has.
    A passage has a link that leads deeper, and a leaf has none. Links to a page that most pages link to are in effect
    a menu, and are left out.

    >>> pages = [f"https://example.org/{path}" for path in ("", "a/", "b/", "a/1", "a/2", "a/3", "b/1")]
    >>> page_kinds(SiteGraph.from_links(pages, [0, 0, 1, 1, 1, 2], [1, 2, 3, 4, 5, 6]))["kind"].tolist()
    ['bridge', 'hub', 'passage', 'leaf', 'leaf', 'leaf', 'leaf']
    """
    links = graph.content_or_all_links.tocoo()
    sections = section_numbers(graph)
    linking_pages = np.count_nonzero(np.bincount(links.row))
    links_in = np.bincount(links.col, minlength=len(graph))
    is_counted = links_in[links.col] <= max(linking_pages / 2, _MIN_SITE_WIDE_LINKS)

    def count(is_chosen: NDArray[np.bool_]) -> NDArray[np.int64]:
        return np.bincount(links.row[is_counted & is_chosen], minlength=len(graph))

    stays = sections[links.row] == sections[links.col]
    is_deeper = _leads_deeper(graph, links)
    within = count(stays)
    across = count(~stays)
    deeper = count(is_deeper)
    usual = pd.Series(within).groupby(sections).transform("median").to_numpy()
    rules = {
        BRIDGE: (across >= _MIN_BRIDGE_LINKS) & (across > within),
        HUB: (count(stays & is_deeper) >= _MIN_HUB_LINKS) | (within >= np.maximum(_HUB_FACTOR * usual, _MIN_HUB_LINKS)),
        PASSAGE: deeper > 0,
    }
    kinds = np.select(list(rules.values()), list(rules), LEAF)
    return pd.DataFrame({"kind": kinds, "links_within": within, "links_across": across, "links_deeper": deeper})
