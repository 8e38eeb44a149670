"""`navlab recommend`: evaluate recommenders on favourites and contacts."""

from argparse import Namespace
from typing import Any

from analysis.recommend.evaluation import evaluate
from analysis.recommend.favourites import read_favourites
from analysis.records import records
from analysis.tables.safecsv import write_frame
from crawler.errors import UserError
from studysite.runtime.terminal import print_json, print_table, progress, say

_WELL_ATTESTED = 100  # links between an item's fans, as in the thesis
_SHOWN_AT_EACH_END = 5


def run(options: Namespace) -> None:
    """Evaluate the recommenders on the given files, and print how well each does."""
    if options.homophily and not options.contacts:
        raise UserError("--homophily needs --contacts.")
    with progress("Evaluating"):
        data = read_favourites(options.favorites, options.contacts, options.content)
        result = evaluate(data, options.withheld, options.top, options.seed, options.strong_share)
    if options.contacts:
        items = data.homophily()
        result["homophily"] = records(items)
        if options.homophily:
            write_frame(options.homophily, items)
    if options.json:
        print_json(result)
    else:
        _describe(result)


def _describe(result: dict[str, Any]) -> None:
    _print_scores(result)
    say(f"Among {result['items']:,} items, chance gives an F1 of {result['chance_f1']['weak']:.5f} in the weak test.")
    say(f"The thesis's formula, which counts known items as candidates, gives {result['random_f1']:.5f}.\n")
    if result.get("new_user"):
        _print_new_users(result["new_user"])
    if result["fusion"]:
        _print_fusion(result["fusion"])
    _print_homophily(result.get("homophily", []))


def _print_scores(result: dict[str, Any]) -> None:
    rows = []
    for name in result["weak"]:
        row = [name]
        for test in result["users"]:
            low, high = result["intervals"][test][name]
            row.append(f"{result[test][name]:.4f} ({low:.4f} to {high:.4f})")
        parameters = result["parameters"].get(name, {})
        row.append(", ".join(f"{key} {value}" for key, value in parameters.items()))
        rows.append(row)
    tests = [f"{test.title()}, {users:,} users" for test, users in result["users"].items()]
    print_table("F1, with 95% intervals", ["", *tests, "Chosen on validation data"], rows)


def _print_new_users(scores: dict[str, dict[str, float]]) -> None:
    rows = []
    for name, by_items_known in scores.items():
        rows.append([name, *(f"{score:.4f}" for score in by_items_known.values())])
    print_table("F1 for new users, by the most items known", ["", *scores["POP"]], rows)


def _verdict(low: float, high: float) -> str:
    if low > 0:
        return "helps"
    if high < 0:
        return "harms"
    return "cannot be told"


def _print_fusion(comparisons: list[dict[str, Any]]) -> None:
    rows = []
    for row in comparisons:
        difference = "{diff:+.4f} ({low:+.4f} to {high:+.4f})".format(**row)
        rows.append([row["test"], row["fusion"], row["against"], difference, _verdict(row["low"], row["high"])])
    print_table(
        "Social fusion, by the best rule on validation data. Each 95% interval holds for its own row alone.",
        ["Test or items known", "", "Against", "Difference", ""],
        rows,
    )


def _print_homophily(items: list[dict[str, Any]]) -> None:
    rows = [
        [item["item"], item["fans"], item["links_within"], f"{item['homophily']:.2f}"]
        for item in items
        if item["links_within"] >= _WELL_ATTESTED
    ]
    if not rows:
        return
    most = rows[:_SHOWN_AT_EACH_END]
    others = rows[_SHOWN_AT_EACH_END:]
    least = others[-_SHOWN_AT_EACH_END:]
    print_table("The most and the least homophilous items", ["Item", "Fans", "Links between them", "χ"], most + least)
