"""Making an event at an address: its secrets masked, and any search or check for robots recognised."""

import re
from http import HTTPStatus
from typing import Any

from crawler.web.urls import resolve_page, shown
from studysite.browsing.events import Fault, Searcher, SearchQuery, http_fault
from studysite.browsing.policy import Rules
from studysite.browsing.searches import MAX_QUERY, readable_query, route_as_path
from studysite.design.masking import mask_text, mask_url, secret_digest
from studysite.studies.models import Event

_MAX_URL = 4000
_UNPRINTABLE = re.compile(r"[\0-\x1f\x7f\ud800-\udfff]")
_TURNED_AWAY = (http_fault(HTTPStatus.TOO_MANY_REQUESTS), Fault.CHALLENGE)


def printable(text: str) -> str:
    """Return the text, stripped, with a space for each character that cannot be stored or shown."""
    return _UNPRINTABLE.sub(" ", text).strip()


def logged_url(url: str) -> str:
    """Return an address as it is shown, with its secrets masked, or "" if it is no web address.

    A fragment is kept only where it is a route, as in /#/orders.
    """
    resolved = resolve_page(url)
    if not resolved:
        return ""
    return mask_url(shown(resolved)[:_MAX_URL])


def _search_at(rules: Rules, url: str) -> SearchQuery | None:
    address = url.partition("#")[0]
    routed = route_as_path(url)
    if routed == address:
        return rules.search_in(address)
    return rules.search_in(routed) or rules.search_in(address)


def fields_at(
    rules: Rules, url: str, search: SearchQuery | None = None, encoding: str = "", title: str = "", fault: str = ""
) -> dict[str, str]:
    """Return the fields of an event that follow from its resolved, unmasked address, its `title` and its `fault`.

    `search` is one that the address does not show, and `encoding` is that of the page.
    """
    fields = {"url": logged_url(url), "title": title, "fault": fault}
    search = search or _search_at(rules, url)
    query = ""
    is_turned_away = False
    if search is not None:
        query = mask_text(readable_query(search.text, encoding))
        is_turned_away = search.searcher == Searcher.WEB and fault in _TURNED_AWAY

    if is_turned_away or rules.is_challenge(url, title, query):
        fields["fault"] = Fault.CHALLENGE
    elif search is not None:
        fields["search"] = search.searcher
        fields["query"] = printable(query)[:MAX_QUERY]
    return fields


def event_at(
    rules: Rules,
    url: str,
    search: SearchQuery | None = None,
    digest_key: str = "",
    encoding: str = "",
    **fields: Any,
) -> Event:
    """Return an unsaved event with the `fields_at` this address, and the other `fields` of an Event.

    `digest_key` is the study's.
    """
    own = fields_at(rules, url, search, encoding, fields.get("title", ""), fields.get("fault", ""))
    event = Event(**(fields | own))
    if digest_key:
        event.digest = secret_digest(digest_key, url)
    return event
