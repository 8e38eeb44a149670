"""The lab clock: it runs only while the server does, so that nobody is charged for an outage."""

import secrets
import time
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db import connection
from django.db.models import F
from django.db.models.functions import Greatest

from studysite.studies.models import Cohort, Event, Participant, Server, Stage, Status

BEAT_SECONDS = 0.4
# The clock runs on for this long after a beat, and then waits for the next.
COASTS_FOR = 1.0
_SILENT_SECONDS = 5
_GONE_AFTER = timedelta(minutes=5)
MAX_LOADING_SECONDS = 10  # for which a clock waits for a question's start page


class Moment(NamedTuple):
    """One instant, as the time of day and as a reading of the lab clock in seconds."""

    at: datetime
    lab: float

    def plus(self, seconds: float) -> "Moment":
        """The moment this many seconds later, by both clocks."""
        return Moment(self.at + timedelta(seconds=seconds), self.lab + seconds)


def moment() -> Moment:
    """The present moment. The lab clock leaves out all the time for which the server stood still."""
    now = time.time()
    with connection.cursor() as cursor:
        # Nearly every request asks, and building this query would cost ten times as much as running it.
        cursor.execute(f"SELECT beat, downtime FROM {Server._meta.db_table}")
        beat, downtime = cursor.fetchone() or (now, 0)
    return Moment(datetime.fromtimestamp(now, UTC), min(now, beat + COASTS_FOR) - downtime)


def beat() -> float:
    """Let the clock run on, and give the seconds for which it had stood still."""
    last = Server.objects.values_list("beat", flat=True).first()
    now = time.time()
    Server.objects.update(downtime=F("downtime") + Greatest(now - COASTS_FOR - F("beat"), 0.0), beat=now)
    return 0.0 if last is None else max(now - COASTS_FOR - last, 0.0)


def announce(url: str, seat_urls: list[str], proxy_port: int, port: int = 0) -> None:
    """Record where the server and its proxy listen, for seats and for other commands."""
    address = {"url": url, "seat_urls": seat_urls, "proxy_port": proxy_port, "port": port}
    Server.objects.update_or_create(pk=1, defaults=address, create_defaults=address | {"beat": time.time()})


def running_server() -> Server | None:
    """The server, if it has written its heartbeat in the last few seconds."""
    return Server.objects.filter(beat__gt=time.time() - _SILENT_SECONDS).first()


def lab_is_in_use() -> bool:
    """Whether a real participant is taking part at this moment.

    Someone who leaves while their clock is stopped, as between two blocks, has no deadline and so never ends.
    """
    if not running_server():
        return False
    running = Participant.objects.filter(cohort=Cohort.REAL, status=Status.RUNNING)
    return running.filter(seen_at__gt=datetime.now(UTC) - _GONE_AFTER).exists()


def used_by(participant: Participant, now: Moment) -> float:
    """The seconds on the clock of the participant's present block."""
    used = participant.block.used
    if participant.running_since is not None:
        used += max(now.lab - participant.running_since, 0)
    return min(used, next_limit(participant))


def next_limit(participant: Participant) -> float:
    """The seconds on that clock at which either the block or the open question runs out of time."""
    if participant.question_ends is None:
        return participant.block.allowed
    return min(participant.block.allowed, participant.question_ends)


def wind(participant: Participant, now: Moment) -> None:
    """Start or stop the participant's clock, to suit their stage and holds. Call it after changing either."""
    block = participant.block
    block.used = used_by(participant, now)
    if participant.stage == Stage.QUESTION and not participant.holds:
        participant.running_since = now.lab
        participant.deadline = now.lab + next_limit(participant) - block.used
    else:
        participant.running_since = None
        participant.deadline = None


def restart_question(participant: Participant, since: Moment) -> None:
    """Give back all the time spent on the open question. Its clock runs again from `since`, which may lie ahead."""
    participant.block.used = participant.block.trials.get(position=participant.position).used_before or 0
    participant.running_since = None
    wind(participant, since)


def log_change(participant: Participant, change: Event.Clock, at: datetime) -> None:
    """Log that the participant's clock has stopped or resumed, so that no page is credited with the time between."""
    if participant.is_in_memory:
        return  # A simulated participant's stops take no time.
    # As something covered, it is never taken for the page that is open.
    participant.events.create(
        reporter=Event.Reporter.SERVER, key=secrets.token_hex(8), at=at, kind=change, blocked="covered"
    )
