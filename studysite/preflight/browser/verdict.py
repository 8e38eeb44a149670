"""Saying whether a site can be studied remotely, from the comparisons of its pages. Pure."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from analysis.words import counted
from studysite.design.sites import Site
from studysite.preflight.browser.differences import Comparison, Difference, listed
from studysite.preflight.browser.host_checks import host_check_in
from studysite.preflight.browser.pictures import side_by_side
from studysite.preflight.findings import Finding
from studysite.preflight.missing import not_found_message
from studysite.questions.task import Task
from studysite.questions.typed.on_page import holds_key

_MAX_PICTURES = 10  # for one site
_MAX_HOST_CHECKS = 3


def _picture(page: Comparison) -> bytes:
    if page.through is None or not (page.direct.screenshot and page.through.screenshot):
        return b""
    return side_by_side(page.direct.screenshot, page.through.screenshot)


@dataclass(frozen=True)
class Verdict:
    """The findings on the site called `name`. `grave` is the level of those that rule out a remote study."""

    name: str
    site: Site
    tasks: Collection[Task]
    pages: list[Comparison]
    grave: str

    def findings(self) -> Iterator[Finding]:
        """Yield what is wrong with the site itself, then what the gateway does to it, and last the conclusion."""
        yield from self._about_the_site()
        differing = [page for page in self.pages if self._differences(page)]
        for number, page in enumerate(differing):
            level = self.grave if self._is_spoilt(page) else "note"
            clauses = "; ".join(difference.text for difference in self._differences(page))
            picture = _picture(page) if number < _MAX_PICTURES else b""
            yield Finding(level, self.name, f"Through the gateway, {page.url} differs: {clauses}.", picture)
        host_checks = self._host_checks()
        for url, code in list(host_checks.items())[:_MAX_HOST_CHECKS]:
            message = f"A script in {url} compares the browser's host name with the site's own: “{code}”."
            yield Finding("note", self.name, message)
        yield self._conclusion(differing, bool(host_checks))

    def _about_the_site(self) -> Iterator[Finding]:
        for page in self.pages:
            if page.direct.problem:
                yield Finding("note", self.name, f"In a browser, {page.url} cannot be compared: {page.direct.problem}.")
            elif page.url != self.site.home and (words := not_found_message(page.direct.markup)):
                message = f"The answer page {page.url} says “{words}”, although its status is 200."
                yield Finding("fault", self.name, message)
        if failed := {load.url for page in self.pages for load in page.direct.loads if load.failure}:
            yield Finding("note", self.name, f"Even without the gateway, the site cannot load {listed(failed)}.")

    def _differences(self, page: Comparison) -> list[Difference]:
        """However few words are lost, they may be the answer."""
        if page.through is None or page.through.problem or not page.differences:
            return page.differences
        lost = [
            Difference(f"it lacks the key to {task.id}", is_grave=True)
            for task in self.tasks
            if page.url in task.pages and holds_key(task, page.direct.text) and not holds_key(task, page.through.text)
        ]
        return lost + page.differences

    def _is_spoilt(self, page: Comparison) -> bool:
        return any(difference.is_grave for difference in self._differences(page))

    def _host_checks(self) -> dict[str, str]:
        scripts = {url: source for page in self.pages for url, source in page.direct.scripts.items()}
        found = {url: host_check_in(source, self.site.scope.hosts) for url, source in scripts.items()}
        # A site's template repeats its inline scripts on every page.
        first_places = {code: url for url, code in reversed(found.items()) if code}
        return {url: code for code, url in first_places.items()}

    def _conclusion(self, differing: list[Comparison], checks_host: bool) -> Finding:
        compared = [page for page in self.pages if page.through]
        pages = counted(len(compared), "page")
        if spoilt := [page for page in differing if self._is_spoilt(page)]:
            message = f"This site cannot be studied remotely as it is: the gateway spoils {len(spoilt)} of {pages}."
            if checks_host:
                message += " The likely cause is that comparison of host names, which only the site's owner can change."
            return Finding(self.grave, self.name, f"{message} A lab session does not use the gateway.")
        if not compared or any(page.direct.problem for page in compared):
            return Finding(self.grave, self.name, "It is not known whether this site can be studied remotely.")
        picture = _picture(compared[0])
        if checks_host:
            message = (
                f"This site may not work remotely. No grave difference shows on {pages}, but that comparison of host "
                "names fails through the gateway. Take the study yourself, and try the site's menus and search."
            )
            return Finding("note", self.name, message, picture)
        likeness = "differ only as noted" if differing else "are the same"
        message = f"This site can be studied remotely: on {pages}, the text, links, requests and screenshots {likeness}"
        return Finding("ok", self.name, f"{message} through the gateway.", picture)
