"""The recommenders of Petříček (2007) and of the CommPer workshop (2012), and EASE.

Each takes the training matrix, which has a row for each user and a 1 for each item that they like, and returns a
scorer. A scorer takes some users' known items, as rows of such a matrix, and those users' numbers in the training
matrix. It returns a score for each of those users and each item. Higher is better.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

Matrix: TypeAlias = sparse.csr_array
Scores = NDArray[np.floating]
Users = NDArray[np.integer]
Scorer = Callable[[Matrix, Users], Scores]
MAX_FOR_EASE = 10_000  # on the matrix's smaller side
_ROWS_A_BLOCK = 1024
_TOP_SELLERS = 100

FUSIONS: dict[str, Callable[[Scores, Scores, float], Scores]] = {
    "prob": lambda own, social, alpha: own + social - own * social,
    "wsum": lambda own, social, alpha: alpha * own + (1 - alpha) * social,
    "mean": lambda own, social, alpha: (own + social) / 2,
    "max": lambda own, social, alpha: np.maximum(own, social),
    "min": lambda own, social, alpha: np.minimum(own, social),
}


def _divided(rows: Matrix, divisors: NDArray[np.floating]) -> Matrix:
    """Each row over its divisor, unless that is 0."""
    return sparse.diags_array(1 / np.where(divisors > 0, divisors, 1)) @ rows


def _unit_rows(rows: Matrix) -> Matrix:
    return _divided(rows, np.sqrt(rows.multiply(rows).sum(axis=1)))


def _nearest(similarity: Matrix, overlap: Matrix, own: NDArray[np.integer], k: int, least_overlap: int) -> Matrix:
    """The k largest in each row, leaving out the row's `own` column and whatever overlaps too little."""
    found = similarity.multiply(overlap >= least_overlap).tocoo()
    others = np.flatnonzero(found.col != own[found.row])
    order = others[np.lexsort((-found.data[others], found.row[others]))]
    rows = found.row[order]
    place_in_row = np.arange(len(order)) - np.searchsorted(rows, rows)
    kept = order[place_in_row < k]
    return Matrix((found.data[kept], (found.row[kept], found.col[kept])), shape=similarity.shape)


def popular(train: Matrix) -> Scorer:
    """Return the scorer POP, which gives every user each item's number of fans."""
    fans = train.sum(axis=0)

    def score(known: Matrix, users: Users) -> Scores:
        return np.tile(fans, (len(users), 1))

    return score


def at_random(train: Matrix, seed: int = 0) -> Scorer:
    """Return a scorer that draws every score at random."""
    rng = np.random.default_rng(seed)

    def score(known: Matrix, users: Users) -> Scores:
        return rng.random(known.shape)

    return score


def random_top_seller(train: Matrix, seed: int = 0) -> Scorer:
    """Return the scorer RTS, which chooses at random among the hundred most popular items."""
    fans = train.sum(axis=0)
    is_top_seller = np.zeros(len(fans), bool)
    is_top_seller[np.argsort(-fans, kind="stable")[:_TOP_SELLERS]] = True
    is_top_seller &= fans > 0
    random_scores = at_random(train, seed)

    def score(known: Matrix, users: Users) -> Scores:
        return np.where(is_top_seller, random_scores(known, users), 0)

    return score


def user_user(train: Matrix, k: int = 70, least_overlap: int = 1) -> Scorer:
    """Return the scorer UU(k, τ) of equations 3.1 and 3.2, which adds up what the k most similar users like.

    Similarity is the cosine. It counts only between users who share `least_overlap` items.
    """
    others = train.T.tocsr()
    unit_others = _unit_rows(train).T.tocsr()

    def score(known: Matrix, users: Users) -> Scores:
        similarity = _unit_rows(known) @ unit_others
        neighbours = _nearest(similarity, known @ others, users, k, least_overlap)
        return (neighbours @ train).toarray()

    return score


def _similar_items(descriptions: Matrix, counts: Matrix, k: int, least_overlap: int) -> Scorer:
    """Both matrices have a row for each item. Similarity comes from `descriptions`, and overlap from `counts`."""
    unit = _unit_rows(descriptions)
    unit_across = unit.T.tocsr()
    counts_across = counts.T.tocsr()
    items = unit.shape[0]
    blocks = []
    for rows in np.array_split(np.arange(items), items // _ROWS_A_BLOCK + 1):
        blocks.append(_nearest(unit[rows] @ unit_across, counts[rows] @ counts_across, rows, k, least_overlap))
    similar = sparse.vstack(blocks, "csr")

    def score(known: Matrix, users: Users) -> Scores:
        return (known @ similar).toarray()

    return score


def item_item(train: Matrix, k: int = 100, least_overlap: int = 1) -> Scorer:
    """Return the scorer II(k, τ) of equations 3.3 to 3.5, which adds up the k items most similar to each known one.

    Each user's row sums to 1 first, so that the busiest count for less. Items must share `least_overlap` fans.
    """
    shares = _divided(train, train.sum(axis=1))
    return _similar_items(shares.T.tocsr(), train.T.tocsr(), k, least_overlap)


def content_based(content: Matrix, k: int = 100) -> Scorer:
    """Return the scorer CB, which adds up the k items whose descriptions are most similar to each known one's.

    `content` has a row for each item and a column for each feature. Rare features weigh more.
    """
    rarity = np.log(content.shape[0] / np.maximum(content.sum(axis=0), 1))
    return _similar_items(content @ sparse.diags_array(rarity), content, k, least_overlap=1)


def social(train: Matrix, contacts: Matrix, k: int = 200, weighting: str = "distance", seed: int = 0) -> Scorer:
    """Return the scorer SOC(k, t) of equations 7.1 and 7.2, which adds up what the k nearest users like.

    `contacts` has a row and a column for each user. Only users who are in the training data count. With the
    `weighting` "distance", each counts for one over their distance, and otherwise for 1.
    """
    is_known = np.diff(train.indptr) > 0

    def score(known: Matrix, users: Users) -> Scores:
        rows: list[int] = []
        columns: list[int] = []
        weights: list[float] = []
        for row, user in enumerate(users.tolist()):
            rings = _nearest_contacts(contacts, is_known, user, k, seed)
            for distance, ring in enumerate(rings, 1):
                weight = 1 / distance if weighting == "distance" else 1
                rows += [row] * len(ring)
                columns += ring
                weights += [weight] * len(ring)
        places = (np.array(rows, int), np.array(columns, int))
        neighbours = Matrix((np.array(weights, float), places), shape=(len(users), train.shape[0]))
        return (neighbours @ train).toarray()

    return score


def _nearest_contacts(contacts: Matrix, is_known: NDArray[np.bool_], user: int, k: int, seed: int) -> list[list[int]]:
    """The k known users nearest to this one, in a list for each distance from 1. Ties are broken at random."""
    rng = np.random.default_rng([seed, user])
    met = np.array([user])
    level = np.array([user])
    rings = []
    wanted = k
    while len(level) and wanted > 0:
        level = np.setdiff1d(contacts[level].indices, met)
        met = np.concatenate([met, level])
        ring = rng.permutation(level[is_known[level]])[:wanted].tolist()
        rings.append(ring)
        wanted -= len(ring)
    return rings


def fused(parts: Sequence[Scores], rule: str, alpha: float = 0.5) -> Scores:
    """Return the scores SCF, given collaborative and then social scores, and the name of a rule in FUSIONS.

    Each user's scores of each kind are scaled to sum to 1 first. `alpha` is the collaborative weight in "wsum".
    """
    own, friends = parts
    return FUSIONS[rule](_shares(own), _shares(friends), alpha)


def _shares(scores: Scores) -> Scores:
    return scores / np.maximum(scores.sum(axis=1, keepdims=True), 1e-12)


def ease(train: Matrix, penalty: float = 100) -> Scorer:
    """Return the scorer EASE (Steck 2019), whose weights between items are B = I - P / diag(P).

    Here P = (XᵀX + λI)⁻¹, X is the training matrix and λ is the `penalty`.
    """
    has_items = np.diff(train.indptr) > 0
    train = train[has_items].astype(float)
    users, items = train.shape
    if items <= users:
        return _ease_by_items(train, penalty)
    return _ease_by_users(train, penalty)


def _penalised_inverse(gram: Matrix, penalty: float) -> Scores:
    return linalg.inv(gram.toarray() + penalty * np.eye(gram.shape[0]))


def _ease_by_items(train: Matrix, penalty: float) -> Scorer:
    inverse = _penalised_inverse(train.T @ train, penalty)

    def score(known: Matrix, users: Users) -> Scores:
        return known.toarray() - known @ inverse / np.diag(inverse)

    return score


def _ease_by_users(train: Matrix, penalty: float) -> Scorer:
    """The same scores by Woodbury's identity, which inverts a matrix of users and never holds one of items."""
    inverse = _penalised_inverse(train @ train.T, penalty)
    items = train.T.tocsr()
    explained = []
    for start in range(0, items.shape[0], _ROWS_A_BLOCK):
        block = items[start : start + _ROWS_A_BLOCK]
        explained.append(block.multiply(block @ inverse).sum(axis=1))
    diagonal = 1 - np.concatenate(explained)

    def score(known: Matrix, users: Users) -> Scores:
        # The product is known @ items @ inverse. Begun from the left, it would repeat an item's work for each fan.
        by_item = known.tocsc()
        liked = np.unique(known.indices)
        neighbours = np.zeros((known.shape[0], train.shape[0]))
        for block in np.array_split(liked, len(liked) // _ROWS_A_BLOCK + 1):
            neighbours += by_item[:, block] @ (items[block] @ inverse)
        given = known.toarray()
        return given - (given - neighbours @ train) / diagonal

    return score
