"""A study's data, from an argument that names a stored study or an export's folder."""

from pathlib import Path

from analysis.dataset import PLAN_FILE, Dataset, read_export
from crawler import environment
from crawler.errors import UserError
from crawler.folders import data_home
from studysite.commands.loading import import_with_database
from studysite.runtime.terminal import progress


def names_a_folder(source: str) -> bool:
    """Return whether the argument means an export's folder, without creating a database to find out."""
    path = Path(source)
    if path.name != source:
        return True
    if not path.is_dir():
        return False
    has_database = environment.database_url() or (data_home() / "navlab.sqlite3").exists()
    if not has_database:
        return True
    # A folder may share its study's name, and then holds older data.
    return not import_with_database("stored.designs").has_study(source)


def read_dataset(
    source: str, cohort: str | None, preferred: str | None = None, only_for_scores: bool = False
) -> Dataset:
    """Return this `cohort` of the study or the export `source`.

    With no cohort, a study gives its `preferred` one if that has anyone, and otherwise its usual one.
    `only_for_scores` lets it leave out the views on which no score depends.
    """
    if names_a_folder(source):
        with progress("Reading the export"):
            data = read_export(source)
        if cohort not in (None, data.plan.cohort):
            raise UserError(f"{Path(source) / PLAN_FILE} says that this export holds the {data.plan.cohort} cohort.")
        return data
    results = import_with_database("stored.results")
    if not cohort and preferred and results.has_cohort(source, preferred):
        cohort = preferred
    stored: Dataset = results.read_study(source, cohort, only_for_scores).data
    return stored
