"""Proposing the rules that would turn a site's search off."""

import json
import re
from collections.abc import Sequence

from crawler.markup import SearchForm
from crawler.web.urls import split
from studysite.preflight.fetched import Fetched

_MAX_PROPOSED = 5  # rules of one kind
_INDEX_FILE = re.compile(r"[\w-]{0,30}(?:search[_-]?index|lunr[_-]?index|pagefind)[\w.-]{0,30}\.(?:json|js)\b", re.I)


def _url_rule(form: SearchForm, is_in_page: bool) -> str:
    path = split(form.action)[2]
    # Refusing the path would refuse an ordinary page too.
    if form.method == "get" and (is_in_page or path == "/"):
        return f"[?&]{re.escape(form.field)}="
    return f"^{re.escape(path)}(\\?|$)"


def _hide_rule(form: SearchForm) -> str:
    if form.field:
        return f"form:has(input[name={json.dumps(form.field)}])"
    return "input[type=search]"


def rules_for(
    forms: Sequence[SearchForm], in_page: Sequence[SearchForm], fetched: Sequence[Fetched] = ()
) -> dict[str, list[str]]:
    """Return a site's `search` entry that would turn these forms off.

    `in_page` are those of the forms that lead to the page that they stand on. Any index file that is named in the
    `fetched` pages and scripts is refused too.
    """
    index_files = []
    for page in fetched:
        index_files += _INDEX_FILE.findall(page.source)
    entry = {
        "urls": [_url_rule(form, form in in_page) for form in forms],
        "resources": [re.escape(name) for name in index_files],
        "hide": [_hide_rule(form) for form in forms],
    }
    return {key: list(dict.fromkeys(rules))[:_MAX_PROPOSED] for key, rules in entry.items() if rules}


def proposed_line(forms: Sequence[SearchForm], in_page: Sequence[SearchForm], fetched: Sequence[Fetched]) -> str:
    """Return the result of `rules_for` as one line of YAML."""
    parts = []
    for key, rules in rules_for(forms, in_page, fetched).items():
        quoted = ["'" + rule.replace("'", "''") + "'" for rule in rules]
        parts.append(f"{key}: [{', '.join(quoted)}]")
    return "search: {" + ", ".join(parts) + "}"
