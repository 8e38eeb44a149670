"""`navlab report`: write a study's report."""

from argparse import Namespace

from analysis.report.building import write_up
from analysis.results import analyse
from analysis.words import counted
from crawler.errors import UserError
from studysite.commands.datasets import names_a_folder, read_dataset
from studysite.commands.loading import import_with_database
from studysite.commands.reports import check_report_name, save_report
from studysite.runtime.terminal import progress, say


def run(options: Namespace) -> None:
    """Write the report on a stored study or on an export's folder."""
    check_report_name(options.output)
    if options.brief and (options.against or options.parts):
        raise UserError("--against and --parts belong to the full report, so leave out --brief.")
    data = read_dataset(options.source, options.cohort)
    stored = None if names_a_folder(options.source) else import_with_database("stored.results")
    if stored:
        stored.note_doubtful_grades(options.source, data.plan.cohort)
    earlier = None
    if options.against:
        earlier = read_dataset(options.against, None, preferred=data.plan.cohort)
    with progress("Measuring the paths"):
        results = analyse(data, earlier)
    if stored:
        stored.add_screenshots(options.source, results)
    save_report(lambda: write_up(results, options.brief), options.output, options.parts)
    people = counted(len(data.analysed), f"{data.plan.cohort} participant")
    say(f"Wrote the report on {people} to {options.output}.")
