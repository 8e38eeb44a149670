"""The data of the studies in the database."""

from typing import NamedTuple

from analysis.dataset import Dataset
from analysis.results import Results
from analysis.words import counted
from studysite.exports.tables import choose_cohort, dataset
from studysite.jobs.illustrating import illustrate
from studysite.runtime.terminal import note, progress
from studysite.studies.lifecycle import find_study
from studysite.studies.regrading import outdated_outcomes
from studysite.studies.wrong_answers import count_to_review


class StoredStudy(NamedTuple):
    """One cohort's tables, and the text of the study file that is in force."""

    data: Dataset
    source: str


def has_cohort(name: str, cohort: str) -> bool:
    """Return whether the named study has anyone in this cohort."""
    return find_study(name).participants.filter(cohort=cohort).exists()


def read_study(name: str, asked_cohort: str | None, only_for_scores: bool = False) -> StoredStudy:
    """Read one cohort of the named study, as `dataset` does. If none is asked for, a note may say which was chosen."""
    study = find_study(name)
    assert study.version is not None
    cohort, remark = choose_cohort(study, asked_cohort)
    if remark:
        note(remark)
    with progress("Reading the study"):
        return StoredStudy(dataset(study, cohort, only_for_scores), study.version.source)


def add_screenshots(name: str, results: Results) -> None:
    """Give the results of the named study the screenshots of their worst problems."""
    with progress("Picturing the pages that have problems"):
        illustrate(find_study(name), results)


def note_doubtful_grades(name: str, cohort: str) -> None:
    """Warn of the study's answers that are graded by an outdated key, or that a researcher should look at."""
    study = find_study(name)
    with progress("Checking the grades"):
        outdated = outdated_outcomes(study, study.design)
        to_review = count_to_review(study, cohort)
    if outdated:
        note(
            f"{counted(len(outdated), 'stored answer')} would now be graded differently. "
            "To see whose, run `navlab study regrade` on the study file, or open the study in the console."
        )
    if to_review:
        note(
            f"Before you rely on this report, look at {counted(to_review, 'wrong typed answer')} from people who cited "
            "an answer page. Open the study in the console, where you can accept any that are right."
        )
