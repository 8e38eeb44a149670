"""What a study's pages and documents are called."""

from functools import cached_property

from analysis.dataset import Dataset
from analysis.paths.measures import CLICKS
from analysis.titles import shared_ending


class Titles:
    """Names pages: by the title in the crawl, or else the one that a participant saw, or else the address.

    A document, or a page with no title, goes by the text of the link to it.
    """

    def __init__(self, data: Dataset) -> None:
        titled = data.views[data.views["title"] != ""].drop_duplicates("page")
        self._data = data
        self._trees = data.plan.trees
        self._seen = dict(zip(titled["page"], titled["title"], strict=True))
        self._endings = {name: shared_ending(graph.titles or []) for name, graph in data.graphs.items()}

    @cached_property
    def _link_texts(self) -> dict[str, str]:
        """The text of the link by which most people reached each page, or else of one that the crawl has."""
        views = self._data.views
        pressed = views[views["how"].isin(CLICKS) & (views["link_text"] != "")]
        commonest = pressed.value_counts(["page", "link_text"]).reset_index().drop_duplicates("page")
        crawled = {link.target: link.text for site in self._data.plan.sites.values() for link in site.links_on_ways}
        return crawled | dict(zip(commonest["page"], commonest["link_text"], strict=True))

    def of(self, site: str, page: str) -> str:
        """Return what to call the address `page` on `site`, without the site's name at the end of it."""
        tree = self._trees.get(site)
        if tree and page in tree.numbers:
            return tree.labels[tree.numbers[page]] or page
        graph = self._data.graphs.get(site)
        crawled = ""
        is_document = False
        if graph and page in graph.numbers:
            number = graph.numbers[page]
            crawled = graph.titles[number] if graph.titles else ""
            is_document = graph.is_document is not None and bool(graph.is_document[number])
        title = str(crawled or self._seen.get(page, ""))
        if is_document or not title:
            return self._link_texts.get(page) or title or page
        return title.removesuffix(self._endings.get(site, "")) or title
