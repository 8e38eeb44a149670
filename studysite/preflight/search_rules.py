"""Whether a site's search rules match its search."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import urlencode

from crawler.crawl import Crawl
from crawler.markup import SearchForm
from crawler.patterns import PatternError, check_new, matches_any
from crawler.web.urls import resolve
from studysite.browsing.policy import Rules
from studysite.browsing.searches import matching_rule
from studysite.design.sites import Search
from studysite.preflight.fetched import Fetched
from studysite.preflight.fetching import Fetcher
from studysite.preflight.findings import Finding
from studysite.preflight.search_proposals import proposed_line

_MAX_SCRIPTS = 20
_MAX_SEARCH_PAGES = 2
_SOURCE_TIMEOUT = 2  # for one rule on all of a site's scripts


@dataclass(frozen=True)
class _Forms:
    """A site's search forms."""

    found: list[SearchForm]
    in_page: list[SearchForm]  # those that only ever lead to the page that they stand on


def _submitted(form: SearchForm) -> str:
    """Return the address that a search with this form asks for."""
    if form.method == "post":
        return form.action
    return f"{form.action.partition('?')[0]}?{urlencode({form.field or 'q': 'test'})}"


def _form_actions(pages: Sequence[Fetched]) -> list[str]:
    actions: list[str] = []
    for fetched in pages:
        if fetched.page:
            actions += [form.action for form in fetched.page.forms]
    return list(dict.fromkeys(actions))


def _own_scripts(rules: Rules, pages: Sequence[Fetched]) -> list[str]:
    urls = []
    for fetched in pages:
        if not fetched.page:
            continue
        for script in fetched.page.tree.css("script[src]"):
            url = resolve(script.attributes["src"] or "", fetched.url)
            if url and url in rules.site.scope:
                urls.append(url)
    return list(dict.fromkeys(urls))


async def surroundings(fetcher: Fetcher, rules: Rules, pages: Sequence[Fetched]) -> list[Fetched]:
    """Load the search pages that these pages lead to, and the site's scripts on both: one names any index file."""
    actions = _form_actions(pages)[:_MAX_SEARCH_PAGES]
    search_pages = [await fetcher.get(url) for url in actions if url in rules.site.scope]
    script_urls = _own_scripts(rules, [*search_pages, *pages])[:_MAX_SCRIPTS]
    scripts = [await fetcher.get(url, is_page=False) for url in script_urls]
    return search_pages + scripts


def unusable_rules(name: str, search: Search | None) -> Iterator[Finding]:
    """Yield a fault for each search rule of the site called `name` that would be refused in a new study file.

    A study that was stored long ago may hold one.
    """
    if not search:
        return
    for rule in (*search.urls, *search.resources):
        try:
            check_new(rule)
        except PatternError as error:
            yield Finding("fault", name, f"This search rule cannot be used: {error}.")


def _is_named_in(text: str, rule: str) -> bool:
    loose = re.sub(r"\A\^|(?<!\\)\$\Z", "", rule)
    try:
        return matches_any(loose, [text], ignore_case=True, timeout=_SOURCE_TIMEOUT)
    except PatternError:  # A rule that is quick on addresses may be slow on a megabyte of script.
        return False


def _is_matched(rule: str, urls: Sequence[str], text: str) -> bool:
    return any(matching_rule([rule], url) for url in urls) or _is_named_in(text, rule)


def _is_selected(selector: str, fetched: Sequence[Fetched], scripts: str) -> bool:
    without_attributes = re.sub(r"\[.*?\]", "", selector)
    ids_and_classes = re.findall(r"[#.]([\w-]{3,})", without_attributes)
    if ids_and_classes and all(name in scripts for name in ids_and_classes):
        return True
    return any(each.page and each.page.tree.css_first(selector) for each in fetched)


def _unmatched(search: Search, urls: Sequence[str], fetched: Sequence[Fetched]) -> list[str]:
    """A script may build an address or an element, so a rule also counts as matched where a script names it."""
    sources = "\n".join(each.source for each in fetched)
    scripts = "\n".join(each.source for each in fetched if each.page is None)
    unmatched = [f"urls: {rule}" for rule in search.urls if not _is_matched(rule, urls, scripts)]
    unmatched += [f"resources: {rule}" for rule in search.resources if not _is_matched(rule, urls, sources)]
    unmatched += [f"hide: {selector}" for selector in search.hide if not _is_selected(selector, fetched, scripts)]
    return unmatched


def _find_forms(crawl: Crawl | None, fetched: Sequence[Fetched]) -> _Forms:
    found = []
    leading_away = set()
    for each in fetched:
        if not each.page:
            continue
        for form in each.page.forms:
            found.append(form)
            if form.action != each.url:
                leading_away.add(form)
    if crawl:
        found += crawl.search_forms()
        leading_away.update(crawl.search_forms(in_page=False))
    found = list(dict.fromkeys(found))
    return _Forms(found, in_page=[form for form in found if form not in leading_away])


def _known_urls(forms: _Forms, crawl: Crawl | None, fetched: Sequence[Fetched]) -> list[str]:
    urls = [_submitted(form) for form in forms.found]
    urls += [each.url for each in fetched]
    if crawl:
        urls += [page.url for page in crawl.pages()]
    return urls


def _check_turned_off(name: str, rules: Rules, forms: _Forms, fetched: Sequence[Fetched]) -> Finding:
    """Report whether any form would still work for a participant whose search is turned off."""
    if not forms.found:
        return Finding("ok", name, "No search form was found.")
    working = forms.found
    if rules.site.search and rules.site.search.resources:
        # A form that only a script answers is dead without its index.
        in_page = set(forms.in_page)
        working = [form for form in forms.found if form not in in_page]
    escaping = [form for form in working if not rules.refusal(_submitted(form))]
    if not escaping:
        return Finding("ok", name, "No search form escapes the rules.")
    named = f"{escaping[0].method.upper()} {escaping[0].action}"
    if len(escaping) > 1:
        named += f" and {len(escaping) - 1:,} more"
    proposal = proposed_line(escaping, forms.in_page, fetched)
    return Finding("fault", name, f"A search form escapes the rules: {named}. Try: {proposal}")


def check_search(name: str, rules: Rules, crawl: Crawl | None, fetched: Sequence[Fetched]) -> Iterator[Finding]:
    """Yield findings on the search rules of the site called `name`, from its crawl and its `fetched` pages and scripts.

    `rules` are the strictest of the study's treatments.
    """
    search = rules.site.search
    forms = _find_forms(crawl, fetched)
    if search:
        try:
            unmatched = _unmatched(search, _known_urls(forms, crawl, fetched), fetched)
        except PatternError as error:
            yield Finding("fault", name, f"A search rule failed on one of the site's addresses: {error}.")
            return
        for rule in unmatched:
            yield Finding("fault", name, f"This search rule matches nothing that was found: {rule}")
        if not unmatched:
            yield Finding("ok", name, "Every search rule matches something.")
    if not rules.treatment.search:
        yield _check_turned_off(name, rules, forms, fetched)
    elif forms.found and search is None:
        proposal = proposed_line(forms.found, forms.in_page, fetched)
        yield Finding("note", name, f"To log this site's searches exactly, add: {proposal}")
