"""Reading a page's links, and saying how they differ from those that it had."""

from collections.abc import Callable, Container
from typing import NamedTuple

from crawler.regions import CONTENT, NAVIGATION, RegionFinder
from studysite.preflight.fetched import read_markup


class SeenLink(NamedTuple):
    """A link as a participant would meet it. `region` is one of those in `crawler.regions`."""

    target: str
    text: str
    region: int

    @property
    def place(self) -> tuple[str, bool]:
        """What stays the same when the link is renamed."""
        return self.target, self.region == CONTENT

    def __str__(self) -> str:
        kind = "link" if self.region == CONTENT else "menu link"
        return f"{kind} “{self.text}” to {self.target}"


def links_in(url: str, markup: str, page_of: Callable[[str], str]) -> list[SeenLink]:
    """Return the links to other pages, with their targets as `page_of` spells them. Raises TangledMarkup.

    A target has up to two: one in the content and one outside it.
    """
    page = read_markup(url, markup)
    found = [link for link in page.links if link.region == CONTENT]
    # The reader gives one link for each target, so a link in the content would hide the menu's.
    regions = RegionFinder()
    for node in page.tree.css("a[href], area[href]"):
        if regions.region(node) == CONTENT:
            del node.attrs["href"]
    around = read_markup(url, page.tree.html or "")
    found += [link for link in around.links if link.region != CONTENT]
    links = [SeenLink(page_of(link.url), link.text, link.region) for link in found]
    return [link for link in links if link.target != page_of(url)]


def differences(before: list[SeenLink], after: list[SeenLink], way: Container[str]) -> list[str]:
    """Return a clause for each change to a menu, or to a link that leads to a page of the `way`.

    Other links come and go with the news, and are passed over.
    """

    def matters(link: SeenLink) -> bool:
        return link.region == NAVIGATION or link.target in way

    old = {link.place: link for link in before}
    new = {link.place: link for link in after}
    added = [link for place, link in new.items() if place not in old]
    clauses = []
    for link in filter(matters, old.values()):
        if link.place in new:
            if new[link.place].text != link.text:
                clauses.append(f"the {link} now reads “{new[link.place].text}”")
        elif moved := [other for other in added if (other.text, other.region) == (link.text, link.region)]:
            clauses.append(f"the {link} now leads to {moved[0].target}")
            added.remove(moved[0])
        else:
            clauses.append(f"the {link} is gone")
    return clauses + [f"the {link} is new" for link in added if matters(link)]
