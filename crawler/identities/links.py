"""What the links in a crawl's file, which is open as `db`, tell of other hosts and of the site's owner."""

import sqlite3
from collections.abc import Set
from functools import cache
from typing import NamedTuple

from crawler.regions import CONTENT
from crawler.web.urls import shown, split

_MIN_PAGES_OF_A_MENU = 3


class LinkedUrl(NamedTuple):
    """A URL that so many `pages` link to. The text and the `rel` are those on `first_page`, the one nearest home."""

    url: str
    text: str
    rel: str
    first_page: str
    pages: int


def links_with_rel(db: sqlite3.Connection, values: Set[str]) -> list[LinkedUrl]:
    """Return the URLs, on the site or off it, whose links have any of these lower-case values of `rel`."""

    @cache
    def is_wanted(rel: str) -> bool:
        return not values.isdisjoint(rel.lower().split())

    db.create_function("is_wanted", 1, is_wanted, deterministic=True)
    return _linked_urls(db, "rel != '' AND is_wanted(rel) GROUP BY t.final, rel")


def hosts_outside(db: sqlite3.Connection) -> set[str]:
    """Return the hosts outside the site that any link leads to, as a scope spells them."""
    rows = db.execute("SELECT key FROM urls WHERE state = 'outside' AND final NOT NULL")
    return {split(key).host for (key,) in rows}


def menu_links_outside(db: sqlite3.Connection, html_pages: int) -> list[LinkedUrl]:
    """Return the URLs outside the site that its navigation, headers or footers link to.

    Not all sites mark their menus, so a link that stands on most of the `html_pages` counts too.
    """
    most_pages = max(html_pages // 2 + 1, _MIN_PAGES_OF_A_MENU)
    return _linked_urls(
        db,
        "+links.target IN (SELECT id FROM urls WHERE final IN (SELECT id FROM urls WHERE state = 'outside'))"
        f" GROUP BY t.final HAVING sum(region != {CONTENT}) OR count(DISTINCT number) >= {most_pages}",
    )


def _linked_urls(db: sqlite3.Connection, selection: str) -> list[LinkedUrl]:
    # With one min(), SQLite takes the other columns from that row.
    rows = db.execute(
        "SELECT min(number), f.href, text, rel, pages.url, count(DISTINCT number) FROM links"
        " CROSS JOIN urls s ON s.id = source CROSS JOIN pages ON number = s.page AND url_id = source"
        " CROSS JOIN urls t ON t.id = links.target"
        f" CROSS JOIN urls f ON f.id = t.final WHERE {selection} ORDER BY 1, position"
    )
    return [LinkedUrl(shown(href), *rest) for _, href, *rest in rows]
