import json
from pathlib import Path

import pandas as pd
import pytest

from analysis.stats import compare
from analysis.stats.anova import anova, anova_within
from analysis.stats.paired import Repeats
from analysis.stats.pairs import no_worse_than
from analysis.stats.shares import correlation, fisher_pairs
from tests.support.needs import ROOT

R = Path(__file__).parents[1] / "r"
THESIS = ROOT / "fixtures/thesis"
FACTORS = ["site", "treatment"]


def test_the_thesis_published_results_are_reproduced(navlab):
    found = navlab.json("compare", THESIS / "participants.csv", "--outcome", "success_rate", "--factors", *FACTORS)
    for name, file, keys, rows in (
        ("tukey", "tukey-published", ["a", "b"], 36),
        ("welch", "welch-r", ["a", "b"], 18),
        ("anova", "anova-r", ["term"], 3),
    ):
        expected = pd.read_csv(THESIS / f"{file}.csv").set_index(keys)
        ours = pd.DataFrame(found[name]).set_index(keys)
        assert len(expected) == len(ours) == rows
        assert (ours.loc[expected.index, expected.columns] - expected).abs().max().max() < 1e-6


@pytest.mark.parametrize("kind", ["balanced", "unbalanced"])
def test_every_statistic_is_pinned_to_r(kind):
    data = pd.read_csv(R / f"{kind}.csv")
    found = compare(data, "rate", FACTORS)
    ours = {
        "cells": found.cells,
        "bonferroni": found.welch,
        "holm": compare(data, "rate", FACTORS, "holm").welch,
        "tukey": found.tukey,
        "games_howell": found.games_howell,
        "anova": found.anova,
        "ancova": anova(data, "rate", FACTORS, covariates=["skill"]),
        "sessions": anova(data, "rate", FACTORS, blocks=["session"]),
        "within": anova_within(data, "rate", "site", "treatment"),
        "no_worse": no_worse_than(found.contrasts, 1, "T1", 1.5, "holm"),
        "fisher": fisher_pairs(data, "searched", "site"),
        "correlation": pd.DataFrame([correlation(data["skill"], data["rate"])]),
    }
    expected = pd.read_csv(R / f"{kind}-results.csv", dtype=str)
    assert set(expected["result"]) == set(ours)
    for (result, column), values in expected.groupby(["result", "column"])["value"]:
        # R's ptukey and qtukey are themselves accurate to less than its other functions.
        limit = {"tukey": 1e-6, "games_howell": 1e-5}.get(result, 1e-10)
        wanted = values.tolist()
        if column not in ("a", "b", "term"):
            wanted = pytest.approx(values.astype(float).tolist(), abs=limit)
        assert ours[result][column].tolist() == wanted, (result, column)


@pytest.mark.parametrize(
    ("rows", "tests", "note"),
    [
        ([], 0, "no data yet"),
        ([("A", "x", 1), ("A", "x", 2)], 0, "Only one cell"),
        ([("A", "x", 1), ("A", "x", 2), ("B", "x", 5)], 0, "only one value in B:x"),
        ([("A", "x", 0.1)] * 3 + [("B", "x", 0.7)] * 3, 0, "No cell has any spread"),
        (
            [("A", "x", 1), ("A", "x", 2), ("B", "x", 5), ("B", "x", 7), ("A", "y", 1), ("A", "y", 4)],
            2,
            "nobody in B:y",
        ),
    ],
)
def test_what_cannot_be_computed_is_said_and_never_made_up(rows, tests, note):
    found = compare(pd.DataFrame(rows, columns=[*FACTORS, "rate"]), "rate", FACTORS).to_json()
    assert len(found["welch"]) == tests and note in json.dumps(found, allow_nan=False)


@pytest.mark.parametrize(
    "levels", [{"dose": ["1", "2"], "site": ["A", "B"]}, {"site": ["A"]}, {"site": ["A", "B"], "dose": [1, 2]}]
)
def test_the_way_in_which_levels_are_given_changes_no_test(levels):
    table = pd.DataFrame({"person": list("aabbccddeeff"), "site": list("AB" * 6), "dose": [1] * 6 + [2] * 6})
    table["score"] = [3, 5, 4, 7, 8, 9, 2, 6, 5, 6, 9, 14]
    repeats = Repeats("person", ["site"])
    expected = compare(table, "score", ["site", "dose"], repeats=repeats)
    assert (len(expected.paired), len(expected.welch)) == (2, 2)
    assert compare(table, "score", ["site", "dose"], levels=levels, repeats=repeats).to_json() == expected.to_json()
