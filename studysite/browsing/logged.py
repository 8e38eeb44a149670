"""The log's events as they are read back, to be turned into views."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from datetime import datetime
from itertools import starmap
from typing import Any

from django.db.models import QuerySet

from studysite.studies.models import Event


@dataclass(eq=False)
class LoggedEvent:
    """A copy of an `Event`'s fields, which may be changed in memory. A model's instance costs far more to make."""

    at: datetime
    kind: str
    url: str
    participant_id: int = 0
    reporter: str = ""
    digest: str = ""
    title: str = ""
    referrer: str = ""
    target: str = ""
    link_text: str = ""
    link_region: str = ""
    link_place: dict[str, Any] | None = None
    tab: str = ""
    entry: str = ""
    opens_tab: bool = False
    blocked: str = ""
    fault: str = ""
    search: str = ""
    query: str = ""


def logged(events: QuerySet[Event]) -> Iterator[LoggedEvent]:
    """Read these events: each participant's together, in order of time."""
    names = [field.name for field in fields(LoggedEvent)]
    return starmap(LoggedEvent, events.order_by("participant", "at", "pk").values_list(*names).iterator())
