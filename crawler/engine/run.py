"""Running one crawl in this process, from its stored frontier to its summary."""

import logging
import signal
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from pathlib import Path

from scrapy.crawler import Crawler
from scrapy.settings import Settings

from crawler import environment, loop, store
from crawler.engine.settings import answer_from_archive, scrapy_settings, user_middlewares
from crawler.engine.spider import SiteSpider
from crawler.errors import UserError
from crawler.frontier.queue import Frontier, reconsider
from crawler.snapshot.writing import SnapshotWriter
from crawler.spec import CrawlSpec
from crawler.summarise import end_crawl
from crawler.summary import Summary
from crawler.web.tls import check_own_authority


def run(
    path: Path,
    spec: CrawlSpec | None = None,
    credentials: str | None = None,
    on_progress: Callable[[int, int, int], None] = lambda pages, waiting, depth: None,
    stop: threading.Event | None = None,
    is_import: bool = False,
) -> Summary:
    """Start or continue the crawl in `path`, under `spec` if its limits change, and return its summary.

    `credentials` is `user:password`. `on_progress` is given the pages fetched, the URLs waiting and the depth. Ctrl-C,
    or setting `stop`, ends the crawl so that it can be resumed. With `is_import`, the site is the crawl's own snapshot.
    """
    stop = stop or threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    logging.getLogger("scrapy").setLevel(logging.ERROR)
    check_own_authority()
    added_middlewares = user_middlewares()
    with store.disk_errors(path), closing(store.connect(path)) as db, store.writer_lock(path):
        # Safe against a killed process; a power cut may lose the last moments, but never consistency.
        db.executescript("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536; PRAGMA wal_autocheckpoint = 4000")
        store.migrate(db)
        spec = _begin(db, spec, credentials)

        def keep_going(frontier: Frontier) -> bool:
            waiting = frontier.waiting + db.execute("SELECT count(*) FROM wanted WHERE problem IS NULL").fetchone()[0]
            pages = frontier.pages - frontier.renderings.waiting
            with db:
                store.put(db, progress={"pages": pages, "waiting": waiting, "depth": frontier.depth})
            on_progress(pages, waiting, frontier.depth)
            return not stop.is_set() and not store.stop_file(path).exists()

        settings = scrapy_settings(spec, credentials, added_middlewares)
        if is_import:
            answer_from_archive(settings, path)
        with _snapshot_writer(db, path, spec) as snapshot:
            stopped = loop.run(_crawl(db, settings, keep_going, snapshot))
        summary = end_crawl(db, spec, stopped, signs_in=bool(credentials))
        store.stop_file(path).unlink(missing_ok=True)
        return summary


def _begin(db: sqlite3.Connection, spec: CrawlSpec | None, credentials: str | None) -> CrawlSpec:
    """Mark the crawl as running, and return the spec that it runs under."""
    stored = CrawlSpec(**store.get(db, "spec"))
    spec = spec or stored
    if source := store.get(db, "imported_from"):
        raise UserError(f"This crawl was imported from {source}, so it cannot be resumed. Crawl the site afresh.")
    if store.get(db, "signs_in") and not credentials:
        raise UserError("This crawl signs in, and its password is not stored. Give it again to resume.")
    with db:
        if spec != stored or store.get(db, "status") == "finished":
            reconsider(db, spec)
        db.execute("DELETE FROM listed")
        store.put(db, listed_left_out=0, no_browser=None)
        store.put(db, spec=asdict(spec), status="running", summary=None, signs_in=bool(credentials))
    return spec


@contextmanager
def _snapshot_writer(db: sqlite3.Connection, path: Path, spec: CrawlSpec) -> Iterator[SnapshotWriter | None]:
    if not spec.snapshot:
        yield None
        return
    with closing(SnapshotWriter(db, path, spec.max_snapshot_bytes)) as snapshot:
        yield snapshot


async def _crawl(
    db: sqlite3.Connection, settings: Settings, keep_going: Callable[[Frontier], bool], snapshot: SnapshotWriter | None
) -> bool:
    """Run the spider, and return whether it was stopped early."""
    crawler = Crawler(SiteSpider, settings)
    try:
        await crawler.crawl_async(db, keep_going, snapshot)
    except Exception as error:
        # The spider keeps its own errors, so this one arose while Scrapy was making its parts.
        if environment.downloader_middlewares():
            raise UserError(f"A middleware in NAVLAB_DOWNLOADER_MIDDLEWARES could not start: {error!r}") from error
        raise
    assert isinstance(crawler.spider, SiteSpider)
    if crawler.spider.error:
        raise crawler.spider.error
    return crawler.spider.stopped
