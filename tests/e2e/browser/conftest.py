import json
import os
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect, sync_playwright

from crawler.web.browser.programs import UNDRIVABLE_FEATURES, find_chromium, quiet_flags
from studysite.delivery.proxy.seat.chromium import seat_flags, trust_flag
from studysite.delivery.proxy.seat.ticket import fetch_ticket
from studysite.design.addresses import START_URL
from tests.e2e.browser.chromium import Tab, relay_for
from tests.e2e.browser.framed import join
from tests.support.needs import need
from tests.support.remote import allow
from tests.support.sites import SITE_AUTHORITY, trust_sites

LOOPBACK = ("127.0.0.1", "localhost", "*.localhost", "::ffff:7f00:1")
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, " + ", ".join(f"EXCLUDE {host}" for host in LOOPBACK)
expect.set_options(timeout=30_000)


@pytest.fixture
def browser(tmp_path):
    """Opens a fresh profile: a seat's if it is given the server's or a preview's address, else a plain one."""
    program = need(find_chromium(), "Chromium")
    with ExitStack() as stack:
        driver, profiles = stack.enter_context(sync_playwright()), []

        def launch(seat=None, **options):
            flags = [*quiet_flags(UNDRIVABLE_FEATURES), trust_flag(SITE_AUTHORITY.public_pem.decode())]
            if seat:
                ticket = fetch_ticket(seat)
                flags = seat_flags(ticket, stack.enter_context(relay_for(ticket)))
            profiles.append(tmp_path / f"profile-{len(profiles)}")
            context = driver.chromium.launch_persistent_context(
                profiles[-1],
                executable_path=program,
                args=[*flags, LOOPBACK_ONLY],
                ignore_default_args=["--disable-back-forward-cache"] if seat else [],
                **options,
            )
            stack.callback(context.close)
            page = context.pages[0]
            if seat:
                page.goto(ticket.url)
            return page

        yield launch


@pytest.fixture
def way():
    """The way in that `preview` uses. A test may give "gateway" as a parameter of this name."""
    return "proxy"


@pytest.fixture
def preview(navlab, browser, tmp_path, way):
    """Starts the server, and seats a pilot participant in a one-cell study. `others` are hosts of its resources."""
    studies = []

    def at_seat(source, treatment):
        if navlab.server is None:
            navlab.load(source)
            navlab.serve()
        question = browser(navlab.json("preview", "study", "--site", "a", "--treatment", treatment)["url"])
        site = Tab(question.context.new_page())
        site.type(START_URL)
        return "study", question, site

    def through_gateway(source, treatment, others, posts):
        design = json.loads(source)
        name = "study" + "x" * len(studies)
        studies.append(name)
        navlab.load(json.dumps(design | {"name": name, "treatments": {treatment: design["treatments"][treatment]}}))
        allow(navlab, name, "host", *(site.host for site in others))
        allow(navlab, name, "post", *posts)
        if navlab.server is None:
            navlab.serve()
        site = join(navlab, browser(), navlab.json("link", name, "--name", "pilot", "--pilot")["url"])
        return name, site.page, site

    def start(source, treatment="site", others=(), posts=()):
        navlab.environment |= {"NAVLAB_UPSTREAM_CA": trust_sites(tmp_path), "NAVLAB_SITE_TIMEOUT": "5"}
        navlab.environment["NAVLAB_PRIVATE_HOSTS"] = ",".join(site.host for site in others)
        if way == "proxy":
            study, question, site = at_seat(source, treatment)
        else:
            study, question, site = through_gateway(source, treatment, others, posts)

        def views(*columns):
            """The log, once the open page's report is in it."""
            site.page.wait_for_timeout(500)
            site.until("(sessionStorage['navlab.queue'] ?? '[]') === '[]'")
            return list(navlab.export(study).views[list(columns)].itertuples(index=False, name=None))

        return SimpleNamespace(question=question, site=site, views=views)

    return start


@pytest.fixture
def axe():
    """Gives a page's violations of WCAG 2.2 AA."""
    source = Path(need(os.environ.get("NAVLAB_AXE"), "axe-core's script in NAVLAB_AXE")).read_text()
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]

    def violations(page):
        page.evaluate(source)
        result = page.evaluate("(runOnly) => axe.run({runOnly})", tags)
        assert result["passes"]
        return [(found["id"], [node["html"] for node in found["nodes"]]) for found in result["violations"]]

    return violations
