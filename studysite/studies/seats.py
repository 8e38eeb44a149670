"""Seats, and what their tokens open."""

import secrets
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from studysite.certificates import Authority
from studysite.studies.clock import moment
from studysite.studies.models import Code, Seat, Server, Status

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


def new_seat(code: Code | None = None) -> Seat:
    Seat.objects.filter(code=None, created_at__lt=timezone.now() - _UNUSED_FOR).delete()
    return Seat.objects.create(token=secrets.token_hex(20), code=code)


def seat_ticket(seat: Seat, server: Server) -> dict[str, Any]:
    """What a launcher needs, besides the server's address."""
    authority = Authority().public_pem.decode()
    return {"token": seat.token, "proxy_port": server.proxy_port, "authority": authority}


def find_seat(token: str) -> Seat | None:
    if not token.isalnum():
        return None
    return Seat.objects.select_related("code__participant__version").filter(token=token).first()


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


def passes(tokens: Iterable[str]) -> dict[str, Pass]:
    now = moment()
    person = "code__participant__"
    details = ("pk", "status", "deadline", "ended_at", "version", "site", "treatment")
    found = {}
    seats = Seat.objects.filter(token__in=set(tokens))
    rows = seats.values_list("token", "pk", "is_revoked", "code__session__stand_in", *(person + d for d in details))
    for token, seat, is_revoked, stand_in, participant, status, deadline, ended_at, *cell in rows:
        if is_revoked or participant is None:
            found[token] = Pass(seat, is_over=is_revoked)
            continue
        is_overdue = deadline is not None and now.lab >= deadline
        is_over = is_overdue or status not in (Status.WAITING, Status.RUNNING)
        # The last views may arrive just after the last answer.
        may_log = status != Status.WITHDRAWN and (ended_at is None or now.at < ended_at + _LATE_EVENTS)
        is_live = deadline is not None and not is_over
        version, site, treatment = cell
        found[token] = Pass(
            seat, is_live, is_over, participant if may_log else None, version, site, treatment, stand_in
        )
    return found
