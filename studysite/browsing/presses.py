"""Which link led to each view.

The recorder reports a press at once, since the page may be gone a moment later. But a press may lead nowhere, or to a
tab that is looked at much later, or by a redirect to another address. So presses and views are paired here.
"""

from collections import deque
from datetime import datetime, timedelta

from studysite.browsing.logged import LoggedEvent
from studysite.studies.models import Event

_REMEMBERED = 50
# The server times a document's view by its own clock, which may put it just before its press.
_CLOCKS_AGREE_WITHIN = timedelta(seconds=2)
_LOADS_WITHIN = timedelta(seconds=60)


class Presses:
    """One participant's presses, in order of time. Ask about their views in order too: each press is given out once."""

    def __init__(self, presses: list[LoggedEvent]) -> None:
        self._coming = deque(presses)
        self._unused: deque[LoggedEvent] = deque(maxlen=_REMEMBERED)

    def take(self, arrival: LoggedEvent, source: str, source_shown_at: datetime | None) -> LoggedEvent | None:
        """Return the press on the page `source` that led to this arrival, or None if no link is known to have.

        `source_shown_at` is when the arrival's tab last showed a page, or None for a new tab.
        """
        while self._coming and self._coming[0].at <= arrival.at + _CLOCKS_AGREE_WITHIN:
            self._unused.append(self._coming.popleft())
        if not self._unused:
            return None
        until = arrival.at
        if arrival.reporter == Event.Reporter.SERVER:
            until += _CLOCKS_AGREE_WITHIN
        recent = [press for press in reversed(self._unused) if press.at <= until]
        if source_shown_at is not None:
            recent = [press for press in recent if press.at >= source_shown_at]
        on_source = [press for press in recent if press.url == source]
        # The source is not the page that was pressed on after a download, nor for a link inside a frame.
        press = _leading_to(arrival, on_source) or _leading_to(arrival, recent) or _redirected_to(arrival, on_source)
        if press:
            self._unused = deque((other for other in self._unused if other is not press), _REMEMBERED)
        return press


def _leading_to(arrival: LoggedEvent, latest_first: list[LoggedEvent]) -> LoggedEvent | None:
    address = arrival.url.rstrip("/")
    return next((press for press in latest_first if press.target and press.target.rstrip("/") == address), None)


def _redirected_to(arrival: LoggedEvent, latest_first: list[LoggedEvent]) -> LoggedEvent | None:
    """The last thing that was used, if that was a link to another page."""
    last = next((press for press in latest_first if press.at <= arrival.at), None)
    if last and last.target not in ("", last.url) and arrival.at - last.at < _LOADS_WITHIN:
        return last
    return None
