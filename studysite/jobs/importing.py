"""Making a crawl from an uploaded file, as a job."""

import subprocess
import sys
from pathlib import Path

from crawler.errors import UserError
from studysite.crawls.storage import fetch_crawl
from studysite.jobs.kinds import Figures, Importing
from studysite.jobs.leases import Lease
from studysite.jobs.queue import submit
from studysite.jobs.results import Output
from studysite.jobs.uploads import uploaded_file


def _import(path: Path, name: str, home: str, domains: list[str]) -> list[str]:
    """Return the import's remarks. It runs in a child, since a crawl needs a main thread to itself."""
    options = [f"--name={name}", f"--home={home}", *(f"--domain={domain}" for domain in domains)]
    command = [sys.executable, "-P", "-m", "studysite", "import", str(path), "--json", *options]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    said = done.stderr.replace(str(path), path.name).splitlines()
    if done.returncode:
        raise UserError(said[-1].removeprefix("navlab: ") if said else "The import's process was killed.")
    return said


def run(lease: Lease, subject: Importing) -> Output:
    """Import the stored upload, which is then deleted, and queue the measuring. The output holds the `remarks`."""
    given = lease.job.arguments
    with uploaded_file(lease) as path:
        remarks = _import(path, subject.crawl, given["home"], given["domains"])
    fetch_crawl(subject.crawl)  # This puts it in any shared storage.
    submit(Figures(subject.crawl))
    return Output({"remarks": remarks})
