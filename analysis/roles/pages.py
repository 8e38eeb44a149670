"""A site as a forum: a page is an author, a content link is a reply, and a section is a topic."""

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.graph.filing import filed_sections
from analysis.graph.page_kinds import section_numbers
from analysis.graph.sitegraph import SiteGraph
from analysis.roles.measures import Replies, measure


def page_measures(graph: SiteGraph) -> pd.DataFrame:
    """Return the four measures of each page, taken as the author of one post on its own section.

    Each of its content links is a reply to the page that it leads to, on that page's section. So its catalytic power
    is the number of links to it.
    """
    links = graph.content_or_all_links.tocoo()
    sections = section_numbers(graph)
    authors = np.concatenate([np.arange(len(graph)), links.row])
    topics = np.concatenate([sections, sections[links.col]])
    return measure(len(graph), Replies(links.row, links.col, links.col), authors, topics)


def main_other_sections(graph: SiteGraph) -> pd.Series:
    """Return, for each page, the other section that most of its content links lead to, or else an empty text."""
    links = graph.content_or_all_links.tocoo()
    sections = section_numbers(graph)
    leaves = sections[links.row] != sections[links.col]
    shape = (len(graph), sections.max() + 1)
    counts = sparse.csr_array((np.ones(leaves.sum()), (links.row[leaves], sections[links.col[leaves]])), shape=shape)
    names = pd.Series(filed_sections(graph) or "").unique()
    return pd.Series(names[counts.argmax(axis=1)]).where(np.diff(counts.indptr) > 0, "")
