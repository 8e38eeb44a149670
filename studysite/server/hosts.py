"""Sharing the server's port between the gateway's labels, the forms of remote participants and the other pages."""

from collections.abc import Collection, Iterable
from typing import Any

from django.conf import settings

from crawler import environment
from studysite.asgi import application as pages
from studysite.delivery.gateway.application import Gateway
from studysite.delivery.log import Log
from studysite.delivery.origins.live import LiveOrigin
from studysite.delivery.seat_lookup import SeatLookup
from studysite.runtime.gateway import label_in
from studysite.runtime.uploads import Application, limit_uploads
from studysite.server.form_pool import FormPool


def application_for(own_ports: Collection[int], private_hosts: Iterable[str]) -> Application:
    """Return the server's ASGI application. No label reaches `own_ports`, and none reaches Django."""
    origin = LiveOrigin(own_ports, [*environment.private_hosts(), *private_hosts], environment.site_timeout())
    gateway = Gateway(SeatLookup(remote=True), origin, Log(), settings.PUBLIC_URL)
    forms = limit_uploads(FormPool())

    async def by_host(scope: Any, receive: Any, send: Any) -> None:
        host = dict(scope["headers"]).get(b"host", b"").decode("latin-1")
        if label_in(host) is not None:
            await gateway(scope, receive, send)
        elif scope.get("method") == "POST" and scope["path"].startswith("/s/"):
            await forms(scope, receive, send)
        else:
            await pages(scope, receive, send)

    return by_host
