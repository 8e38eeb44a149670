"""Showing a PDF in a seat's tab inside a page of navlab's, which holds the recorder.

By itself a PDF could neither say when it is looked at, nor be covered while the clock is stopped.
"""

from urllib.parse import unquote

from django.template.loader import render_to_string
from django.utils.safestring import mark_safe

from crawler.web.heads import Headers
from crawler.web.media import declared_type, is_download
from crawler.web.urls import resolve, split
from studysite.browsing.injection import Injection
from studysite.delivery.exchange import Exchange
from studysite.delivery.headers import without

PDF = "application/pdf"


def file_name(url: str) -> str:
    """Return the last part of an address's path."""
    return unquote(split(url).path.rstrip("/").rpartition("/")[2])


def needs_holder(exchange: Exchange, status: int, headers: Headers) -> bool:
    """Tell whether a browser would show this response as a PDF in a tab, and can ask for it again in a frame.

    On plain http it does not say which of the two a request is for.
    """
    is_for_tab = exchange.headers.get("sec-fetch-dest") == "document" and "sec-fetch-mode" in exchange.headers
    is_shown = status == 200 and declared_type(headers).essence == PDF and not is_download(headers)
    return exchange.method == "GET" and is_for_tab and is_shown


def is_held(exchange: Exchange, headers: Headers) -> bool:
    """Tell whether this response is a PDF that its holder has asked for."""
    if exchange.frame or exchange.headers.get("sec-fetch-dest") != "iframe":
        return False
    return declared_type(headers).essence == PDF and resolve(exchange.headers.get("referer", "")) == exchange.url


def frameable(headers: Headers) -> Headers:
    """Return a held PDF's headers, without those that would keep it out of a frame."""
    return without(headers, ("x-frame-options", "content-security-policy"))


async def show_holder(exchange: Exchange, language: str, recorder: Injection) -> None:
    """Answer with the page that shows the PDF at this address."""
    context = {"language": language, "name": file_name(exchange.url), "recorder": mark_safe(recorder.markup())}
    page = render_to_string("proxy/holder.html", context)
    # A link in the PDF can then lead nowhere else inside the frame, where the treatment's rules are wider.
    policy = [("content-security-policy", "frame-src 'self'")]
    await exchange.reply(200, page.encode(errors="replace"), "text/html; charset=utf-8", policy)
