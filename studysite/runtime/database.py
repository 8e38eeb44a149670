"""Opening the database: creating it, migrating it, or refusing one from a newer navlab."""

import atexit
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import django
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection, connections
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from crawler.errors import UserError
from crawler.folders import data_folder
from crawler.store import copy_database
from studysite.runtime.erasure import finish_erasures
from studysite.runtime.terminal import progress

_MIGRATION_LOCK = 0x4E41564C
_CREATE_DATABASE = "createdb --owner USER --encoding UTF8 --locale C.UTF-8 --template template0 NAME"


def open_database(any_encoding: bool = False) -> None:
    """Set Django up, and create or migrate the database. Raise UserError if it cannot be used.

    Call this before importing any model. `any_encoding` is for a backup, which is the way out of a wrong encoding.
    """
    os.environ["DJANGO_SETTINGS_MODULE"] = "studysite.settings"
    try:
        django.setup()
        atexit.register(connections.close_all)  # SQLite then moves its write-ahead log into the database's file.
        if not any_encoding:
            _check_encoding()
        if is_behind():
            with progress("Setting up the database"), _migration_lock():
                _migrate()
    except (DatabaseError, ImproperlyConfigured) as error:
        raise UserError(f"The database cannot be opened: {first_line(error)}") from error
    finish_erasures()


def first_line(error: Exception) -> str:
    """Return a database's error without the driver's hints."""
    return str(error).strip().partition("\n")[0]


def _check_encoding() -> None:
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        (encoding,) = cursor.fetchone()
    if encoding == "UTF8":
        return
    advice = f"Create one with `{_CREATE_DATABASE}`, and name it in DATABASE_URL."
    if connection.introspection.table_names():
        advice = (
            f"Save what it holds with `navlab backup -o FILE`. {advice} "
            "Then run `navlab restore FILE`, with a new, empty NAVLAB_HOME."
        )
    name = connection.settings_dict["NAME"]
    raise UserError(
        f"The database {name} has the encoding {encoding}, and navlab needs UTF8 to store any text. {advice}"
    )


def is_behind(alias: str = "default") -> bool:
    """Return whether the database of this alias needs migrating. Raise UserError if a newer navlab has migrated it."""
    applied = set(MigrationRecorder(connections[alias]).applied_migrations())
    known = _known_migrations()
    own_apps = {app.label for app in apps.get_app_configs() if app.name.startswith("studysite.")}
    unknown = [name for app, name in applied - known if app in own_apps]
    if unknown:
        number = max(unknown)[:4]
        raise UserError(f"The database has format {number}, from a newer navlab. Upgrade navlab to open it.")
    return not applied.issuperset(known)


def _known_migrations() -> set[tuple[str, str]]:
    """Return the app and the name of each migration. Django's loader would import them all, for every command."""
    return {
        (app.label, path.stem) for app in apps.get_app_configs() for path in Path(app.path).glob("migrations/[0-9]*.py")
    }


@contextmanager
def _migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with FileLock(data_folder() / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])


def _migrate() -> None:
    if not is_behind():
        return  # Another process migrated it while this one waited for the lock.
    if connection.vendor == "sqlite" and connection.introspection.table_names():
        copy = data_folder("before-migration") / f"navlab-{datetime.now(UTC):%Y%m%dT%H%M%S}.sqlite3"
        copy_database(Path(connection.settings_dict["NAME"]), copy)
    call_command("migrate", interactive=False, verbosity=0)
