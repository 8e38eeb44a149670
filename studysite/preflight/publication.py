"""Publishing a study by a link. `navlab link` and the console both come through here."""

from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from django.db import transaction

from studysite.studies.exposure import confirm, named_exposures, unconfirmed
from studysite.studies.links import LinkWish, base_url, make_link, refuse_if_lab_only
from studysite.studies.models import Link, Study


class Published(NamedTuple):
    """A link, and what its researcher should know before they send it."""

    link: Link
    notes: list[str]


def publish(study: Study, wish: LinkWish, confirmed: Collection[str] = (), who: str = "") -> Published:
    """Make the link that is wished for. Raises UserError if the study cannot be published.

    `confirmed` must name each host at a private address or behind a password that nobody has confirmed before.
    """
    refuse_if_lab_only(study.design)
    agreed = named_exposures(study, confirmed)
    with transaction.atomic():
        link = make_link(study, wish)
        confirm(study, agreed, who)
    return Published(link, reach_notes(study))


def reach_notes(study: Study) -> list[str]:
    """A warning, if the study's links work on this computer only, or await a confirmation."""
    host = urlsplit(base_url(study.design)).hostname or ""
    if host not in ("127.0.0.1", "::1") and host.rpartition(".")[2] != "localhost":
        advice = "It admits nobody until you confirm that, under Access."
        return [f"This link would show {exposure}. {advice}" for exposure in unconfirmed(study)]
    advice = "To send it to others, give navlab a public name in NAVLAB_GATEWAY_URL: see “Going public” in the manual."
    return [f"This link works only on the computer that runs navlab. {advice}"]
