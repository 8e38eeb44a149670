"""One request through a label: who makes it, what it is for, and what a page that answers it is told."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from django.utils import translation
from django.utils.translation import gettext

from crawler.web.heads import Headers
from crawler.web.media import MediaType
from crawler.web.scope import Scope
from crawler.web.urls import origin_of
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
from studysite.delivery.visitors import Visitor

# In this header, a page gives the path of a request that its content policy has stopped.
STOPPED = "navlab-stopped"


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
    def sent_by_name(self) -> dict[str, str]:
        """The last value of each header in `sent`."""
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
        return self.sent_by_name.get("sec-fetch-dest", "")

    @property
    def is_navigation(self) -> bool:
        """Whether a browser means to show the answer as a document."""
        return self.sent_by_name.get("sec-fetch-mode") == "navigate"

    @property
    def is_stopped(self) -> bool:
        """Whether this only tells of a request that the browser did not make."""
        return STOPPED in self.sent_by_name

    @cached_property
    def named_hosts(self) -> Scope:
        """The hosts that the content policy of a page at this label names."""
        if self.visitor.rules is None:
            return Scope([])
        return named_hosts(self.visitor.rules, self.entry.allowed, tuple(self.place.labels.values()))

    @property
    def is_by_worker(self) -> bool:
        """Whether the label's service worker makes the request, in place of one for the real address."""
        return "navlab-mode" in self.sent_by_name

    @property
    def is_for_sealed_frame(self) -> bool:
        """Whether this loads a sealed frame. Its recorder cannot report, so its page must not be taken for a view."""
        return self.is_navigation and (self.target.is_sealed or "sec-required-csp" in self.sent_by_name)

    @property
    def is_without_worker(self) -> bool:
        """Whether this asks for a document that no service worker may serve."""
        return self.is_for_sealed_frame or self.destination in ("object", "embed")

    @property
    def uses_cookies(self) -> bool:
        """Whether the site's cookies go with the request, and may be set by its answer."""
        return self.is_for_site and self.sent_by_name.get("navlab-cookies") != "no"

    # As a Frame

    @property
    def page(self) -> str:
        """The real address of the page that made the request, or "" if that is not known."""
        return self.place.real(self.sent_by_name.get("navlab-page") or self.sent_by_name.get("referer", "")) or ""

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
            "isWithoutWorker": self.is_without_worker,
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
