"""One request through a label: as the site would have had it, and with its answer as the label must give it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django.utils import translation
from django.utils.translation import gettext

from crawler.web.client import REDIRECT_STATUSES
from crawler.web.heads import Headers
from crawler.web.media import HTML, MediaType, declared_type
from crawler.web.scope import Scope
from crawler.web.urls import origin_of, resolve
from studysite.browsing.injection import LOG_PATH, Injection
from studysite.browsing.tag_editing import TagEdits
from studysite.delivery.documents import PDF
from studysite.delivery.exchange import Exchange, Frame
from studysite.delivery.gateway import content_policies, markup, pages, scripts
from studysite.delivery.gateway.addresses import Place, Route, Target
from studysite.delivery.gateway.cookies import SiteCookies, cookies_in
from studysite.delivery.gateway.directory import Entry
from studysite.delivery.gateway.hosts import named_hosts
from studysite.delivery.gateway.limits import Meter
from studysite.delivery.gateway.permissions import READING_METHODS
from studysite.delivery.headers import uncached, without
from studysite.delivery.visitors import Visitor

# In this header, a page gives the path of a request that its content policy has stopped.
STOPPED = "navlab-stopped"

# What a reverse proxy says of the participant, and what the worker says to the gateway.
_NOT_FOR_SITE = re.compile(
    r"navlab-.*|x-forwarded-.*|cf-.*|x-real-ip|true-client-ip|forwarded|via|cookie|origin|referer"
    r"|sec-required-csp"
)
_WITH_PASSWORD = re.compile(r"\s*(?:basic|digest|ntlm|negotiate)\b", re.I)
# These would keep the site out of its frame, ask for a password, reach another host, or act on the gateway's own name
# or on the reverse proxy before it. The server adds a date of its own.
_NOT_FOR_BROWSER = re.compile(
    r"x-frame-options|cross-origin-.*|origin-agent-cluster|www-authenticate|strict-transport-security|clear-site-data"
    r"|content-security-policy-report-only|report-to|reporting-endpoints|nel|expect-ct|link|speculation-rules"
    r"|service-worker-allowed|x-accel-.*|x-sendfile|x-robots-tag|date|set-cookie"
)
_REFRESH = re.compile(r"""(?P<delay>\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?)["']?(?P<address>[^"']+)""", re.I)


@dataclass
class Passage(Frame):
    """A request from a known participant, at a label of their study. `sent` are its headers as the browser gave them.

    `tag` names their visit to this label.
    """

    token: str
    visitor: Visitor
    meter: Meter
    entry: Entry
    place: Place
    tag: str
    target: Target
    method: str
    sent: Headers

    script = scripts.PAGE

    @cached_property
    def _sent(self) -> dict[str, str]:
        return dict(self.sent)

    @cached_property
    def cookies(self) -> SiteCookies:
        """The site's cookies in this request."""
        return SiteCookies(self.sent, self.place, self.tag)

    def own_cookies(self, name: str) -> list[str]:
        """Return the values of navlab's cookie with this name. Another label may have added one."""
        return [value for other, value in cookies_in(self.sent) if other == name]

    @property
    def url(self) -> str:
        """The real address that is asked for."""
        return self.target.address.url

    @property
    def is_for_site(self) -> bool:
        """Whether the address belongs to the participant's site, and not to a host of its resources."""
        rules = self.visitor.rules
        return rules is not None and self.url in rules.site.scope

    @property
    def destination(self) -> str:
        """What the browser wants the answer for, as in Sec-Fetch-Dest. It is empty if the client does not say."""
        return self._sent.get("sec-fetch-dest", "")

    @property
    def is_navigation(self) -> bool:
        """Whether a browser means to show the answer as a document."""
        return self._sent.get("sec-fetch-mode") == "navigate"

    @property
    def is_stopped(self) -> bool:
        """Whether this only tells of a request that the browser did not make."""
        return STOPPED in self._sent

    @cached_property
    def named_hosts(self) -> Scope:
        """The hosts that the content policy of a page at this label names."""
        if self.visitor.rules is None:
            return Scope([])
        return named_hosts(self.visitor.rules, self.entry.allowed, tuple(self.place.labels.values()))

    @property
    def _is_by_worker(self) -> bool:
        return "navlab-mode" in self._sent

    @property
    def _is_for_sealed_frame(self) -> bool:
        """Such a frame's recorder cannot report, so its page must not be taken for a view."""
        return self.is_navigation and (self.target.is_sealed or "sec-required-csp" in self._sent)

    @property
    def _is_without_worker(self) -> bool:
        """Whether this asks for a document that no service worker may serve."""
        return self._is_for_sealed_frame or self.destination in ("object", "embed")

    @property
    def _uses_cookies(self) -> bool:
        return self.is_for_site and self._sent.get("navlab-cookies") != "no"

    # As a Frame

    @property
    def page(self) -> str:
        """The real address of the page that made the request, or "" if that is not known."""
        return self.place.real(self._sent.get("navlab-page") or self._sent.get("referer", "")) or ""

    @property
    def log_url(self) -> str:
        """Where the recorder of the page at this address reports."""
        return self.place.local(origin_of(self.url) + LOG_PATH, Route.FROM)

    @property
    def facts(self) -> Mapping[str, str]:
        """What scripts/page.js is told."""
        with translation.override(self.visitor.language):
            no_password = gettext("No password is needed in this study")
        settings = {
            **pages.settings_of(self.place),
            "tag": self.tag,
            "seal": content_policies.seal(self.place),
            "isWithoutWorker": self._is_without_worker,
            "isSecure": self.place.is_secure,
            "isPosted": self.method not in READING_METHODS,
            "noPassword": no_password,
        }
        return {"gateway": json.dumps(settings)}

    def adapt(self, policy: str) -> str:
        """Return one of the site's content policies as it must be at this label."""
        return content_policies.adapted(policy, self.place)

    def tag_edits(self, is_xml: bool) -> TagEdits:
        """Return the edits after which no tag reaches another host before scripts/page.js can stop it."""
        return markup.confining_edits(content_policies.seal(self.place), is_xml)

    @property
    def stands_in_for_files(self) -> bool:
        """A file has no recorder, so the participant's page would not know that the frame shows it."""
        return self.method == "GET" and self.destination == "iframe"

    async def show_file(self, exchange: Exchange, media: MediaType, is_download: bool, recorder: Injection) -> None:
        """Answer with a page that shows or offers the file."""
        file = pages.File(
            url=self.place.local(self.target.address.wire_url, Route.FILE),
            real_url=self.url,
            is_pdf=media.essence == PDF,
            is_viewable=not is_download and pages.is_viewable(media),
        )
        await pages.show_file(exchange, file, self.place, self.visitor.language, recorder)

    # The request

    def request_headers(self) -> Headers:
        """Return the headers that the browser would have sent to the real address."""
        headers = [
            (name, value)
            for name, value in self.sent
            if not _NOT_FOR_SITE.fullmatch(name) and not (name == "authorization" and _WITH_PASSWORD.match(value))
        ]
        changed = {"referer": self._referrer(), "origin": self._origin(), **self._purpose_headers()}
        if self._uses_cookies:
            is_at_own_label = origin_of(self.url) == self.place.origin
            changed["cookie"] = self.cookies.header_for(self.url, is_at_own_label)
        return without(headers, changed) + [(name, value) for name, value in changed.items() if value]

    def _referrer(self) -> str:
        referrer = self.place.real(self._sent.get("navlab-referrer", self._sent.get("referer", "")))
        if referrer is None:
            return ""
        if origin_of(referrer) == origin_of(self.url):
            return referrer
        # The worker's request was cut to its origin if it looked foreign, which the site's own would not have been.
        return f"{origin_of(referrer)}/"

    def _origin(self) -> str:
        is_foreign = origin_of(self.url) != self.place.origin
        if is_foreign and self._sent.get("navlab-mode") == "cors":
            return self.place.origin
        sent = self._sent.get("origin", "")
        return self.place.labels.get(sent, "null") if sent else ""

    def _purpose_headers(self) -> dict[str, str]:
        """Return the headers by which the pipeline, and the site, tell what a request is for."""
        route = self.target.route
        if route in (Route.FILE, Route.EMBED) or self._is_for_sealed_frame:
            return {"sec-fetch-dest": "iframe", "sec-fetch-user": ""}
        if self._is_by_worker:
            destination = self._sent.get("navlab-destination", "empty")
            return {"sec-fetch-dest": destination, "sec-fetch-mode": self._sent["navlab-mode"]}
        if route is Route.FROM:
            return {"sec-fetch-dest": self.destination or "empty"}
        if self.destination in ("iframe", "frame"):
            # The site's frame cannot be told from a frame inside it. The recorder takes back what was no view.
            return {"sec-fetch-dest": "document"}
        return {}

    # The response

    def response_head(self, status: int, headers: Headers) -> tuple[int, Headers]:
        """Return the status and the headers that the label gives for those of the real address."""
        changed = []
        for name, value in headers:
            if name == "refresh":
                changed.append((name, _REFRESH.sub(self._local_refresh, value, count=1)))
            elif not _NOT_FOR_BROWSER.fullmatch(name):
                changed.append((name, value))
        changed = self._kept_private(changed) + self._cookie_headers(headers)
        location = next((value for name, value in headers if name == "location"), "")
        if status in REDIRECT_STATUSES and location:
            return self._redirect(status, without(changed, ("location",)), location)
        return status, self._with_own_policies(changed)

    def _resolved(self, address: str) -> str | None:
        """Return an address in a header, resolved and with its fragment."""
        text = address.encode("latin-1", "replace").decode("utf-8", "replace")
        url = resolve(text, self.url)
        if url is None or "#" not in address:
            return url
        return url + address[address.index("#") :]

    def _local_refresh(self, refresh: re.Match[str]) -> str:
        url = self._resolved(refresh["address"])
        return refresh["delay"] + (self.place.local(url, Route.GO) if url else "")

    def _redirect(self, status: int, headers: Headers, location: str) -> tuple[int, Headers]:
        url = self._resolved(location)
        if url is None:
            return 502, uncached(headers)
        if self._is_by_worker and url in self.named_hosts:
            # The worker could not read a redirect, and must make one of its own. One to any other host would be
            # stopped by the page's policy, which would not say where it led. So that one stays at the label.
            return 200, [*uncached(headers), ("navlab-status", str(status)), ("navlab-location", url)]
        if self.target.route is Route.FILE:
            route = Route.FILE
        elif self.is_navigation or not self.destination:
            route = Route.GO
        else:
            route = Route.FROM
        if route is not Route.GO and origin_of(url) != self.place.origin:
            # What is right for a resource would be wrong for a page at the same address.
            headers = uncached(headers)
        return status, [*headers, ("location", self.target.marked(self.place.local(url, route)))]

    def _kept_private(self, headers: Headers) -> Headers:
        """No cache that stands before the gateway may serve one participant's answer to another."""
        directives = []
        for name, value in headers:
            if name == "cache-control":
                directives += [directive.strip() for directive in value.split(",")]
        kept = [each for each in directives if not each.lower().startswith(("public", "private", "s-maxage"))]
        return [*without(headers, ("cache-control",)), ("cache-control", ", ".join(["private", *kept]))]

    def _cookie_headers(self, headers: Headers) -> Headers:
        if not self._uses_cookies:
            return []
        lines = self.cookies.copies()
        for name, value in headers:
            if name == "set-cookie":
                lines += self.cookies.storing(value, self.url)
        return [("set-cookie", line) for line in lines]

    def _own_policy(self, headers: Headers) -> str:
        """Whatever was asked for, the cache may later show it as a page. A 304 has no type, and renews the policy."""
        media = declared_type(headers)
        may_be_page = media.essence in ("", HTML) or media.is_xml or self.is_navigation
        if may_be_page and self.destination not in ("worker", "sharedworker"):
            return content_policies.for_pages(self.place, self.named_hosts)
        return content_policies.for_parts(self.place)

    def _needs_seal(self, headers: Headers) -> bool:
        if self._is_without_worker:
            return True
        return any(content_policies.is_foreign(value) for name, value in headers if name == "content-security-policy")

    def _with_own_policies(self, headers: Headers) -> Headers:
        """Return the headers, with the gateway's own content policy for what may be shown."""
        route = self.target.route
        if route is Route.FROM:
            return [*headers, ("content-security-policy", content_policies.FOR_FILES), ("vary", "navlab-mode")]
        if route is not Route.FILE:
            policy = self._own_policy(headers)
            if self._needs_seal(headers):
                # The same address may later be shown as an ordinary page.
                return [
                    *uncached(headers),
                    ("content-security-policy", f"{policy}, {content_policies.seal(self.place)}"),
                ]
            return [*headers, ("content-security-policy", policy)]
        policy = content_policies.ancestors(self.place)
        if declared_type(headers).essence == PDF:
            # It may be shown outside the sandbox, so nothing else may pass for one.
            own = ("content-type", "content-disposition", "content-security-policy", "refresh")
            headers = [*without(headers, own), ("content-type", PDF), ("x-content-type-options", "nosniff")]
        else:
            policy = f"{policy}; {content_policies.FOR_FILES}"
        return [*headers, ("content-security-policy", policy)]
