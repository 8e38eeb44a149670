"""The tidy tables' columns: their types, and their meanings for the codebook."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

import pandas as pd

ANALYSED = ("finished", "timed_out")
UNFINISHED = ("abandoned", "withdrawn", "running", "not_reached")  # of a block
ANSWERED = ("correct", "wrong")
ENDED_IN_TIME = (*ANSWERED, "sorted", "skipped")
TIMED = (*ENDED_IN_TIME, "timed_out")
FACTORS = ["site", "treatment"]
BLOCK = ["participant", "block"]
TRIAL = ["participant", "question"]  # Nobody meets a question twice.
FAULTS_ON_SHOWN_PAGES = ("outage", "delayed", "incomplete")
_STATUSES = ("waiting", "running", *ANALYSED, "abandoned", "withdrawn", "excluded")
_OUTCOMES = (*TIMED, "not_reached", "")
_DTYPES = {str: str, datetime: str, int: "Int64", float: float, bool: bool}


class Column(NamedTuple):
    """A column of a tidy table: its type, its line in the codebook, and any values that it is limited to."""

    kind: type  # a datetime is kept as its text
    meaning: str
    choices: tuple[str, ...] = ()
    since: int = 1  # the first format of export that has it


def typed_frame(columns: Mapping[str, Column], data: Any) -> pd.DataFrame:
    """Return a data frame of `data`, with these columns and their types. Missing text is empty."""
    frame = pd.DataFrame(data, columns=list(columns), dtype=object)
    dtypes = {name: _DTYPES[column.kind] for name, column in columns.items()}
    texts = {name: frame[name].where(frame[name].notna(), "") for name, dtype in dtypes.items() if dtype is str}
    return frame.assign(**texts).astype(dtypes)


_WHO = {"participant": Column(str, "The participant's label, which is not their sign-in code")}
_COHORT = {"cohort": Column(str, "real, pilot or simulated")}
_TRIAL_ID = {"trial": Column(str, "The trial's id: the participant, and the question's position", since=2)}
_SUS = "The System Usability Scale, from 0 to 100; empty unless all ten items were answered"
_UMUX_LITE = "UMUX-Lite, from 0 to 100; empty unless both items were answered"
_UNANALYSED = "and for anyone who is not analysed"

TABLES: dict[str, dict[str, Column]] = {
    "participants": {
        **_WHO,
        "session": Column(str, "The lab session"),
        "site": Column(str, "The site assigned; empty if it varies between their blocks"),
        "treatment": Column(str, "The treatment assigned; empty if it varies between their blocks"),
        "status": Column(
            str,
            "waiting, running, finished, timed_out, abandoned, withdrawn or excluded; finished and timed_out are "
            "analysed, unless excluded_by names a rule",
            _STATUSES,
        ),
        "correct": Column(int, "Correct answers to scored questions"),
        "minutes": Column(float, "Time on scored questions, without pauses"),
        "success_rate": Column(float, f"correct / minutes; empty with no scored time, {_UNANALYSED}"),
        "payment": Column(str, "The amount owed, in the study's currency"),
        "sus": Column(float, _SUS),
        "stratum": Column(str, "The group within which assignment was balanced"),
        "reason": Column(str, "Why the participant was excluded, or ended early"),
        "consent_version": Column(str, "A digest of the consent text that was accepted"),
        "design_version": Column(int, "The version of the study file that the participant is graded by"),
        "started_at": Column(datetime, "When the first question opened (UTC)"),
        "ended_at": Column(datetime, "When the last question closed (UTC)"),
        "umux_lite": Column(float, _UMUX_LITE, since=2),
        "failed_checks": Column(int, "Attention checks answered wrongly; empty if none was answered", since=2),
        "guessed_share": Column(
            float, "The share of scored questions answered within five seconds and with no new page view", since=2
        ),
        "excluded_by": Column(
            str, "The design's rules that leave them out of the analysis: failed_checks, guessed_share or both", since=2
        ),
        "device": Column(
            str,
            "By a link: phone, tablet, computer, or mixed if they changed after starting; empty in the lab",
            ("phone", "tablet", "computer", "mixed", ""),
            since=2,
        ),
        "window_width": Column(int, "By a link: the browser window's width at the start, in CSS pixels", since=2),
        "window_height": Column(int, "Its height", since=2),
        "silent_since": Column(
            datetime, "By a link: when someone who has not ended, and has lost their place, was last there", since=2
        ),
        **_COHORT,
    },
    "blocks": {
        **_WHO,
        "block": Column(int, "Its place among this participant's blocks, from 1; between subjects, each has one"),
        "site": Column(str, "The site in this block"),
        "treatment": Column(str, "The treatment in this block"),
        "question_set": Column(int, "The set of questions that was asked in it, from 1"),
        "status": Column(
            str,
            "finished, timed_out, abandoned, withdrawn, running or not_reached; only the first two are analysed. "
            "Someone who withdrew has withdrawn in each block up to the one in which they left. It is empty for "
            "data that was first exported without blocks",
            (*ANALYSED, *UNFINISHED, ""),
        ),
        "correct": Column(int, "Correct answers to its scored questions"),
        "minutes": Column(float, "Time on its scored questions, without pauses"),
        "success_rate": Column(float, f"correct / minutes; empty with no scored time, {_UNANALYSED}"),
        "completion": Column(
            float, f"The share of its scored questions answered correctly; empty if none closed, {_UNANALYSED}"
        ),
        "log_seconds": Column(
            float,
            "The mean natural logarithm of the seconds on its scored questions, where one that was not answered "
            "correctly counts as its own time limit; empty where completion is, and unless each has a limit",
        ),
        "sus": Column(float, _SUS),
        "umux_lite": Column(float, _UMUX_LITE),
        **_COHORT,
    },
    "trials": {
        **_WHO,
        "question": Column(str, "The question's id"),
        "scored": Column(bool, "Whether it counts towards the success rate"),
        "outcome": Column(
            str,
            "correct, wrong, sorted (cards), skipped, timed_out or not_reached; empty while the question is open",
            _OUTCOMES,
        ),
        "seconds": Column(float, "Time on the question, without pauses"),
        "answer": Column(
            str, "What was chosen or typed, or a sort's groups as JSON; at a deadline, what had been so far"
        ),
        "evidence_url": Column(str, "Where the participant says that they found the answer"),
        "evidence_page": Column(str, "That address, spelt as the page column of the views"),
        "position": Column(int, "Its place in this participant's order, from 1"),
        "ease": Column(int, "The Single Ease Question, from 1 (very difficult) to 7"),
        "opened_at": Column(datetime, "When it was shown (UTC)"),
        **_TRIAL_ID,
        "block": Column(int, "The participant's block in which it was asked, from 1", since=2),
        "site": Column(str, "That block's site", since=2),
        "treatment": Column(str, "That block's treatment", since=2),
        "time_limit": Column(float, "The question's own limit in seconds, if it has one", since=2),
        "hidden_seconds": Column(
            float, "By a link: the part of the seconds for which the study's tab was hidden or closed", since=2
        ),
        **_COHORT,
    },
    "views": {
        **_WHO,
        "question": Column(str, "The question that was open"),
        "at": Column(datetime, "When the page was shown (UTC)"),
        "url": Column(str, "The address, less session ids and tracking parameters; secrets are masked as ***"),
        "how": Column(str, "start, link, back, forward, reload, typed, route or search"),
        "blocked": Column(str, "Empty, or why the proxy refused: off_site, search or private"),
        "page": Column(str, "One spelling for all the addresses of a page: the crawl's, if the crawl has it"),
        "source": Column(str, "The page that the participant came from"),
        "title": Column(str, "The page's title"),
        "tab": Column(int, "The browser tab, from 1"),
        "seconds": Column(float, "Time until the next view or question, without pauses; at most the trial's own time"),
        "search": Column(str, "site or web, on a page of search results, or one whose search box was used"),
        "query": Column(str, "What was searched for"),
        "fault": Column(
            str,
            "Empty, or why the page was not shown: unreachable, slow, certificate, broken, an HTTP status, challenge "
            "(a search engine's check for robots), rule (a search rule ran out of time) or not_in_snapshot (a frozen "
            "site lacks the page); or what befell a page that was shown: "
            "outage (navlab stopped, and the clock too), delayed or incomplete",
        ),
        "link_text": Column(
            str,
            "What the link that led here said, as it was shown, or in a tree the item's label; empty if no link did",
            since=2,
        ),
        "link_region": Column(
            str,
            "Where that link stood on the source page: content, navigation, header or footer; in a tree, navigation",
            since=2,
        ),
        "link_selector": Column(
            str, "A CSS selector that finds it at any window size; >>> steps into a shadow tree", since=2
        ),
        "link_x": Column(int, "Its left edge, in CSS pixels from that of the whole page", since=2),
        "link_y": Column(int, "Its top edge, in CSS pixels from that of the whole page", since=2),
        "link_width": Column(int, "Its width", since=2),
        "link_height": Column(int, "Its height", since=2),
        "link_window_width": Column(int, "The width of the site's window or frame, at which these hold", since=2),
        **_TRIAL_ID,
        **_COHORT,
    },
    "suggestions": {
        **_WHO,
        "question": Column(str, "The question that was open"),
        "at": Column(datetime, "When it happened (UTC)"),
        "event": Column(str, "shown or clicked", ("shown", "clicked")),
        "page": Column(str, "The page to which the treatment added a link"),
        "target": Column(str, "Where that link leads"),
        **_COHORT,
    },
    "questionnaire": {
        **_WHO,
        "item": Column(
            str, "The item's id; sus1 to sus10 for the System Usability Scale, umux1 and umux2 for UMUX-Lite"
        ),
        "value": Column(str, "The point on the scale, the choice or the text; several choices have | between them"),
        "block": Column(int, "The block after which it was asked; empty before the first and at the end", since=2),
        **_COHORT,
    },
}

# These columns are only in an export's files. Reading one puts the rows in order, and analysing it measures the paths.
_ROW = {"row": Column(int, "The row's number as it was written, which keeps the order when the table is sorted")}
ROW_NUMBERS = {"views": _ROW, "suggestions": _ROW}
_UNMEASURED = "empty where the crawl cannot support it"
PATH_COLUMNS = {
    "reached": Column(bool, "Whether an answer page was viewed; empty if the key names none, or it was not asked"),
    "clicks": Column(int, "Links followed, up to the first answer page; Back and searches are not clicks"),
    "first_click": Column(str, "The page that the first click led to, leaving out clicks to the home page"),
    "wrong_turns": Column(
        int,
        "Those clicks that neither shortened the distance to the nearest answer page, with menus or without, nor led "
        f"to one of its ancestors from a higher one or from outside their line; {_UNMEASURED}. Clicks on search "
        "results and on other sites are never wrong turns",
    ),
    "lostness": Column(
        float,
        "Smith's lostness, against the participant's own path less its loops if that has no wrong turn, or else the "
        f"shortest path; only where links and Back alone led to an answer page, and {_UNMEASURED}",
    ),
    "lostness_shortest": Column(float, "The same, always against the shortest path"),
}


def exported_columns(table: str) -> dict[str, Column]:
    """Return the columns of the file of the table with this name, in order."""
    measures = PATH_COLUMNS if table == "trials" else {}
    return TABLES[table] | measures | ROW_NUMBERS.get(table, {})
