"""Reading other programs' WARC and WACZ files, in one pass."""

import gzip
import json
import zlib
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple
from zipfile import BadZipFile, ZipFile, is_zipfile

from warcio.archiveiterator import WARCIterator
from warcio.bufferedreaders import ChunkedDataReader
from warcio.exceptions import ArchiveLoadFailed

from crawler.errors import UserError
from crawler.snapshot.captures import Capture, digest_of, is_worth_keeping, kept_headers
from crawler.snapshot.wacz import DESCRIPTION_FILE, OWN_KEY
from crawler.snapshot.warc import POSTED_FIELD
from crawler.web.client import as_chunks, read_past
from crawler.web.codings import decoded
from crawler.web.errors import WebError
from crawler.web.heads import TOKEN, Headers, list_items
from crawler.web.urls import resolve

_GZIP_START = b"\x1f\x8b"
_WARC_START = b"WARC/"
_WARC_SUFFIXES = (".warc", ".warc.gz")
_MAX_DESCRIPTION_BYTES = 16 * 2**20
_MAX_POSTED_BYTES = 2**20
_SIGNS_OF_DAMAGE = (ArchiveLoadFailed, BadZipFile, EOFError, gzip.BadGzipFile, zlib.error)


class Description(NamedTuple):
    """What a WACZ says of itself: its first page, and the options of the crawl if navlab made it."""

    home: str | None = None
    options: dict[str, Any] | None = None


@dataclass
class Record:
    """A reply in an archive. A revisit has no `body`, and takes that of the earlier reply with one of its `names`."""

    capture: Capture
    body: bytes | None
    names: list[str]  # the digest that the archive gives for the body, and the address that it came from


def is_archive(path: Path) -> bool:
    """Return whether a file is meant as a WARC or a WACZ, by its name or else by what it holds."""
    if path.name.lower().endswith((*_WARC_SUFFIXES, ".wacz")):
        return True
    if is_zipfile(path):
        with suppress(BadZipFile), ZipFile(path) as archive:
            return any(name.endswith((*_WARC_SUFFIXES, ".wacz")) for name in archive.namelist())
    with path.open("rb") as file, suppress(*_SIGNS_OF_DAMAGE):
        return _unpacked(file).read(len(_WARC_START)) == _WARC_START
    return False


def describe(path: Path) -> Description:
    """Return what a WACZ says of itself. A WARC says nothing, and nor does a description that cannot be read."""
    with suppress(*_SIGNS_OF_DAMAGE, LookupError, ValueError, AttributeError), ZipFile(path) as archive:
        collected = sorted(name for name in archive.namelist() if name.endswith(".wacz"))
        if not collected:
            return _description_in(archive)
        with archive.open(collected[0]) as member, ZipFile(member) as first:
            return _description_in(first)
    return Description()


def _description_in(archive: ZipFile) -> Description:
    with archive.open(DESCRIPTION_FILE) as file:
        described = json.loads(file.read(_MAX_DESCRIPTION_BYTES))
    home = described.get("mainPageUrl") or described.get("mainPageURL") or _first_listed_page(archive)
    return Description(str(home), described.get(OWN_KEY))


def _first_listed_page(archive: ZipFile) -> Any:
    with archive.open("pages/pages.jsonl") as file:
        lines = file.read(_MAX_DESCRIPTION_BYTES).splitlines()
    return [entry["url"] for entry in map(json.loads, islice(lines, 2)) if "url" in entry][0]


def _unpacked(file: IO[bytes]) -> IO[bytes]:
    """Python's gzip takes a file that was packed whole, as well as one that was packed record by record."""
    is_packed = file.read(len(_GZIP_START)) == _GZIP_START
    file.seek(0)
    return gzip.GzipFile(fileobj=file) if is_packed else file  # type: ignore[return-value]


def _warcs_in(file: IO[bytes], may_hold_waczs: bool = True) -> Iterator[IO[bytes]]:
    """Browsertrix gives a collection as a WACZ of WACZ files."""
    is_zip = file.read(2) == b"PK"
    file.seek(0)
    if not is_zip:
        yield _unpacked(file)
        return
    with ZipFile(file) as archive:
        for name in sorted(archive.namelist()):
            is_inner_wacz = may_hold_waczs and name.endswith(".wacz")
            if (name.endswith(_WARC_SUFFIXES) or is_inner_wacz) and not name.startswith("__MACOSX/"):
                with archive.open(name) as member:
                    yield from _warcs_in(member, may_hold_waczs=False)


class _Request(NamedTuple):
    url: str
    method: str
    posted: str
    ids: set[str]


class _Reply(NamedTuple):
    record: Record
    ids: set[str]


def _ids(entry: Any) -> set[str]:
    """A request and its reply are tied by the id of one of them, and either may come first."""
    fields = entry.rec_headers
    return {fields.get_header("WARC-Record-ID"), fields.get_header("WARC-Concurrent-To")} - {None}


class ArchiveReader:
    """Reads the replies in a WARC or a WACZ. `left_out` counts those that could not be used, by the reason."""

    def __init__(self, path: Path, max_body_bytes: int) -> None:
        self._path = path
        self._max_body_bytes = max_body_bytes
        self.left_out: Counter[str] = Counter()

    async def records(self) -> AsyncIterator[Record]:
        """Yield each reply to a GET or a POST, with its body decoded. Raises UserError if the file is damaged."""
        request: _Request | None = None
        reply: _Reply | None = None
        with self._naming_damage(), self._path.open("rb") as file:
            for entry in self._entries(file):
                url = resolve(entry.rec_headers.get_header("WARC-Target-URI") or "")
                if url is None:
                    continue
                if entry.rec_type == "request" and entry.http_headers:
                    posted = digest_of(entry.raw_stream.read(_MAX_POSTED_BYTES))
                    request = _Request(url, entry.http_headers.protocol, posted, _ids(entry))
                    if reply and _belong_together(request, reply):
                        reply = _as_answer_to(request, reply)
                elif entry.rec_type in ("response", "revisit", "resource"):
                    if reply:
                        yield reply.record
                    record = await self._record(url, entry)
                    reply = _Reply(record, _ids(entry)) if record else None
                    if request and reply and _belong_together(request, reply):
                        reply = _as_answer_to(request, reply)
        if reply:
            yield reply.record

    def _entries(self, file: IO[bytes]) -> Iterator[Any]:
        for warc in _warcs_in(file):
            yield from WARCIterator(_Strict(warc))

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except _SIGNS_OF_DAMAGE as error:
            raise UserError(f"{self._path.name} is damaged or cut short, or is not a WARC or a WACZ.") from error

    async def _record(self, url: str, entry: Any) -> Record | None:
        fields = entry.rec_headers
        status, headers = _head(entry)
        if not is_worth_keeping(status):
            return None
        if fields.get_header("WARC-Truncated"):
            self.left_out["cut short by the program that made the archive"] += 1
            return None
        body = None
        if entry.rec_type != "revisit":
            body = await self._body(entry, headers)
            if body is None:
                return None
        posted = fields.get_header(POSTED_FIELD) or ""
        capture = Capture(url, status, kept_headers(headers), digest_of(body or b""), posted, _date(entry))
        came_from = resolve((fields.get_header("WARC-Refers-To-Target-URI") or "").strip("<>")) or url
        return Record(capture, body, list(filter(None, [fields.get_header("WARC-Payload-Digest"), came_from])))

    async def _body(self, entry: Any, headers: Headers) -> bytes | None:
        stream = entry.raw_stream
        if "chunked" in list_items(headers, "transfer-encoding"):
            stream = ChunkedDataReader(stream)  # It passes on a body that the archiver has taken out of its chunks.
        sent = stream.read(self._max_body_bytes + 1)
        body = sent
        if len(sent) <= self._max_body_bytes:
            if entry.raw_stream.read() == b"" and entry.raw_stream.limit:
                raise EOFError
            # Archivers that drive a browser keep the header Content-Encoding over a body that is decoded already.
            with suppress(WebError):
                body = await read_past(decoded(headers, as_chunks(sent)), self._max_body_bytes)
        if len(body) > self._max_body_bytes:
            self.left_out[f"larger than {self._max_body_bytes / 2**20:g} MB"] += 1
            return None
        return body


class _Strict:
    """warcio takes an EOFError for the end of the archive, and gzip raises one for a file that was cut short."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.tell = file.tell

    def read(self, size: int = -1) -> bytes:
        try:
            return self._file.read(size)
        except EOFError as error:
            raise gzip.BadGzipFile from error


def _belong_together(request: _Request, reply: _Reply) -> bool:
    return request.url == reply.record.capture.url and bool(request.ids & reply.ids)


def _as_answer_to(request: _Request, reply: _Reply) -> _Reply | None:
    """The reply to a POST must not stand for its address, and that to any other method is of no use."""
    if request.method == "POST":
        reply.record.capture = replace(reply.record.capture, posted=request.posted)
    return reply if request.method in ("GET", "POST") else None


def _head(entry: Any) -> tuple[int, Headers]:
    """Return the status, which is 0 if there is none, and the headers that a server could send on."""
    if entry.rec_type == "resource":
        return 200, [("content-type", _as_latin1(entry.content_type or ""))]
    if entry.http_headers is None:
        return 0, []
    status = entry.http_headers.get_statuscode()
    headers = [(name.lower(), _as_latin1(value)) for name, value in entry.http_headers.headers if TOKEN.fullmatch(name)]
    return int(status) if status.isascii() and status.isdecimal() and len(status) == 3 else 0, headers


def _as_latin1(value: str) -> str:
    """warcio decodes a header as UTF-8 where it can."""
    return " ".join(value.replace("\0", " ").split()).encode().decode("latin-1")


def _date(entry: Any) -> datetime:
    try:
        return datetime.fromisoformat(entry.rec_headers.get_header("WARC-Date") or "").astimezone(UTC)
    except (ValueError, OverflowError):
        return datetime.now(UTC)
