"""Anonymous sign-in codes."""

import re
import secrets
import unicodedata

from django.db import transaction

from crawler.errors import UserError
from studysite.studies.models import Code, LabSession, Study

# No vowels, so that no word appears, and nothing that looks like something else. 12 of them make 54 bits.
_LETTERS = "CDFGHJKMNPQRTVWXY234679"
_LENGTH = 12
MAX_CODES = 20_000


def tidy_session_name(name: str) -> str:
    """The name with single spaces. One that cannot name a lab session is refused."""
    name = " ".join(name.split())
    if not 0 < len(name) <= 100 or not name.isprintable():
        raise UserError("A lab session needs a name of up to 100 characters.")
    return name


def lab_session(study: Study, name: str) -> LabSession:
    """The study's lab session of this name, created if need be."""
    session = study.sessions.get_or_create(name=tidy_session_name(name))[0]
    if hasattr(session, "link"):
        raise UserError(f"{session.name} is the name of a link. Give the lab session another name.")
    return session


def unused_session_name(study: Study, name: str) -> str:
    """This name, lengthened until none of the study's lab sessions or links has it."""
    while study.sessions.filter(name=name).exists():
        name += "+"
    return name


def draw_letters() -> str:
    """The letters of a new code."""
    return "".join(secrets.choice(_LETTERS) for _ in range(_LENGTH))


@transaction.atomic
def issue_codes(study: Study, session_name: str, count: int, cohort: str) -> list[Code]:
    """Create `count` codes for one cohort in the named lab session. Raises UserError for a bad name or count."""
    if not 1 <= count <= MAX_CODES:
        raise UserError(f"The number of codes must be between 1 and {MAX_CODES:,}.")
    session = lab_session(study, session_name)
    return Code.objects.bulk_create(Code(session=session, letters=draw_letters(), cohort=cohort) for _ in range(count))


def find_code(typed: str) -> Code | None:
    """The lab's code that was typed, in any letter case and with any spaces or dashes, or None."""
    letters = re.sub(r"[^A-Z0-9]", "", unicodedata.normalize("NFKC", typed[:200]).upper())
    in_the_lab = Code.objects.filter(session__link=None)
    return in_the_lab.select_related("session__study__version").filter(letters=letters).first()
