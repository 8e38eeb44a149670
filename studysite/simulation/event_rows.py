"""Storing simulated events as plain rows. Django's `bulk_create` would take a fifth of a simulation's time."""

from collections.abc import Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

from studysite.studies.models import Event

EventRow = dict[str, Any]
_FIELDS = [field for field in Event._meta.concrete_fields if not field.primary_key]


def row_of(event: Event) -> EventRow:
    """Return the values of an unsaved event, by the names of its attributes. It must have no `link_place`."""
    assert event.link_place is None
    return {field.attname: getattr(event, field.attname) for field in _FIELDS}


def store(rows: Sequence[EventRow]) -> None:
    """Insert these events, in order."""
    connection = connections[DEFAULT_DB_ALIAS]
    quoted = connection.ops.quote_name
    columns = ", ".join(quoted(field.attname) for field in _FIELDS)
    places = f"({', '.join(['%s'] * len(_FIELDS))})"
    at_once = max(connection.ops.bulk_batch_size(_FIELDS, rows), 1)
    with connection.cursor() as cursor:
        for start in range(0, len(rows), at_once):
            batch = rows[start : start + at_once]
            values = []
            for row in batch:
                stored = row | {"at": connection.ops.adapt_datetimefield_value(row["at"])}
                values += [stored[field.attname] for field in _FIELDS]
            rows_text = ", ".join([places] * len(batch))
            cursor.execute(f"INSERT INTO {quoted(Event._meta.db_table)} ({columns}) VALUES {rows_text}", values)
