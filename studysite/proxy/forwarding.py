"""Passing a site's response on to the seat. Only a page's head is held back; everything else streams."""

import html
import re
import zlib
from collections.abc import AsyncIterator
from contextlib import aclosing

import brotli
from w3lib.encoding import html_to_unicode

from studysite.proxy.exchange import Exchange, Headers
from studysite.proxy.gate import Holder
from studysite.proxy.injection import ADDING_RECORDER, RECORDER, XHTML, Injection, has_whole_head
from studysite.proxy.log import Log
from studysite.proxy.policy import Purpose
from studysite.proxy.upstream import CHUNK, Response

DECODABLE = ("gzip", "x-gzip", "deflate", "br", "identity")
DECODING_ERRORS = (zlib.error, brotli.error)
_TITLE = re.compile(r"<title[^>]*>([^<]{0,300})", re.I)


async def _decoded(response: Response, encoding: str) -> AsyncIterator[bytes]:
    """In small pieces, however far a chunk expands."""
    unbrotli, inflater = brotli.Decompressor(), None
    async for chunk in response.chunks:
        if encoding == "identity":
            yield chunk
        elif encoding == "br":
            piece = unbrotli.process(chunk, output_buffer_limit=CHUNK)
            while piece or not unbrotli.can_accept_more_data():
                yield piece
                piece = b"" if unbrotli.is_finished() else unbrotli.process(b"", output_buffer_limit=CHUNK)
        else:
            # Some servers send deflate without its header, and browsers accept that.
            inflater = inflater or zlib.decompressobj(-15 if encoding == "deflate" and chunk[0] & 15 != 8 else 47)
            while piece := inflater.decompress(chunk, CHUNK):
                yield piece
                chunk = inflater.unconsumed_tail


def _uncached(headers: Headers) -> Headers:
    return [pair for pair in headers if pair[0] not in ("cache-control", "expires")] + [("cache-control", "no-store")]


async def pass_on(exchange: Exchange, response: Response, holder: Holder, purpose: Purpose, log: Log) -> None:
    assert exchange.url is not None and holder.rules is not None
    headers, status, rules = response.headers, response.status, holder.rules
    is_html = response.header("content-type").partition(";")[0].strip().lower() in ("text/html", XHTML)
    is_redirect = 300 <= status < 400 and bool(response.header("location"))
    if is_redirect and purpose.is_view:
        holder.habits.search = exchange.search
    is_shown = not (is_redirect or status in (204, 205, 304) or exchange.method == "HEAD")
    is_view = is_shown and purpose.is_view and exchange.headers.get("range", "bytes=0-").startswith("bytes=0-")
    is_download = response.header("content-disposition").lower().startswith("attachment")
    encoding = response.header("content-encoding").strip().lower() or "identity"
    is_page = (
        purpose.may_be_shown and is_shown and is_html and not is_download and status != 206 and encoding in DECODABLE
    )
    script = ADDING_RECORDER if rules.treatment.add else RECORDER
    fault = f"http_{status}" if status >= 500 or status == 429 else ""
    # Whatever could be shown again from the cache, with no recorder or past the policy, must not be cached.
    is_unguarded = is_html or purpose.may_be_shown
    if is_unguarded and (is_shown and not is_page or rules.is_off_limits(exchange.url)):
        headers = _uncached(headers)
    if not is_page:
        if is_view:
            log.served(exchange, holder, fault=fault)
            await exchange.settle()
        if status == 304 and purpose.may_be_shown:  # Its headers replace those of the cached page.
            headers = Injection(exchange.url, rules.hidden, script=script).in_headers(headers)
        await exchange.start(status, headers)
        async for chunk in response.chunks:
            await exchange.write(chunk)
        return await exchange.end()

    async with aclosing(_decoded(response, encoding)) as chunks:  # type: ignore[type-var]
        start, looked_at = b"", 0
        async for chunk in chunks:
            start += chunk
            # Looking again only when the text has doubled, or stopped coming, keeps this linear.
            if len(start) > 2 * looked_at or re.search(rb"(?i)</head|<body", start[-len(chunk) - 6 :]):
                looked_at = len(start)
                if has_whole_head(start):
                    break
        facts = {"fault": fault}
        if is_view:
            title = _TITLE.search(html_to_unicode(response.header("content-type"), start[:CHUNK])[1])
            key = log.served(exchange, holder, " ".join(html.unescape(title[1]).split()) if title else "", fault=fault)
            facts["served"] = key if purpose is Purpose.PAGE else ""
        headers = [pair for pair in headers if pair[0] not in ("content-length", "content-encoding", "accept-ranges")]
        start, headers = Injection(exchange.url, rules.hidden, facts, script).in_page(start, headers)
        await exchange.start(status, headers)
        await exchange.write(start)
        async for chunk in chunks:
            await exchange.write(chunk)
    await exchange.end()
