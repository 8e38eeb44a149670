"""A rehearsal: scripted seats through the real server and proxy, and a check of what the export then holds."""

import asyncio
import random
import statistics
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from django.db import InterfaceError, OperationalError, connection, transaction

from analysis.progress import Progress
from crawler import loop
from crawler.errors import UserError
from crawler.web.urls import origin_of
from studysite.delivery.proxy.seat.ticket import fetch_ticket
from studysite.exports.tables import dataset
from studysite.runtime import descriptors
from studysite.simulation.scripted import RETRY_TIMEOUT, Script, ScriptedSeat
from studysite.simulation.scripted_remote import ScriptedVisitor
from studysite.simulation.stand_in import stand_in_site
from studysite.studies import links
from studysite.studies.codes import issue_codes, unused_session_name
from studysite.studies.lifecycle import drop_simulated
from studysite.studies.models import Cohort, Link, Seat, Study

MAX_SEATS = 500
MAX_REMOTE = 2000
SESSION = "rehearsal"


@dataclass(frozen=True)
class Rehearsal:
    """What the scripted seats were told, held against what the export holds."""

    seats: int
    acknowledged: int
    lost: int
    doubled: int
    resent: int
    has_website: bool
    pages: int
    views: int
    cells: dict[str, int]
    median_save_seconds: float
    p95_save_seconds: float
    replaced: int  # simulated participants from an earlier run

    @property
    def faults(self) -> list[str]:
        """A sentence for each thing that went wrong. The rehearsal has passed if there is none."""
        faults = []
        if self.lost:
            faults.append(f"{self.lost} acknowledged answers are not in the export.")
        if self.doubled:
            faults.append(f"{self.doubled} answers are in the export twice.")
        if max(self.cells.values()) - min(self.cells.values()) > 1:
            faults.append("The cells are not balanced.")
        if not self.acknowledged:
            faults.append("No answer was saved.")
        if self.has_website and not self.pages:
            faults.append("No page of the site came through.")
        if self.views < self.pages:
            faults.append(f"{self.pages - self.views} pages are missing from the log.")
        return faults


@dataclass(frozen=True)
class Cast:
    """Who takes part in a rehearsal. `pace` is about the seconds that each spends on a question."""

    count: int
    pace: float
    is_remote: bool = False
    arrival_seconds: float = 0  # the time over which remote participants arrive, evenly


def _check(cast: Cast) -> None:
    most = MAX_REMOTE if cast.is_remote else MAX_SEATS
    if not 1 <= cast.count <= most or not 0 <= cast.pace <= 600:
        raise UserError(f"--seats must be between 1 and {most}, and --pace between 0 and 600.")
    if not 0 <= cast.arrival_seconds <= 3600 or (cast.arrival_seconds and not cast.is_remote):
        raise UserError("--arrive-over goes with --remote, and must be between 0 and 3600.")


def _lab_seats(study: Study, name: str, server: str, cast: Cast, home: str) -> Sequence[Script]:
    codes = issue_codes(study, name, cast.count, Cohort.SIMULATED)
    return [
        ScriptedSeat(server, str(code), home, cast.pace, random.Random(number)) for number, code in enumerate(codes)
    ]


def _visitors(study: Study, name: str, server: str, cast: Cast, home: str) -> Sequence[Script]:
    link = links.make_link(study, links.LinkWish(name, cast.count, cohort=Cohort.SIMULATED, skips_panel=True))
    url = links.open_url(link)
    gap = cast.arrival_seconds / cast.count
    return [
        ScriptedVisitor(url, "", home, cast.pace, random.Random(number), design=study.design, delay=number * gap)
        for number in range(cast.count)
    ]


def _open_session(study: Study, name: str, server: str, cast: Cast, home: str) -> Sequence[Script]:
    """Make the rehearsal's lab session or link, whose people browse `home`, and return those people."""
    with transaction.atomic():
        seats = (_visitors if cast.is_remote else _lab_seats)(study, name, server, cast, home)
        study.sessions.filter(name=name).update(stand_in=home)
    connection.close()  # This thread's own.
    return seats


def _tidy_up(study: Study, name: str) -> None:
    """The stand-in has gone, so its link must admit nobody more, and its labels need no certificates."""
    session = study.sessions.get(name=name)
    Link.objects.filter(session=session).update(is_closed=True)
    study.labels.filter(origin=origin_of(session.stand_in)).delete()


async def _play(
    open_session: Callable[[str], Sequence[Script]], on_progress: Callable[[int], None]
) -> Sequence[Script]:
    async with stand_in_site() as home:
        seats = await asyncio.to_thread(open_session, home)
        everyone = asyncio.gather(*(seat.take_part() for seat in seats))
        while not everyone.done():
            await asyncio.wait([everyone], timeout=0.5)
            on_progress(sum(len(seat.acknowledged) for seat in seats))
        everyone.result()
        return seats


def rehearse(study: Study, cast: Cast, server: str, on_progress: Progress) -> Rehearsal:
    """Run the scripted cast through the server, and return how it went. It replaces the simulated participants."""
    _check(cast)
    if cast.is_remote:
        links.refuse_if_lab_only(study.design)
    ticket = fetch_ticket(server)
    if not Seat.objects.filter(token=ticket.token).exists():
        raise UserError(
            f"{ticket.server} serves other data. Run the rehearsal beside the server, with its NAVLAB_HOME."
        )
    descriptors.raise_limit()
    replaced = drop_simulated(study)
    name = unused_session_name(study, SESSION)  # A stand-in must never reach a session of real people.
    total = cast.count * len(study.design.questions)
    open_session = partial(_open_session, study, name, ticket.server, cast)
    seats = loop.run(_play(open_session, lambda done: on_progress(done, total)))

    deadline = time.monotonic() + RETRY_TIMEOUT
    while True:
        connection.close()  # The database may have restarted meanwhile: a rehearsal is the time to try that.
        try:
            _tidy_up(study, name)
            return _compare(study, name, seats, replaced)
        except (OperationalError, InterfaceError):
            if time.monotonic() > deadline:
                raise
            time.sleep(1)


def _compare(study: Study, session_name: str, seats: Sequence[Script], replaced: int) -> Rehearsal:
    """Hold what the seats were told was saved against what the export holds."""
    data = dataset(study, Cohort.SIMULATED)
    people = study.participants.filter(session__name=session_name).select_related("code")
    labels = {str(person.code): person.label for person in people}
    stored = Counter(
        data.trials[["participant", "position", "answer", "evidence_url"]].itertuples(index=False, name=None)
    )
    copies = []  # for each acknowledged answer, how often the export holds it
    for seat in seats:
        for answer in seat.acknowledged:
            copies.append(stored[labels[seat.code], answer.position, answer.answer, answer.evidence])
    times = sorted(answer.seconds for seat in seats for answer in seat.acknowledged) or [0.0]
    cells = Counter(zip(data.blocks["site"], data.blocks["treatment"], strict=True))
    return Rehearsal(
        seats=len(seats),
        acknowledged=len(copies),
        lost=copies.count(0),
        doubled=len([found for found in copies if found > 1]),
        resent=sum(seat.resent for seat in seats),
        has_website=bool(study.design.websites) and not study.design.has_only_sorts,
        pages=sum(seat.pages for seat in seats),
        views=len(data.views),
        cells={str(cell): cells[cell] for cell in study.design.cells},
        median_save_seconds=statistics.median(times),
        p95_save_seconds=times[min(int(0.95 * len(times)), len(times) - 1)],
        replaced=replaced,
    )
