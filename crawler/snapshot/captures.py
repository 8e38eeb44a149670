"""One reply of a site, as a snapshot keeps it."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime

from crawler.web.heads import REDIRECT_STATUSES, Headers, first_value, is_success
from crawler.web.media import HTML, XHTML, declared_type

# These describe one connection, one moment or the body as it was sent, or they make a browser call on the live site.
_NOT_KEPT = frozenset(
    {
        "accept-ranges",
        "age",
        "alt-svc",
        "connection",
        "content-encoding",
        "content-length",
        "date",
        "expires",
        "keep-alive",
        "nel",
        "report-to",
        "reporting-endpoints",
        "transfer-encoding",
    }
)
# A form on a frozen page is accepted by the live site only with the cookie that matches its token.
_FORM_COOKIE = re.compile(r"[^=]*(?:[cx]srf|antiforgery|requestverification)", re.I)


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


@dataclass(frozen=True)
class Capture:
    """The head of a reply. Its body is kept decoded, and goes by its `digest`.

    `posted` is the digest of the request's body if that was a POST, and is otherwise empty.
    """

    url: str
    status: int
    headers: Headers
    digest: str
    posted: str = ""
    date: datetime = field(default_factory=_now)

    def header(self, name: str) -> str:
        """Return the first value of the header with this lower-case name, or an empty text."""
        return first_value(self.headers, name)

    @property
    def is_success(self) -> bool:
        """Whether the body is what was asked for."""
        return is_success(self.status)

    @property
    def is_redirect(self) -> bool:
        """Whether it sends a browser on to another address."""
        return self.status in REDIRECT_STATUSES and bool(self.header("location"))

    @property
    def is_html(self) -> bool:
        """Whether it is a page."""
        return declared_type(self.headers).essence in (HTML, XHTML)


def digest_of(body: bytes) -> str:
    """Return the name of a body, as a WARC gives it."""
    return f"sha256:{hashlib.sha256(body).hexdigest()}"


def is_worth_keeping(status: int) -> bool:
    """Return whether a reply is whole, and says something lasting about its address."""
    return 200 <= status < 500 and status not in (206, 304, 408, 429)


def kept_headers(headers: Headers, with_form_cookies: bool = True) -> Headers:
    """Return the headers that still hold when a reply is given again. No participant must get the crawler's session."""
    kept = []
    for name, value in headers:
        if name == "set-cookie" and not (with_form_cookies and _FORM_COOKIE.match(value)):
            continue
        if name not in _NOT_KEPT:
            kept.append((name, value))
    return kept
