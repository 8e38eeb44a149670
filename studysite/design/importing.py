"""Questions from a spreadsheet: one row for each question, or one for each question on each site."""

import re
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from analysis.tables import column_key, read_columns
from crawler.errors import UserError

_KEY_PARTS = ("correct", "pages", "choices")
_NUMBERED = [f"choice{number}" for number in range(1, 13)]
_SYNONYMS = {"question": "text", "questiontext": "text", "task": "text", "questionid": "id", "type": "kind"}
_SYNONYMS |= dict.fromkeys(("answer", "answers", "correctanswer", "key"), "correct") | {"options": "choices"}
_SYNONYMS |= dict.fromkeys(("page", "url", "urls", "answerpage", "answerpages"), "pages")
_SYNONYMS |= {
    f"{word}{mark}": name
    for number, name in enumerate(_NUMBERED)
    for word in ("choice", "option")
    for mark in (number + 1, "abcdefghijkl"[number])
}
_KINDS = {"multiplechoice": "choice", "text": "typed", "open": "typed", "findthepage": "page"}
_YES, _NO = ("yes", "y", "true", "1", "x"), ("no", "n", "false", "0")
MOST_ROWS = 25_000


def _parts(cell: str) -> list[str]:
    """Semicolons separate only where nothing surer does, since an answer may hold one."""
    return [part.strip() for part in re.split(r"[|\n]" if re.search(r"[|\n]", cell) else ";", cell) if part.strip()]


def _flag(cell: str, where: str) -> str | None:
    if cell and cell.lower() not in _YES + _NO:
        raise UserError(f"{where}: expected yes or no, found {cell[:60]}.")
    return str(cell.lower() in _YES).lower() if cell else None


def _key(cells: dict[str, str], site: str) -> dict[str, Any]:
    key: dict[str, Any] = {part: _parts(cells[f"{part} {site}"] or cells[part]) for part in _KEY_PARTS}
    key["choices"] = key["choices"] or [cells[name] for name in _NUMBERED if cells[name]]
    # A key may name its choice by letter.
    if key["choices"] and len(key["correct"]) == 1 and key["correct"][0] not in key["choices"]:
        lettered = dict(zip("abcdefghijkl", key["choices"], strict=False))
        key["correct"] = [lettered.get(key["correct"][0].lower(), key["correct"][0])]
    return {part: value for part, value in key.items() if value}


def read_questions(path: Path, sites: Sequence[str], taken: Collection[str] = ()) -> list[dict[str, Any]]:
    """As entries for a study file. A question without an id gets one that is not `taken`."""
    optional = ["id", "site", "kind", "tolerance", "scored", "practice", *_KEY_PARTS, *_NUMBERED]
    optional += [f"{part} {site}" for site in sites for part in _KEY_PARTS]
    rows = read_columns(path, ["text"], optional, _SYNONYMS)
    if not 0 < len(rows) <= MOST_ROWS:
        raise UserError(f"{path} must have between 1 and {MOST_ROWS:,} rows of questions below its header.")
    given_ids = {row.cells[1] for row in rows}
    fresh_ids = (name for number in count(1) if (name := f"q{number}") not in taken and name not in given_ids)
    questions: dict[str, dict[str, Any]] = {}
    for row in rows:
        cells, where = dict(zip(["text", *optional], row.cells, strict=True)), f"{path}, line {row.line}"
        named = [site for site in sites if column_key(cells["site"]) in ("", column_key(site))]
        if cells["site"] and not named:
            raise UserError(f"{where}: expected one of the sites {', '.join(sites)}, found {cells['site'][:60]}.")
        label = cells["id"] or cells["text"]
        if label not in questions:
            if not cells["text"]:
                raise UserError(f"{where}: the question has no text.")
            questions[label] = {
                "id": re.sub(r"\s+", "-", cells["id"]) or next(fresh_ids),
                "text": cells["text"],
                "kind": _KINDS.get(column_key(cells["kind"]), cells["kind"].lower()) or None,
                "choices": None,
                "tolerance": cells["tolerance"].replace(",", ".") or None,
                **{name: _flag(cells[name], f"{where}, {name}") for name in ("scored", "practice")},
                "answers": {},
            }
        answers = questions[label]["answers"]
        if twice := [site for site in named if site in answers]:
            raise UserError(f"{where}: the question {label[:60]} is given twice for the site {twice[0]}.")
        answers |= {site: _key(cells, site) for site in named}
    return list(map(_gathered, questions.values()))


def _gathered(question: dict[str, Any]) -> dict[str, Any]:
    """Choices that every site shares are written once."""
    keys = list(question["answers"].values())
    if keys and all(key.get("choices") == keys[0].get("choices") for key in keys):
        question["choices"] = [key.pop("choices", None) for key in keys][0]
    if keys and not question["choices"] and all(set(key) == {"pages"} for key in keys):
        question["kind"] = question["kind"] or "page"
    return question
