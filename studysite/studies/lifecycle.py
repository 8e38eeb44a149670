"""Loading, finding and deleting studies."""

from typing import NamedTuple

from django.core.files.storage import default_storage
from django.db import transaction

from analysis.words import counted, joined
from crawler.errors import UserError
from studysite.design.loading import parse
from studysite.design.schema import Design
from studysite.runtime.erasure import erase_traces
from studysite.studies.models import Code, Cohort, Study, Version

SIMULATE = "simulate"  # the kind of action


class Loaded(NamedTuple):
    """A study whose text was loaded."""

    study: Study
    simulated_removed: int = 0  # participants of the earlier design


def removal_note(simulated_removed: int) -> str:
    """Return the sentence that tells a researcher how many simulated participants a change of design removed."""
    return f"Removed {counted(simulated_removed, 'simulated participant')} of the earlier design."


def find_study(name: str, or_draft: bool = False) -> Study:
    """The study of this name. Raises UserError if there is none, or if it is only a draft and not `or_draft`."""
    study = Study.objects.select_related("version").filter(name=name).first()
    if study is None:
        raise UserError(f"There is no study named {name}. `navlab list` shows the studies.")
    if study.version is None and not or_draft:
        raise UserError(f"The study {name} is still a draft. Finish its design in the console.")
    return study


def locked(study: Study) -> Study:
    """The study as it is now, held until the transaction ends. Loading and enrolment take turns through this."""
    return Study.objects.select_for_update(no_key=True).get(pk=study.pk)


def add_version(study: Study, source: str) -> Version:
    """Store the text as the study's next version, put it in force, and drop any draft."""
    study.version = study.versions.create(number=study.versions.count() + 1, source=source)
    study.draft = ""
    study.save()
    return study.version


def is_same_design(one: Design, other: Design) -> bool:
    """Whether the designs mean the same, however they are written."""
    # Dicts compare without their order, and the order of sites and treatments decides assignment.
    return one.model_dump() == other.model_dump() and one.cells == other.cells


@transaction.atomic
def load_study(source: str) -> Loaded:
    """Create the study that this text describes, or replace its design. Raises UserError if that is frozen."""
    design = parse(source)
    study, _ = Study.objects.get_or_create(name=design.name)
    study = locked(study)
    old = study.version
    if old and old.source == source:
        Study.objects.filter(pk=study.pk).update(draft="")
        return Loaded(study)
    is_same = old is not None and is_same_design(old.design, design)
    if not is_same and study.is_frozen:
        raise UserError(
            f"The study {study.name} has real participants, so its design is frozen. To correct an answer key, use "
            "`navlab study regrade` or the console. For any other change, load the file under a new name."
        )
    version = add_version(study, source)
    if is_same:
        study.participants.filter(version=old).update(version=version)
        return Loaded(study)
    return Loaded(study, drop_simulated(study))


def simulation_credit(study: Study) -> str:
    """The sentence that names the model by which the study's simulated participants chose, or "" if none did."""
    action = study.actions.filter(kind=SIMULATE).first()
    return action.detail if action else ""


def drop_simulated(study: Study) -> int:
    """Delete the study's simulated cohort, and give the number of participants that it had."""
    codes = Code.objects.filter(session__study=study, cohort=Cohort.SIMULATED)
    people = codes.filter(participant__isnull=False).count()
    sessions = list(codes.values_list("session", flat=True).distinct())
    codes.delete()
    study.sessions.filter(pk__in=sessions, codes=None).delete()
    return people


def studies_using(crawl: str) -> list[Study]:
    """The studies in which a site names this crawl."""
    studies = Study.objects.select_related("version").exclude(version=None).order_by("name")
    return [study for study in studies if any(site.crawl == crawl for site in study.design.sites.values())]


def crawl_loss(name: str) -> str | None:
    """What deleting the crawl would destroy, if that needs a confirmation."""
    users = [study.name for study in studies_using(name)]
    if not users:
        return None
    if frozen := [study.name for study in studies_using(name) if name in study.snapshot_crawls]:
        return f"the crawl {name}, and with it the frozen site that the participants of {joined(frozen)} browse"
    return f"the crawl {name}, and with it the structure and shortest paths in the report of {joined(users)}"


def study_loss(study: Study) -> str | None:
    """What deleting the study would destroy, if people have taken part in it."""
    counts = {cohort: study.participants.filter(cohort=cohort).count() for cohort in (Cohort.REAL, Cohort.PILOT)}
    people = joined(counted(count, f"{cohort} participant") for cohort, count in counts.items() if count)
    if not people:
        return None
    return f"the study {study.name} and its {people}, with all their answers, views and payments"


def reports_folder(study: Study) -> str:
    """Where in the storage the study's reports and exports are kept."""
    return f"reports/{study.name}"


def forget_reports(study: Study) -> None:
    """Delete the study's stored reports and exports."""
    try:
        _, names = default_storage.listdir(reports_folder(study))
    except FileNotFoundError:
        return
    for name in names:
        default_storage.delete(f"{reports_folder(study)}/{name}")


def delete_study(study: Study) -> None:
    """Delete the study, with its participants and stored reports."""
    people = study.participants.exclude(cohort=Cohort.SIMULATED)
    codes = list(people.values_list("code__letters", flat=True))
    forget_reports(study)
    study.delete()
    transaction.on_commit(lambda: erase_traces(codes))
