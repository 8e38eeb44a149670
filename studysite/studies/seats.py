"""Seats, and what their tokens open."""

import secrets
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, FilteredRelation, Q, QuerySet
from django.utils import timezone

from studysite.runtime.compiled import compiled, first
from studysite.studies.clock import Moment, moment
from studysite.studies.models import Code, Seat, Server, Status
from studysite.studies.models.participants import UNFINISHED

_LATE_EVENTS = timedelta(minutes=10)
_UNUSED_FOR = timedelta(days=2)


class Pass(NamedTuple):
    """What the proxy needs to know about a token."""

    seat: int
    is_live: bool = False
    is_over: bool = False
    participant: int | None = None  # whose log it may write in
    version: int | None = None
    site: str = ""
    treatment: str = ""
    stand_in: str = ""
    digest_key: str = ""  # the study's
    has_begun: bool = False  # their first question has been shown
    study: int | None = None
    block: int = 1  # its number
    start: int = 0  # grows whenever a question begins afresh, and is 0 until one has
    start_url: str = ""  # the open question's own start page


def start_mark(browsing_since: datetime | None) -> int:
    """The number by which a browser knows that a question has begun afresh: the time of that, in milliseconds."""
    return round(browsing_since.timestamp() * 1000) if browsing_since else 0


def new_seat(code: Code | None = None) -> Seat:
    """Create a seat with a new token, bound to `code` if one is given. Old seats that were never used go."""
    Seat.objects.filter(code=None, arrival=None, created_at__lt=timezone.now() - _UNUSED_FOR).delete()
    return Seat.objects.create(token=secrets.token_hex(20), code=code)


def seat_ticket(seat: Seat, server: Server) -> dict[str, Any]:
    """What a launcher needs to open this seat, besides the server's address."""
    from studysite.runtime.certificates import Authority  # Imported here, since enrolment needs no cryptography.

    authority = Authority().public_pem.decode()
    return {"token": seat.token, "proxy_port": server.proxy_port, "authority": authority}


@compiled
def _lab_seats(token: str) -> QuerySet[Seat]:
    return Seat.objects.select_related("code__participant__version").filter(token=token, arrival=None)


def find_seat(token: str) -> Seat | None:
    """The lab's seat with this token, or None. A remote seat's token names no seat here."""
    if not token.isalnum():
        return None
    return first(_lab_seats(token))


@transaction.atomic
def sit(seat: Seat, code: Code) -> bool:
    """Bind the seat to the code, and revoke the code's other seats. A seat that another code has used is refused."""
    Code.objects.select_for_update(no_key=True).get(pk=code.pk)
    stored = Seat.objects.select_for_update().get(pk=seat.pk)
    if stored.code_id not in (None, code.pk) or stored.is_revoked:
        return False
    code.seats.exclude(pk=seat.pk).update(is_revoked=True)
    Seat.objects.filter(pk=seat.pk).update(code=code)
    return True


@compiled
def _pass_rows(tokens: list[str]) -> QuerySet[Seat, Any]:
    is_present = Q(code__participant__blocks__number=F("code__participant__block_number"))
    seats = Seat.objects.filter(token__in=tokens)
    return seats.annotate(block=FilteredRelation("code__participant__blocks", condition=is_present)).values(
        "token",
        "pk",
        "is_revoked",
        "arrival",
        participant=F("code__participant"),
        stand_in=F("code__session__stand_in"),
        digest_key=F("code__session__study__digest_key"),
        study=F("code__session__study"),
        block_number=F("block__number"),
        browsing_since=F("code__participant__browsing_since"),
        start_url=F("code__participant__start_url"),
        site=F("block__site"),
        treatment=F("block__treatment"),
        **{name: F(f"code__participant__{name}") for name in ("status", "deadline", "ended_at", "version")},
    )


def passes(tokens: Iterable[str], remote: bool = False) -> dict[str, Pass]:
    """What each of these tokens opens now: at the lab's proxy, or with `remote` at the gateway.

    A token is left out unless it belongs to a seat of that kind.
    """
    now = moment()
    rows = _pass_rows(list(set(tokens)))
    return {row["token"]: _pass_of(row, now) for row in rows if (row["arrival"] is not None) == remote}


def _pass_of(row: Mapping[str, Any], now: Moment) -> Pass:
    if row["participant"] is None:
        return Pass(row["pk"], is_over=row["is_revoked"])
    status = row["status"]
    is_timed = row["deadline"] is not None
    is_overdue = is_timed and now.lab >= row["deadline"]
    is_over = row["is_revoked"] or is_overdue or status not in UNFINISHED
    # The last views may arrive just after the last answer.
    is_long_over = row["ended_at"] is not None and now.at >= row["ended_at"] + _LATE_EVENTS
    may_log = not (row["is_revoked"] or status == Status.WITHDRAWN or is_long_over)
    return Pass(
        seat=row["pk"],
        is_live=is_timed and not is_over,
        is_over=is_over,
        participant=row["participant"] if may_log else None,
        version=row["version"],
        site=row["site"],
        treatment=row["treatment"],
        stand_in=row["stand_in"],
        digest_key=row["digest_key"],
        has_begun=status != Status.WAITING,
        study=row["study"],
        block=row["block_number"],
        start=start_mark(row["browsing_since"]),
        start_url=row["start_url"],
    )
