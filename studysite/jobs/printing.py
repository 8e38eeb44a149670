"""A report as a file. The PDF is the same page, printed by Chromium."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from analysis.report import Report
from crawler.errors import UserError
from studysite.seat.browsers import find_chromium, quiet_flags

SUFFIXES = (".html", ".htm", ".pdf")
_PATIENCE = 600


def write_report(report: Report, path: Path) -> None:
    if path.suffix.lower() != ".pdf":
        path.write_text(report.html(), encoding="utf-8")
        return
    browser = find_chromium()
    if browser is None:
        raise UserError(
            "A PDF needs Chromium, Chrome or Edge. Install one, or write the report as .html and print that."
        )
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        page, printed = Path(name) / "report.html", Path(name) / "report.pdf"
        page.write_text(report.html(for_print=True), encoding="utf-8")
        flags = [
            "--headless",
            f"--user-data-dir={name}/profile",
            "--host-resolver-rules=MAP * ~NOTFOUND",
            "--no-pdf-header-footer",
        ]
        command = [
            browser,
            *quiet_flags(),
            *flags,
            "--generate-pdf-document-outline",
            f"--print-to-pdf={printed}",
            page.as_uri(),
        ]
        try:
            subprocess.run(command, capture_output=True, timeout=_PATIENCE)
        except subprocess.TimeoutExpired:
            raise UserError(f"{browser} did not finish the PDF within {_PATIENCE // 60} minutes.") from None
        if not printed.exists():
            raise UserError(f"{browser} could not print the report. Write it as .html, and print that.")
        shutil.copyfile(printed, path)
