"""What the report calls pages and treatments."""

from analysis.dataset import Dataset
from analysis.plan import TreatmentPlan


class Titles:
    """A page's title in the crawl, else as a participant saw it, else its address."""

    def __init__(self, data: Dataset) -> None:
        titled = data.views[data.views["title"] != ""].drop_duplicates("page")
        self._graphs, self._seen = data.graphs, dict(zip(titled["page"], titled["title"], strict=True))
        self._endings = {name: _shared_ending(list(graph.titles or [])) for name, graph in data.graphs.items()}

    def of(self, site: str, page: str) -> str:
        graph = self._graphs.get(site)
        title = graph.titles[graph.numbers[page]] if graph and graph.titles and page in graph.numbers else ""
        return str(title or self._seen.get(page) or page).removesuffix(self._endings.get(site, "")) or title


def _shared_ending(titles: list[str]) -> str:
    """The site's name, where most titles end in it."""
    sample = titles[:500]
    for title in sample[1:6]:
        for mark in (" | ", " — ", " – ", " - ", " · "):
            ending = mark + title.rpartition(mark)[2]
            if mark in title and 2 * sum(other.endswith(ending) for other in sample) > len(sample):
                return ending
    return ""


def treatment_words(treatment: TreatmentPlan) -> str:
    where = "the whole web" if treatment.browse == "web" else "the site only"
    added = f"a panel of related pages from {treatment.recommender}" if treatment.recommender else "added links"
    return where + ", without the site’s own search" * (not treatment.search) + f", with {added}" * treatment.adds
