"""A cohort's scorecard, straight from the database, so that it can follow a study as it runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils import timezone

from analysis.cell import Cell
from analysis.names import Names, SiteFacts, TreatmentFacts, question_title, site_titles, treatment_labels
from analysis.scorecard import Tally, tallied_scorecard
from studysite.console.access import check_cohort, researchers, study_named
from studysite.design.schema import Design
from studysite.design.sites import Site
from studysite.design.treatments import Change
from studysite.studies.models import Outcome, Participant, Status, Trial
from studysite.studies.pages import site_pages
from studysite.studies.places import dropped_out

_MISSED = (Outcome.WRONG, Outcome.SKIPPED, Outcome.TIMED_OUT)
_GONE = (Status.WITHDRAWN, Status.ABANDONED)  # The questions of someone who has left time out unseen.
_TITLES_READ = 30


def _site_facts(site: Site) -> SiteFacts:
    if site.title or not site.crawl:
        return SiteFacts(site.title, [])
    with site_pages(site) as pages:
        first = map(pages.crawl.page, range(_TITLES_READ)) if pages.crawl else []
        return SiteFacts("", [page.title for page in first if page])


def _names(design: Design) -> Names:
    treatments = {
        name: TreatmentFacts(arm.title, arm.browse, arm.search, bool(arm.add), arm.change != Change())
        for name, arm in design.treatments.items()
    }
    questions = {
        question.id: question_title(question.title, [tasks[question.id].text for tasks in design.tasks.values()])
        for question in design.questions
        if not question.practice and not question.is_sort
    }
    sites = site_titles({name: _site_facts(site) for name, site in design.sites.items()})
    return Names(sites, treatment_labels(treatments), questions)


def _tallies(people: QuerySet[Participant], cells: Sequence[Cell]) -> Iterator[Tally]:
    """A median needs the time of each right answer. The database counts the others."""
    trials = Trial.objects.filter(block__participant__in=people).order_by()
    # A count for each cell spares the database sorting the trials by their cells.
    in_cell = {
        f"cell_{number}": Count("pk", filter=Q(block__site=cell.site, block__treatment=cell.treatment))
        for number, cell in enumerate(cells)
    }
    for question, *counts in trials.filter(outcome__in=_MISSED).values_list("question").annotate(**in_cell):
        for cell, count in zip(cells, counts, strict=True):
            if count:
                yield Tally(question, cell, missed=count)
    where = ("question", "block__site", "block__treatment")
    times = defaultdict(list)
    for question, site, treatment, seconds in trials.filter(outcome=Outcome.CORRECT).values_list(*where, "seconds"):
        times[question, site, treatment].append(seconds)
    for (question, site, treatment), found_in in times.items():
        yield Tally(question, Cell(site, treatment), found_in)


@researchers
def show(request: HttpRequest, name: str, cohort: str) -> HttpResponseBase:
    """Show how many have found each answer so far, with those who are still at work."""
    study = study_named(name)
    check_cohort(cohort)
    people = study.participants.filter(cohort=cohort, is_excluded=False).exclude(status__in=_GONE)
    people = people.exclude(dropped_out(study.design, timezone.now()))
    names = _names(study.design)
    card = tallied_scorecard(_tallies(people, study.design.cells), list(names.questions), study.design.cells)
    context = {
        "study": study,
        "cohort": cohort,
        "headings": [names.cell(cell) for cell in card.columns],
        "rows": {row.question: {"title": names.questions[row.question], "scores": row.scores} for row in card.rows},
        "is_pooled": not card.columns[0].treatment,
    }
    return render(request, "console/scorecard.html", context)
