"""Making links for remote participants, and their addresses."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from analysis.words import joined, noun
from crawler.errors import UserError
from studysite.design.schema import Design
from studysite.studies.codes import MAX_CODES, tidy_session_name
from studysite.studies.labels import gateway_url
from studysite.studies.lifecycle import locked
from studysite.studies.models import Arrival, Cohort, Link, Server, Study
from studysite.studies.models.links import new_key

MAX_PLACES = MAX_CODES
PERSONAL_COLUMNS = ("number", "link", "used")


@dataclass(frozen=True)
class LinkWish:
    """The link that a researcher asks for. For personal links, `places` is their number."""

    name: str
    places: int | None = None
    closes_at: datetime | None = None
    cohort: str = Cohort.REAL
    is_personal: bool = False
    skips_panel: bool = False  # for people who do not come from the study's panel


def lab_only_treatments(design: Design) -> list[str]:
    """The treatments that the gateway cannot enforce."""
    if not design.websites:
        return []
    return [name for name, treatment in design.treatments.items() if treatment.browse == "web"]


def refuse_if_lab_only(design: Design) -> None:
    """Raise UserError, with the reason, if the design cannot be run by a link."""
    if names := lab_only_treatments(design):
        raise UserError(
            f"The study {design.name} cannot be run by a link, because participants may browse the whole web in the "
            f"{noun(len(names), 'treatment')} {joined(names)}. A link shows only the study's own sites: anything else "
            "would be neither logged nor controlled, and the server would be an open proxy. Run it in a lab, or make "
            "a copy whose treatments keep people to the site."
        )


def closing_time(design: Design, when: date | datetime) -> datetime:
    """The moment that is meant by a closing date, which is its end, or a closing time, in the study's time zone."""
    if not isinstance(when, datetime):
        when = datetime.combine(when, time(23, 59, 59))
    if when.tzinfo is None:
        when = when.replace(tzinfo=ZoneInfo(design.time_zone or settings.TIME_ZONE))
    if not 2000 <= when.year <= 2200:
        raise UserError(f"A link cannot close in the year {when.year}.")
    return when.astimezone(UTC)


def _check_places(places: int | None) -> None:
    if places is not None and not 1 <= places <= MAX_PLACES:
        raise UserError(f"The number of places must be between 1 and {MAX_PLACES:,}.")


def _check(wish: LinkWish) -> None:
    _check_places(wish.places)
    if wish.closes_at and wish.closes_at <= timezone.now():
        raise UserError("That closing date has passed.")


def find_link(study: Study, name: str) -> Link | None:
    """The study's link of this name, or None."""
    return Link.objects.filter(session__study=study, session__name=tidy_session_name(name)).first()


@transaction.atomic
def make_link(study: Study, wish: LinkWish) -> Link:
    """Make the link, or give the one of that name the places and the closing time that the wish states.

    Raises UserError if the study cannot be remote, or the name belongs to something of another kind.
    """
    _check(wish)
    study = locked(study)
    refuse_if_lab_only(study.design)
    link = find_link(study, wish.name) or _new_link(study, wish)
    is_same_kind = link.cohort == wish.cohort and link.is_personal == wish.is_personal and not link.is_preview
    if not is_same_kind or (wish.skips_panel and link.uses_panel):
        raise UserError(f"There is already a link named {link.name}, of another kind. Give this one another name.")
    if _is_for_panel(study, wish) and not link.uses_panel:
        raise UserError(
            f"The link {link.name} is not for the study's panel, so it records no ids and gives no completion code. "
            "For the panel, make a link with another name. To change this one, add --no-panel."
        )
    change_link(link, wish.places or link.places, wish.closes_at or link.closes_at)
    return link


def _is_for_panel(study: Study, wish: LinkWish) -> bool:
    return study.design.recruitment is not None and not (wish.is_personal or wish.skips_panel)


def _new_link(study: Study, wish: LinkWish) -> Link:
    session, is_new = study.sessions.get_or_create(name=tidy_session_name(wish.name))
    if not is_new:
        raise UserError(f"{session.name} is the name of a lab session. Give the link another name.")
    uses_panel = _is_for_panel(study, wish)
    return Link.objects.create(session=session, cohort=wish.cohort, is_personal=wish.is_personal, uses_panel=uses_panel)


@transaction.atomic
def change_link(link: Link, places: int | None, closes_at: datetime | None) -> None:
    """Set the link's places and closing time; None is no limit. Personal links are added to reach the number."""
    _check_places(places)
    locked(link.session.study)
    if link.is_personal:
        made = link.arrivals.count()
        if places is None:
            raise UserError("Say how many personal links to make.")
        if places < made:
            raise UserError(f"{made:,} personal links exist already, and may have been sent. Close the link instead.")
        Arrival.objects.bulk_create(Arrival(link=link, key=new_key()) for _ in range(places - made))
    link.places = places
    link.closes_at = closes_at
    link.save(update_fields=["places", "closes_at"])


def close_link(link: Link, is_closed: bool) -> None:
    """Close the link by hand, or undo that."""
    link.is_closed = is_closed
    link.save(update_fields=["is_closed"])


def is_open(link: Link, now: datetime) -> bool:
    """Whether the link admits new people. Those who have a place can finish even after it has closed."""
    has_expired = link.closes_at is not None and now > link.closes_at
    return not (link.is_closed or has_expired)


def base_url(design: Design) -> str:
    """The server's address in this study's links. A study with no website needs no gateway."""
    if design.websites or settings.GATEWAY_URL:
        return gateway_url()
    seat_urls = Server.objects.values_list("seat_urls", flat=True).first()
    return str(settings.PUBLIC_URL or (seat_urls[0] if seat_urls else gateway_url()))


def overview_url(study: Study) -> str:
    """The address of the study's overview in the console, to which a researcher returns from a preview."""
    server_url = Server.objects.values_list("url", flat=True).first() or ""
    return server_url + reverse("console:study", args=[study.name], urlconf=settings.ROOT_URLCONF)


def path_of(key: str) -> str:
    """The path of the link, or of the personal link, that has this key."""
    return reverse("remote:page", args=[key], urlconf=settings.GATEWAY_URLCONF)


def open_url(link: Link) -> str:
    """The address of an open link."""
    return base_url(link.session.study.design) + path_of(link.key)


def panel_url(link: Link) -> str | None:
    """The address to give to the link's panel, with its placeholder for the id, or None if it has no panel."""
    recruitment = link.session.study.design.recruitment
    if recruitment is None or not link.uses_panel:
        return None
    return f"{open_url(link)}?{recruitment.query}"


def personal_urls(link: Link) -> dict[str, bool]:
    """Each of the link's personal addresses, in the order of their making, and whether its holder has consented."""
    base = base_url(link.session.study.design)
    keys = link.arrivals.exclude(key=None).order_by("pk").values_list("key", "code")
    return {base + path_of(str(key)): code is not None for key, code in keys}


def personal_rows(link: Link) -> list[list[object]]:
    """The personal links as rows under `PERSONAL_COLUMNS`, for a mail merge and for reminders."""
    urls = personal_urls(link).items()
    return [[number, url, "yes" if is_used else "no"] for number, (url, is_used) in enumerate(urls, 1)]
