"""Writing a report, for the commands that make one. Its libraries are loaded only when one is wanted."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from crawler.errors import UserError
from studysite.runtime.terminal import progress

if TYPE_CHECKING:
    from analysis.report import Report

REPORT_SUFFIXES = (".html", ".htm", ".pdf")


def check_report_name(path: Path) -> None:
    """Raise UserError unless a report can be written under this name."""
    if path.suffix.lower() not in REPORT_SUFFIXES:
        raise UserError(f"{path.name} must end in .html or .pdf.")


def save_report(build: Callable[[], "Report"], output: Path | None, parts: Path | None) -> None:
    """Build a report. Write it to the file `output`, and its tables and charts into the folder `parts`, if given."""
    from studysite.jobs.printing import write_report  # Imported here, since only a report needs its libraries.

    with progress("Writing the report"):
        report = build()
        if output:
            output.parent.mkdir(parents=True, exist_ok=True)
            write_report(report, output)
        if parts:
            report.write_parts(parts)
