"""Small studies, and taking part in them over plain HTTP."""

import http.cookiejar
import json
import ssl
import urllib.request
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.parse import urlencode

from selectolax.lexbor import LexborHTMLParser

TREATMENTS = {"web": {"browse": "web"}, "site": {"browse": "site"}, "links": {"browse": "site", "search": False}}


def study_source(sites=None, treatments=("site",), questions=2, **more):
    """JSON is YAML too. A site is its home page, or all of its entry. Each question's right answer is `right`."""
    sites = {
        name: {"search": "none"} | (site if isinstance(site, dict) else {"home": site})
        for name, site in (sites or {"a": "http://a.invalid/"}).items()
    }
    if isinstance(questions, int):
        answers = {name: {"correct": "right"} for name in sites}
        questions = [
            {
                "id": f"q{number}",
                "text": f"Which is number {number}?",
                "choices": ["wrong", "right"],
                "answers": answers,
            }
            for number in range(1, questions + 1)
        ]
    design = {
        "name": "study",
        "time_limit": "10m",
        "payment": {"currency": "GBP", "flat": "5.00", "per_correct": "0.10"},
        "sites": sites,
        "treatments": {name: TREATMENTS[name] for name in treatments},
        "questions": questions,
    }
    return json.dumps(design | more, indent=1, ensure_ascii=False)


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def text(self):
        return self.body.decode()


class _Always(urllib.request.ProxyHandler):
    """urllib would pass by a proxy for any host that the machine's settings exempt."""

    def proxy_open(self, request, proxy, kind):
        bypass, urllib.request.proxy_bypass = urllib.request.proxy_bypass, lambda host: False
        try:
            return super().proxy_open(request, proxy, kind)
        finally:
            urllib.request.proxy_bypass = bypass


class Client:
    """`seat` is what `navlab seat --json` or `navlab preview --json` printed."""

    def __init__(self, seat, tls=None):
        self.seat, self.server = seat, seat["url"].partition("/seat/")[0]
        self.token = seat["url"].rpartition("=")[2]
        self._direct = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()),
            urllib.request.HTTPSHandler(context=tls),
        )
        self.proxied = urllib.request.build_opener(
            _Always({"http": seat["proxy"], "https": seat["proxy"]}),
            urllib.request.HTTPSHandler(context=ssl.create_default_context(cafile=seat["ca_file"])),
        )
        self.page = self._ask(self._direct, seat["url"]).text

    def _ask(self, opener, url, data=None, **headers):
        request = urllib.request.Request(url, data, {name.replace("_", "-"): value for name, value in headers.items()})
        try:
            response = opener.open(request, timeout=60)
        except HTTPError as error:
            response = error
        with response:
            return Answer(response.status, response.headers, response.read())

    def get(self, url, data=None, **headers):
        """Through the proxy, as a navigation unless the headers say otherwise."""
        return self._ask(self.proxied, url, data, **{"Accept": "text/html"} | headers)

    def send(self, path="", /, **fields):
        """The form on the question window."""
        hidden = LexborHTMLParser(self.page).css("input[type=hidden]")
        form = {box.attributes["name"]: box.attributes["value"] for box in hidden} | fields
        self.page = self._ask(self._direct, f"{self.server}/{path}", urlencode(form).encode(), Origin=self.server).text
        return self.page

    def begin(self, code):
        for fields in ({"code": code}, {}, {}):
            self.send(**fields)
        assert "Question 1 of" in self.page, self.page
        return self
