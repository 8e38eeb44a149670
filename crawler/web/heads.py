"""The head of a reply, as sloppy servers send it and browsers accept it.

warcio's parser, which was made for whatever web archives hold, reads the lines. This module then decides what a browser
would make of them, so that a strict client can read the body and a strict server can pass the headers on.
"""

import io
import re
from dataclasses import dataclass

from warcio.statusandheaders import StatusAndHeadersParser

from crawler.web.errors import Failure, WebError

Headers = list[tuple[str, str]]  # Names are in lower case. Values are Latin-1, which keeps every byte.

MAX_HEAD_BYTES = 256 * 1024  # as in Chromium
REDIRECT_STATUSES = (301, 302, 303, 307, 308)
TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_FRAMING = ("content-length", "transfer-encoding")
_LENGTH = re.compile(r"[0-9]{1,18}")
_CONTROL = re.compile(r"[\x01-\x08\n-\x1f\x7f]")  # Chromium takes these over HTTP/1.1, but not over HTTP/2.
_HEAD_END = re.compile(rb"\n\r?\n")
_PROTOCOL = re.compile(rb"HTTP", re.I)
_PROTOCOL_WITHIN = 8  # A browser passes over a few stray bytes, such as a byte order mark.
_MAX_QUOTED = 120

_ORDINARY_LINES = rf"(?:(?!content-length|transfer-encoding){TOKEN.pattern}:[\t -~\x80-\xff]*+\r\n)*+"
_FRAMING_LINE = rf"(?:content-length: {_LENGTH.pattern}|transfer-encoding: chunked)\r\n"
_FAULTLESS_HEAD = re.compile(
    rf"HTTP/1\.1 [2-9]\d\d [ -~]*+\r\n(?i:{_ORDINARY_LINES}(?:{_FRAMING_LINE}{_ORDINARY_LINES})?)\r\n".encode()
)


@dataclass(frozen=True)
class Head:
    """The head of a reply. `bytes(head)` is its strict form in HTTP/1."""

    version: str
    status: int
    headers: Headers

    def __bytes__(self) -> bytes:
        lines = [f"{self.version} {self.status} ", *(f"{name}: {value}" for name, value in self.headers)]
        return "\r\n".join([*lines, "", ""]).encode("latin-1")


def _malformed(problem: str, shown: str) -> WebError:
    return WebError(Failure.MALFORMED, f"{problem}: {ascii(shown[:_MAX_QUOTED])}")


def is_passing(status: int) -> bool:
    """Return whether an HTTP status tells of a failure that may pass."""
    return status in (408, 429) or status >= 500


def is_success(status: int) -> bool:
    """Return whether an HTTP status says that the body is what was asked for."""
    return 200 <= status < 300


def first_value(headers: Headers, name: str) -> str:
    """Return the first value of the header with this lower-case name, or an empty text."""
    return next((value for other, value in headers if other == name), "")


def list_items(headers: Headers, name: str) -> list[str]:
    """Return the items of a header that holds a list, over all of its lines, in lower case.

    >>> list_items([("vary", "Accept, Cookie"), ("age", "1"), ("vary", "Origin")], "vary")
    ['accept', 'cookie', 'origin']
    """
    items = []
    for other, value in headers:
        if other == name:
            items += [item.strip(" \t") for item in value.split(",")]
    return [item.lower() for item in items if item]


def _framing(headers: Headers) -> Headers:
    """The one header that says where the body ends, or none if it ends with the connection."""
    if "chunked" in list_items(headers, "transfer-encoding"):
        return [("transfer-encoding", "chunked")]
    lengths = list(dict.fromkeys(list_items(headers, "content-length")))
    if len(lengths) > 1:
        raise _malformed("contradictory header", f"Content-Length: {', '.join(lengths)}")
    return [("content-length", length) for length in lengths if _LENGTH.fullmatch(length)]


def usable_headers(headers: Headers) -> Headers:
    """Return the headers that a browser would heed, in a form that both HTTP/1.1 and HTTP/2 allow.

    Raises WebError for those that a browser refuses.
    """
    usable = []
    for name, value in headers:
        if "\0" in name or "\0" in value:
            raise _malformed("a zero byte in the header", f"{name}: {value}")
        if TOKEN.fullmatch(name) and name not in _FRAMING:
            usable.append((name, _CONTROL.sub(" ", value).strip(" \t")))
    return usable + _framing(headers)


def read_head(raw: bytes) -> Head:
    """Return the status and the usable headers in the whole head of an HTTP/1 reply. Raises WebError."""
    # As ASCII, or the parser would take the last byte of a letter such as à for a space.
    lines = [line.decode("ascii", "surrogateescape") for line in raw.splitlines()]
    text = "\n".join(line for line in lines if line.strip())
    parsed = StatusAndHeadersParser([], verify=False).parse(io.StringIO(text))
    status = re.match(r"[1-9]\d\d(?!\d)", parsed.statusline or "200")
    if status is None:
        raise _malformed("unreadable status line", lines[0])
    headers = [
        (name.lower(), value.encode("ascii", "surrogateescape").decode("latin-1")) for name, value in parsed.headers
    ]
    version = "HTTP/1.1"
    if parsed.protocol.upper().endswith(("HTTP", "HTTP/1.0", "HTTP/0.9")):
        version = "HTTP/1.0"
        # That version has no chunks.
        headers = [(name, value) for name, value in headers if name != "transfer-encoding"]
    return Head(version, int(status[0]), usable_headers(headers))


class HeadBuffer:
    """Collects the start of a reply until its head is whole. Interim replies, such as 103, are passed over."""

    def __init__(self) -> None:
        self._received = b""
        self.rest = b""  # what followed the head

    def feed(self, data: bytes) -> bytes | None:
        """Take more of the reply, and return its head in strict form once that is whole. Raises WebError."""
        if not self._received and (faultless := _FAULTLESS_HEAD.match(data, endpos=MAX_HEAD_BYTES)):
            self.rest = data[faultless.end() :]
            return faultless[0]
        searched = max(len(self._received) - _PROTOCOL_WITHIN, 0)
        self._received = (self._received + data).lstrip()
        while end := self._find_end(searched):
            head = read_head(self._received[: end.end()])
            self.rest = self._received[end.end() :]
            if head.status >= 200 or head.status == 101:
                return bytes(head)
            self._received = self.rest.lstrip()
            searched = 0
        return None

    def _find_end(self, start: int) -> re.Match[bytes] | None:
        if len(self._received) < _PROTOCOL_WITHIN:
            return None
        if not _PROTOCOL.search(self._received, 0, _PROTOCOL_WITHIN):
            raise _malformed("the reply is not HTTP", self._received.splitlines()[0].decode("latin-1"))
        end = _HEAD_END.search(self._received, start, MAX_HEAD_BYTES)
        if end is None and len(self._received) >= MAX_HEAD_BYTES:
            longest = max(self._received.splitlines(), key=len).decode("latin-1")
            raise _malformed(f"more than {MAX_HEAD_BYTES // 1024} kB of headers, such as", longest)
        return end
