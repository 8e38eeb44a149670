"""What survey and panel tools put into an export beside the participants' answers."""

import re
from collections.abc import Collection, Sequence

from analysis.tables import Row, column_key, is_marker, is_missing
from analysis.tables.numerals import looks_like_number

_MAX_LABEL_ROWS = 2
_QUALTRICS_IDS = '{"ImportId"'
_QUALTRICS_TRIALS = {"status": ("Survey Preview", "Survey Test", "Spam"), "distributionchannel": ("preview", "test")}
# As Qualtrics, Unipark and Castor write them, and as SPSS's users declare them.
_CODES = {"-66", "-77", "-88", "-95", "-96", "-97", "-98", "-99", "-999", "-9999"}
# Each tool's codes, by a column that its exports have.
_TOOLS_CODES = {
    "questnnr": {"-1", "-8", "-9"},  # SoSci Survey
    "responseid": {"-99"},  # Qualtrics
    "dispcode": {"-66", "-77", "-99"},  # Unipark
    "lfdn": {"-66", "-77", "-99"},
    "participantstatus": {"-95", "-96", "-97", "-98", "-99"},  # Castor
}
_TOOLS_WITH_LABELS = {"case", "questnnr", "responseid", "startdate", "respondentid"}
_NEVER_NEGATIVE = re.compile(r"(?:duration|time)(?:taken|ontask)?(?:in)?(?:s|ms|seconds|minutes)?|seconds|minutes|age")
_SIGNED = re.compile(r"change|diff|delta|gain|loss|shift|balance|profit")
_NEGATIVE = re.compile(r"[-−][.,]?\d")
_MAX_SCALE = 11
_MIN_SCALE_VALUES = 20  # Fewer do not show that a scale ends above -9.
_REDCAP_CODES = re.compile(r"(?:.* \()?(?:NI|INV|UNK|NASK|ASKU|NAV|NAVU|MSK|NA|NP|OTH)\)?")
_SURE_REDCAP_CODES = {"UNK", "NASK", "ASKU", "NAVU"}  # The others are also places and abbreviations.


def label_rows(keys: Sequence[str], rows: Sequence[Row], outcome: int, factors: Sequence[int]) -> list[Row]:
    """Return the further header rows that Qualtrics, SurveyMonkey and SoSci Survey write, and their repeats.

    `keys` has the `column_key` of each column. `outcome` and `factors` are the places of those columns.
    """
    labels = []
    for index, row in enumerate(rows[:_MAX_LABEL_ROWS]):
        if not _is_label(keys, rows, index, outcome, factors):
            break
        labels.append(row.cells)
    return [row for row in rows if row.cells in labels]


def _is_label(keys: Sequence[str], rows: Sequence[Row], index: int, outcome: int, factors: Sequence[int]) -> bool:
    row = rows[index]
    if any(cell.startswith(_QUALTRICS_IDS) for later in rows[index:_MAX_LABEL_ROWS] for cell in later.cells):
        return True
    if index == 0 and keys[:2] == ["respondentid", "collectorid"] and not row.cell(0):
        return True
    if is_missing(row.cell(outcome)) or looks_like_number(row.cell(outcome)):
        return False
    # Words in place of a number are a mistake in a participant's row, which has an id or a group as others do.
    groups = {(place, row.cell(place).casefold()) for place in factors if row.cell(place)}
    if not groups:
        return True
    others = [other for other in rows if other.cells != row.cells]
    if any(other.cell(place).casefold() == group for other in others for place, group in groups):
        return False
    if re.fullmatch(r"\S*\d\S*", row.cell(0)) and column_key(row.cell(0)) != keys[0]:
        return False
    return not _TOOLS_WITH_LABELS.isdisjoint(keys) or _repeats_headings(keys, row)


def _repeats_headings(keys: Sequence[str], row: Row) -> bool:
    """Return whether `row` echoes the headings, as "Which group?" does below `group`.

    One such word may be chance, as in "timeout" below `time`.
    """
    return sum(1 for place, key in enumerate(keys) if len(key) > 1 and key in column_key(row.cell(place))) > 1


def trial_rows(keys: Sequence[str], rows: Sequence[Row]) -> list[Row]:
    """Return the responses that Qualtrics marks as previews, tests or spam."""
    if "responseid" not in keys:
        return []
    marks = {keys.index(key): words for key, words in _QUALTRICS_TRIALS.items() if key in keys}
    return [row for row in rows if any(row.cell(place) in words for place, words in marks.items())]


def missing_marks(keys: Sequence[str], place: int, column: Collection[str], is_outcome: bool) -> set[str]:
    """Return the texts in `column`, which has this `place`, that stand for a missing or withheld value.

    "None" and "-" often name a control group, so in a factor they are levels.
    """
    texts = set(column)
    is_absent = is_missing if is_outcome else is_marker
    marks = set(filter(is_absent, texts)) | (texts & _SURE_REDCAP_CODES)
    if is_outcome or "recordid" in keys or any(key.startswith("redcap") for key in keys):
        marks.update(filter(_REDCAP_CODES.fullmatch, texts))
    values = [text for text in column if text not in marks]
    return marks | _negative_codes(keys, place, values, is_outcome)


def possible_codes(texts: set[str], tools_codes: Collection[str] = ()) -> set[str]:
    """Return those of a column's `texts` that may be codes for a missing value.

    A negative number may be a code only in a column that has no other negative values.
    """
    codes = {*_CODES, "-9", *tools_codes}
    if any(_NEGATIVE.match(text) for text in texts - codes):
        return set()
    return texts & codes


def _negative_codes(keys: Sequence[str], place: int, values: Sequence[str], is_outcome: bool) -> set[str]:
    """Those of the `possible_codes` for which the tool, the heading or the scale is evidence."""
    texts = set(values)
    tools_codes = {code for key in keys for code in _TOOLS_CODES.get(key, ())}
    codes = possible_codes(texts, tools_codes)
    if not is_outcome:
        return {code for code in codes if code in tools_codes or code.removeprefix("-") not in texts}
    if _NEVER_NEGATIVE.fullmatch(keys[place]):
        return codes
    is_scale = all(len(text) < 3 and text.isdecimal() and int(text) <= _MAX_SCALE for text in texts - codes)
    if not is_scale or _SIGNED.search(keys[place]):
        return codes & tools_codes
    if len(values) < _MIN_SCALE_VALUES:
        return codes & (tools_codes | _CODES)
    return codes
