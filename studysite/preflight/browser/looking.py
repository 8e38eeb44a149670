"""Taking in what a page shows once it has loaded. The same code serves both ways of loading it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from playwright.async_api import Error, Frame, Page

from crawler import environment
from crawler.web.browser.tabs import timed_tab
from crawler.web.urls import resolve_page
from studysite.preflight.browser.sight import LinkText, Sight
from studysite.preflight.browser.traffic import MAX_SETTLING_SECONDS, POLL_SECONDS, Traffic
from studysite.preflight.browser.way import IsFile, NotShown, Way, browser_failure

# Scrolling makes a page ask for what it loads late, whose hosts the gateway must know too.
_SCROLL = """async () => {
  for (let screen = 1; screen <= 20 && screen * innerHeight < document.documentElement.scrollHeight; screen++) {
    scrollTo({ top: screen * innerHeight, behavior: "instant" });
    await new Promise((resolve) => setTimeout(resolve, 60));
  }
  scrollTo({ top: 0, behavior: "instant" });
}"""
_READ = """(selectors) => {
  const roots = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) if (element.shadowRoot) roots.push(element.shadowRoot);
  }
  const shadowed = roots.slice(1).flatMap((root) => [...root.children]);
  const shown = [document.body, ...shadowed].filter((element) => element?.getClientRects().length);
  const links = roots.flatMap((root) => [...root.querySelectorAll("a[href], area[href]")]);
  const matches = {};
  for (const selector of selectors.filter((candidate) => CSS.supports(`selector(:is(${candidate}))`))) {
    const found = roots.flatMap((root) => [...root.querySelectorAll(`:is(${selector})`)]);
    if (found.length) matches[selector] = found.some((each) => each.checkVisibility({ visibilityProperty: true }));
  }
  const isAnchor = (link) => /#(?![/!])/.test(link.href) && link.href.split("#")[0] === location.href.split("#")[0];
  const wordsOf = (link) => [link, ...[...link.querySelectorAll("slot")].flatMap((slot) => slot.assignedNodes())]
    .map((node) => node.textContent).join(" ").trim() || link.ariaLabel || link.querySelector("img")?.alt || "";
  const leading = links.filter((link) => typeof link.href === "string" && !isAnchor(link));
  return {
    matches,
    linkTexts: leading.map((link) => [link.href, wordsOf(link)]),
    url: location.href,
    origin: location.origin,
    text: shown.map((element) => element.innerText ?? "").join("\\n"),
    markup: document.documentElement.outerHTML,
    links: links.map((link) => link.href).filter((href) => typeof href === "string"),
    inline: [...document.scripts].filter((script) => !script.src).map((script) => script.text).join(";\\n"),
  };
}"""


async def _come_to_rest(frame: Frame, traffic: Traffic) -> None:
    """Wait for the page that the frame ends up with, since a script may send it on."""
    while True:
        await traffic.settle(frame)
        with suppress(Error):
            await frame.wait_for_load_state("domcontentloaded")
            await frame.evaluate(_SCROLL)
            await traffic.settle(frame)
            await frame.evaluate("document.fonts.ready.then(() => true)")
            return
        if frame.is_detached() or frame.page.is_closed():
            raise NotShown("it leaves its window")
        await asyncio.sleep(POLL_SECONDS)


async def _open(way: Way, page: Page, url: str, traffic: Traffic) -> Frame:
    frame = await way.open(page, url)
    await _come_to_rest(frame, traffic)
    traffic.check_page(frame)
    return frame


async def open_and_settle(way: Way, page: Page, url: str) -> Frame:
    """Show the address in this new tab, and return its frame once it is at rest. Raises NotShown or IsFile."""
    return await _open(way, page, url, Traffic(page, way.real))


async def _take_in(way: Way, page: Page, url: str, selectors: Sequence[str]) -> Sight:
    traffic = Traffic(page, way.real)
    frame = await _open(way, page, url, traffic)
    seen = await frame.evaluate(_READ, list(selectors))
    address = resolve_page(way.real(seen["url"])) or url
    # A page may print its own address.
    text = seen["text"].replace(seen["origin"], way.real(f"{seen['origin']}/").removesuffix("/"))
    return Sight(
        url=address,
        text=text,
        markup=seen["markup"],
        links=frozenset(filter(None, (resolve_page(way.real(link)) for link in seen["links"]))),
        link_texts=tuple(
            LinkText(target, " ".join(words.split()))
            for href, words in seen["linkTexts"]
            if (target := resolve_page(way.real(href)))
        ),
        matches=seen["matches"],
        screenshot=await page.screenshot(animations="disabled"),
        loads=traffic.loads(frame),
        errors=frozenset(traffic.errors),
        scripts={address: seen["inline"], **await traffic.scripts()},
    )


def seconds_for_a_look() -> float:
    """Return how long a page may take to load, to come to rest and to be read."""
    return environment.site_timeout() + 4 * MAX_SETTLING_SECONDS


async def look(way: Way, url: str, selectors: Sequence[str] = ()) -> Sight:
    """Load a page in a new tab, and return what it shows, and which of the CSS `selectors` it matches.

    Whatever goes wrong with it becomes the sight's problem. Raises NoBrowser if the browser opens no tab.
    """
    try:
        async with timed_tab(way.context, seconds_for_a_look()) as page:
            return await _take_in(way, page, url, selectors)
    except IsFile:
        return Sight(is_file=True, url=url)
    except NotShown as problem:
        return Sight(str(problem))
    except TimeoutError:
        return Sight("it does not finish loading")
    except Error as error:
        return Sight(browser_failure(error))
