"""A forum's table of posts: who wrote each, when, on what, and in answer to which other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.roles.measures import Numbers
from analysis.tables import Row, Table, is_missing, read_table
from analysis.tables.names import is_no_name, plain_id, spellings
from analysis.tables.times import is_time_of_day, read_split_times
from analysis.words import counted
from crawler.errors import UserError

NONE = -1
MAX_POSTS = 1_000_000
COLUMNS = ("post", "parent", "author", "time")
# Other headings for each column, as their `column_key`. Of several in one table, the earliest here is read.
_HEADINGS = {
    "post": "id postid postno postnumber messageid commentid message comment",
    "parent": "parentid parentpost parentpostid parentcommentid commentparent replyto replytoid replytopostid "
    "inreplyto inreplytoid",
    "author": "authorname username commentauthor user member poster postedby authorid userid owneruserid memberid",
    "time": "datetime timestamp created createdat createdutc creationdate posted postedat postedon dateposted "
    "postdate commentdate date",
    "topic": "category categoryname categoryid forum forumid subforum board channel subreddit tag tags",
}
SYNONYMS = {heading: column for column, headings in _HEADINGS.items() for heading in headings.split()}
_NO_PARENT = ("0", "-1")  # unless a post has that id
_NO_AUTHOR = ("[deleted]", "[removed]")
_REDDIT_KIND = r"^t[13]_"  # It stands before a parent's id, but not always before the post's own.


@dataclass(frozen=True, eq=False)
class Posts:
    """Posts in the order of time, with a value for each in every array. NONE stands for what is not known."""

    members: list[str]
    authors: Numbers  # places in `members`
    parents: Numbers  # places among the posts
    days: Numbers  # since 1970
    topics: Numbers
    remarks: Sequence[str] = ()  # sentences on what the table held that does not count

    @cached_property
    def answered(self) -> Numbers:
        """The member whom each post answers, or NONE unless it is a reply from one known member to another."""
        answered = self.authors[self.parents]
        counts = (self.parents != NONE) & (self.authors != NONE) & (answered != self.authors)
        return np.where(counts, answered, NONE)


def names_posts(keys: Sequence[str]) -> bool:
    """Return whether a row with these `column_key`s heads a table of posts, by having a column of authors."""
    return any(SYNONYMS.get(key, key) == "author" for key in keys)


def read_posts(path: Path) -> Posts:
    """Read a table with the `COLUMNS`, and perhaps a `topic`. Raises UserError if it cannot be read or has no reply."""
    table = read_table(path, COLUMNS, SYNONYMS)
    rows = list(islice(table.rows, MAX_POSTS + 1))
    if len(rows) > MAX_POSTS:
        raise UserError(f"{path} has more than the {MAX_POSTS:,} posts that navlab reads.")
    if not rows:
        raise UserError(f"{path} has no posts below its header.")
    cells = pd.DataFrame({name: _column(rows, _places(table, name)) for name in ("parent", "author", "topic")})
    cells["parent"] = cells["parent"].str.replace(_REDDIT_KIND, "", regex=True)
    cells["post"] = _ids(rows, _places(table, "post"), cells["parent"])
    cells["time"] = read_split_times(rows, _time_places(table, rows[0]), f"{path}, column time")
    cells["line"] = [row.line for row in rows]
    posts = _numbered(_each_once(cells, path).sort_values("time", kind="stable", ignore_index=True))
    if (posts.answered == NONE).all():
        raise UserError(f"In {path}, nobody answers anyone else. A reply's parent must be the id of another post.")
    return posts


def _places(table: Table, column: str) -> list[int]:
    """Return each place whose heading may stand for a column, the likeliest first."""
    as_headed = replace(table, keys=table.header.column_keys)
    places = map(as_headed.place, [column, *_HEADINGS[column].split()])
    return [place for place in places if place is not None]


def _time_places(table: Table, first: Row) -> list[int]:
    time, *others = _places(table, "time")
    return [others[0], time] if others and is_time_of_day(first.cell(time)) else [time]


def _column(rows: Sequence[Row], places: list[int]) -> pd.Series:
    """Return the cells at the first of these places, which are empty if there is none."""
    return pd.Series([plain_id(row.cell(places[0])) if places else "" for row in rows])


def _ids(rows: Sequence[Row], places: list[int], parents: pd.Series) -> pd.Series:
    """The ids are what the parents name. Beside them, `post` or `message` may head the text, or a blog's article."""
    columns = [_column(rows, [place]).str.replace(_REDDIT_KIND, "", regex=True) for place in places]
    named = parents[parents != ""].drop_duplicates()
    return max(columns, key=lambda ids: named.isin(ids).sum())


def _each_once(cells: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Exports that overlap repeat whole rows. Different posts with one id would make their replies ambiguous."""
    nameless = cells[cells["post"] == ""]
    if len(nameless):
        raise UserError(f"{path}, line {nameless['line'].iloc[0]}: the post has no id.")
    if cells["post"].is_unique:
        return cells
    cells = cells.drop_duplicates([*COLUMNS, "topic"])
    repeats = cells[cells["post"].duplicated()]
    if len(repeats):
        repeat = repeats.iloc[0]
        first_line = cells.loc[cells["post"] == repeat["post"], "line"].iloc[0]
        raise UserError(
            f"{path}, lines {first_line} and {repeat['line']}: two different posts have the id {repeat['post'][:60]}."
        )
    return cells


def _numbered(cells: pd.DataFrame) -> Posts:
    nobody = [name for name in cells["author"].unique() if is_no_name(name) or name in _NO_AUTHOR]
    names = spellings(cells.loc[~cells["author"].isin(nobody), "author"].tolist())
    authors, members = pd.factorize(cells["author"].map(names.usual), sort=True)
    parents = pd.Index(cells["post"]).get_indexer(cells["parent"])
    topics = _inherited(_topic_numbers(cells["topic"]), parents)
    days = cells["time"].to_numpy().astype("datetime64[D]").astype(np.int64)
    remarks = [*names.remarks, *_remarks(cells.loc[parents == NONE, "parent"], authors, topics)]
    return Posts(members.tolist(), authors, parents, days, topics, remarks)


def _topic_numbers(topics: pd.Series) -> Numbers:
    keys = {topic: None if is_missing(topic) else topic.casefold().rstrip(".") for topic in topics.unique()}
    return np.asarray(pd.factorize(topics.map(keys), sort=True)[0])


def _inherited(topics: Numbers, parents: Numbers) -> Numbers:
    """Many exports give a topic only for a thread's first post. The others take that of the nearest post above."""
    above = np.where((topics == NONE) & (parents != NONE), parents, np.arange(len(topics)))
    for _ in range(len(topics).bit_length()):  # Each step doubles the reach.
        above = above[above]
    return topics[above]


def _remarks(unmatched: pd.Series, authors: Numbers, topics: Numbers) -> Iterator[str]:
    absent = [parent for parent in unmatched.unique() if not is_missing(parent) and parent not in _NO_PARENT]
    if absent:
        orphans = counted(int(unmatched.isin(absent).sum()), "reply", "replies")
        yield f"Taken as new threads, since the table lacks their parents: {orphans}, such as one to {absent[0][:60]}."
    if anonymous := int((authors == NONE).sum()):
        yield f"Not counted, since no author is given: {counted(anonymous, 'post')}, and any replies to them."
    if (topics == NONE).all():
        yield "The table gives no topics, so everyone's entropy is 0."
    elif without_topic := int((topics == NONE).sum()):
        yield f"Left out of the entropy, since no topic is given: {counted(without_topic, 'post')}."
