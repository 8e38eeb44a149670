"""An export folder: the data, and what someone else needs to check it."""

import json
import shutil
import tempfile
from pathlib import Path

from analysis.columns import TABLES
from analysis.dataset import PLAN_FILE, Dataset
from analysis.safecsv import write_csv
from crawler.errors import UserError

_ABOUT = """\
{title}
{warning}
participants.csv, trials.csv, views.csv, questionnaire.csv, suggestions.csv
                The data of the {cohort} cohort, in UTF-8. Text that a spreadsheet would run as a formula
                has an apostrophe before it, which navlab removes when it reads the file.
codebook.csv    What each column means.
design.yaml     The study file, with the consent text and the answer keys.
study.json      The analysis settings, each site's structural figures and the software versions.
graphs/         Each crawled site's pages, and their links by number in Pajek's format.
analysis.R      Recomputes the success rates and the main tests in base R:  Rscript analysis.R

To make the report again, with no database:  navlab report THIS_FOLDER -o report.html
"""


def _may_replace(folder: Path, study: str) -> bool:
    try:
        return bool(json.loads((folder / PLAN_FILE).read_bytes())["name"] == study)
    except (OSError, ValueError, LookupError, TypeError):
        return False


def write_export(data: Dataset, design: str, folder: Path) -> None:
    """Replaces an earlier export of the same study, and no other file."""
    plan = data.plan
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".writing-") as name:
        draft = Path(name)
        data.write(draft)
        meanings = (
            (table, name, column.meaning) for table, columns in TABLES.items() for name, column in columns.items()
        )
        write_csv(draft / "codebook.csv", ["table", "column", "meaning"], meanings)
        script = Path(__file__).with_name("replication.R").read_text(encoding="utf-8")
        warning = "SIMULATED DATA: a program played these participants.\n" * (plan.cohort == "simulated")
        texts = {
            "design.yaml": design,
            "analysis.R": script.replace("@CORRECTION@", plan.correction).replace("@SKIPPED_TIME@", plan.skipped_time),
            "README.txt": _ABOUT.format(title=plan.title, cohort=plan.cohort, warning=warning),
        }
        for file, text in texts.items():
            (draft / file).write_text(text, encoding="utf-8")
        files = sorted(path.relative_to(draft) for path in draft.rglob("*") if path.is_file())
        taken = [path for path in files if (folder / path).exists()]
        if taken and not _may_replace(folder, plan.name):
            raise UserError(
                f"{folder / taken[0]} exists, and is not from an export of {plan.name}. Choose another folder."
            )
        for path in files:
            (folder / path).parent.mkdir(exist_ok=True)
            shutil.move(draft / path, folder / path)
