"""A way of getting to a site's pages in a browser, and why it may show none."""

from typing import Protocol

from playwright.async_api import BrowserContext, Error, Frame, Page


class NotShown(Exception):
    """The page cannot be seen. The message is the end of a sentence."""


class IsFile(Exception):
    """The address is that of a file, and not of a page."""


class Way(Protocol):
    """One way of getting to a site's pages."""

    @property
    def context(self) -> BrowserContext:
        """The browser's profile."""

    async def open(self, page: Page, url: str) -> Frame:
        """Begin to show the real address in this new tab, and return the frame that does. Raises NotShown or IsFile."""

    def real(self, url: str) -> str:
        """Return the real address for one that the browser knows, with its fragment."""


def browser_failure(error: Error) -> str:
    """Return an error of the browser's as the end of a sentence."""
    return f"the browser fails on it ({error.message.splitlines()[0]})"
