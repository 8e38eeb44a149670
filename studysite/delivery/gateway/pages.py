"""What a label answers by itself, with no site."""

from dataclasses import dataclass
from typing import Any

from django.template.loader import render_to_string
from django.utils import translation
from django.utils.safestring import mark_safe

from crawler.web.heads import Headers
from crawler.web.media import MediaType
from studysite.browsing.injection import Injection
from studysite.delivery.documents import file_name
from studysite.delivery.exchange import Exchange
from studysite.delivery.gateway import scripts
from studysite.delivery.gateway.addresses import Place

JAVASCRIPT = "text/javascript"
WORKER_HEADERS = (("service-worker-allowed", "/"),)
_VIEWABLE = ("text/plain", "application/json", "image/", "audio/", "video/")


@dataclass(frozen=True)
class File:
    """A file that a page stands for. `url` is where the label serves the file itself."""

    url: str
    real_url: str
    is_pdf: bool
    is_viewable: bool

    @property
    def name(self) -> str:
        """The last part of its path."""
        return file_name(self.real_url)


def is_viewable(media: MediaType) -> bool:
    """Tell whether browsers show a file of this type in a sandboxed frame."""
    return media.essence.startswith(_VIEWABLE) or media.is_xml


def settings_of(place: Place) -> dict[str, Any]:
    """Return what every script at a label needs to know of it."""
    return {"origin": place.origin, "gateway": place.gateway, "labels": dict(place.labels)}


async def _show(exchange: Exchange, status: int, context: dict[str, Any], more: Headers) -> None:
    with translation.override(context["language"]):
        page = render_to_string("gateway/page.html", context)
    await exchange.reply(status, page.encode(errors="replace"), "text/html; charset=utf-8", more)


async def refuse(exchange: Exchange, gateway: str, status: int = 403) -> None:
    """Answer someone who is no participant here."""
    context = {"kind": "stranger", "language": "en", "gateway": gateway}
    await _show(exchange, status, context, [("content-security-policy", f"frame-ancestors {gateway}")])


async def install(exchange: Exchange, settings: dict[str, Any], language: str, more: Headers) -> None:
    """Answer with the page that runs scripts/install.js with these settings. `more` gives further headers."""
    context = {"kind": "install", "language": language, "script": mark_safe(scripts.called(scripts.INSTALL, settings))}
    await _show(exchange, 200, context, more)


async def send_to_holder(exchange: Exchange, gateway: str, url: str, language: str) -> None:
    """Answer a new tab with a page that opens the participant's own there, with the real address `url` in its frame."""
    script = scripts.called(scripts.NEW_TAB, {"gateway": gateway, "url": url})
    await _show(exchange, 200, {"kind": "tab", "language": language, "script": mark_safe(script)}, [])


async def show_file(exchange: Exchange, file: File, place: Place, language: str, recorder: Injection) -> None:
    """Answer with the page that stands for a file."""
    settings = {"gateway": place.gateway, "url": file.url, "isPdf": file.is_pdf}
    context = {
        "kind": "file",
        "language": language,
        "file": file,
        "recorder": mark_safe(recorder.markup()),
        "script": mark_safe(scripts.called(scripts.FILE, settings)),
    }
    await _show(exchange, 200, context, [("navlab-notice", "file")])
