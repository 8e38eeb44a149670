import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from xlsxwriter import Workbook

from analysis.stats import compare, studentized
from analysis.stats.anova import anova, anova_within
from analysis.stats.observations import read_observations
from analysis.stats.pairs import no_worse_than, tukey, welch
from analysis.stats.power import power
from analysis.stats.shares import adjusted_wald, correlation, fisher_pairs
from crawler.errors import UserError
from tests.support.needs import ROOT

R, THESIS, FACTORS = Path(__file__).with_name("r"), ROOT / "fixtures/thesis", ["site", "treatment"]


def test_the_thesis_published_results_are_reproduced(navlab):
    found = navlab.json("compare", THESIS / "participants.csv", "--outcome", "success_rate", "--factors", *FACTORS)
    for name, file, keys, rows in (
        ("tukey", "tukey-published", ["a", "b"], 36),
        ("welch", "welch-r", ["a", "b"], 18),
        ("anova", "anova-r", ["term"], 3),
    ):
        expected, ours = pd.read_csv(THESIS / f"{file}.csv").set_index(keys), pd.DataFrame(found[name]).set_index(keys)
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
        "no_worse": no_worse_than(found.cells, 1, "T1", 1.5, "holm"),
        "fisher": fisher_pairs(data, "searched", "site"),
        "correlation": pd.DataFrame([correlation(data["skill"], data["rate"])]),
    }
    expected = pd.read_csv(R / f"{kind}-results.csv", dtype=str)
    assert set(expected["result"]) == set(ours)
    for (result, column), values in expected.groupby(["result", "column"])["value"]:
        # R's ptukey and qtukey are themselves accurate to less than its other functions.
        limit = {"tukey": 1e-6, "games_howell": 1e-5}.get(result, 1e-10)
        wanted = (
            values.tolist() if column in ("a", "b", "term") else pytest.approx(values.astype(float).tolist(), abs=limit)
        )
        assert ours[result][column].tolist() == wanted, (result, column)


@pytest.mark.parametrize(("groups", "df"), [(2, 1.3), (3, 4), (9, 125), (24, 30.5), (200, 5000)])
def test_the_studentized_range_is_scipys(groups, df):
    points = [0.5, 3, 5.5, 9]
    assert studentized.tail(points, groups, df) == pytest.approx(
        stats.studentized_range.sf(points, groups, df), abs=1e-8
    )


def test_the_adjusted_wald_interval():
    assert adjusted_wald(4, 5) == pytest.approx((0.3596, 0.9796), abs=1e-4)
    assert (adjusted_wald(0, 3)[0], adjusted_wald(3, 3)[1]) == (0, 1)


def simulated_cells(studies, effect=0.0):
    """3 × 3 studies with 15 in a cell, in which only the second cell may differ."""
    rates = np.random.default_rng(2006).normal(size=(studies, 9, 15)) + effect * (np.arange(9) == 1)[:, None]
    levels = [(site, treatment) for treatment in "123" for site in "ABC"]
    names = {"cell": list(map(":".join, levels)), "levels": levels, "n": 15}
    return (pd.DataFrame(names | {"mean": own.mean(1), "sd": own.std(1, ddof=1)}) for own in rates)


def test_with_no_true_effect_at_most_one_study_in_twenty_raises_an_alarm():
    studies = 1000
    alarms = np.mean(
        [[test(cells)["p_adjusted"].min() < 0.05 for test in (welch, tukey)] for cells in simulated_cells(studies)], 0
    )
    assert all(0.02 < share <= 0.05 + 2 * math.sqrt(0.05 * 0.95 / studies) for share in alarms)


def test_a_planted_effect_is_found_as_often_as_predicted(navlab):
    plan = navlab.json("power", "--sites", 3, "--treatments", 3, "--per-cell", 15, "--payment", 7.5)
    assert (plan["tests"], round(plan["effect"], 1), plan["cost_high"]) == (18, 1.5, 135 * 7.5)
    found = np.mean([welch(cells)["p_adjusted"][0] < 0.05 for cells in simulated_cells(1000, plan["effect"])])
    assert found == pytest.approx(0.8, abs=3 * math.sqrt(0.8 * 0.2 / 1000))
    assert power(0.5, 64, 1) == pytest.approx(0.8015, abs=1e-3)  # R's power.t.test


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


CLEAN = [[0.5, "Zürich"], [1250.25, "Zürich"], [3.0, "Bern"]]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("rate,site\n0.5,Zürich\n1250.25,Zürich\n3,Bern\n", "utf-8"),
        ("Results, 2026\r\n\r\n RATE ;Site\r\n0,5;Zürich\r\n;\r\n1.250,25;zürich \r\n3;Bern\r\n", "cp1252"),
        ("Site\tRate\nZürich\t0,5\nZürich\t1 250,25\nBern\t3\nBern\tNA\n", "utf-16"),
        ('rate,site,note\n0.5,Zürich,"two\nlines"\n1250.25,"Zürich" ,"Fine" she said\n3,Bern,5" disk\n', "utf-8"),
        ('"rate"\t"site"\n"1"\t0.5\t"Zürich"\n"2"\t1250.25\t"Zürich"\n"5"\t3\t"Bern"\n', "utf-8"),
        ("rate,site\n0.5,Zürich\n1250.25,Zu\u0308rich.\n3,Bern\n", "utf-8"),
        ('sep=,\nrate,site\n"0,5",Zürich\n"1250,25",Zürich\n3,Bern\n', "utf-8-sig"),
    ],
)
def test_a_table_is_read_as_it_was_saved(tmp_path, text, encoding):
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    table, left_out, notes = read_observations(tmp_path / "a.csv", "rate", ["site"])
    assert table.values.tolist() == CLEAN and left_out == text.count("NA") == sum(
        "Left out 1 row" in note for note in notes
    )


def test_an_excel_table_below_a_title(tmp_path):
    with Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([["Results"], [], ["Rate", "Site"], *CLEAN]):
            sheet.write_row(number, 1, row)
    assert read_observations(tmp_path / "a.xlsx", "rate", ["site"])[0].values.tolist() == CLEAN


def test_three_decimals_are_decimals_where_nothing_puts_them_in_doubt(tmp_path):
    for text in ("rate,site\n1.125,A\n4,A\n", "rate;site\n1.125;A\n4.000;A\n"):
        (tmp_path / "a.csv").write_text(text)
        assert read_observations(tmp_path / "a.csv", "rate", ["site"])[0]["rate"].tolist() == [1.125, 4]


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ({"Data": [1.125, "2,5"]}, "1.125 on line 2 and 2,5 on line 3"),
        ({"Pilot": [1, 2, 3], "Main": [4, 5]}, "several sheets: Pilot, Main"),
    ],
)
def test_an_ambiguous_workbook_names_the_cause(tmp_path, sheets, message):
    with Workbook(tmp_path / "a.xlsx") as book:
        for name, rates in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["rate", *rates])
            sheet.write_column(0, 1, ["site", *"A" * len(rates)])
    with pytest.raises(UserError, match=message):
        read_observations(tmp_path / "a.xlsx", "rate", ["site"])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("rate;site\n1,250;A\n", "line 2: the comma in 1,250"),
        ("rate;site\n900;A\n1.250;A\n", "line 3: the point in 1.250"),
        ("rate;site\n0.5;A\n0,5;A\n", "mixes decimal marks"),
        ("rate,site\n1,A\nfast,B\n", "line 3: expected a number, found fast"),
        ("rate,site\n0,5,A\n", "line 2 has 3 cells"),
        ('rate,site\n1,A\n2,"A\n3,B\n4,B\n', "line 3: .* quotation mark left open"),
        ('rate,site\n1,"A\n2,A\n3,"B"\n4,B\n', "line 2: .* quotation mark left open"),
        ("speed,site\n1,A\n", "no column rate. Line 1 has: speed, site"),
    ],
)
def test_an_ambiguous_table_names_the_row_and_the_cause(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(UserError, match=message):
        read_observations(tmp_path / "a.csv", "rate", ["site"])
