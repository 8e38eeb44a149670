"""A form that arrives twice is applied once."""

import re
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from selectolax.lexbor import LexborHTMLParser

from studysite.console import once
from studysite.studies.accounts import link_key
from studysite.studies.models import LabSession, Study, Submission
from tests.support import studies
from tests.support.console import signed_in, texts

PASSWORD = "a long password"


def token_in(page):
    return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]}


def fresh_page(client, url="/console/"):
    return token_in(client.get(url).text)


@pytest.fixture
def client(db):
    return signed_in()


@pytest.fixture
def later(monkeypatch):
    """Too late for a double click."""
    monkeypatch.setattr(once, "_DOUBLE_CLICK_SECONDS", 0)


def act(client, person, form):
    return client.post(f"/console/studies/study/participants/{person.pk}/act", form, follow=True)


def test_time_is_added_once_for_each_page(lab, client):
    room = lab()
    person = room.enrol()
    for total in (900, 1200):
        form = fresh_page(client) | {"action": "time", "minutes": 5}
        for _ in range(2):
            assert texts(act(client, person, form), ".message") == ["Added 5 min for P001."]
        assert room.fresh(person).block.allowed == total


@pytest.mark.parametrize("is_polled", [False, True])
def test_a_message_that_was_not_yet_read_is_shown_once(client, is_polled):
    form = fresh_page(client) | {"action": "add", "username": "pat", "password": PASSWORD, "role": "proctor"}
    client.post("/console/accounts", form)
    client.post("/console/accounts", form)
    if is_polled:
        client.get("/console/accounts", headers={"X-In-Background": "1"})
    assert texts(client.get("/console/accounts"), ".message") == ["Added pat."]


def test_the_dropped_page_of_the_first_click_cannot_take_the_message(client):
    form = fresh_page(client) | {"action": "add", "username": "pat", "password": PASSWORD, "role": "proctor"}
    client.post("/console/accounts", form)
    dropped = Client()
    dropped.cookies.update(client.cookies)
    client.post("/console/accounts", form)
    dropped.get("/console/accounts")
    assert texts(client.get("/console/accounts"), ".message") == ["Added pat."]
    assert texts(client.get("/console/accounts"), ".message") == []


def test_a_form_sent_again_much_later_says_so(lab, client, later):
    room = lab()
    person = room.enrol()
    form = fresh_page(client) | {"action": "time", "minutes": 5}
    act(client, person, form)
    assert "nothing was done a second time" in act(client, person, form).text
    assert room.fresh(person).block.allowed == 900


def test_a_script_may_repeat_itself_with_the_cookie_as_its_token(lab, client, later):
    room = lab()
    person = room.enrol()
    fresh_page(client)
    for _ in range(2):
        act(
            client, person, {"csrfmiddlewaretoken": client.cookies["navlab_csrf"].value, "action": "time", "minutes": 5}
        )
    assert room.fresh(person).block.allowed == 1200


def test_pause_resume_and_pause_from_one_page_leaves_the_room_paused(lab, client):
    session = lab().enrol().session
    page = fresh_page(client)
    for action in ("pause", "resume", "pause"):
        client.post(f"/console/studies/study/sessions/{session.pk}/", page | {"action": action})
    assert LabSession.objects.get().is_paused


def test_uploads_are_told_apart_by_their_content(client):
    page = fresh_page(client)
    for name in ("one", "one", "two"):
        upload = SimpleUploadedFile("study.yaml", studies.study_source(name=name).encode())
        answer = client.post("/console/new-study", page | {"start": "file", "file": upload})
        assert answer.url == f"/console/studies/{name}/design/"
    assert Study.objects.count() == 2


def test_a_form_that_was_cut_short_is_not_applied_blindly(lab, client, monkeypatch):
    room = lab()
    person = room.enrol()
    form = fresh_page(client) | {"action": "time", "minutes": 5}
    act(client, person, form)
    Submission.objects.update(outcome=None)
    monkeypatch.setattr(once, "_MAX_WAIT_SECONDS", 0.2)
    assert "See whether it took effect" in act(client, person, form).text
    assert room.fresh(person).block.allowed == 900


def test_a_repeat_tells_nothing_to_someone_who_is_signed_out(client):
    form = fresh_page(client) | {"action": "add", "username": "pat", "password": PASSWORD, "role": "proctor"}
    client.post("/console/accounts", form)
    answer = Client().post("/console/accounts", form, follow=True)
    assert texts(answer, "h1") == ["Sign in"] and "Added" not in answer.text


@pytest.mark.parametrize("keeps_cookies", [True, False])
def test_forms_that_begin_a_session_succeed_twice(db, keeps_cookies):
    client = Client(enforce_csrf_checks=True)

    def double_click(url, **fields):
        form = fresh_page(client, url) | fields
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}
        client.post(url, form)
        if not keeps_cookies:
            client.cookies = type(client.cookies)(cookies)
        assert texts(client.post(url, form, follow=True), "h1") == ["Studies"]

    double_click(f"/console/setup?key={link_key('setup')}", username="rita", password=PASSWORD, again=PASSWORD)
    double_click("/console/password", current=PASSWORD, password="another password", again="another password")
    client.logout()
    double_click("/console/sign-in", username="rita", password="another password")
    assert User.objects.count() == 1


def test_requests_at_the_same_moment_are_applied_once(navlab, any_database):
    navlab("user", "add", "rita", input=f"{PASSWORD}\n")
    navlab.load(studies.study_source())
    studies.Client(navlab.json("seat", navlab.serve())).begin(navlab.codes("study")[0])
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())

    def fetch(path, form=None):
        with opener.open(f"{navlab.url}/console/{path}", form and urlencode(form).encode()) as answer:
            return answer.read().decode()

    fetch("sign-in", token_in(fetch("sign-in")) | {"username": "rita", "password": PASSWORD})
    for path, fields in [
        ("studies/study/participants/1/act", {"action": "time", "minutes": 5}),
        ("studies/study/sessions/1/", {"action": "note", "text": "A drill"}),
        ("studies/study/sessions/", {"session": "tuesday", "count": 3}),
        ("new-study", {"name": "second", "start": "benchmark"}),
        ("accounts", {"action": "add", "username": "pat", "password": PASSWORD, "role": "proctor"}),
        ("accounts", {"action": "remove", "username": "pat"}),
        ("studies/second/delete", {"confirm": "second"}),
    ]:
        form = token_in(fetch("")) | fields
        with ThreadPoolExecutor(3) as pool:
            pages = list(pool.map(fetch, [path] * 3, [form] * 3))
        for page in pages:
            assert not LexborHTMLParser(page).css(".message.bad, .message.warn, [aria-invalid]"), path
    assert navlab.sql("SELECT allowed FROM studies_block") == [(900,)]
    assert navlab.sql("SELECT kind FROM studies_action ORDER BY id") == [("add time",), ("note",)]
    assert navlab.sql("SELECT count(*) FROM studies_code") == [(4,)]
