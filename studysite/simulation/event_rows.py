"""Storing simulated events as plain rows. Django's `bulk_create` would take a fifth of a simulation's time."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

from studysite.runtime.plain_rows import insert
from studysite.studies.models import Event

EventRow = dict[str, Any]
_FIELDS = [field for field in Event._meta.concrete_fields if not field.primary_key]
_NAMES = [field.attname for field in _FIELDS]


def row_of(event: Event) -> EventRow:
    """Return the values of an unsaved event, by the names of its attributes. It must have no `link_place`."""
    assert event.link_place is None
    return {name: getattr(event, name) for name in _NAMES}


def store(rows: Sequence[EventRow]) -> None:
    """Insert these events, in order."""
    connection = connections[DEFAULT_DB_ALIAS]
    at = _NAMES.index("at")
    in_order = itemgetter(*_NAMES)

    def stored(row: EventRow) -> list[Any]:
        values = list(in_order(row))
        values[at] = connection.ops.adapt_datetimefield_value(values[at])
        return values

    insert(connection, _FIELDS, map(stored, rows))
