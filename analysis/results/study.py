from dataclasses import dataclass

import pandas as pd

from analysis.dataset import Dataset
from analysis.paths.attempts import Goals, attempts
from analysis.results.success import Success, success


@dataclass(frozen=True, eq=False)
class Results:
    """`attempts` has one row for each question that an analysed participant reached, practice left out."""

    data: Dataset
    success: Success
    attempts: pd.DataFrame
    goals: Goals


def analyse(data: Dataset) -> Results:
    goals = Goals(data)
    reached = attempts(data, goals)
    practice = [question.id for question in data.plan.questions if question.practice]
    return Results(data, success(data), reached[~reached["question"].isin(practice)], goals)
