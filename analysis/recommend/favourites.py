"""Favourites and contacts, from files of pairs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.recommend.algorithms import Matrix
from analysis.tables import Row, column_key, listed, read_rows
from crawler.errors import UserError

_USER = re.compile(
    r"(?:user|person|member|listener|reader|customer|participant|trial|from|source|follower)[1a]?(?:id|name)?1?|uid"
)
_ITEM = re.compile(r"(?:item|artist|product|page|url|movie|film|song|track|photo|favou?rite|interest)s?(?:id|name)?")
_OTHER = re.compile(
    r"(?:friend|contact|to|target|follow(?:s|e[ed])|tag|feature|word|genre)(?:id|name)?|user(?:id)?[2b](?:id)?"
)
_EXTRA = re.compile(r"id|index|row|weight|rating|count|plays|score|time|timestamp|date|")
_UNNAMED = (("V1", "V2"), ("X1", "X2"), ("Column1", "Column2"))  # as R and Excel head columns that have no name
_NO_VALUE = ("", "NA", "#N/A", "NaN")


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))


def _unclear(path: Path, cells: list[str]) -> UserError:
    return UserError(
        f"{path}: cannot tell which two columns hold the pairs, among: {listed(cells)}. "
        "Name them user and item, user and contact, or item and tag."
    )


def _columns(path: Path, cells: list[str], first: re.Pattern[str]) -> tuple[int, int] | None:
    keys = list(map(column_key, cells))
    ones = [place for place, key in enumerate(keys) if first.fullmatch(key)][:1]
    others = [place for place, key in enumerate(keys) if place not in ones and not _EXTRA.fullmatch(key)]
    named = [place for place in others if _ITEM.fullmatch(keys[place]) or _OTHER.fullmatch(keys[place])]
    if ones and not others and any(keys[place] for place in range(len(keys)) if place not in ones):
        raise _unclear(path, cells)  # Such as users with their weights, and no items.
    if not ones or not others or (not named and any(keys[place][-1].isdigit() for place in [*ones, *others])):
        return None
    if len(named or others) > 1:
        raise _unclear(path, cells)
    return ones[0], (named or others)[0]


def read_pairs(path: Path, first: re.Pattern[str] = _USER) -> list[tuple[str, str]]:
    """Without a header that it knows, the first two columns. Any weight is ignored."""

    def is_header(keys: list[str]) -> bool:
        others = [key for key in keys if not first.fullmatch(key)]
        return others != keys and any(_ITEM.fullmatch(key) or _OTHER.fullmatch(key) for key in others)

    rows = (row for row in read_rows(path, is_header) if not row.cells[0].startswith(("# ", "% ")))
    head = list(islice(rows, 50))
    wide = [row for row in head if _width(row) > 1]
    if not wide:
        raise UserError(f"{path} holds no pairs: expected two columns.")
    # A row below one of its own width is data, whatever it says.
    tops = [row for place, row in enumerate(wide[:5]) if all(_width(above) != _width(row) for above in wide[:place])]
    header = next((row for row in tops if _columns(path, row.cells, first)), None)
    places = header and _columns(path, header.cells, first) or [i for i, cell in enumerate(wide[0].cells) if cell][:2]
    heads_numbers = [row.cell(places[0]).isdecimal() for row in wide[:2]] == [False, True]
    if header is None and (heads_numbers or tuple(map(wide[0].cell, places)) in _UNNAMED):
        header = wide[0]
        if _width(header) > 2:
            raise _unclear(path, header.cells)
    pairs = []
    for row in chain(head, rows):
        one, other = map(row.cell, places)
        if row.line >= (header or wide[0]).line and not (header and row.cells == header.cells):
            if one in _NO_VALUE or other in _NO_VALUE:
                raise UserError(f"{path}, line {row.line}: expected two values, found {listed(row.cells)}.")
            pairs.append((one, other))
    return pairs


def as_matrix(pairs: Iterable[tuple[str, str]], rows: pd.Index, columns: pd.Index) -> Matrix:
    """Ones for the pairs whose two names are known. A repeat counts once."""
    table = pd.DataFrame(list(pairs), columns=["row", "column"]).drop_duplicates()
    places = np.array([rows.get_indexer(table["row"]), columns.get_indexer(table["column"])])
    places = places[:, (places >= 0).all(0)]
    return Matrix((np.ones(places.shape[1], np.float32), tuple(places)), shape=(len(rows), len(columns)))


@dataclass(frozen=True, eq=False)
class Favourites:
    items: pd.Index
    matrix: Matrix
    contacts: Matrix | None = None
    content: Matrix | None = None  # a row for each item

    def homophily(self) -> pd.DataFrame:
        """χ (Petříček 2007, equation 2.3) of each item whose fans have any contacts."""
        assert self.contacts is not None
        liked = self.matrix.astype(float)
        fans, links = liked.sum(0), liked.T @ self.contacts.sum(1)
        within = (self.contacts @ liked).multiply(liked).sum(0)
        table = pd.DataFrame({"item": self.items, "fans": fans, "links_out": links, "links_within": within})
        table = table[table["links_out"] > 0].astype(dict.fromkeys(["fans", "links_out", "links_within"], int))
        table["homophily"] = liked.shape[0] * table["links_within"] / table["links_out"] / table["fans"]
        return table.sort_values(["homophily", "item"], ascending=[False, True], ignore_index=True)


def read_favourites(path: Path, contacts: Path | None = None, content: Path | None = None) -> Favourites:
    """Users and items are numbered by name, so the order of the rows changes nothing."""
    liked, ties = read_pairs(path), [(a, b) for a, b in read_pairs(contacts) if a != b] if contacts else []
    fans, tied = {user for user, _ in liked}, set(chain.from_iterable(ties))
    if contacts and not fans & tied:
        raise UserError(f"No user of {contacts} is in {path}. Do the two files name their users alike?")
    users, items = pd.Index(sorted(fans | tied)), pd.Index(sorted({item for _, item in liked}))
    features = read_pairs(content, _ITEM) if content else []
    if content and not items.isin([item for item, _ in features]).any():
        raise UserError(f"No item of {content} is in {path}. Do the two files name their items alike?")
    return Favourites(
        items,
        as_matrix(liked, users, items),
        as_matrix(ties, users, users) if contacts else None,
        as_matrix(features, items, pd.Index(sorted({word for _, word in features}))) if content else None,
    )
