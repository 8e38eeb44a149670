"""A forum's four measures: over its whole period, and in a window that slides by a day."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from analysis.progress import Progress
from analysis.role_options import WINDOW_DAYS
from analysis.roles.measures import MEASURES, Numbers, Replies, measure
from analysis.roles.posts import MAX_POSTS, NONE, Posts
from crawler.errors import UserError

_MAX_POST_DAYS = MAX_POSTS * WINDOW_DAYS
_BATCH = 200_000  # posts, each counted once for every window that holds it


def replies_among(posts: Posts) -> Replies:
    """Return every reply from one known member to another."""
    rows = np.flatnonzero(posts.answered != NONE)
    return Replies(posts.authors[rows], posts.answered[rows], posts.parents[rows])


def whole_period(posts: Posts) -> pd.DataFrame:
    """Return a row for each member, with the measures of all their posts and replies."""
    counted = (posts.authors != NONE) & (posts.topics != NONE)
    return measure(len(posts.members), replies_among(posts), posts.authors[counted], posts.topics[counted])


def observations(posts: Posts, days: int, on_progress: Progress) -> pd.DataFrame:
    """Return the measures of each `member`, by number, in the window of so many `days` that ends with each `day`.

    There is a window for every day from the first post's to the last one's. A reply counts when it was written,
    however old the post that it answers. A row whose measures are all 0 is left out. Raises UserError if the
    window is too long for so many posts.
    """
    longest = _MAX_POST_DAYS // len(posts.days)
    if days > longest:
        raise UserError(f"With {len(posts.days):,} posts, the window can be at most {longest} days.")
    edges = list(_batch_edges(posts.days, days))
    tables = []
    for start, stop in pairwise(edges):
        tables.append(_windows_ending(posts, days, start, stop))
        on_progress(stop - edges[0], edges[-1] - edges[0])
    return pd.concat(tables, ignore_index=True)


def _batch_edges(posted: Numbers, days: int) -> Iterator[int]:
    """Batches of a fixed size keep the memory small, and the time in proportion to the posts."""
    yield from np.unique(posted[:: _BATCH // days]).tolist()
    yield int(posted[-1]) + 1


def _windows_ending(posts: Posts, days: int, start: int, stop: int) -> pd.DataFrame:
    """Measure several windows as one network, whose nodes are pairs of a window and a member."""
    first, last = np.searchsorted(posts.days, [start - days + 1, stop])
    all_ends = posts.days[first:last, None] + np.arange(days)
    is_in_batch = (all_ends >= start) & (all_ends < stop)
    rows = first + np.nonzero(is_in_batch)[0]
    ends = all_ends[is_in_batch]

    is_reply = posts.answered[rows] != NONE
    has_topic = (posts.authors[rows] != NONE) & (posts.topics[rows] != NONE)
    members = len(posts.members)
    repliers = ends[is_reply] * members + posts.authors[rows[is_reply]]
    answered = ends[is_reply] * members + posts.answered[rows[is_reply]]
    writers = ends[has_topic] * members + posts.authors[rows[has_topic]]
    numbers, nodes = pd.factorize(np.concatenate([repliers, answered, writers]), sort=True)
    repliers, answered, writers = np.split(numbers, [len(repliers), 2 * len(repliers)])

    replies = Replies(repliers, answered, posts.parents[rows[is_reply]])
    table = measure(len(nodes), replies, writers, posts.topics[rows[has_topic]])
    table["member"] = nodes % members
    table["day"] = (nodes // members).astype("datetime64[D]")
    return table[table[MEASURES].any(axis="columns")]
