"""Whether an answer page that loads is still the page that was meant, and still holds its key."""

import re
import secrets
from collections.abc import Iterable
from itertools import pairwise
from urllib.parse import unquote

from crawler.web.urls import resolve, route, split
from studysite.design.sites import Site
from studysite.preflight.fetched import Fetched
from studysite.preflight.fetching import Fetcher
from studysite.preflight.findings import Finding
from studysite.preflight.missing import not_found_message
from studysite.questions.task import Task
from studysite.questions.text import folded
from studysite.questions.typed.on_page import holds_key
from studysite.studies.pages import SitePages

_MAX_FRAMES = 3
_SHORT_CHOICE = 3  # "Yes" and "No" stand on almost any page.


def answer_pages(tasks: Iterable[Task]) -> list[str]:
    """Return the addresses of these tasks' answer pages, each once and in order."""
    return list(dict.fromkeys(url for task in tasks for url in task.pages))


def _is_same_page(url: str, other: str) -> bool:
    pages = SitePages(None)
    return pages.page_of(url) == pages.page_of(other)


def _text_without_address(page: Fetched) -> str:
    """An error page often repeats the address that was asked for."""
    path = unquote(split(page.url)[2])
    text = page.text
    for part in (page.url, path, path.rstrip("/").rpartition("/")[2]):
        if len(part) > 1:
            text = text.replace(part, "")
    return text


def _is_worded_from_the_page(task: Task, text: str) -> bool:
    """A choice may be the researcher's own wording, unless it is a figure or another choice is on the page."""
    if not task.choices or any(re.search(r"\d", key) for key in task.correct):
        return True
    others = tuple(choice for choice in task.choices if len(choice) > _SHORT_CHOICE)
    return holds_key(task._replace(correct=others), text)


class AnswerCheck:
    """Checks one site's answer pages. Those that do not load are reported elsewhere, and are passed over here."""

    def __init__(self, name: str, site: Site, fetcher: Fetcher) -> None:
        self._name = name
        self._site = site
        self._fetcher = fetcher
        self._made_up_name = f"navlab-{secrets.token_hex(6)}"
        self._texts: dict[str, str | None] = {}  # of the pages that are what was meant; None if it cannot be read

    async def run(self, tasks: Iterable[Task]) -> list[Finding]:
        """Load these tasks' answer pages, and return the faults and notes about the pages and then the keys."""
        tasks = list(tasks)
        findings = []
        for url in answer_pages(tasks):
            if url in self._site.scope:
                findings += await self._check_page(url, [task for task in tasks if url in task.pages])
        for task in tasks:
            findings += self._check_key(task)
        return findings

    def _finding(self, level: str, message: str) -> Finding:
        return Finding(level, self._name, message)

    async def _check_page(self, url: str, tasks: list[Task]) -> list[Finding]:
        page = await self._fetcher.get(url)
        if page.problem:
            return []
        if route(url):
            self._texts[url] = None
            return []
        text = await self._readable_text(page)
        has_key = any(holds_key(task, text or "") for task in tasks)
        if problem := await self._why_wrong(url, page, has_key):
            return [self._finding("fault", f"The answer page {url} {problem}.")]
        self._texts[url] = text
        if not _is_same_page(url, page.url):
            return [self._finding("note", f"The answer page {url} redirects to {page.url}.")]
        return []

    async def _readable_text(self, page: Fetched) -> str | None:
        """Return what a participant can read on the page and in its frames, or None for a document such as a PDF."""
        if page.page is None:
            return page.source if page.media_type.startswith("text/") else None
        tree = page.page.tree
        texts = [page.text, *(image.attributes["alt"] or "" for image in tree.css("img[alt]"))]
        sources = (resolve(frame.attributes["src"] or "", page.url) for frame in tree.css("iframe[src], frame[src]"))
        frames = [url for url in sources if url and url in self._site.scope]
        for url in frames[:_MAX_FRAMES]:
            framed = await self._fetcher.get(url)
            texts.append(framed.text)
        return " ".join(texts)

    async def _why_wrong(self, url: str, page: Fetched, has_key: bool) -> str | None:
        """Return the end of a sentence that says why this is not the page that was meant, or None."""
        home = await self._fetcher.get(self._site.home)
        if _is_same_page(url, self._site.home) or _is_same_page(url, home.url):
            return None
        if _is_same_page(page.url, home.url) or _is_same_page(page.url, self._site.home):
            return "redirects to the home page"
        if page.page is None:
            return None
        if message := not_found_message(page.source):
            return f"says “{message}”, although its status is 200"
        if has_key or page.needs_script:
            return None
        if page.text == home.text:
            return "shows the home page"
        # This finds an error page in any language.
        made_up_url = resolve(self._made_up_name, url.partition("?")[0].rstrip("/"))
        nowhere = await self._fetcher.get(made_up_url or url)
        if not nowhere.problem and _text_without_address(nowhere) == _text_without_address(page):
            return "shows the same as an address that does not exist"
        return None

    def _parted_keys(self, task: Task, text: str) -> list[Finding]:
        """Report neighbouring keys that the page writes as one, as when `[Paris, Texas]` lacks its quotes."""
        findings = []
        for one, other in pairwise(() if task.choices else task.correct):
            whole = f"{one}, {other}"
            if folded(whole) in folded(text):
                message = (
                    f"{task.id} accepts “{one}” alone and “{other}” alone, but its page says “{whole}”. "
                    f'If that is one answer, write ["{whole}"], with the quotes.'
                )
                findings.append(self._finding("note", message))
        return findings

    def _check_key(self, task: Task) -> list[Finding]:
        """Report each of the task's pages that lacks its key. That is a fault only if none of them can hold it."""
        texts = {url: self._texts[url] for url in task.pages if url in self._texts}
        if not task.correct or not texts:
            return []
        lacking = [url for url, text in texts.items() if not holds_key(task, text or "")]
        is_found = len(lacking) < len(texts)
        unreadable = [url for url in lacking if texts[url] is None or self._fetcher.loaded(url).needs_script]
        findings = self._parted_keys(task, " ".join(filter(None, texts.values())))
        for url in lacking:
            if url in unreadable:
                message = f"{url} is a document or needs a script. See for yourself that it holds the key to {task.id}."
                findings.append(self._finding("note", message))
                continue
            is_fault = not is_found and not unreadable and _is_worded_from_the_page(task, texts[url] or "")
            message = f"The answer page {url} does not hold the key to {task.id}: {' or '.join(task.correct)}."
            findings.append(self._finding("fault" if is_fault else "note", message))
        return findings
