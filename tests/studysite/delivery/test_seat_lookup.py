import json
from types import SimpleNamespace

import pytest

from studysite.delivery import seat_lookup
from studysite.studies.clock import moment
from studysite.studies.enrolment import start_preview
from studysite.studies.lifecycle import load_study
from tests.support.crawls import crawl
from tests.support.sites import page, redirect
from tests.support.studies import study_source


@pytest.mark.slow
def test_a_rename_reaches_the_redirects_of_a_crawl_that_ends_while_the_server_runs(db, serve, monkeypatch):
    site = serve({"/": page("/node/7"), "/node/7": redirect("/fee"), "/fee": page()})
    design = json.loads(study_source({"a": {"home": site.url, "crawl": "a"}}))
    design["treatments"]["site"]["change"] = {"rename": [{"site": "a", "target": "/fee", "text": "New"}]}
    study = load_study(json.dumps(design)).study
    token = start_preview(study, study.design.cells[0], moment()).token
    lookup = seat_lookup.SeatLookup()

    def renamed_at(seconds):
        monkeypatch.setattr(seat_lookup, "time", SimpleNamespace(monotonic=lambda: seconds))
        orders = lookup._look_up([token])[token].rules.changes.orders
        return [link["target"].removeprefix(site.url) for link in json.loads(orders)["renames"]]

    assert renamed_at(0) == ["/fee"]
    crawl(site.url, "a", render="never")
    assert renamed_at(60) == ["/fee", "/node/7"]
