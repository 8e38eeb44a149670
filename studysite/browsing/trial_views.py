"""A participant's page views, each with the trial that it belongs to and the time spent on it."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import datetime
from itertools import zip_longest
from typing import NamedTuple

from studysite.browsing.events import How
from studysite.browsing.logged import LoggedEvent
from studysite.browsing.page_views import View, views_of
from studysite.studies.models import Event, Participant, Trial

_CLOCK_KINDS = frozenset(Event.Clock.values)


class TrialView(NamedTuple):
    """One page view in a trial. Its event holds the address, the title, and any block, search or fault."""

    trial: Trial
    event: LoggedEvent
    how: How
    tab: int  # counted from 1, in the order in which the tabs were first seen
    source: str  # the address that it was reached from, or "" for the first view
    source_digest: str  # of what was masked in that address, when it was last viewed
    seconds: float | None  # None while the page is still being viewed

    @property
    def at(self) -> datetime:
        """The time at which the page was shown."""
        return self.event.at


class _Period(NamedTuple):
    """The time from the opening of a trial to that of the next, or to the end of its block."""

    trial: Trial
    start: datetime
    end: datetime | None


def _periods(participant: Participant, trials: list[Trial]) -> list[_Period]:
    periods = []
    end = participant.ended_at
    for trial in reversed(trials):
        if trial.opened_at is not None:
            if end and participant.block_number > 1 and trial.block.ended_at:
                end = min(end, trial.block.ended_at)
            periods.append(_Period(trial, trial.opened_at, end))
            end = trial.opened_at
    return periods[::-1]


def _running_seconds(start: datetime, end: datetime, changes: list[LoggedEvent]) -> float:
    """Return the seconds between two times for which the clock ran, given a trial's stops and resumptions."""
    seconds = 0.0
    opened_while_stopped = bool(changes) and changes[0].kind == Event.Clock.RESUME
    running_since = None if opened_while_stopped else start
    for change in changes:
        at = min(max(change.at, start), end)
        if running_since is not None:
            seconds += (at - running_since).total_seconds()
        running_since = at if change.kind == Event.Clock.RESUME else None
    if running_since is not None:
        seconds += (end - running_since).total_seconds()
    return seconds


def _seconds_on(view: View, following: View | None, period: _Period, changes: list[LoggedEvent]) -> float | None:
    ends = []
    if following is not None:
        ends.append(following.at)
    if period.end is not None:
        ends.append(period.end)
    if not ends:
        return None
    own = [change for change in changes if period.start < change.at and (period.end is None or change.at <= period.end)]
    seconds = _running_seconds(view.at, min(ends), own)
    if period.trial.seconds is None:
        return seconds
    # A log of navlab 0.1.0 has no stops, but the trial's own time leaves them out.
    return min(seconds, period.trial.seconds)


def trial_views(participant: Participant, trials: Iterable[Trial], events: Iterable[LoggedEvent]) -> list[TrialView]:
    """Return a participant's page views in order of time. Each belongs to the trial that was open when it was shown.

    `trials` are all of theirs, in the order in which they were asked. `events` are all of theirs, as `logged`
    gives them. The caller fetches both, so that a whole cohort needs only two queries. Views between
    blocks, and after the participant's end, are left out.
    """
    periods = _periods(participant, list(trials))
    if not periods:
        return []
    changes = []
    browsing = []
    for event in events:
        if event.kind in _CLOCK_KINDS:
            changes.append(event)
        else:
            browsing.append(event)
    views = views_of(browsing)
    if participant.ended_at is not None:
        views = [view for view in views if view.at <= participant.ended_at]

    placed = []
    starts = [period.start for period in periods]
    digests: dict[str, str] = {}
    for view, following in zip_longest(views, views[1:]):
        # A view that comes before every trial belongs to the first.
        period = periods[bisect_right(starts, view.at, lo=1) - 1]
        if period.end is not None and view.at > period.end:
            continue
        is_fresh_start = view.how == How.START and participant.browsing_since is not None
        source = "" if is_fresh_start else view.source
        placed.append(
            TrialView(
                trial=period.trial,
                event=view.event,
                how=view.how,
                tab=view.tab,
                source=source,
                source_digest=digests.get(source, ""),
                seconds=_seconds_on(view, following, period, changes),
            )
        )
        digests[view.event.url] = view.event.digest
    return placed
