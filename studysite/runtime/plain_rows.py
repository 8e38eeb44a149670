"""Inserting rows with plain SQL, where Django's models would be too slow, or would stamp them with the present time."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Field

MAX_BATCH_ROWS = 2000


def insert(database: BaseDatabaseWrapper, fields: Sequence["Field[Any, Any]"], rows: Iterable[Sequence[Any]]) -> None:
    """Insert the rows in order. Each has a value for each of one model's `fields`, as the database stores it."""
    quoted = database.ops.quote_name
    table = quoted(fields[0].model._meta.db_table)
    columns = ", ".join(quoted(str(field.column)) for field in fields)
    placeholders = f"({', '.join('%s' for _ in fields)})"
    rows_at_once = min(database.ops.bulk_batch_size(fields, range(MAX_BATCH_ROWS)), MAX_BATCH_ROWS)
    remaining = iter(rows)
    with database.cursor() as cursor:
        while batch := list(islice(remaining, rows_at_once)):
            statement = f"INSERT INTO {table} ({columns}) VALUES {', '.join([placeholders] * len(batch))}"
            cursor.execute(statement, list(chain.from_iterable(batch)))
