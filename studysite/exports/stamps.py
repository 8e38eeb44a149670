"""Whether a stored report still matches the data."""

import hashlib
from importlib.util import find_spec

from django.db.models import Count, Max
from django.utils import timezone

from crawler import __version__, environment
from studysite.studies.models import Arrival, Code, Event, Study
from studysite.studies.models.participants import UNFINISHED
from studysite.studies.pages import site_pages
from studysite.studies.places import dropped_out


def _crawl_times(study: Study) -> list[str | None]:
    crawled = []
    for site in study.design.sites.values():
        with site_pages(site) as pages:
            crawled.append(pages.crawl.ended_at if pages.crawl else None)
    return crawled


def _digest(facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def design_stamp(study: Study) -> str:
    """Return a short digest that changes with the study's design, its crawls, and the models of scent at hand."""
    has_extra = find_spec("onnxruntime") is not None
    return _digest((__version__, study.version_id, _crawl_times(study), environment.scent(), has_extra))


def data_stamp(study: Study, cohort: str) -> str:
    """Return a short digest that changes whenever anything in the report of this cohort of `study` may have."""
    people = study.participants.filter(cohort=cohort)
    arrivals = Arrival.objects.filter(link__session__study=study, link__cohort=cohort)
    facts = (
        __version__,
        study.version_id,
        list(study.merged_names.order_by("pk").values_list("digest", "merged")),
        study.registrations.count(),
        _crawl_times(study),
        people.aggregate(Count("pk"), Max("changed_at")),
        # An event of someone who has ended changes their `changed_at` instead.
        Event.objects.filter(participant__in=people.filter(status__in=UNFINISHED)).count(),
        Code.objects.filter(session__study=study, cohort=cohort).count(),
        people.filter(dropped_out(study.design, timezone.now())).count(),
        list(arrivals.values_list("refusal").annotate(Count("arrived_at")).order_by("refusal")),
        study.page_texts.filter(has_changed=True).count(),
        study.link_changes.count(),
        study.kept_resources.aggregate(Count("pk"), Count("status")),
    )
    return _digest(facts)
