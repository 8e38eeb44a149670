"""Picturing pages as a lab's seat would show them, with the place of each link."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from playwright.async_api import Error, Page, ViewportSize

from analysis.cell import Cell
from crawler.web.browser.guarded import guarded_browser
from crawler.web.browser.tabs import timed_tab
from studysite.browsing.policy import Rules
from studysite.browsing.scripts import LINK_READER
from studysite.preflight.browser.direct import DirectWay, lab_way
from studysite.preflight.browser.looking import open_and_settle, seconds_for_a_look
from studysite.preflight.browser.way import IsFile, NotShown

_WINDOW: ViewportSize = {"width": 1100, "height": 700}  # legible in print, and still a desktop's layout
_MAX_HEIGHT = 6000
_MAX_FAILURES_IN_A_ROW = 3
_READ = """(maxHeight, { textOf }) => {
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
  }
  const all = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  // A new visitor's cookie notice would cover the links that participants saw once they had closed it.
  const notices = "dialog, [role$=dialog], [id*=cookie i], [class*=cookie i], [id*=consent i], [class*=consent i]";
  for (const notice of all(notices)) {
    if (getComputedStyle(notice).position === "fixed") notice.style.setProperty("display", "none", "important");
  }
  const height = Math.min(document.documentElement.scrollHeight, maxHeight);
  const links = [];
  for (const link of all("a[href]")) {
    const box = link.getBoundingClientRect();
    const x = box.x + scrollX;
    const y = box.y + scrollY;
    const isInPicture = box.width > 2 && box.height > 2 && x >= 0 && x < innerWidth && y >= 0 && y < height;
    if (!isInPicture || typeof link.href !== "string") continue;
    if (!link.checkVisibility({ visibilityProperty: true, opacityProperty: true })) continue;
    const place = [x, y, box.width, box.height].map(Math.round);
    links.push({ url: link.href, text: textOf(link).slice(0, 300).toWellFormed(), place });
  }
  return { url: location.href, height, links: links.slice(0, 3000) };
}"""


class Pictured(NamedTuple):
    """A JPEG of the page at `url`, where any redirects ended.

    Each link that shows on it has its `url`, its `text`, and its `place` as x, y and size.
    """

    url: str
    image: bytes
    links: list[dict[str, Any]]


async def _take(way: DirectWay, page: Page, url: str) -> Pictured:
    await open_and_settle(way, page, url)
    seen = await page.evaluate(f"({_READ})({_MAX_HEIGHT}, {LINK_READER})")
    image = await page.screenshot(
        type="jpeg",
        quality=75,
        full_page=True,
        clip={"x": 0, "y": 0, "width": _WINDOW["width"], "height": max(seen["height"], 1)},
        animations="disabled",
    )
    return Pictured(seen["url"], image, seen["links"])


async def _picture(way: DirectWay, url: str) -> Pictured | None:
    try:
        async with timed_tab(way.context, seconds_for_a_look()) as page:
            await page.set_viewport_size(_WINDOW)
            return await _take(way, page, url)
    except (IsFile, NotShown, TimeoutError, Error):
        return None


async def picture_pages(
    rules: Mapping[Cell, Rules], urls: Mapping[Cell, Sequence[str]]
) -> dict[Cell, dict[str, Pictured]]:
    """Picture each cell's `urls` under its `rules`, one page at a time. Raises NoBrowser.

    A page that cannot be shown is left out, and a site that seems to be down is given up.
    """
    pictured: dict[Cell, dict[str, Pictured]] = {cell: {} for cell in urls}
    async with guarded_browser() as browser:
        for cell, own in urls.items():
            failures = 0
            async with lab_way(browser, rules[cell]) as way:
                for url in own:
                    if picture := await _picture(way, url):
                        pictured[cell][url] = picture
                    failures = 0 if picture else failures + 1
                    if failures == _MAX_FAILURES_IN_A_ROW:
                        break
    return pictured
