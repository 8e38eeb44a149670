"""The features of pairs of pages, after the CommPer workshop (2012). Only the pairs asked about are ever touched."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from analysis.graph.measures.pagerank import pagerank

Pages = NDArray[np.integer]
INDIRECT_FEATURES = ["indirect_common_neighbours", "indirect_jaccard", "indirect_adamic_adar", "listed_together"]
_KATZ_DECAY = 0.005
_LISTS_COMPARED = 4
# These two bound the memory.
_CELLS_A_CHUNK = 5_000_000
_PAIRS_A_CHUNK = 2000


def pair_features(links: sparse.csr_array, sources: Pages, targets: Pages) -> pd.DataFrame:
    """Return a row of features for each source and its target. In every column, more means a likelier link."""
    outward = links.astype(np.float32).sorted_indices()
    inward = outward.T.tocsr()
    direct = _direct(outward, inward, sources, targets)
    indirect = _indirect(outward, inward, sources, targets)
    return pd.DataFrame(direct | indirect)


def _direct(outward: sparse.csr_array, inward: sparse.csr_array, sources: Pages, targets: Pages) -> dict[str, NDArray]:
    near = (outward + inward).sign()
    degrees = np.diff(near.indptr)
    ranks = pagerank(outward) * outward.shape[0]
    common = _row_products(near, sources, near, targets)
    two_steps = _row_products(outward, sources, inward, targets)
    three_steps = _three_step_paths(outward, inward, sources, targets)
    return {
        "common_neighbours": common,
        "jaccard": common / np.maximum(degrees[sources] + degrees[targets] - common, 1),
        "adamic_adar": _row_products(_by_rarity(near, degrees), sources, near, targets),
        "preferential_attachment": degrees[sources].astype(float) * degrees[targets],
        "pagerank_product": ranks[sources] * ranks[targets],
        "katz": two_steps + _KATZ_DECAY * three_steps,
        "nearness": np.select([two_steps > 0, three_steps > 0], [1 / 2, 1 / 3], 0),
        "links_back": np.asarray(outward[targets, sources], float),
    }


def _three_step_paths(
    outward: sparse.csr_array, inward: sparse.csr_array, sources: Pages, targets: Pages
) -> NDArray[np.float64]:
    counts = np.zeros(len(sources))
    for chunk in np.array_split(np.argsort(sources), len(sources) // _PAIRS_A_CHUNK + 1):
        distinct, rows = np.unique(sources[chunk], return_inverse=True)
        two_steps = (outward[distinct] @ outward).sorted_indices()
        counts[chunk] = _row_products(two_steps, rows, inward, targets[chunk])
    return counts


def _indirect(
    outward: sparse.csr_array, inward: sparse.csr_array, sources: Pages, targets: Pages
) -> dict[str, NDArray]:
    """A page lists its links as a paper lists its authors.

    These features are the most that a list with the source in it, or the source's own, has in common with a list
    that has the target.
    """
    lengths = np.diff(outward.indptr)
    lists = _shortest_lists(lengths, inward)
    source_lists = np.column_stack([sources, lists[sources]])
    target_lists = lists[targets]
    # The axes are the pair, a list of its source and a list of its target.
    ones, others = np.broadcast_arrays(source_lists[:, :, None], target_lists[:, None, :])
    is_compared = (ones >= 0) & (others >= 0) & (ones != others)
    ones = ones[is_compared]
    others = others[is_compared]

    def largest_for_each_pair(values: NDArray) -> NDArray:
        spread = np.zeros(is_compared.shape)
        spread[is_compared] = values
        return spread.max(axis=(1, 2))

    common = _row_products(outward, ones, outward, others)
    jaccard = common / np.maximum(lengths[ones] + lengths[others] - common, 1)
    adamic_adar = _row_products(_by_rarity(outward, np.diff(inward.indptr)), ones, outward, others)
    return {
        "indirect_common_neighbours": largest_for_each_pair(common),
        "indirect_jaccard": largest_for_each_pair(jaccard),
        "indirect_adamic_adar": largest_for_each_pair(adamic_adar),
        "listed_together": _row_products(inward, sources, inward, targets),
    }


def _shortest_lists(lengths: Pages, inward: sparse.csr_array) -> Pages:
    """A row for each page, with the pages that link to it and have the fewest links, and then -1."""
    ends = inward.tocoo()
    order = np.lexsort((lengths[ends.col], ends.row))
    listed = ends.row[order]
    listing = ends.col[order]
    places = np.arange(len(order)) - inward.indptr[listed]
    is_kept = places < _LISTS_COMPARED
    lists = np.full((len(lengths), _LISTS_COMPARED), -1)
    lists[listed[is_kept], places[is_kept]] = listing[is_kept]
    return lists


def _row_products(
    left: sparse.csr_array, left_rows: Pages, right: sparse.csr_array, right_rows: Pages
) -> NDArray[np.float64]:
    """The dot product of each of these rows of `left` with the matching row of `right`."""
    cells = np.diff(left.indptr)[left_rows].astype(np.int64) + np.diff(right.indptr)[right_rows]
    chunk_starts = np.flatnonzero(np.diff(np.cumsum(cells) // _CELLS_A_CHUNK)) + 1
    chunks = zip(np.split(left_rows, chunk_starts), np.split(right_rows, chunk_starts), strict=True)
    products = [left[ones].multiply(right[others]).sum(axis=1) for ones, others in chunks]
    return np.concatenate(products).astype(float)


def _by_rarity(rows: sparse.csr_array, degrees: Pages) -> sparse.csr_array:
    """The matrix with Adamic and Adar's weights: one over the logarithm of each column's degree."""
    weights = 1 / np.log(np.maximum(degrees[rows.indices], 2))
    return sparse.csr_array((weights, rows.indices, rows.indptr), rows.shape)
