"""The ASGI application for every name below the gateway's. It serves a site, or nothing."""

from collections import defaultdict
from collections.abc import Awaitable, Callable
from functools import partial

from pydantic import BaseModel, Field, ValidationError

from crawler.turnstile import Turnstile
from crawler.web.urls import origin_of, resolve, split
from studysite.browsing.events import Fault
from studysite.browsing.injection import LOG_PATH
from studysite.browsing.site_frame import BROWSE_COOKIE, visit_tag
from studysite.delivery import websockets
from studysite.delivery.exchange import AsgiScope, Exchange, Receive, Send
from studysite.delivery.gateway import browser_check, content_policies, pages, scripts
from studysite.delivery.gateway.addresses import PREFIX, Place, Route
from studysite.delivery.gateway.cookies import cookies_in
from studysite.delivery.gateway.directory import Directory, Entry
from studysite.delivery.gateway.limits import Meter
from studysite.delivery.gateway.passage import STOPPED, Passage
from studysite.delivery.gateway.to_site import request_headers
from studysite.delivery.gateway.way_in import PASSAGE, GatewayWayIn
from studysite.delivery.gateway.wire import IsAPage, Wire, encoded, with_own_headers
from studysite.delivery.interfaces import Origin, VisitorLookup
from studysite.delivery.log import Log
from studysite.delivery.pipeline import Pipeline
from studysite.runtime.gateway import label_in
from studysite.studies.labels import CHECK_LABEL, label_url
from studysite.studies.models import Label

Answer = Callable[[Exchange], Awaitable[None]]

_READY_COOKIE = "navlab_ready"
_MAX_COOKIE_REQUEST_BYTES = 16 * 1024


class _ScriptsCookie(BaseModel):
    text: str = Field(pattern=r"^[^\x00-\x1f\x7f]{1,4096}$")
    path: str = Field(pattern=r"^/[!-~]*$")


def _place(label: Label, entry: Entry, gateway: str) -> Place:
    """A label knows only those of the same block and the same site."""
    sites = [site for site in entry.study.design.websites.values() if label.origin in site.scope]
    labels = {label_url(label.name, gateway): label.origin}
    for other in entry.labels.values():
        if other.block == label.block and any(other.origin in site.scope for site in sites):
            labels[label_url(other.name, gateway)] = other.origin
    return Place(label_url(label.name, gateway), label.origin, gateway, labels)


def _path_of(scope: AsgiScope) -> str:
    path: str = scope["raw_path"].decode("latin-1")
    if scope["query_string"]:
        path += "?" + scope["query_string"].decode("latin-1")
    return path


def _is_from_its_site(exchange: Exchange, place: Place) -> bool:
    """Every label is same-site with every other, so the token's cookie comes along whichever of them asks."""
    headers = exchange.headers
    sender = headers.get("origin", "null")
    if sender != "null" and sender not in place.labels:
        return False
    if headers.get("sec-fetch-site", "none") in ("none", "same-origin"):
        return exchange.scope["type"] == "http" or sender == place.url
    return headers.get("sec-fetch-mode") == "navigate" and (exchange.method == "GET" or sender != "null")


class Gateway:
    """Serves the labels from `origin`, to the remote seats that `lookup` knows.

    `public_url` is as for the Pipeline. `url` is the gateway's own address, if that is not the running server's.
    """

    def __init__(
        self, lookup: VisitorLookup, origin: Origin, log: Log, public_url: str | None = None, url: str | None = None
    ) -> None:
        self._lookup = lookup
        self._directory = Directory(url)
        self._log = log
        self._way_in = GatewayWayIn(lookup, self._directory)
        self._pipeline = Pipeline(self._way_in, origin, log, public_url)
        self._meters: dict[int, Meter] = defaultdict(Meter)  # by the participant's id
        self._turnstile = Turnstile()

    async def __call__(self, scope: AsgiScope, receive: Receive, send: Send) -> None:
        await self._turnstile.enter()
        send = with_own_headers(send)
        exchange = Exchange(scope, receive, send, None)
        gateway = await self._directory.gateway()
        name = label_in(exchange.headers.get("host", "")) or ""
        passage = await self._passage(exchange, name, gateway)
        if scope["type"] == "websocket":
            if passage is None or passage.target.route not in (Route.OWN, Route.FROM):
                await websockets.refuse(exchange)
                return
        elif passage is None:
            stranger = browser_check.answer if name == CHECK_LABEL else pages.refuse
            await exchange.run(partial(stranger, gateway=gateway))
            return
        elif answer := await self._own_answer(passage):
            await exchange.run(answer)
            return
        await self._pass_on(passage, scope, receive, send)

    async def _pass_on(self, passage: Passage, scope: AsgiScope, receive: Receive, send: Send) -> None:
        """Have the pipeline answer the request, as if it had been made to the real address."""
        translated = {**scope, "headers": encoded(request_headers(passage), "utf-8"), PASSAGE: passage}
        try:
            await Wire(passage, receive, send).carry(self._pipeline, translated)
        except IsAPage:
            exchange = Exchange(translated, receive, send, self._way_in.address(translated))
            if not passage.is_for_site:
                # The page that asked may now lack a part, such as a menu that it shares with other sites.
                self._log.late_fault(exchange, passage.visitor, Fault.REFUSED_HOST)
            await exchange.reply(403)

    async def _passage(self, exchange: Exchange, name: str, gateway: str) -> Passage | None:
        """Return None unless a participant's own site asks, at one of their labels, for an address."""
        # Of cookies with one name, a browser sends the one for the whole host last.
        token = dict(cookies_in(exchange.header_list)).get(BROWSE_COOKIE, "")
        if name == CHECK_LABEL or not (token.isascii() and token.isalnum()):
            return None
        is_page = exchange.headers.get("sec-fetch-mode", "navigate") == "navigate"
        visitor = await self._lookup.visitor(token, may_be_stale=not is_page)
        if visitor is None or visitor.state.study is None or visitor.state.participant is None:
            return None
        entry = await self._directory.entry(visitor.state.study, name)
        label = entry.labels.get(name)
        if label is None:
            return None
        place = _place(label, entry, gateway)
        target = place.target(exchange.headers.get(STOPPED) or _path_of(exchange.scope))
        if target is None or not _is_from_its_site(exchange, place):
            return None
        # The last events of a block may arrive after the next has begun.
        if label.block != visitor.state.block and split(target.address.url).path != LOG_PATH:
            return None
        meter = self._meters[visitor.state.participant]
        tag = visit_tag(token, label.block)
        return Passage(token, visitor, meter, entry, place, tag, target, exchange.method, exchange.header_list)

    async def _own_answer(self, passage: Passage) -> Answer | None:
        """Return what answers the request in place of the pipeline, or None if the pipeline does."""
        route = passage.target.route
        path = split(passage.url).path
        language = passage.visitor.language
        if route is Route.OWN and path.startswith(PREFIX) and path != LOG_PATH:
            return partial(_answer_script, passage, path.removeprefix(PREFIX))
        if route is Route.FROM and passage.is_navigation:
            return partial(pages.refuse, gateway=passage.place.gateway)
        if route is not Route.FILE and passage.destination == "document":
            return partial(pages.send_to_holder, gateway=passage.place.gateway, url=passage.url, language=language)
        if route.leads_to_label and passage.is_for_site and (label := await self._label_for(passage)):
            return partial(_send_to_label, passage, label)
        is_page = route is not Route.FILE and passage.method == "GET" and passage.destination in ("iframe", "frame")
        if is_page and passage.tag not in passage.own_cookies(_READY_COOKIE):
            return partial(_install, passage, "page")
        return None

    async def _label_for(self, passage: Passage) -> Label | None:
        """Return the label of the address that is asked for, or None if it has none and none may be made."""
        origin = origin_of(passage.url)
        block = passage.visitor.state.block
        label = passage.entry.label_of(origin, block)
        if label is not None or passage.meter.labels_left <= 0:
            return label
        passage.meter.labels_left -= 1
        return await self._directory.make_label(passage.entry, origin, block)


async def _send_to_label(passage: Passage, label: Label, exchange: Exchange) -> None:
    if passage.target.route is Route.START:
        passage.visitor.memory.log.is_starting = True
    path = passage.target.address.wire_url.removeprefix(label.origin)
    location = passage.target.marked(label_url(label.name, passage.place.gateway) + path)
    await exchange.reply(307, more=[("location", location)])


async def _answer_script(passage: Passage, name: str, exchange: Exchange) -> None:
    """Answer what one of the gateway's own scripts asks for."""
    if name == "prepare":
        await _install(passage, "prepare", exchange)
    elif name == "worker.js":
        # Its text never changes, so that the browser need not install it again.
        worker = scripts.worker({"origin": passage.place.origin, "labels": {passage.place.url: passage.place.origin}})
        await exchange.reply(200, worker.encode(), pages.JAVASCRIPT, pages.WORKER_HEADERS)
    elif name == "cookie" and exchange.method == "POST":
        await _share_cookie(passage, exchange)
    else:
        await exchange.reply(404)


async def _install(passage: Passage, purpose: str, exchange: Exchange) -> None:
    """Install the worker. If someone else has used this label in this browser, nothing of theirs is left."""
    visits = passage.own_cookies(_READY_COOKIE)
    is_used = passage.tag not in visits and any(visits)
    headers = [("content-security-policy", content_policies.ancestors(passage.place))]
    headers += [("set-cookie", line) for line in passage.cookies.leftovers()]
    if is_used:
        headers.append(("clear-site-data", '"cache", "storage"'))
    settings = {"purpose": purpose, "gateway": passage.place.gateway, "tag": passage.tag, "isUsed": is_used}
    await pages.install(exchange, settings, passage.visitor.language, headers)


async def _share_cookie(passage: Passage, exchange: Exchange) -> None:
    """Keep for the site's other hosts a cookie that a script has set for its whole domain."""
    try:
        cookie = _ScriptsCookie.model_validate_json(await exchange.read(_MAX_COOKIE_REQUEST_BYTES) or b"")
    except ValidationError:
        await exchange.reply(400)
        return
    url = resolve(passage.place.origin + cookie.path) or passage.url
    lines = passage.cookies.storing(cookie.text.encode().decode("latin-1"), url, is_by_script=True)
    await exchange.reply(200, more=[("set-cookie", line) for line in lines])
