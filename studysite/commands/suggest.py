"""`navlab suggest`: suggest links that would save clicks."""

from argparse import Namespace
from typing import Any

from analysis.links import Suggestions, evaluate_prediction, suggest
from analysis.links.wording import summary
from analysis.records import records
from crawler.coverage import coverage_json, omissions
from studysite.commands.loading import import_with_database
from studysite.commands.sources import fetch_shared, read_source, summary_of
from studysite.runtime.terminal import note, print_json, print_table, progress, say


def _coverage(source: str) -> dict[str, Any]:
    crawled = summary_of(source)
    return coverage_json(crawled) if crawled else {}


def _evaluate(options: Namespace) -> None:
    with progress("Testing the link prediction"):
        sources = [read_source(source) for source in (options.crawl, *options.evaluate)]
        table = evaluate_prediction(*sources)
    if options.json:
        print_json({"methods": records(table)} | _coverage(options.crawl))
        return
    rows = [(row.method, f"{row.auc:.3f}", f"{row.precision_at_k:.3f}") for row in table.itertuples()]
    print_table("Link prediction", ["Method", "AUC", f"Precision at {table['k'][0]:,}"], rows)


def _describe(found: Suggestions, source: str, cohort: str | None) -> None:
    if cohort == "simulated":
        note("These come from simulated participants.")
    for place, link in enumerate(found.links.itertuples(), 1):
        say(f"{place}. From {link.source}\n   to   {link.target}\n   {link.reason}")
        say(f"   Clicks saved from home: {link.clicks_saved:,}. Pages brought nearer: {link.pages_nearer:,}.")
        say(f"   Clicks between them now: {link.clicks_between if link.clicks_between > 0 else 'no way'}.\n")
    crawled = summary_of(source)
    say(summary(found, is_partial=bool(crawled and omissions(crawled))))


def _suggest(options: Namespace) -> None:
    cohort = None
    with progress("Looking for links"):
        source = read_source(options.crawl)
        if options.study:
            stored = import_with_database("stored.suggestions")
            walked = stored.suggest_from_study(options.study, options.cohort, options.crawl, options.count)
            found = walked.suggestions
            cohort = walked.cohort
        else:
            found = suggest(source, options.count)
    if not options.json:
        _describe(found, options.crawl, cohort)
        return
    result = found.to_json() | _coverage(options.crawl)
    if cohort:
        result["cohort"] = cohort
    print_json(result)


def run(options: Namespace) -> None:
    """Print the suggested links or, with --evaluate, how well each method predicts links."""
    later_crawls = options.evaluate or []
    fetch_shared(options.crawl, *later_crawls)
    if options.evaluate is None:
        _suggest(options)
    else:
        _evaluate(options)
