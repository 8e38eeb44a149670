"""The tidy tables' columns: their types, and their meanings for the codebook."""

from typing import NamedTuple


class Column(NamedTuple):
    kind: type
    meaning: str


_WHO = {"participant": Column(str, "The participant's label, which is not their sign-in code")}
_COHORT = {"cohort": Column(str, "real, pilot or simulated")}

TABLES: dict[str, dict[str, Column]] = {
    "participants": {
        **_WHO,
        "session": Column(str, "The lab session"),
        "site": Column(str, "The site assigned"),
        "treatment": Column(str, "The treatment assigned"),
        "status": Column(
            str,
            "waiting, running, finished, timed_out, abandoned, withdrawn or excluded; finished and timed_out are "
            "analysed",
        ),
        "correct": Column(int, "Correct answers to scored questions"),
        "minutes": Column(float, "Time on scored questions, without pauses"),
        "success_rate": Column(
            float, "correct / minutes; empty with no scored time, and for anyone who is not analysed"
        ),
        "payment": Column(str, "The amount owed, in the study's currency"),
        "sus": Column(float, "The System Usability Scale, from 0 to 100; empty unless all ten items were answered"),
        "stratum": Column(str, "The group within which assignment was balanced"),
        "reason": Column(str, "Why the participant was excluded, or ended early"),
        "consent_version": Column(str, "A digest of the consent text that was accepted"),
        "design_version": Column(int, "The version of the study file that the participant is graded by"),
        "started_at": Column(str, "When the first question opened (UTC)"),
        "ended_at": Column(str, "When the last question closed (UTC)"),
        **_COHORT,
    },
    "trials": {
        **_WHO,
        "question": Column(str, "The question's id"),
        "scored": Column(bool, "Whether it counts towards the success rate"),
        "outcome": Column(str, "correct, wrong, skipped, timed_out or not_reached; empty while the question is open"),
        "seconds": Column(float, "Time on the question, without pauses"),
        "answer": Column(str, "What was chosen or typed; at a deadline, what had been so far"),
        "evidence_url": Column(str, "Where the participant says that they found the answer"),
        "evidence_page": Column(str, "That address, spelt as the page column of the views"),
        "position": Column(int, "Its place in this participant's order, from 1"),
        "ease": Column(int, "The Single Ease Question, from 1 (very difficult) to 7"),
        "opened_at": Column(str, "When it was shown (UTC)"),
        **_COHORT,
    },
    "views": {
        **_WHO,
        "question": Column(str, "The question that was open"),
        "at": Column(str, "When the page was shown (UTC)"),
        "url": Column(str, "The address, less session ids and tracking parameters; secrets are masked as ***"),
        "how": Column(str, "start, link, back, forward, reload, typed, route or search"),
        "blocked": Column(str, "Empty, or why the proxy refused: off_site, search or private"),
        "page": Column(str, "One spelling for all the addresses of a page: the crawl's, if the crawl has it"),
        "source": Column(str, "The page that the participant came from"),
        "title": Column(str, "The page's title"),
        "tab": Column(int, "The browser tab, from 1"),
        "seconds": Column(float, "Time until the next view or question, pauses included; at most the trial's own time"),
        "search": Column(str, "site or web, on a page of search results, or one whose search box was used"),
        "query": Column(str, "What was searched for"),
        "fault": Column(str, "Empty, or how the site failed: unreachable, slow, certificate, broken or an HTTP status"),
        **_COHORT,
    },
    "suggestions": {
        **_WHO,
        "question": Column(str, "The question that was open"),
        "at": Column(str, "When it happened (UTC)"),
        "event": Column(str, "shown or clicked"),
        "page": Column(str, "The page to which the treatment added a link"),
        "target": Column(str, "Where that link leads"),
        **_COHORT,
    },
    "questionnaire": {
        **_WHO,
        "item": Column(str, "The item's id; sus1 to sus10 for the System Usability Scale"),
        "value": Column(str, "The point on the scale, the choice or the text"),
        **_COHORT,
    },
}
