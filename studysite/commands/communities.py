"""`navlab communities`: find communities, and follow them through time."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

from analysis.communities import Communities, communities, paper_grid
from analysis.communities.tracking import EVENTS
from analysis.communities.wording import listings, plain_words
from analysis.records import records
from analysis.tables.safecsv import write_frame
from crawler.errors import UserError
from studysite.commands.sources import fetch_shared, note_omissions, summary_of
from studysite.runtime.terminal import note, print_json, print_table, progress, say

_LISTED = 12


def run(options: Namespace) -> None:
    """Find the communities of the crawls or the timed links, and print them."""
    fetch_shared(*options.sources)
    for source in options.sources:
        if summary := summary_of(source):
            note_omissions(source, summary)
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)
    if options.grid:
        _run_grid(options)
        return
    with progress("Finding communities") as show:
        found = communities(
            *options.sources,
            window=options.window,
            decay=options.decay,
            threshold=options.threshold,
            seed=options.seed,
            on_progress=show,
        )
    for remark in found.remarks:
        note(remark)
    if options.output:
        _write(found, options.output)
    if options.json:
        print_json(found.to_json())
    else:
        _describe(found)


def _describe(found: Communities) -> None:
    say("\n".join(plain_words(found)) + "\n")
    for listing in listings(found, _LISTED):
        shown = f", {len(listing.rows)} of {listing.total:,}" if listing.total > len(listing.rows) else ""
        print_table(listing.title + shown, listing.header, listing.rows)


def _write(found: Communities, folder: Path) -> None:
    from analysis.communities.charts import pictures  # Matplotlib takes a second to load.

    for name, table in found.tables().items():
        write_frame(folder / f"{name}.csv", table)
    for picture in pictures(found):
        (folder / f"{picture.name}.svg").write_text(picture.svg, encoding="utf-8")
    note(f"Wrote the tables and pictures to {folder}.")


def _run_grid(options: Namespace) -> None:
    if len(options.sources) > 1 or options.decay is not None or options.threshold is not None:
        raise UserError("--grid takes one file of timed links, and chooses the decays and thresholds itself.")
    with progress("Trying each decay and threshold") as show:
        grid = paper_grid(options.sources[0], options.window, options.seed, show)
    if options.output:
        write_frame(options.output / "grid.csv", grid)
    if options.json:
        print_json({"grid": records(grid)})
        return
    _print_grid("Communities, and how well merges are predicted", grid, [*EVENTS], "merge")
    _print_grid("Members, and how well leavers are predicted", grid, ["stay", "leave"], "leave")


def _print_grid(title: str, grid: pd.DataFrame, counts: list[str], outcome: str) -> None:
    rows = []
    for row in records(grid):
        area = "too few cases"
        if f"{outcome}_auc" in row:
            area = f"{row[f'{outcome}_auc']:.2f} ({row[f'{outcome}_low']:.2f} to {row[f'{outcome}_high']:.2f})"
        rows.append([f"{row['threshold']:g}", f"{row['decay']:g}", *(f"{row[name]:,}" for name in counts), area])
    print_table(title, ["Threshold", "Decay", *map(str.capitalize, counts), "AUC (95% interval)"], rows)
