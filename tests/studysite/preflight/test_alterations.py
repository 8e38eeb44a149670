import json

import pytest

from studysite.preflight.alterations import check_alterations
from studysite.studies.lifecycle import load_study
from tests.support.crawls import crawl
from tests.support.sites import page, redirect
from tests.support.studies import study_source

HOME = """<h2>Chargeable</h2><a href=/waste>Chargeable</a> <a href=/fee>Fee</a> <a href=/node/7>Tariff</a>"""
PAGES = {
    "/": page(body=HOME),
    "/waste": page(),
    "/node/7": redirect("/fee"),
    "/fee": page(body="<p class=price>It costs 27 crowns."),
}


@pytest.mark.slow
def test_each_change_is_tried_in_a_browser(db, serve):
    site = serve(PAGES)
    crawl(site.url, "a", render="never")
    questions = [{"id": "fee", "text": "?", "answers": {"a": {"correct": "27", "pages": "/fee"}}}]
    design = json.loads(study_source({"a": {"home": site.url, "crawl": "a"}}, questions=questions))
    design["treatments"]["site"] |= {
        "add": {"links": [{"site": "a", "target": "/gone", "text": "Gone"}]},
        "change": {
            "rename": [{"site": "a", "target": path, "text": "New"} for path in ("/waste", "/fee", "/typo")],
            "hide": [{"site": "a", "selector": selector} for selector in (".price", ".typo")],
        },
    }
    study = load_study(json.dumps(design)).study

    said = [f"{finding.level}: {finding.message}" for finding in check_alterations(study)]
    assert [line.replace(site.url, "").replace("In the treatment site, ", "") for line in said] == [
        "fault: The treatment site adds a link on or to /gone, which does not load: HTTP 404.",
        "ok: links to /waste say “New” in place of “Chargeable”.",
        "note: the words “Chargeable” still stand outside those links, on /.",
        "ok: links to /fee say “New” in place of “Fee” and “Tariff”.",
        "fault: there is no link to /typo on the 2 pages checked.",
        "ok: .price is hidden on 1 of 2 pages.",
        "fault: the selector .typo matches nothing on the 2 pages checked.",
        "fault: /fee no longer shows the key to fee.",
    ]
