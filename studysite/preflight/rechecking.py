"""Looking at the live sites again while a study runs, to tell whether they have changed."""

import asyncio

from studysite.preflight.answers import answer_pages
from studysite.preflight.loading import delay_for, fetch_pages, load_failures
from studysite.preflight.rules import strictest_rules
from studysite.preflight.texts import keep_texts, texts_of
from studysite.preflight.watching import watch_links
from studysite.studies.models import Study
from studysite.studies.pages import site_pages


def check_live_sites(study: Study, occasion: str) -> list[str]:
    """Store the answer pages' text as it is now, and the links on the way to them with any changes to those.

    Return a sentence for each answer page that has changed, and for each page that could not be checked.
    `occasion` says when this is, for the sentences of a later check.
    """
    design = study.design
    sentences = []
    for name, site in design.websites.items():
        if site.frozen:
            continue
        rules = strictest_rules(study, name)
        urls = [url for url in answer_pages(design.tasks[name].values()) if url in site.scope]
        with site_pages(site) as known:
            delay = delay_for(known)
            loaded = asyncio.run(fetch_pages(rules, urls, delay))
            sentences += load_failures(loaded)
            sentences += keep_texts(study, texts_of(loaded, urls), occasion)
            sentences += watch_links(study, name, rules, known, delay).failures
    return sentences
