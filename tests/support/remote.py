"""Taking part by a link: over plain HTTP, through Django's test client, or in a browser."""

import http.client
import json
from http.cookies import SimpleCookie
from urllib.parse import urlencode, urlsplit

from django.test import Client
from selectolax.lexbor import LexborHTMLParser

COMPUTER = {"can_run": "true", "touch": "false", "short_side": 1080, "width": 1400, "height": 900}
PHONE = {"can_run": "true", "touch": "true", "short_side": 390, "width": 390, "height": 664}


class _Browser:
    """Does what a link's script does. `page` is the last page that it was shown, and `status` came with it."""

    def __init__(self, url, device=COMPUTER):
        self.device = device
        self.visit(url)

    def visit(self, url):
        parts = urlsplit(url)
        self.host = parts.netloc
        self.path = parts.path
        self.query = f"?{parts.query}" if parts.query else ""
        return self.reload()

    def reload(self):
        self.status, self.page = self._ask(self.path + self.query, None)
        return self

    def find(self, selector):
        return LexborHTMLParser(self.page).css_first(selector)

    @property
    def heading(self):
        return self.find("h1").text().strip()

    @property
    def facts(self):
        return json.loads(self.find("#facts").text())

    def send(self, **fields):
        """Submit the page's form, with these fields."""
        hidden = LexborHTMLParser(self.page).css("main input[type=hidden]")
        form = {box.attributes["name"]: box.attributes["value"] for box in hidden} | self.device | fields
        self.status, page = self._ask(self.path + self.query, form)
        if self.status != 204:
            self.page = page
        return self

    def pulse(self, **fields):
        return json.loads(self._ask(f"{self.path}/pulse{self.query}", fields)[1])

    def consent(self):
        """From the page that checks the browser, to the one after consent."""
        return self.send().send()

    def begin(self):
        """From the page that checks the browser, to the first question or the page that waits for its site."""
        self.consent().send()
        assert self.facts["state"]["step"].startswith("question-1"), self.page
        return self

    def answer(self, answer="right", **fields):
        """Answer the open question, without waiting for its start page."""
        step = self.facts["state"]["step"].removesuffix("-loading")
        return self.send(step=step, answer=answer, **fields)


class Visitor(_Browser):
    """In the test's own process and database. Give `cookies_of` for another tab of the same browser."""

    def __init__(self, url, device=COMPUTER, cookies_of=None):
        self.client = cookies_of.client if cookies_of else Client(enforce_csrf_checks=True)
        super().__init__(url, device)

    def _ask(self, target, form):
        headers = {"Host": self.host, "Origin": f"http://{self.host}"}
        if form is None:
            self.response = self.client.get(target, headers=headers)
        else:
            self.response = self.client.post(target, form, headers=headers)
        return self.response.status_code, self.response.text


class RemoteClient(_Browser):
    """Against a server on loopback, whatever the link's host is."""

    def __init__(self, url, device=COMPUTER):
        self.cookies = SimpleCookie()
        super().__init__(url, device)

    @property
    def browse_token(self):
        return self.cookies["navlab_browse"].value

    def _ask(self, target, form):
        connection = http.client.HTTPConnection("127.0.0.1", int(self.host.rpartition(":")[2]), timeout=60)
        headers = {
            "Host": self.host,
            "Origin": f"http://{self.host}",
            "Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items()),
            "Content-Type": "application/x-www-form-urlencoded",
        }
        try:
            connection.request("GET" if form is None else "POST", target, urlencode(form or {}), headers)
            response = connection.getresponse()
            for cookie in response.headers.get_all("Set-Cookie", []):
                self.cookies.load(cookie)
            return response.status, response.read().decode()
        finally:
            connection.close()


def take_place(page, url):
    """Take a Playwright page from the link to the first question, in a study that asks nothing before it."""
    page.goto(url)
    page.get_by_role("button", name="I agree to take part").click()
    page.get_by_role("button", name="Start").click()
    page.wait_for_selector("#question")


def allow(navlab, study, kind, *targets):
    """Do what a researcher does on the console's Gateway page."""
    insert = """INSERT INTO studies_allowance (study_id, kind, target, source, is_allowed, is_decided)
        SELECT id, ?, ?, 'researcher', TRUE, TRUE FROM studies_study WHERE name = ?"""
    for target in targets:
        navlab.sql(insert, kind, target, study)
