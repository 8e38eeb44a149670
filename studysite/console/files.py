"""Files that come in and go out."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files.base import File
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from analysis.tables.safecsv import csv_text
from crawler.errors import UserError

CSV_TYPE = "text/csv; charset=utf-8"
# A report is one file with its own script and styles. The sandbox keeps it away from the console's session.
REPORT_POLICY = (
    "sandbox allow-scripts allow-downloads allow-modals; "
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'"
)


def download(name: str, content: bytes | str, kind: str) -> HttpResponse:
    """Return a response that the browser saves as the file `name`. `kind` is its media type."""
    headers = {"Content-Type": kind, "Content-Disposition": content_disposition_header(True, name) or ""}
    return HttpResponse(content, headers=headers)


def csv_file(name: str, text: str) -> HttpResponse:
    """Return the text of a CSV file as a download that spreadsheets open as UTF-8."""
    return download(name, text.encode("utf-8-sig"), CSV_TYPE)


def csv_download(name: str, header: Sequence[str], rows: Iterable[Iterable[object]]) -> HttpResponse:
    """Return the rows as `csv_file` does."""
    return csv_file(name, csv_text(header, rows))


@contextmanager
def on_disk(given: "File[Any]") -> Iterator[Path]:
    """Yield the path of a temporary copy of an upload, or of typed text in a ContentFile.

    A UserError that mentions the path is raised again with the name that the file's owner knows.
    """
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"upload{Path(given.name or '').suffix[:10]}"
        path.write_bytes(given.read())
        try:
            yield path
        except UserError as error:
            raise UserError(str(error).replace(str(path), given.name or "The file")) from error
