"""The words with which people label a row of totals, means or other statistics."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

Statistic = Callable[[Sequence[float]], float]


class Label(NamedTuple):
    """The spellings of one `statistic`, and whether such a word might instead name a group or a person."""

    pattern: re.Pattern[str]
    statistic: Statistic
    may_name_group: bool = True
    may_name_person: bool = False


def _worded(words: str) -> re.Pattern[str]:
    """Return a pattern for these words alone, or with a group's name as in "A Total" and "Mean (A)"."""
    return re.compile(rf"(?:.+ )?(?:{words})[.:]?|(?:{words})[ :(].+", re.IGNORECASE)


def _sd(values: Sequence[float]) -> float:
    return float(np.std(values, ddof=1))


def _se(values: Sequence[float]) -> float:
    return _sd(values) / len(values) ** 0.5


def _variance(values: Sequence[float]) -> float:
    return _sd(values) ** 2


def _iqr(values: Sequence[float]) -> float:
    return float(np.ptp(np.percentile(values, [25, 75])))


_LABELS = [
    Label(
        _worded(r"(?:sub-?)?tota(?:ls?|al|le|ux)|sum|somme|\w*summe|\w*gesamt|\w*ergebnis"),
        np.sum,
        may_name_group=False,
    ),
    Label(_worded("means?|avg|mittelwert|moyenne"), np.mean, may_name_group=False),
    Label(_worded("averages?|durchschnitt|overall|all"), np.mean),
    Label(_worded("median"), np.median),
    Label(_worded(r"standard error|std\.? ?err(?:or)?|standardfehler"), _se),
    Label(_worded("variance|varianz"), _variance),
    Label(_worded("range|spannweite"), np.ptp),
    Label(_worded("iqr"), _iqr),
    Label(re.compile(r"sem?|s\.e\.", re.IGNORECASE), _se, may_name_person=True),
    Label(re.compile("var", re.IGNORECASE), _variance, may_name_person=True),
    Label(_worded(r"std\.? ?dev|st\.? ?dev|std|standard deviation|standardabweichung"), _sd),
    Label(_worded("count|anzahl"), len),
    Label(_worded("minimum"), np.min),
    Label(_worded("maximum"), np.max),
    Label(re.compile("sd", re.IGNORECASE), _sd, may_name_person=True),
    Label(re.compile("m", re.IGNORECASE), np.mean, may_name_person=True),
    Label(re.compile("n", re.IGNORECASE), len, may_name_person=True),
    Label(re.compile(r"min\.?", re.IGNORECASE), np.min, may_name_person=True),
    Label(re.compile(r"max\.?", re.IGNORECASE), np.max, may_name_person=True),
]
_ANY_LABEL = re.compile("|".join(label.pattern.pattern for label in _LABELS), re.IGNORECASE)
_MAX_LABEL_LENGTH = 80


def label_of(text: str) -> Label:
    """Return the label that a cell holds. It must be one that `is_label`."""
    return next(label for label in _LABELS if label.pattern.fullmatch(text))


def is_label(text: str) -> bool:
    """Return whether a cell holds a word for a summary, perhaps beside a group's name."""
    return len(text) <= _MAX_LABEL_LENGTH and _ANY_LABEL.fullmatch(text) is not None


def is_bare_or_of_group(text: str, label: Label, levels: set[str]) -> bool:
    """Return whether `text` is the label alone or with one of `levels`, unlike the name "Total Fitness"."""
    rest = " ".join(word for word in re.findall(r"[^\s:()]+", text) if not label.pattern.fullmatch(word))
    rest = re.sub(r"(?i)\b(?:grand|sub|group|for|of)\b", "", rest).strip()
    return not rest or rest in levels
