"""A request at a label, as the site would have had it from the browser."""

import re

from crawler.web.heads import Headers
from crawler.web.urls import origin_of
from studysite.delivery.gateway.addresses import Route
from studysite.delivery.gateway.passage import Passage
from studysite.delivery.headers import without

# What a reverse proxy says of the participant, and what the worker says to the gateway.
_NOT_FOR_SITE = re.compile(
    r"navlab-.*|x-forwarded-.*|cf-.*|x-real-ip|true-client-ip|forwarded|via|cookie|origin|referer"
    r"|sec-required-csp"
)
_WITH_PASSWORD = re.compile(r"\s*(?:basic|digest|ntlm|negotiate)\b", re.I)


def request_headers(passage: Passage) -> Headers:
    """Return the headers that the browser would have sent to the real address."""
    headers = [
        (name, value)
        for name, value in passage.sent
        if not _NOT_FOR_SITE.fullmatch(name) and not (name == "authorization" and _WITH_PASSWORD.match(value))
    ]
    changed = {"referer": _referrer(passage), "origin": _origin(passage), **_purpose_headers(passage)}
    if passage.uses_cookies:
        is_at_own_label = origin_of(passage.url) == passage.place.origin
        changed["cookie"] = passage.cookies.header_for(passage.url, is_at_own_label)
    return without(headers, changed) + [(name, value) for name, value in changed.items() if value]


def _referrer(passage: Passage) -> str:
    sent = passage.sent_by_name
    referrer = passage.place.real(sent.get("navlab-referrer", sent.get("referer", "")))
    if referrer is None:
        return ""
    if origin_of(referrer) == origin_of(passage.url):
        return referrer
    # The worker's request was cut to its origin if it looked foreign, which the site's own would not have been.
    return f"{origin_of(referrer)}/"


def _origin(passage: Passage) -> str:
    is_foreign = origin_of(passage.url) != passage.place.origin
    if is_foreign and passage.sent_by_name.get("navlab-mode") == "cors":
        return passage.place.origin
    sent = passage.sent_by_name.get("origin", "")
    return passage.place.labels.get(sent, "null") if sent else ""


def _purpose_headers(passage: Passage) -> dict[str, str]:
    """Return the headers by which the pipeline, and the site, tell what a request is for."""
    route = passage.target.route
    if route in (Route.FILE, Route.EMBED) or passage.is_for_sealed_frame:
        return {"sec-fetch-dest": "iframe", "sec-fetch-user": ""}
    if passage.is_by_worker:
        destination = passage.sent_by_name.get("navlab-destination", "empty")
        return {"sec-fetch-dest": destination, "sec-fetch-mode": passage.sent_by_name["navlab-mode"]}
    if route is Route.FROM:
        return {"sec-fetch-dest": passage.destination or "empty"}
    if passage.destination in ("iframe", "frame"):
        # The site's frame cannot be told from a frame inside it. The recorder takes back what was no view.
        return {"sec-fetch-dest": "document"}
    return {}
