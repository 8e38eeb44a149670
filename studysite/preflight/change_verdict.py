"""Saying whether a treatment's renames and hidden elements take effect, from pages that were seen both ways."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from analysis.words import counted, joined
from studysite.design.treatments import RenamedLink
from studysite.preflight.browser.sight import LinkText, Sight
from studysite.preflight.findings import Finding
from studysite.questions.task import Task
from studysite.questions.typed.on_page import holds_key
from studysite.studies.pages import SitePages


class ChangedPage(NamedTuple):
    """One page, as it is `before` a treatment's changes and `after` them."""

    url: str
    before: Sight
    after: Sight


def _says(text: str, words: str) -> bool:
    return " ".join(words.lower().split()) in " ".join(text.lower().split())


def _quoted(texts: Collection[str]) -> str:
    return joined(f"“{text}”" for text in sorted(texts))


@dataclass(frozen=True)
class ChangeVerdict:
    """The findings on one treatment of the site called `site`. Every one of the `pages` loaded both ways."""

    site: str
    treatment: str
    known: SitePages
    pages: list[ChangedPage]

    def _finding(self, level: str, clause: str) -> Finding:
        return Finding(level, self.site, f"In the treatment {self.treatment}, {clause}")

    def _nowhere(self) -> str:
        where = f"on the {counted(len(self.pages), 'page')} checked."
        return where if self.known.crawl else f"{where} With a crawl, more pages would be."

    def _links(self, sight: Sight, target: str) -> list[LinkText]:
        """The links to the target, by any address that the crawl knows to lead there."""
        page = self.known.page_of(target)
        return [seen for seen in sight.link_texts if self.known.page_of(seen.url) == page]

    def on_rename(self, link: RenamedLink, others: Collection[RenamedLink]) -> Iterator[Finding]:
        """Yield findings on one rename. `others` are all of the treatment's, since several may share a page."""
        before = [seen.text for page in self.pages for seen in self._links(page.before, link.target)]
        old_texts = {text for text in before if _says(text, link.was)}
        if not old_texts:
            saying = f" that says “{link.was}”" if link.was else ""
            yield self._finding("fault", f"there is no link{saying} to {link.target} {self._nowhere()}")
            return

        after = {seen: page.url for page in self.pages for seen in self._links(page.after, link.target)}
        for seen, url in after.items():
            is_meant = not link.was or seen.text.lower() == link.was.lower()
            if is_meant and not any(_says(seen.text, other.text) for other in others):
                clause = f"a link to {link.target} still says “{seen.text}” on {url}."
                yield self._finding("fault", f"{clause} The page may forbid scripts.")
                return
        if not any(_says(seen.text, link.text) for seen in after):
            advice = " Give the whole of its present text." if link.was else ""
            yield self._finding("fault", f"no link to {link.target} comes to say “{link.text}”.{advice}")
            return
        yield self._finding("ok", f"links to {link.target} say “{link.text}” in place of {_quoted(old_texts)}.")
        yield from self._echoes(link, old_texts)

    def _echoes(self, link: RenamedLink, old_texts: Collection[str]) -> Iterator[Finding]:
        """A heading or a menu's button may repeat the old words. The target's own page is expected to."""
        for old in sorted(old_texts):
            if not old or _says(link.text, old):
                continue
            echoing = [page.url for page in self.pages if _says(page.after.text, old)]
            if elsewhere := [url for url in echoing if self.known.page_of(url) != self.known.page_of(link.target)]:
                yield self._finding("note", f"the words “{old}” still stand outside those links, on {elsewhere[0]}.")

    def on_hiding(self, selector: str) -> Iterator[Finding]:
        """Yield a finding on whether the selector matches anything, and whether all of that is hidden."""
        matching = [page for page in self.pages if selector in page.before.matches]
        if not matching:
            yield self._finding("fault", f"the selector {selector} matches nothing {self._nowhere()}")
        elif showing := [page.url for page in self.pages if page.after.matches.get(selector)]:
            yield self._finding("fault", f"what {selector} matches is still shown on {showing[0]}.")
        else:
            yield self._finding("ok", f"{selector} is hidden on {len(matching)} of {counted(len(self.pages), 'page')}.")

    def on_answers(self, tasks: Collection[Task]) -> Iterator[Finding]:
        """Yield a fault for each question whose key the changes take off its page."""
        for task in tasks:
            for page in self.pages:
                had_key = page.url in task.pages and holds_key(task, page.before.text)
                if had_key and not holds_key(task, page.after.text):
                    yield self._finding("fault", f"{page.url} no longer shows the key to {task.id}.")
