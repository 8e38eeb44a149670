"""What a browser made of one page."""

from dataclasses import dataclass, field
from typing import NamedTuple

WINDOW = {"width": 1280, "height": 800}
BUILDING_BLOCKS = ("script", "fetch", "xhr")  # the kinds of request by which a script builds a page


@dataclass(frozen=True)
class Load:
    """One of a page's requests. `kind` is the browser's word for it, such as script or image."""

    url: str
    kind: str
    method: str = "GET"
    failure: str = ""  # such as "HTTP 404", or the name of the gateway's refusal


class LinkText(NamedTuple):
    """A link to another page, and what it says."""

    url: str
    text: str


@dataclass(frozen=True)
class Sight:
    """A page once it had settled. Every address is a real one. With a `problem`, there was nothing to see."""

    problem: str = ""  # as the end of a sentence
    is_file: bool = False  # such as a PDF, which has nothing else to compare
    url: str = ""
    text: str = ""
    markup: str = ""
    links: frozenset[str] = frozenset()
    link_texts: tuple[LinkText, ...] = ()
    matches: dict[str, bool] = field(default_factory=dict)  # for each selector that matched, whether any of it shows
    screenshot: bytes = b""
    loads: tuple[Load, ...] = ()
    errors: frozenset[str] = frozenset()  # that its scripts threw
    scripts: dict[str, str] = field(default_factory=dict)  # their sources, by address; the page's own for inline ones
