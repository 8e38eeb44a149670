"""Reading a crawl."""

import json
import shutil
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from crawler import store
from crawler.errors import UserError
from crawler.folders import crawl_path
from crawler.markup import SearchForm
from crawler.regions import CONTENT, REGIONS
from crawler.spec import CrawlSpec
from crawler.summary import Summary
from crawler.web.urls import identity, shown

HOME_PAGE = 0
_MAX_SEARCH_WORDS = 10


class Page(NamedTuple):
    """A page or a document of the graph. `parent` is the page before it on a shortest path from the home page."""

    number: int
    url: str
    depth: int
    parent: int | None
    title: str
    kind: str
    status: int
    type: str
    size: int | None


class PageLink(NamedTuple):
    """A link between two pages, which are given by their numbers."""

    source: int
    target: int
    text: str
    rel: str
    region: str


class UnfetchedLink(NamedTuple):
    """A link from the page numbered `source` to a URL that was not read, with the state that says why."""

    source: int
    url: str
    state: str
    region: str


class Stray(NamedTuple):
    """A linked URL that is not in the graph, and why."""

    url: str
    state: str
    reason: str
    sources: list[tuple[int, str]]  # the page that links to it, and the link's text


_PAGES = (
    "SELECT number, url, depth, parent, coalesce(title, ''), state, status, coalesce(type, ''), size"
    " FROM pages JOIN urls ON id = url_id"
)
_LINKS = (
    "SELECT number, t.page, text, rel, region FROM pages JOIN links ON source = url_id"
    " JOIN urls t ON t.id = links.target WHERE t.page != number"
)


class Crawl:
    """A crawl's pages and links. Page 0 is the home page. Use it in a `with` block, or close it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.parent.name
        self._db = store.connect_to_read(path)

    @classmethod
    def named(cls, name: str) -> Self:
        """Open the crawl with this name in the data folder. Raises UserError if there is none."""
        return cls(crawl_path(name))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the crawl's file."""
        self._db.close()

    @property
    def spec(self) -> CrawlSpec:
        """What was crawled, and within which limits."""
        return CrawlSpec(**store.get(self._db, "spec"))

    @cached_property
    def status(self) -> str:
        """One of "running", "new", "finished", "stopped", or "interrupted" when its process died."""
        if store.is_running(self.path):
            return "running"
        stored: str = store.get(self._db, "status")
        if stored == "running":
            return "interrupted"
        return stored

    @property
    def progress(self) -> dict[str, int]:
        """The latest counts of a running crawl: "pages" fetched, URLs "waiting", and the "depth" reached."""
        return store.get(self._db, "progress") or {"pages": 0, "waiting": 0, "depth": 0}

    @property
    def signs_in(self) -> bool:
        """Whether the crawl needs a password to go on."""
        return bool(store.get(self._db, "signs_in"))

    @property
    def imported_from(self) -> str | None:
        """The name of the file that the crawl was made from, or None if it is of the live site."""
        name: str | None = store.get(self._db, "imported_from")
        return name

    @property
    def ended_at(self) -> str | None:
        """When the graph was last completed, in UTC. It changes whenever the graph may have."""
        ended: str | None = store.get(self._db, "ended_at")
        return ended

    @cached_property
    def summary(self) -> Summary | None:
        """What the crawl found, or None until it has ended."""
        stored = store.get(self._db, "summary")
        if not stored:
            return None
        return Summary.from_stored({"exclusions": list(self.spec.exclude)} | stored)

    def require_graph(self) -> Summary:
        """Return the summary. Raises UserError if the crawl has not ended or has no pages."""
        if self.summary is None:
            advice = "Wait for it, or stop it" if self.status == "running" else "Continue it with --resume"
            raise UserError(f"The crawl {self.name} has not ended yet. {advice}.")
        if not self.summary.pages:
            raise UserError(f"The crawl {self.name} has no pages. {self.summary.gaps[0].message}")
        return self.summary

    def pages(self) -> list[Page]:
        """Return every page, in the order of their numbers."""
        return list(map(Page._make, self._db.execute(f"{_PAGES} ORDER BY number")))

    def page(self, number: int) -> Page | None:
        """Return the page with this number, or None."""
        row = self._db.execute(f"{_PAGES} WHERE number = ?", (number,)).fetchone()
        return Page._make(row) if row else None

    def numbered(self, numbers: Iterable[int]) -> list[Page]:
        """Return the pages that have these numbers, in that order."""
        wanted = json.dumps(list(numbers))
        rows = self._db.execute(
            f"{_PAGES} JOIN (SELECT key AS place, value FROM json_each(?)) AS wanted ON number = value"
            " ORDER BY wanted.place",
            (wanted,),
        )
        return list(map(Page._make, rows))

    def find(self, url: str) -> Page | None:
        """Return the page at this URL, however it is spelt and through any alias, or None."""
        row = self._db.execute("SELECT page FROM urls WHERE key = ?", (identity(url),)).fetchone()
        if row is None or row[0] is None:
            return None
        return self.page(row[0])

    def with_pages(self, keys: list[str]) -> list[str]:
        """Return those of a few `identity` keys that lead to a page, in their order. It takes one query."""
        query = f"SELECT key FROM urls WHERE page IS NOT NULL AND key IN ({', '.join('?' for _ in keys)})"
        known = {key for (key,) in self._db.execute(query, keys)}
        return [key for key in keys if key in known]

    def aliases(self, page: Page) -> list[str]:
        """Return every address that the crawl knows to lead to this page, its own first."""
        rows = self._db.execute(
            "SELECT href FROM urls WHERE final = (SELECT url_id FROM pages WHERE number = ?) ORDER BY id != final, key",
            (page.number,),
        )
        return [shown(href) for (href,) in rows]

    def knows_to_differ(self, one: str, other: str) -> bool:
        """Return whether both URLs were fetched, and gave two different pages or a page and a broken link."""
        ends = self._db.execute(
            "SELECT DISTINCT last.id, last.state FROM urls JOIN urls last ON last.id = urls.final"
            " WHERE urls.key IN (?, ?) AND last.state IN ('html', 'document', 'broken')",
            (identity(one), identity(other)),
        ).fetchall()
        return len(ends) == 2 and any(state != store.State.BROKEN for _, state in ends)

    def search(self, words: str, limit: int, offset: int = 0) -> list[Page]:
        """Return up to `limit` pages whose title or URL holds every word, nearest home first, skipping `offset`."""
        return self.numbered(self.search_numbers(words, limit, offset))

    def search_numbers(self, words: str, limit: int = -1, offset: int = 0) -> list[int]:
        """Return only the numbers of the pages that `search` finds. A negative `limit` is none."""
        self._db.create_function("fold", 1, str.casefold, deterministic=True)
        terms = words.casefold().split()[:_MAX_SEARCH_WORDS]
        where = " AND ".join(["instr(fold(url || ' ' || coalesce(title, '')), ?)"] * len(terms)) or "1"
        rows = self._db.execute(
            f"SELECT number FROM pages JOIN urls ON id = url_id WHERE {where} ORDER BY number LIMIT ? OFFSET ?",
            (*terms, limit, offset),
        )
        return [number for (number,) in rows]

    def path_from_home(self, page: Page) -> list[Page]:
        """Return the pages of a shortest path from the home page to this one, with both ends."""
        path = [page]
        while path[-1].parent is not None and (parent := self.page(path[-1].parent)):
            path.append(parent)
        return path[::-1]

    def breadcrumbs(self) -> dict[int, list[int]]:
        """Map each page's number to those of its ancestors by its breadcrumb, from the home page down.

        A page is left out if it has no breadcrumb, or none that names another page of the crawl.
        """
        rows = self._db.execute("SELECT number, keys FROM pages JOIN breadcrumbs ON source = url_id").fetchall()
        if not rows:
            return {}
        numbers = dict(self._db.execute("SELECT key, page FROM urls WHERE page NOT NULL"))
        ancestors = {}
        for number, keys in rows:
            crumbs = [numbers[key] for key in keys.split("\n") if key in numbers]
            if number in crumbs:
                crumbs = crumbs[: crumbs.index(number)]
            if crumbs and number != HOME_PAGE:
                ancestors[number] = list(dict.fromkeys([HOME_PAGE, *crumbs]))
        return ancestors

    def unlinked(self) -> list[str]:
        """Return the URLs that the site's sitemaps list and no link reaches. They are not in the graph."""
        return store.unlinked_urls(self._db)

    def rendering_problems(self) -> list[tuple[str, str]]:
        """Return the URL of each page that hung, crashed, opened a dialog or lacked something, and what happened."""
        return store.rendering_problems(self._db)

    def resource_hosts(self) -> list[str]:
        """Return the origins outside the site, such as https://cdn.example.org, that its pages load resources from."""
        scope = self.spec.scope
        rows = self._db.execute("SELECT origin FROM resource_hosts ORDER BY origin")
        return [origin for (origin,) in rows if origin not in scope]

    def links(self) -> Iterator[PageLink]:
        """Yield every link between two pages, once, by source and then in the order of the page."""
        return self._links("")

    def links_from(self, number: int) -> list[PageLink]:
        """Return the links on the page with this number, in the order of the page."""
        return list(self._links("AND number = ?", number))

    def links_to(self, number: int) -> list[PageLink]:
        """Return the links that lead to the page with this number, by source."""
        return list(self._links("AND links.target IN (SELECT id FROM urls WHERE page = ?)", number))

    def _links(self, condition: str, *values: int) -> Iterator[PageLink]:
        # Two links of one page can meet again through an alias.
        merged: dict[int, PageLink] = {}
        current = None
        for source, target, text, rel, region in self._db.execute(
            f"{_LINKS} {condition} ORDER BY number, position", values
        ):
            if source != current:
                yield from merged.values()
                merged = {}
                current = source
            if target not in merged or (region == CONTENT and merged[target].region != "content"):
                merged[target] = PageLink(source, target, text, rel, REGIONS[region])
        yield from merged.values()

    def link_numbers(self) -> Iterator[tuple[int, str]]:
        """Yield each page's number, and its links as text for an array parser.

        A link is twice its target's number, plus 1 if it is in the content.
        """
        return self._db.execute(
            f"SELECT number, group_concat(2 * t.page + (region = {CONTENT}), ' ') FROM pages"
            " JOIN links ON source = url_id JOIN urls t ON t.id = links.target WHERE t.page NOT NULL GROUP BY number"
        )

    def unfetched_links(self) -> Iterator[UnfetchedLink]:
        """Yield the links from pages to URLs of the site that may be pages too, but were not read."""
        rows = self._db.execute(
            "SELECT number, f.href, f.state, region FROM pages JOIN links ON source = url_id"
            " JOIN urls t ON t.id = links.target JOIN urls f ON f.id = t.final"
            " WHERE t.page IS NULL AND f.state NOT IN ('broken', 'outside')"
        )
        return (UnfetchedLink(source, url, state, REGIONS[region]) for source, url, state, region in rows)

    def strays(self, *states: str) -> list[Stray]:
        """Return the URLs in these states, such as `broken` or `outside`, with the pages that link to them."""
        wanted = f"state IN ({', '.join('?' * len(states))})"
        found = {
            id: Stray(shown(href), state, reason or "", [])
            for id, href, state, reason in self._db.execute(
                f"SELECT id, href, state, reason FROM urls WHERE {wanted} AND final NOT NULL ORDER BY key", states
            )
        }
        if not found:
            return []
        # The plus and the CROSS JOINs have SQLite sift the links before it joins them.
        for final, number, text in self._db.execute(
            "SELECT t.final, number, max(text) FROM links CROSS JOIN urls t ON t.id = links.target"
            " CROSS JOIN pages ON url_id = source"
            f" WHERE +links.target IN (SELECT id FROM urls WHERE final IN (SELECT id FROM urls WHERE {wanted}))"
            " GROUP BY t.final, number",
            states,
        ):
            found[final].sources.append((number, text))
        return list(found.values())

    def broken(self) -> list[Stray]:
        """Return the URLs that are broken or failed, with the pages that link to them."""
        return self.strays(store.State.BROKEN, store.State.FAILED)

    def search_forms(self, in_page: bool = True) -> list[SearchForm]:
        """Return the site's search forms.

        Without `in_page`, it leaves out those that submit to their own page, as forms run by a script do.
        """
        rows = self._db.execute(
            "SELECT action, method, field FROM forms JOIN urls ON id = source WHERE ? OR action != href"
            " ORDER BY action = href, 1, 2, 3",
            (in_page,),
        )
        return list(map(SearchForm._make, rows))


def delete_crawl(name: str) -> None:
    """Remove the crawl with this name, and its folder. Raises UserError if it is missing or running."""
    path = crawl_path(name)
    if not path.exists():
        raise UserError(f"There is no crawl named {name}. `navlab list` shows the crawls.")
    with store.writer_lock(path):
        path.unlink()
    shutil.rmtree(path.parent)
