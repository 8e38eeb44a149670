"""What a label of the gateway serves and refuses, over plain HTTP. One server serves all of these tests."""

import base64
import http.client
from contextlib import ExitStack, closing
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest

from studysite.delivery.gateway.limits import MAX_BODY_BYTES, MAX_BURST, MAX_NEW_LABELS
from tests.support.commands import Navlab
from tests.support.remote import RemoteClient, allow
from tests.support.sites import Site, page, reply, trust_sites
from tests.support.studies import study_source


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """Two running studies of `site`. The first may load resources from `cdn`."""
    folder = tmp_path_factory.mktemp("labels")
    files = {"/file.pdf": reply(body="%PDF-1.4", kind="application/pdf")}
    resources = {"/dot.svg": reply(body="<svg/>", kind="image/svg+xml"), "/page": page(), "/echo": reply()}
    with ExitStack() as stack:
        site = stack.enter_context(Site(lambda request: files.get(request.path, page(title=request.path)), https=True))
        cdn = stack.enter_context(Site(resources, https=True))
        navlab = stack.enter_context(Navlab(folder / "home", folder))
        navlab.environment["NAVLAB_UPSTREAM_CA"] = trust_sites(folder)
        navlab.environment["NAVLAB_PRIVATE_HOSTS"] = cdn.host
        navlab.load(study_source({"a": site.url}))
        navlab.load(study_source({"a": site.url}, name="another"))
        allow(navlab, "study", "host", cdn.host)
        allow(navlab, "study", "post", f"{site.host}/bins")
        navlab.serve()
        link = navlab.json("link", "study", "--name", "all")["url"]
        other_link = navlab.json("link", "another", "--name", "all")["url"]
        yield SimpleNamespace(navlab=navlab, link=link, other_link=other_link, site=site, cdn=cdn)


class Asker:
    """A running participant's requests to their label, with no browser."""

    def __init__(self, link):
        self.person = RemoteClient(link).begin()
        self.label = self.person.facts["frame"]["settings"]["entrance"]
        self._port = urlsplit(link).port

    def __call__(self, path, host=None, token=None, method="GET", body=None, **headers):
        usual = {
            "Host": host or urlsplit(self.label).netloc,
            "Cookie": f"navlab_browse={token or self.person.browse_token}",
        }
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)) as connection:
            connection.request(method, path, body, usual | named)
            response = connection.getresponse()
            response.body = response.read()
            return response


def test_a_label_serves_only_its_site_and_tells_it_nothing_of_the_participant(world):
    ask = Asker(world.link)
    world.site.asked.clear()
    home = ask("/", X_Forwarded_For="203.0.113.9", Authorization="Basic YTpi", Referer=world.link)
    assert home.status == 200
    assert set(world.site.asked[0].headers) == {"Host", "Accept-Encoding"}
    assert b"<title>/console/</title>" in ask("/console/").body
    gateway = urlsplit(world.link).netloc
    assert [ask(path, gateway).status for path in ("/console/", "/console/sign-in", "/seat/", "/health")] == [404] * 4
    assert ask("/console/sign-in", f"www.{gateway}").status == 403
    for response in (home, ask("/", token="unknown"), ask(urlsplit(world.link).path, gateway)):
        assert "noindex" in response.headers["X-Robots-Tag"]

    resource = f"/__navlab__/from/https/{world.cdn.host}"
    assert [ask(f"{resource}/dot.svg", method=method).status for method in ("GET", "HEAD")] == [200, 200]
    assert ask(f"{resource}/dot.svg", Sec_Fetch_Mode="navigate", Sec_Fetch_Dest="iframe").status == 403
    assert ask(f"{resource}/page").status == 403
    assert ask(f"{resource}/echo", method="POST").status == 403
    assert "/echo" not in world.cdn.paths
    as_file = f"/__navlab__/file/https/{world.site.host}"
    assert [ask(f"{as_file}/{name}").status for name in ("file.pdf", "forms")] == [200, 403]
    assert ask("/bins", method="POST", body="a=1").status == 200
    assert ask("/bins", method="POST", body="password=1").status == 403


def test_a_label_serves_only_a_running_participant_of_its_own_study(world):
    ask = Asker(world.link)
    stranger = Asker(world.other_link)
    waiting = RemoteClient(world.link).consent()
    lab_seat = world.navlab.json("preview", "study", "--site", "a", "--treatment", "site")
    assert ask("/").status == 200
    assert ask.label != stranger.label

    world.site.asked.clear()
    refused = [
        ask("/", token="unknown"),
        ask("/", token=stranger.person.browse_token),
        ask("/", token=waiting.browse_token),
        ask("/", token=urlsplit(lab_seat["proxy"]).password),
        ask("/", Sec_Fetch_Site="same-site", Sec_Fetch_Mode="no-cors"),
        ask("/bins", method="POST", Origin=stranger.label, Sec_Fetch_Site="same-site", Sec_Fetch_Mode="navigate"),
    ]
    ask.person.answer(action="skip").answer(action="skip")
    refused.append(ask("/"))
    assert [response.status for response in refused] == [403] * 7
    assert world.site.asked == []

    proxy = urlsplit(lab_seat["proxy"])

    def status_at_proxy(token):
        credentials = base64.b64encode(f"{proxy.username}:{token}".encode()).decode()
        with closing(http.client.HTTPConnection("127.0.0.1", proxy.port, timeout=60)) as connection:
            connection.request("CONNECT", world.site.host, headers={"Proxy-Authorization": f"Basic {credentials}"})
            return connection.getresponse().status

    assert status_at_proxy(proxy.password) == 200
    assert status_at_proxy(stranger.person.browse_token) == 407


def test_a_link_to_a_whole_web_study_is_refused_with_the_reason(world):
    world.navlab.load(study_source({"a": world.site.url}, ["site", "web"], name="roaming"))
    assert "may browse the whole web in the treatment web" in world.navlab.refusal("link", "roaming", "--name", "all")


def test_one_participant_cannot_use_up_a_studys_labels(world):
    world.navlab.load(study_source({"a": {"home": world.site.url, "domains": ["*.a.invalid"]}}, name="wild"))
    link = world.navlab.json("link", "wild", "--name", "all")["url"]
    ask = Asker(link)
    paths = [f"/__navlab__/go/https/host{number}.a.invalid/" for number in range(MAX_NEW_LABELS + 1)]
    assert [ask(path).status for path in paths] == [307] * MAX_NEW_LABELS + [429]
    assert world.navlab.sql("SELECT fault FROM studies_event WHERE url LIKE '%.a.invalid/'") == [("limit",)]
    assert ask(paths[0]).status == 307
    assert Asker(link)(paths[-1]).status == 307


def test_one_participants_limits_stop_nobody_else(world):
    ask = Asker(world.link)
    assert ask("/bins", method="POST", Content_Length=str(MAX_BODY_BYTES + 1)).status == 429
    # This is refused in any case, so the site is spared.
    statuses = (
        ask("/matomo.js", Sec_Fetch_Mode="no-cors", Sec_Fetch_Dest="script").status for _ in range(3 * MAX_BURST)
    )
    passed = next(number for number, status in enumerate(statuses) if status == 429)
    assert passed >= MAX_BURST - 1
    assert Asker(world.link)("/").status == 200
