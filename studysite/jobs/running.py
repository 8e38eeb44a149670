"""Running one job under its lease."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.db import DatabaseError, connection

from crawler.errors import UserError
from studysite.jobs.crawls import claim_crawl
from studysite.jobs.leases import LEASE_SECONDS, Lease
from studysite.studies.models import Job

# Imported on first use, so that an idle worker holds no numerical library.
_WORK = {
    "crawl": "crawls.crawl",
    "figures": "figures.measure",
    "comparison": "figures.compare",
    "shortcuts": "suggestions.for_crawl",
    "suggestions": "suggestions.for_study",
    "graph": "downloads.graph",
    "download": "downloads.prepare",
    "preflight": "checks.preflight",
    "pages": "checks.keep_pages",
    "simulation": "simulations.run",
}
_log = logging.getLogger(__name__)


def run(number: int) -> None:
    is_crawl = Job.objects.filter(pk=number, kind="crawl").exists()
    lease = claim_crawl(number) if is_crawl else Lease.claim(number)
    if lease is None:
        return
    ended = threading.Event()

    def keep_beating() -> None:
        while not ended.wait(LEASE_SECONDS / 6):
            with suppress(DatabaseError):
                lease.write()
            connection.close()

    threading.Thread(target=keep_beating, daemon=True).start()
    try:
        module, _, name = _WORK[lease.job.kind].partition(".")
        work: Callable[[Lease], dict[str, Any]] = getattr(import_module(f"studysite.jobs.{module}"), name)
        lease.write(result=work(lease), state="done")
    except (UserError, OSError) as error:
        lease.write(state="failed", error=str(error))
    except DatabaseError:
        raise  # The lease runs out, and the job is tried again.
    except Exception as error:
        _log.exception("A %s job failed", lease.job.kind)
        lease.write(state="failed", error=f"navlab failed unexpectedly ({type(error).__name__}). Its log says where.")
    finally:
        ended.set()
