"""Slim models. Behaviour lives in the modules beside this package."""

from studysite.studies.models.access import Confirmation, SitePassword
from studysite.studies.models.designs import (
    Code,
    Cohort,
    LabSession,
    PageText,
    Study,
    Version,
    code_text,
    new_digest_key,
)
from studysite.studies.models.events import Event
from studysite.studies.models.gateway import Allowance, Label
from studysite.studies.models.installation import Server, Submission
from studysite.studies.models.links import Arrival, Link, Refusal
from studysite.studies.models.participants import (
    Action,
    Block,
    Hold,
    Outcome,
    Participant,
    Reply,
    RoomAction,
    Seat,
    Stage,
    Status,
    Trial,
    label_of,
    shown_status_of,
)
from studysite.studies.models.registrations import Registration
from studysite.studies.models.sorts import MergedName
from studysite.studies.models.watching import KeptResource, LinkChange, WatchedPage

__all__ = [
    "Action",
    "Allowance",
    "Arrival",
    "Block",
    "Code",
    "Cohort",
    "Confirmation",
    "Event",
    "Hold",
    "KeptResource",
    "LabSession",
    "Label",
    "Link",
    "LinkChange",
    "MergedName",
    "Outcome",
    "PageText",
    "Participant",
    "Refusal",
    "Registration",
    "Reply",
    "RoomAction",
    "Seat",
    "Server",
    "SitePassword",
    "Stage",
    "Status",
    "Study",
    "Submission",
    "Trial",
    "Version",
    "WatchedPage",
    "code_text",
    "label_of",
    "new_digest_key",
    "shown_status_of",
]
