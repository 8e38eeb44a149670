"""Files that come in and go out."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

from analysis.safecsv import csv_text
from crawler.errors import UserError


def download(name: str, content: bytes | str, kind: str) -> HttpResponse:
    headers = {"Content-Type": kind, "Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(content, headers=headers)


def csv_download(name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    return download(name, csv_text(header, rows).encode("utf-8-sig"), "text/csv; charset=utf-8")


@contextmanager
def uploaded(request: HttpRequest) -> Iterator[Path]:
    """The form's file on disk. Messages about it use the name that its owner knows."""
    given = request.FILES.get("file")
    if given is None or isinstance(given, list):
        raise UserError("Choose a file first.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"upload{Path(given.name or '').suffix[:10]}"
        path.write_bytes(given.read())
        try:
            yield path
        except UserError as error:
            raise UserError(str(error).replace(str(path), given.name or "The file")) from error
