"""Copying every row between the installation's database and an SQLite file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BooleanField, CharField, Model, TextField

from studysite.crawls.models import Survey
from studysite.runtime.database import is_behind
from studysite.runtime.plain_rows import MAX_BATCH_ROWS, insert
from studysite.studies.models import Submission

FILE = "file"
_STORED_AS_READ = (BooleanField, CharField, TextField)  # by exact class, since a subclass may convert its values


def kept_models() -> list[type[Model]]:
    """Return the models whose rows a backup carries.

    Jobs, their results, the names of stored files and the console's submissions belong to the machines, not to the
    data. The crawls themselves travel as files.
    """
    lab_models = [model for model in apps.get_app_config("studies").get_models() if model is not Submission]
    return [User, Survey, *lab_models]


@contextmanager
def attached(path: Path) -> Iterator[None]:
    """Open an SQLite file as the database with the alias FILE, created or migrated to the present format."""
    own = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections.settings[FILE] = connections.configure_settings({"default": own})["default"]
    try:
        if is_behind(FILE):
            call_command("migrate", database=FILE, interactive=False, verbosity=0)
        yield
    finally:
        connections[FILE].close()
        del connections[FILE]
        del connections.settings[FILE]


def copy_rows(source: str, target: str) -> None:
    """Copy the rows of the kept models, with their ids, between the databases of these aliases, all or none."""
    database = connections[target]
    with transaction.atomic(target), database.cursor() as cursor:
        for model in kept_models():
            _copy_table(model, source, database)
        for statement in database.ops.sequence_reset_sql(no_style(), kept_models()):
            cursor.execute(statement)


def _copy_table(model: type[Model], source: str, database: BaseDatabaseWrapper) -> None:
    if connections[source].vendor == database.vendor:
        rows = _stored_rows(model, source)
    else:
        rows = _converted_rows(model, source, database)
    insert(database, model._meta.concrete_fields, rows)


def _stored_rows(model: type[Model], source: str) -> Iterator[Sequence[Any]]:
    """Yield the model's rows as they are stored, which is how a database of the same kind stores them too."""
    quoted = connections[source].ops.quote_name
    columns = ", ".join(quoted(str(field.column)) for field in model._meta.concrete_fields)
    with connections[source].cursor() as cursor:
        cursor.execute(f"SELECT {columns} FROM {quoted(model._meta.db_table)}")
        yield from cursor


def _converted_rows(model: type[Model], source: str, database: BaseDatabaseWrapper) -> Iterator[Sequence[Any]]:
    """Yield the model's rows from the database of the alias `source`, in the form that `database` stores."""
    fields = model._meta.concrete_fields
    converted = [(place, field) for place, field in enumerate(fields) if type(field) not in _STORED_AS_READ]
    rows = model._base_manager.using(source).values_list(*(field.attname for field in fields))
    for values in map(list, rows.iterator(MAX_BATCH_ROWS)):
        for place, field in converted:
            values[place] = field.get_db_prep_save(values[place], database)
        yield values
