"""The crawl file: one SQLite database that holds both the result and the frontier to resume from."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from crawler.errors import UserError
from crawler.spec import CrawlSpec
from crawler.web.urls import origin_of, shown

FORMAT_VERSION = 2
_APPLICATION_ID = 0x4E41564C
HOME_ID = 0
DISALLOWED = "disallowed by robots.txt"
TANGLED = "markup too tangled to read"
# Why a page that was read may have more links than were found.
NEEDS_SCRIPT = "its links need a script"
LATE_REFRESH = "it leads on only by a late refresh"
SCRIPTED_MOVES = "a script leads to:"  # followed by page identities, one a line
ASKS_FOR_PASSWORD = "it asks for a password"
UNRENDERED = "it could not be rendered in full"  # The table `renderings` says why.
# Why a URL that answered 200 is broken.
NO_SUCH_ROUTE = "the site's script shows that there is no such page"


class State(StrEnum):
    """What is known of a URL."""

    WAITING = "waiting"
    QUEUED = "queued"
    HTML = "html"
    DOCUMENT = "document"
    REDIRECT = "redirect"
    BROKEN = "broken"
    FAILED = "failed"  # broken in a way that may pass, or may hide pages
    OUTSIDE = "outside"
    EXCLUDED = "excluded"
    ROBOTS = "robots"
    TRAP = "trap"
    OVERSIZE = "oversize"
    UNARCHIVED = "unarchived"  # the archive that the crawl was imported from lacks it


_FIRST_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL,          -- page identity
    href TEXT NOT NULL,         -- as first linked, and as fetched
    state TEXT NOT NULL,
    place INTEGER NOT NULL,     -- depth, then where it was first linked: its place in the queue
    hops INTEGER NOT NULL,      -- redirects that led here
    turn INTEGER,               -- the order in which it was queued
    family TEXT,                -- the trap budget that it drew on, or that cut it
    reason TEXT,
    status INTEGER,
    type TEXT,
    size INTEGER,
    title TEXT,
    digest BLOB,
    target INTEGER,             -- of a redirect
    final INTEGER,              -- where its aliases end
    page INTEGER                -- the number of the page that it is, or is an alias of
);
CREATE TABLE links (
    source INTEGER, position INTEGER, target INTEGER, text TEXT, rel TEXT, region INTEGER,
    PRIMARY KEY (source, position)
) WITHOUT ROWID;
CREATE TABLE pages (number INTEGER PRIMARY KEY, url_id INTEGER, url TEXT, depth INTEGER, parent INTEGER);
CREATE TABLE forms (action TEXT, method TEXT, field TEXT, source INTEGER, PRIMARY KEY (action, method, field));
"""
# The tables that each later format added.
_ADDED_TABLES = {
    2: (
        "breadcrumbs (source INTEGER PRIMARY KEY, keys TEXT NOT NULL)",  # page identities from the top, one a line
        "routes (key TEXT PRIMARY KEY) WITHOUT ROWID",  # those that links lead to
        "listed (key TEXT PRIMARY KEY, href TEXT NOT NULL) WITHOUT ROWID",  # the pages in the sitemaps
        "jars (turn INTEGER PRIMARY KEY, same_as INTEGER NOT NULL, cookies TEXT)",  # while there is more to fetch
        "resource_hosts (origin TEXT PRIMARY KEY) WITHOUT ROWID",  # those that pages load resources from
        # The pages that may be rendered, which crawler.frontier.renderings explains.
        "renderings (turn INTEGER PRIMARY KEY, id INTEGER NOT NULL, kind INTEGER NOT NULL, is_suspect INTEGER,"
        " is_singled_out INTEGER, static_digest BLOB, way TEXT, differs INTEGER DEFAULT 0, problem TEXT)",
        # The index of the snapshot, which crawler.snapshot explains.
        "warcs (name TEXT PRIMARY KEY, size INTEGER NOT NULL)",
        "bodies (digest TEXT PRIMARY KEY, warc TEXT, start INTEGER, length INTEGER, url TEXT, date TEXT) WITHOUT ROWID",
        "captures (url TEXT, posted TEXT, loose_key TEXT, status INTEGER, headers TEXT, digest TEXT, date TEXT,"
        " warc TEXT, UNIQUE (url, posted), UNIQUE (loose_key, posted, url))",
        "wanted (url TEXT PRIMARY KEY, is_page INTEGER, problem TEXT)",  # to fetch, or why it is lacking
    ),
}


def create(path: Path, spec: CrawlSpec, signs_in: bool = False) -> None:
    """Make the file of a new crawl at `path`. Raises UserError if there is one, or if it cannot be written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with writer_lock(path), disk_errors(path):
        if path.exists():
            raise UserError(
                f"A crawl named {path.parent.name} exists. Continue it with --resume, choose another name, "
                f"or remove it with: navlab delete crawl {path.parent.name}"
            )
        draft = path.with_suffix(".new")
        for leftover in path.parent.glob(f"{draft.name}*"):
            leftover.unlink()
        with closing(sqlite3.connect(draft)) as db:
            db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")  # Closing syncs the draft.
            db.executescript(_FIRST_SCHEMA)
            migrate(db)
            with db:
                put(db, spec=asdict(spec), status="new", signs_in=signs_in)
        draft.rename(path)


def migrate(db: sqlite3.Connection) -> None:
    """Bring a crawl to the current format, in one transaction. The caller holds the writer's lock."""
    if tables := _missing_tables(db):
        with db:
            db.execute("BEGIN")
            for table in tables:
                db.execute(f"CREATE TABLE {table}")
            db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def connect_to_read(path: Path) -> sqlite3.Connection:
    """Return a connection that sees a crawl of any format as the current one, and leaves its file as it is."""
    db = connect(path)
    for table in _missing_tables(db):
        db.execute(f"CREATE TEMP TABLE {table}")
    db.execute("PRAGMA query_only = ON")
    return db


def _missing_tables(db: sqlite3.Connection) -> list[str]:
    version = db.execute("PRAGMA user_version").fetchone()[0]
    missing: list[str] = []
    for added_in, tables in _ADDED_TABLES.items():
        if added_in > version:
            missing.extend(tables)
    return missing


def _is_read_only(path: Path) -> bool:
    return not os.access(path.parent, os.W_OK)


def connect(path: Path) -> sqlite3.Connection:
    """Open a crawl as it is stored. Raises UserError if it is missing, damaged or from a newer navlab."""
    if not path.is_file():
        raise UserError(f"There is no crawl named {path.parent.name}. `navlab list` shows the crawls.")
    if _is_read_only(path) and not path.with_name(f"{path.name}-wal").exists():
        # Otherwise SQLite must make its log beside the file, even to read.
        db = sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1", uri=True)
    else:
        db = sqlite3.connect(path, timeout=30)
    try:
        kind = db.execute("PRAGMA application_id").fetchone()[0]
        version = db.execute("PRAGMA user_version").fetchone()[0]
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError:
        kind = None
        version = None
    if kind == _APPLICATION_ID and version <= FORMAT_VERSION:
        return db
    db.close()
    if kind != _APPLICATION_ID:
        raise UserError(f"{path} is not a navlab crawl, or is damaged.")
    raise UserError(f"{path} has format {version}, from a newer navlab. Upgrade navlab to open it.")


def copy_database(path: Path, copy: Path) -> None:
    """Make a consistent copy of any SQLite file, even while it is being written."""
    with closing(sqlite3.connect(path, timeout=30)) as source, closing(sqlite3.connect(copy)) as target:
        source.backup(target)


def put(db: sqlite3.Connection, **values: Any) -> None:
    """Store facts about the whole crawl under these names, as JSON, in the caller's transaction."""
    db.executemany("REPLACE INTO meta VALUES (?, ?)", [(key, json.dumps(value)) for key, value in values.items()])


def get(db: sqlite3.Connection, key: str) -> Any:
    """Return the fact that `put` stored under this name, or None."""
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return json.loads(row[0]) if row else None


def add_resource_hosts(db: sqlite3.Connection, urls: Iterable[str]) -> None:
    """Note, in the caller's transaction, that pages load resources from the hosts of these resolved URLs."""
    origins = set(map(origin_of, urls))
    db.executemany("INSERT OR IGNORE INTO resource_hosts VALUES (?)", [(origin,) for origin in origins])


def pages_with_unfollowed_scripts(db: sqlite3.Connection) -> list[int]:
    """Return the ids of the dead ends whose scripts name a page that no link leads to."""
    moves = db.execute("SELECT id, reason FROM urls WHERE reason GLOB ?", (f"{SCRIPTED_MOVES}*",)).fetchall()
    if not moves:
        return []
    linked = {key for (key,) in db.execute("SELECT key FROM urls")}
    return [id for id, reason in moves if not linked.issuperset(reason.split("\n")[1:])]


def rendering_problems(db: sqlite3.Connection, only_grave: bool = False) -> list[tuple[str, str]]:
    """Return the URL of each page on which something went wrong in the browser, and what, nearest home first.

    With `only_grave`, it leaves out those whose links were all found nevertheless.
    """
    return db.execute(
        "SELECT url, problem FROM renderings JOIN urls USING (id, turn) JOIN pages ON url_id = id"
        " WHERE problem NOT NULL AND (NOT ? OR reason = ?) ORDER BY number",
        (only_grave, UNRENDERED),
    ).fetchall()


def unlinked_urls(db: sqlite3.Connection) -> list[str]:
    """Return the URLs in the sitemaps that no link leads to, in order."""
    rows = db.execute("SELECT href FROM listed WHERE key NOT IN (SELECT key FROM urls) ORDER BY key")
    return [shown(href) for (href,) in rows]


@contextmanager
def writer_lock(path: Path, wait: float = 1) -> Iterator[None]:
    """Hold the right to change a crawl. Raises UserError if another process still has it after `wait` seconds.

    The system frees the lock when its process dies.
    """
    lock = FileLock(path.with_suffix(".lock"))
    try:
        # The short wait outlasts a reader that is only asking whether the crawl runs.
        lock.acquire(timeout=wait)
    except Timeout:
        raise UserError(f"The crawl {path.parent.name} is running in another process.") from None
    try:
        yield
    finally:
        lock.release()


def is_running(path: Path) -> bool:
    """Return whether some process holds the crawl's writer's lock."""
    if _is_read_only(path):
        return False
    try:
        with FileLock(path.with_suffix(".lock"), timeout=0.05):
            return False
    except Timeout:
        return True


def stop_file(path: Path) -> Path:
    """Return the path of the file which, while it exists, asks the running crawl to stop."""
    return path.with_suffix(".stop")


@contextmanager
def disk_errors(path: Path) -> Iterator[None]:
    """Turn SQLite's errors about a full or failing disk into a UserError that names `path`."""
    try:
        yield
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
            raise
        raise UserError(
            f"Cannot write {path}: the disk is full or failing ({error}). "
            "What was fetched is kept. Make room, then run the crawl again with --resume."
        ) from error
