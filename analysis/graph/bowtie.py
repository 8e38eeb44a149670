"""The bow tie of Broder and others (2000)."""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse import csgraph

from analysis.graph.sitegraph import clicks_from

PARTS = ("lscc", "in", "out", "tubes", "tendrils", "disconnected")


def bow_tie(links: sparse.csr_array, home: int) -> NDArray[np.intp]:
    """Each page's part, as an index into PARTS. Among equally large cores, the home page's wins, then the earliest."""
    _, component = csgraph.connected_components(links, connection="strong")
    size = np.bincount(component)[component]
    in_core = component == component[home if size[home] == size.max() else size.argmax()]
    backward = links.T.tocsr()

    def reached(along: sparse.csr_array, starts: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return clicks_from(along, np.flatnonzero(starts)) >= 0

    is_in, is_out = reached(backward, in_core) & ~in_core, reached(links, in_core) & ~in_core
    from_in, to_out = reached(links, is_in), reached(backward, is_out)
    return np.select([in_core, is_in, is_out, from_in & to_out, from_in | to_out], range(5), default=5)
