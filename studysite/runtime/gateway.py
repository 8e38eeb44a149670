"""The gateway's host names. Its own name serves the participant's pages, and each name below it serves one site."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.http.request import split_domain_port

from studysite.runtime.middleware import View


def gateway_host() -> str:
    """Return the name at which remote participants arrive, without its port."""
    return str(settings.GATEWAY_HOST)


def _name_in(host_header: str) -> str:
    return split_domain_port(host_header)[0]


def is_gateway(request: HttpRequest) -> bool:
    """Tell whether the request is for the gateway's own name."""
    return _name_in(request.get_host()) == gateway_host()


def label_in(host_header: str) -> str | None:
    """Return what stands before the gateway's name in a Host header, or None if the host does not lie below it.

    The console keeps its own name even if that does.
    """
    name = _name_in(host_header)
    suffix = f".{gateway_host()}"
    if not name.endswith(suffix) or name == urlsplit(settings.PUBLIC_URL).hostname:
        return None
    return name.removesuffix(suffix)


def route_by_host(respond: View) -> View:
    """The middleware that gives the gateway's name its own addresses, so that it serves no console or lab page."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if is_gateway(request):
            request.urlconf = settings.GATEWAY_URLCONF
        return respond(request)

    return middleware
