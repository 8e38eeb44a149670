"""Running a crawl in a child process, for programs that outlive it."""

import json
import subprocess
import sys
from pathlib import Path

from crawler.errors import UserError


def crawl_in_child(path: Path, credentials: str | None = None) -> None:
    """Returns when the crawl ends. If this process dies first, the crawl stops and can be resumed."""
    command = [sys.executable, "-P", "-m", "crawler.engine", str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        assert child.stdin is not None and child.stderr is not None
        print(json.dumps(credentials), file=child.stdin, flush=True)
        complaint = child.stderr.read().strip()
    if child.returncode:
        raise UserError(complaint.splitlines()[-1] if complaint else "The crawl's process was killed.")
