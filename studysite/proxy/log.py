"""Turning what the proxy serves, and what the recorder reports, into events."""

import asyncio
import re
import secrets
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from crawler.urls import resolve, route, shown, split
from studysite.design.masking import mask_text, mask_url
from studysite.proxy.batching import Batcher
from studysite.proxy.exchange import Exchange
from studysite.proxy.gate import Holder
from studysite.proxy.policy import Rules
from studysite.proxy.searches import MOST_QUERY
from studysite.studies.events import Report, store
from studysite.studies.models import Event

MOST_EVENTS = 50_000  # from one seat
_MOST_BYTES = 256 * 1024
_MOST_URL = 4000
_Key = Annotated[str, Field(pattern=r"^[\w-]{0,32}$")]
_Time = Annotated[float, Field(gt=0, lt=1e14)]
_Move = Literal["link", "typed", "reload", "history", "within", "route", "replace", "redirect"]
_FromFrame = Literal["frame", "back", "forward"]
_Kind = _Move | _FromFrame | Literal["leave", "click", "focus", "lookup", "offered", "taken"]


def _printable(text: str) -> str:
    return re.sub(r"[\0-\x1f\x7f\ud800-\udfff]", " ", text).strip()


class _Seen(BaseModel):
    key: _Key
    kind: _Kind
    at: _Time
    url: str
    title: Annotated[str, AfterValidator(_printable)] = ""
    referrer: str = ""
    query: str = ""
    tab: _Key = ""
    entry: str = Field("", pattern=r"^[\w-]{0,40}$")
    opens_tab: bool = False
    served: _Key = ""
    blocked: Literal["", "off_site", "search", "private"] = ""
    fault: str = Field("", pattern=r"^\w{0,16}$")


class _Batch(BaseModel):
    sent: _Time
    events: list[_Seen] = Field(max_length=100)


def logged_url(url: str) -> str:
    """As it is shown, with secrets masked. A fragment is kept only where it is a route, as in /#/orders."""
    resolved = resolve(url)
    return mask_url((shown(resolved) + route(url))[:_MOST_URL]) if resolved else ""


def event_at(rules: Rules, url: str, search: tuple[str, str] = ("", ""), **fields: object) -> Event:
    searcher, query = search if search[0] else rules.search_in(url.partition("#")[0])
    return Event(url=logged_url(url), search=searcher, query=_printable(query), **fields)


class Log:
    def __init__(self, keep: Callable[[list[Report]], None] = store) -> None:
        self._writes = Batcher(keep)

    def served(self, exchange: Exchange, holder: Holder, title: str = "", blocked: str = "", fault: str = "") -> str:
        """Log the page that answers this request, and give the key by which its recorder replaces the event.

        The page need not wait for the disk. Only the end of the response does.
        """
        assert exchange.url is not None and holder.rules is not None
        headers, habits = exchange.headers, holder.habits
        kind = "link" if "referer" in headers or headers.get("sec-fetch-site", "none") != "none" else "typed"
        if exchange.method == "GET" and re.search("max-age=0|no-cache", headers.get("cache-control", "")):
            kind = "reload"
        event = event_at(
            holder.rules,
            exchange.url,
            exchange.search,
            participant_id=holder.permit.participant,
            key=secrets.token_hex(8),
            at=datetime.now(UTC),
            kind="start" if habits.is_starting else kind,
            title=mask_text(_printable(title)),
            referrer=logged_url(headers.get("referer", "")),
            blocked=blocked,
            fault=fault,
        )
        habits.is_starting = False
        exchange.before_end = self._writes.submit(Report(holder.permit.seat, [(event, "")]))
        return event.key

    async def receive(self, exchange: Exchange, holder: Holder) -> None:
        """Answer the recorder, once its events are stored. The connection's token alone decides whose they are."""
        body, arrived = await exchange.read(_MOST_BYTES), time.time()
        status = await self._take(exchange, holder, body, arrived) if body is not None else 413
        await exchange.reply(status, more=[("access-control-allow-origin", "*")])

    async def _take(self, exchange: Exchange, holder: Holder, body: bytes, arrived: float) -> int:
        assert exchange.url is not None
        if holder.permit.participant is None or holder.rules is None:
            return 403
        try:
            batch = _Batch.model_validate_json(body)
        except ValidationError:
            return 400
        holder.habits.events += len(batch.events)
        if holder.habits.events > MOST_EVENTS:
            return 429
        events = []
        for seen in batch.events:
            url = resolve(seen.url)
            # A page reports on its own host only.
            if url is None or split(url)[1] != split(exchange.url)[1]:
                return 400
            if not seen.tab and seen.kind not in get_args(_FromFrame):
                return 400
            if seen.kind == "lookup" and not holder.rules.offers_search(url):
                continue
            event = event_at(
                holder.rules,
                url + "".join(seen.url.partition("#")[1:]),
                ("site", mask_text(seen.query[:MOST_QUERY])) if seen.kind == "lookup" else ("", ""),
                participant_id=holder.permit.participant,
                at=datetime.fromtimestamp(min(seen.at, batch.sent + 1) / 1000, UTC),
                title=mask_text(seen.title[:300]),
                referrer=logged_url(seen.referrer),
                **seen.model_dump(include={"key", "kind", "tab", "entry", "opens_tab", "blocked", "fault"}),
            )
            events.append((event, seen.served))
        # The page may be gone before the answer comes, and its events must be stored all the same.
        await asyncio.shield(self._writes.submit(Report(holder.permit.seat, events, arrived - batch.sent / 1000)))
        return 200
