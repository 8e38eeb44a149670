"""A remote participant's site frame, with the methods of `chromium.Tab`, so that one test serves both ways in."""

import json
import re
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import Error

from tests.support.commands import eventually
from tests.support.remote import take_place

PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}
PATIENCE_SECONDS = 60  # The participant's page waits 30 for a label to be ready, and only then tries again.


class FramedTab:
    """`page` is the participant's own page. The real address comes from the database, not from a script."""

    typed = "link"  # There is no address bar, so `type` has a script assign the address.

    def __init__(self, page, navlab):
        self.page = page
        self._navlab = navlab
        self._frame = None
        self._session = None
        self._first_entry = None

    @property
    def frame(self):
        if self._frame is None or self._frame.is_detached():
            self._frame = self.page.wait_for_selector("#site iframe", state="attached").content_frame()
        return self._frame

    def js(self, expression):
        return self.frame.evaluate(expression)

    def until(self, expression):
        # The page that installs the worker has no wrapper on document.cookie, and is gone in a moment.
        is_ready = "document.readyState === 'complete' && !('cookieStore' in window) && location.host"

        errors = []

        def check():
            try:
                return self.js(f"{is_ready} && ({expression})")
            except (Error, AttributeError) as error:  # The page is changing.
                errors.append(error)

        try:
            return eventually(check, PATIENCE_SECONDS)
        except AssertionError as failure:
            failure.add_note(f"Last error: {errors[-1:]}\nFrames: {[frame.url for frame in self.page.frames]}")
            raise

    @property
    def url(self):
        address = self.js("location.href")
        if routed := re.search(r"/__navlab__/go/(https?)/(.*)", address):
            return f"{routed[1]}://{routed[2]}"
        parts = urlsplit(address)
        ((origin,),) = self._navlab.sql("SELECT origin FROM studies_label WHERE name = ?", parts.netloc.split(".")[0])
        return address.replace(f"{parts.scheme}://{parts.netloc}", origin)

    @property
    def text(self):
        return self.js("document.body.innerText")

    @property
    def tab_count(self):
        return len(self.page.context.pages)

    @contextmanager
    def changing(self):
        place = "performance.timeOrigin + location.href"
        before = self.js(place)
        yield
        self.until(f"{place} !== {json.dumps(before)}")

    def type(self, url):
        with self.changing():
            self.js(f"void setTimeout(() => location.href = {json.dumps(url)})")

    def press(self, selector, **options):
        self.frame.locator(f"{selector} >> visible=true").first.click(no_wait_after=True, **options)

    def click(self, selector):
        with self.changing():
            self.press(selector)

    def search(self, selector, words):
        self.press(selector)
        with self.changing():
            self.page.keyboard.type(words + "\n", delay=15)

    def opened_by(self, selector):
        """A link that asks for a new tab stays in the frame, so this asks as a participant does."""
        with self.page.context.expect_page() as opened:
            self.press(selector, button="middle")
        opened.value.bring_to_front()
        tab = FramedTab(opened.value, self._navlab)
        tab.settle()
        return tab

    def inner(self, selector):
        return self.frame.frame_locator(selector)

    def settle(self):
        """Wait for a fresh frame, whose history begins here."""
        self.until("true")
        self._session = self._session or self.page.context.new_cdp_session(self.page)
        self._first_entry = self.entry(0)["id"]

    def entry(self, step):
        history = self._session.send("Page.getNavigationHistory")
        entries = history["entries"]
        place = history["currentIndex"] + step
        is_at_first = entries[history["currentIndex"]]["id"] == self._first_entry
        if not 0 <= place < len(entries) or (step < 0 and is_at_first):
            return None
        return entries[place]

    def go(self, step):
        """The browser's own Back and Forward, which the participant's page shares with the frame."""
        with self.changing():
            self.page.evaluate(f"history.go({step})")

    def reload(self):
        self.page.reload()
        self.settle()


def join(navlab, page, link):
    """Take a participant from a link to the first question, and return the site's frame."""
    take_place(page, link)
    tab = FramedTab(page, navlab)
    tab.settle()
    return tab
