"""`navlab compare`: test the differences between groups in any table."""

from argparse import Namespace
from typing import NamedTuple

import pandas as pd

from analysis.observations.reading import read_observations
from analysis.records import records
from analysis.stats import subjects
from analysis.stats.comparison import Comparison, compare, sorted_levels
from analysis.stats.order_effects import order_effects
from analysis.stats.paired import Repeats
from analysis.words import p_text
from crawler.errors import UserError
from studysite.runtime.terminal import note, print_json, print_table, progress

_TEST_COLUMNS = ["a", "b", "diff", "low", "high", "t", "df", "p", "p_adjusted", "hedges_g"]
_FURTHER_TITLES = {
    "order": "Order effects",
    "time_model": "Mixed model of the outcome's logarithm, by REML",
    "completion_model": "Logistic GEE, clustered by participant",
}


class _Tested(NamedTuple):
    """The main tests, any further tables by their JSON key, and what the reader should be told."""

    comparison: Comparison
    further: dict[str, pd.DataFrame]
    notes: list[str]


def run(options: Namespace) -> None:
    """Test the differences between the file's cells, and print the tables."""
    _check(options)
    labels = [name for name in (options.order, options.set, options.question) if name]
    with progress("Testing the differences"):
        table, left_out, notes = read_observations(
            options.file, options.outcome, options.factors, options.subject, labels
        )
        if options.subject:
            tested = _test_subjects(table, options)
        else:
            tested = _Tested(compare(table, options.outcome, options.factors, options.correction), {}, [])
    notes += [*tested.notes, *tested.comparison.notes]
    if options.json:
        further = {name: records(rows) for name, rows in tested.further.items()}
        print_json(tested.comparison.to_json() | further | {"left_out": left_out, "notes": notes})
    else:
        _print_tests(tested, options.correction)
    for text in notes:
        note(text)


def _check(options: Namespace) -> None:
    if len(options.factors) > 2:
        raise UserError("--factors takes one column or two.")
    for name in ("within", "order", "set", "question"):
        if getattr(options, name) and not options.subject:
            raise UserError(f"--{name} needs --subject, the column that names the participants.")
    if options.set and not options.order:
        raise UserError("--set needs --order, the column that holds each block's position.")
    if not set(options.within or ()) <= set(options.factors):
        raise UserError("--within takes columns from --factors.")


def _test_subjects(table: pd.DataFrame, options: Namespace) -> _Tested:
    factors = options.factors
    within = options.within or subjects.within_factors(table, factors, options.subject)
    adjust_for = [name for name in (options.order, options.set) if name]
    repeats = Repeats(options.subject, [factor for factor in factors if factor in within], adjust_for)
    table = subjects.told_apart(table, factors, repeats)
    means = subjects.per_cell(table, options.outcome, factors, repeats)
    comparison = compare(means.table, options.outcome, factors, options.correction, repeats=repeats)
    tested = _Tested(comparison, {}, means.notes)
    if adjust_for:
        tested.further["order"] = order_effects(means.table, options.outcome, factors, repeats)
    if options.question:
        _add_trial_model(tested, table, options)
    return tested


def _add_trial_model(tested: _Tested, table: pd.DataFrame, options: Namespace) -> None:
    """Fit the model of completion to an outcome of zeros and ones, and otherwise that of time."""
    # SciPy's optimisers are slow to import, and the rest of this command needs none.
    from analysis.stats.trial_models import Columns, completion_model, time_model

    values = table[options.outcome]
    is_binary = values.isin([0, 1]).all()
    if not is_binary and (values <= 0).any():
        raise UserError(f"With --question, {options.outcome} must hold times above zero, or only 0 and 1.")
    fit = completion_model if is_binary else time_model
    levels = sorted_levels(table, options.factors)
    model = fit(table, options.outcome, levels, Columns(options.subject, options.question))
    tested.further[fit.__name__] = model.terms.drop(columns="is_question").dropna(axis=1, how="all")
    if model.problem:
        tested.notes.append(f"The model of single trials cannot be fitted: {model.problem}.")


def _print_tests(tested: _Tested, correction: str) -> None:
    result = tested.comparison
    adjusted = f"adjusted by {correction.title()}"
    _print("Cells, with 95% intervals", result.cells[["cell", "n", "mean", "sd", "low", "high"]])
    _print(f"Paired tests, {adjusted}", result.paired[["a", "b", "n", *_TEST_COLUMNS[2:]]])
    _print(f"Welch tests, {adjusted}", result.welch[_TEST_COLUMNS])
    _print("Tukey-Kramer", result.tukey.drop(columns="df"))
    _print("Games-Howell", result.games_howell)
    if result.within:
        terms = result.anova[["term", "df", "df_residual", "F", "epsilon", "p", "partial_eta_squared"]]
        _print("Type II mixed ANOVA, with the Greenhouse-Geisser correction", terms)
    else:
        _print("Type II ANOVA", result.anova.drop(columns="sum_of_squares"))
    for name, rows in tested.further.items():
        _print(_FURTHER_TITLES[name], rows)


def _shown_value(column: str, value: object) -> object:
    if not isinstance(value, float):
        return value
    if pd.isna(value):
        return "–"
    if column in ("p", "p_adjusted"):
        return p_text(value)
    return f"{value:.4g}"


def _print(title: str, table: pd.DataFrame) -> None:
    rows = []
    for record in table.to_dict("records"):
        rows.append([_shown_value(column, value) for column, value in record.items()])
    if rows:
        print_table(title, list(table), rows)
