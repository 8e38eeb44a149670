"""Measuring and comparing crawls in the background."""

import json
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
from django.conf import settings
from django.core.files.storage import default_storage

from analysis.graph import compare_crawls, structure
from analysis.graph.wording import change_titles
from analysis.records import records
from crawler.crawl import Crawl as CrawlFile
from studysite.crawls.files import discard, upload
from studysite.crawls.models import Crawl
from studysite.crawls.storage import figures_path, open_crawl
from studysite.jobs.kinds import Comparison, Figures
from studysite.jobs.leases import Lease
from studysite.jobs.results import Output
from studysite.jobs.survey_names import labelled_states
from studysite.runtime.scratch import scratch_folder

_FIRST_ROWS = 15
_COMPARISON_LAYOUT = 2  # a stored comparison of another layout is made again


def measure(lease: Lease, subject: Figures) -> Output:
    """Measure a crawl's structure. The output holds its `figures`, and its stamp is when the crawl ended."""
    with open_crawl(subject.crawl) as crawl:
        output = Output({"figures": structure(crawl).measure_all().figures}, stamp=crawl.ended_at)
        if settings.SHARED_STORAGE:
            _share_figures(lease, crawl)
    return output


def _share_figures(lease: Lease, crawl: CrawlFile) -> None:
    """Store the measurements beside the crawl, so that no other machine has to repeat them."""
    file = upload(figures_path(crawl.path), f"crawls/{crawl.name}")
    row = Crawl.objects.filter(name=crawl.name)
    earlier = row.first()
    if earlier and lease.update(row, figures_file=file):
        discard(earlier.figures_file)
    else:
        discard(file)


def comparison_stamp(before_ended: str | None, after_ended: str | None) -> list[object]:
    """Return the stamp of a comparison of two crawls that ended at these times."""
    return [_COMPARISON_LAYOUT, before_ended, after_ended]


def compare(lease: Lease, subject: Comparison) -> Output:
    """Compare two crawls. The output holds the first rows of each list of changes, and its file holds them all."""
    old, new = labelled_states([subject.crawl, subject.later_crawl])
    with open_crawl(old.name) as before, open_crawl(new.name) as after:
        stamp = comparison_stamp(before.ended_at, after.ended_at)
        change = compare_crawls(before, after)
    with scratch_folder() as folder:
        path = folder / "change.jsonl"
        lists = _write_lists(change.lists(), change_titles(change, old.label, new.label), path)
        file = upload(path, f"graphs/{old.name}")
    content = {
        "figures": records(change.figures),
        "is_partial": change.is_partial("before") or change.is_partial("after"),
        "lists": lists,
        "bias": vars(change.coverage_bias) if change.coverage_bias else None,
    }
    return Output(content, stamp, file)


def _write_lists(tables: dict[str, pd.DataFrame], titles: dict[str, str], path: Path) -> list[dict[str, Any]]:
    """Write the tables that have titles, as one JSON object a line, and describe each with its place in the file."""
    lists = []
    written = 0
    with path.open("w", encoding="utf-8") as file:
        for name, title in titles.items():
            table = tables[name]
            if len(table):
                table.to_json(file, orient="records", lines=True)
            lists.append(
                {
                    "name": name,
                    "title": title,
                    "rows": records(table.head(_FIRST_ROWS)),
                    "first_line": written,
                    "count": len(table),
                    "columns": list(table),
                }
            )
            written += len(table)
    return lists


def stored_rows(stored_name: str, listed: dict[str, Any], start: int, stop: int) -> list[dict[str, Any]]:
    """Read the rows from `start` to `stop` of `listed`, which is one of a comparison's `lists`, from its file."""
    first = listed["first_line"]
    with default_storage.open(stored_name) as file:
        return [json.loads(line) for line in islice(file, first + start, first + stop)]
