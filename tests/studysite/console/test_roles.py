import csv

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studysite.jobs.crawls import delete_crawl
from tests.support.console import faults_by_name, opened, run_queued_jobs, text_of, texts
from tests.support.crawls import crawl
from tests.support.forums import SMALL
from tests.support.sites import page

pytestmark = pytest.mark.slow


def upload(client, text, **more):
    form = {"file": SimpleUploadedFile("beer.csv", text.encode()), "window": 7, "clusters": "hartigan"} | more
    return client.post("/console/tools/roles/", form)


def rows_of(response):
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


def test_a_crawls_hubs_are_listed_and_downloaded(client, serve, home):
    services = [f"/bins/{number}" for number in range(3)]
    pages = {"/": page("/bins/", "/roads/"), "/bins/": page(*services, title="&lt;b&gt;Bins"), "/roads/": page()}
    crawl(serve(pages | dict.fromkeys(services, page())).url, "town")
    shown = opened(client, "/console/crawls/town/roles")
    assert "6 pages are 1 hub, 1 bridge, 0 passages and 4 leaves" in text_of(shown)
    assert texts(shown, "tbody a")[0] == "<b>Bins"
    assert len(texts(shown, "figure svg")) == 3
    members = rows_of(client.get("/console/crawls/town/roles?table=members"))
    assert [row["kind"] for row in members[:2]] == ["bridge", "hub"]
    assert client.get("/console/crawls/town/roles?table=history").status_code == 404
    delete_crawl("town")
    assert list(home.glob("graphs/town/*")) == []


def test_a_forum_is_analysed_and_its_file_is_not_kept(client, home):
    address = upload(client, SMALL.replace("ann", "=<i>ann"), window=1).url
    assert client.get(address).status_code == 202
    run_queued_jobs()
    shown = client.get(address)
    assert "5 members took part, with roles from 2024-03-01 to 2024-03-13." in text_of(shown)
    assert "=<i>ann" in texts(shown, "tbody b") and "<i>" not in shown.text
    history = rows_of(client.get(f"{address}?table=history"))
    days = [row["day"] for row in history if row["member"] == "'=<i>ann"]
    assert days == ["2024-03-01", "2024-03-02", "2024-03-03", "2024-03-13"]
    assert [path.suffix for path in (home / "uploads").iterdir()] == [".zip"]

    assert "beer.csv" in text_of(client.get("/console/tools/"))
    client.post(f"/console/tools/uploads/{address.rpartition('/')[2]}/delete")
    assert list((home / "uploads").iterdir()) == []
    assert client.get(address).status_code == 404


def test_a_file_that_cannot_be_read_brings_the_form_back_with_the_reason(client, home):
    assert "window" in faults_by_name(upload(client, SMALL, window=0))
    address = upload(client, SMALL.replace("parent", "thread"), window=30).url
    run_queued_jobs()
    shown = client.get(address)
    assert texts(shown, "main .notice.message")[0].startswith("beer.csv has no column parent")
    assert 'value="30"' in shown.text
    assert list((home / "uploads").iterdir()) == []
