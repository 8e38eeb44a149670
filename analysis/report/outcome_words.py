"""How the report names each outcome, and puts its scores and their differences into words."""

import math
from abc import ABC, abstractmethod

from analysis.outcomes import COMPLETION, SUCCESS_RATE, TIME, Outcome
from analysis.report.rounding import decimals_apart, number_text
from analysis.results.contrasts import Contrast
from analysis.words import percent


class OutcomeWords(ABC):
    """The words for one outcome."""

    title: str  # of its section
    name: str  # as in "ANOVA of the ..."
    measure: str  # as in "Success is measured in ..."
    unit: str  # of a score, and of a difference in the tables
    after_score: str  # the unit that follows `score`
    scores: str  # as in "Group sizes and ..."

    @abstractmethod
    def definition(self, skipped_time: str) -> str:
        """Return the end of a sentence that begins "A participant’s score is"."""

    @abstractmethod
    def score(self, value: float) -> str:
        """Return a mean score as a number for a sentence, without its unit."""

    @abstractmethod
    def size(self, difference: float, round_up: bool = False) -> str:
        """Return the size of a difference with its unit. An upper limit is rounded up."""

    @abstractmethod
    def advantage(self, contrast: Contrast, p: str) -> str:
        """Return the better cell's mean against the worse one's, then the difference with its interval and `p`."""


def _rounded(value: float, decimals: int, round_up: bool) -> float:
    return math.ceil(value * 10**decimals) / 10**decimals if round_up else value


def _limits(contrast: Contrast) -> list[float]:
    return sorted((abs(contrast.low), abs(contrast.high)))


class _Rate(OutcomeWords):
    title = "Success rates"
    name = "success rate"
    measure = "correct answers a minute"
    unit = measure
    after_score = measure
    scores = "success rates"

    def definition(self, skipped_time: str) -> str:
        skipped = "including" if skipped_time == "include" else "leaving out"
        return (
            "their success rate: their correct answers to scored questions per minute spent on those questions, "
            f"{skipped} the time on questions that were skipped or timed out"
        )

    def score(self, value: float) -> str:
        return number_text(max(value, 0), ".2f")

    def size(self, difference: float, round_up: bool = False) -> str:
        return f"{number_text(_rounded(difference, 2, round_up), '.2f')} {self.unit}"

    def advantage(self, contrast: Contrast, p: str) -> str:
        better = contrast.means[contrast.better]
        worse = contrast.means[contrast.worse]
        low, high = _limits(contrast)
        spec = f".{decimals_apart([(better, worse), (low, 0)], 2)}f"
        return (
            f"{better:{spec}} against {worse:{spec}} {self.unit}, a difference of {abs(contrast.diff):{spec}} "
            f"(95% interval {low:{spec}} to {high:{spec}}; {p})"
        )


class _Completion(OutcomeWords):
    title = "Completion"
    name = "share of questions completed"
    measure = "questions completed, as a share of the scored ones"
    unit = "share of questions completed"
    after_score = "of the questions completed"
    scores = "shares completed"

    def definition(self, skipped_time: str) -> str:
        return (
            "the share of their scored questions that they answered correctly, where one that was skipped, timed out "
            "or never reached counts as failed"
        )

    def score(self, value: float) -> str:
        return percent(min(max(value, 0), 1))

    def size(self, difference: float, round_up: bool = False) -> str:
        return f"{number_text(_rounded(100 * min(difference, 1), 0, round_up), '.0f')} percentage points"

    def advantage(self, contrast: Contrast, p: str) -> str:
        better = contrast.means[contrast.better]
        worse = contrast.means[contrast.worse]
        low, high = _limits(contrast)
        decimals = decimals_apart([(100 * better, 100 * worse), (100 * low, 0)], 0)
        spec = f".{decimals}f"
        return (
            f"{percent(better, decimals)} against {percent(worse, decimals)} of the questions completed, a difference "
            f"of {100 * abs(contrast.diff):{spec}} percentage points (95% interval {100 * low:{spec}} to "
            f"{100 * min(high, 1):{spec}}; {p})"
        )


class _Time(OutcomeWords):
    title = "Time"
    name = "mean log seconds"
    measure = "seconds a question, where one that was not answered correctly counts as its time limit"
    unit = "log seconds"
    after_score = "seconds a question, taken geometrically"
    scores = "mean log seconds"

    def definition(self, skipped_time: str) -> str:
        return (
            "the mean logarithm of their seconds on scored questions, where one that was not answered correctly "
            "counts as its own time limit"
        )

    def score(self, value: float) -> str:
        return number_text(math.exp(min(value, _HUGE_LOG)), ",.1f")

    def size(self, difference: float, round_up: bool = False) -> str:
        longer = math.expm1(min(difference, _HUGE_LOG))
        return f"{number_text(_rounded(100 * longer, 0, round_up), ',.0f')}% in time"

    def advantage(self, contrast: Contrast, p: str) -> str:
        better = math.exp(contrast.means[contrast.better])
        worse = math.exp(contrast.means[contrast.worse])
        spec = f".{decimals_apart([(better, worse)], 1)}f"
        low, high, saved = (percent(-math.expm1(-size)) for size in (*_limits(contrast), abs(contrast.diff)))
        return (
            f"{better:{spec}} against {worse:{spec}} seconds a question as geometric means, or {saved} less time "
            f"(95% interval {low} to {high}; {p})"
        )


_HUGE_LOG = 50  # An interval from two or three people can reach beyond what a float holds.
_WORDS = {SUCCESS_RATE: _Rate(), COMPLETION: _Completion(), TIME: _Time()}


def words_for(outcome: Outcome) -> OutcomeWords:
    """Return the words for `outcome`."""
    return _WORDS[outcome]
