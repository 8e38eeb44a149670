"""What a response that came through the proxy would mean to a participant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import unquote

import aiohttp
from w3lib.encoding import html_to_unicode

from crawler.markup import Markup, PageReader, parse_refresh
from crawler.markup.scripts import is_script_shell
from crawler.tangles import TangledMarkup
from crawler.web.media import HTML, XHTML
from studysite.browsing.challenges import has_challenge_title
from studysite.browsing.events import Blocked, Fault
from studysite.browsing.injection import without_recorder

TOO_SLOW = "the site took too long"
_NOTICES: dict[str, str] = {
    Blocked.OFF_SITE: "it is outside the site, or redirects there",
    Blocked.SEARCH: "a search rule blocks it",
    Fault.SLOW_RULE: "a search rule takes too long on its address",
    Blocked.PRIVATE: "it is at a private address; add its host to NAVLAB_PRIVATE_HOSTS",
    Fault.SLOW: TOO_SLOW,
    Fault.CERTIFICATE: "its certificate is not trusted ({reason}); for an intranet, set NAVLAB_UPSTREAM_CA",
    Fault.UNREACHABLE: "the site did not answer ({reason})",
    Fault.NOT_IN_SNAPSHOT: "{reason}",
    Fault.UNTREATABLE: "a treatment cannot be applied to it, since {reason}",
}
_NEEDS_PASSWORD = "it asks for a password (HTTP 401); store that under Access in the console, or with `navlab password`"
_CHALLENGE_MARKUP = re.compile(
    r"cf[-_]chl|cf-turnstile|[gh]-(?:re)?captcha|captcha-delivery|px-captcha|_Incapsula_|anomaly-modal|anubis_challenge",
    re.I,
)
_LITTLE_TEXT = 600
_PLACEHOLDER_WORDS = 2  # as in "Please wait"


@dataclass(frozen=True, eq=False)
class Fetched:
    """What was found at an address. Only HTML has a `page` and a `text`."""

    url: str  # after redirects
    problem: str = ""  # why it does not load, as the end of a sentence
    source: str = ""
    media_type: str = ""
    page: Markup | None = None
    text: str = ""
    refresh: str | None = None  # where the page sends its reader on to

    @property
    def needs_script(self) -> bool:
        """Whether the page seems to leave its content to JavaScript."""
        if self.page is None or len(self.text) >= _LITTLE_TEXT:
            return False
        is_blank = len(self.text.removeprefix(self.page.title).split()) <= _PLACEHOLDER_WORDS
        if is_blank and self.page.has_script:
            return True
        return is_script_shell(self.page, has_links=False, is_home=False)


def _is_challenge(fetched: Fetched, headers: Mapping[str, str]) -> bool:
    if "challenge" in (headers.get("Cf-Mitigated"), headers.get("X-Amzn-Waf-Action")):
        return True
    # A real page may mention or embed a captcha. A challenge has little else, or an error's status.
    is_bare = bool(fetched.problem) or len(fetched.text) < _LITTLE_TEXT
    return is_bare and (has_challenge_title(fetched.text[:2000]) or bool(_CHALLENGE_MARKUP.search(fetched.source)))


def explain_notice(headers: Mapping[str, str]) -> str:
    """Return why navlab showed a notice in place of a page, as the end of a sentence, or "" if it did not."""
    notice = headers.get("navlab-notice", "")
    reason = unquote(headers.get("navlab-reason", notice))
    return _NOTICES.get(notice, "{reason}").format(reason=reason)


def read_response(response: aiohttp.ClientResponse, body: bytes) -> Fetched:
    """Return what a participant would find in this response of the proxy's, whose `body` has been read."""
    url = str(response.url)
    if problem := explain_notice(response.headers):
        return Fetched(url, problem)

    content_type = response.headers.get("Content-Type")
    body = without_recorder(body)
    _, source = html_to_unicode(content_type, body)
    problem = "" if response.status < 300 else f"HTTP {response.status}"
    if response.status == 401 and "basic" in response.headers.get("WWW-Authenticate", "").lower():
        problem = _NEEDS_PASSWORD
    fetched = Fetched(url, problem, source, response.content_type)
    if response.content_type not in (HTML, XHTML):
        return fetched

    try:
        page = PageReader().read(url, body, content_type)
        text = PageReader().read(url, body, content_type).text()  # Taking the text spoils the tree.
    except TangledMarkup as error:
        return Fetched(url, f"it cannot be read ({error})")
    fetched = replace(fetched, page=page, text=text)
    refresh = parse_refresh(response.headers.get("Refresh", ""), url) or page.refresh
    if refresh and refresh.is_redirect:
        fetched = replace(fetched, refresh=refresh.url)
    if _is_challenge(fetched, response.headers):
        return replace(fetched, problem="it answers with a bot challenge")
    return fetched


def read_markup(url: str, source: str) -> Markup:
    """Return a page that is text already, with the links to its scripts' routes. Raises TangledMarkup."""
    return PageReader(keeps_routes=True).read(url, source.encode(), "text/html; charset=utf-8")
