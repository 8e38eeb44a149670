"""`navlab seat` itself, with real windows on a screen of the test's own."""

import io
import math
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from PIL import Image, ImageColor, ImageGrab

from tests.e2e.browser.test_covered import pause, resume
from tests.support.commands import eventually
from tests.support.needs import program
from tests.support.sites import page, reply, trust_sites
from tests.support.studies import Client, study_source

LINK = '<a href=/later style="position: fixed; inset: 0">Later</a>'


class Screen:
    """An X display. `environment` sends a program's windows to it."""

    def __init__(self, number):
        self.environment = {"DISPLAY": f":{number}"}

    def xdotool(self, *arguments):
        command = [program("xdotool"), *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def windows(self, title):
        """The ids of the visible windows whose titles match."""
        search = self.xdotool("search", "--onlyvisible", "--name", title)
        if "BadWindow" in search.stderr:  # One closed during the search.
            return self.windows(title)
        return search.stdout.split()


@pytest.fixture
def screen():
    reading, writing = os.pipe()
    command = [
        program("Xvfb"),
        "-displayfd",
        str(writing),
        "-screen",
        "0",
        "1400x800x24",
        "-nolisten",
        "tcp",
        "-noreset",
        "-r",  # On a busy machine a key would repeat before its release arrived.
    ]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        display = Screen(int(os.read(reading, 10)))
        environment = os.environ | display.environment
        with subprocess.Popen([program("openbox")], env=environment, stderr=subprocess.DEVNULL) as manager:
            yield display
            manager.terminate()
        server.terminate()


@pytest.mark.parametrize("name", ["chromium", "firefox-esr"])
def test_a_seat_opens_two_windows_side_by_side_and_cleans_up(serve, navlab, screen, tmp_path, name):
    def place(title):
        window = eventually(lambda: screen.windows(title))[0]
        found = dict(re.findall(r"(\w+)=(-?\d+)", screen.xdotool("getwindowgeometry", "--shell", window).stdout))
        return int(found["X"]), int(found["X"]) + int(found["WIDTH"])

    site = serve({"/": page(title="The home page", body=LINK), "/later": page()}, https=True)
    profiles = Path(tempfile.mkdtemp())  # A short path, for a socket.
    navlab.environment |= {"NAVLAB_UPSTREAM_CA": trust_sites(tmp_path)}
    navlab.load(study_source({"a": site.url}))
    navlab.serve()
    url = navlab.json("preview", "study", "--site", "a", "--treatment", "site")["url"]
    navlab.environment |= screen.environment | {"TMPDIR": str(profiles), "HOME": str(tmp_path)}
    seat = navlab.start("seat", url, "--browser", program(name))
    eventually(
        lambda: place("Question 1 of 2")[1] - 10 <= place("The home page")[0] < 540 and place("The home page")[1] > 1300
    )
    assert list(profiles.glob("navlab-seat-*"))

    def logged():
        return navlab.sql("SELECT url FROM studies_event WHERE kind IN ('start', 'link') ORDER BY at")

    screen.xdotool("mousemove", "900", "400", "sleep", "1", "click", "2")  # The link opens in a background tab.
    eventually(lambda: "/later" in site.paths)
    time.sleep(2)
    assert logged() == [(site.url + "/",)]
    screen.xdotool("key", "ctrl+Tab")
    eventually(lambda: len(logged()) == 2)
    seat.terminate()
    assert seat.wait() == 0 and not list(profiles.glob("navlab-seat-*"))
    assert navlab.export("study").views[["how", "tab"]].values.tolist() == [["start", 1], ["link", 2]]


@pytest.mark.parametrize("name", ["chromium", "firefox-esr"])
def test_a_question_begins_in_one_tab_and_a_block_in_a_new_profile(serve, navlab, screen, tmp_path, name):
    def starts():
        return len(navlab.sql("SELECT id FROM studies_event WHERE kind = 'start' AND reporter = 'recorder'"))

    count_visits = """<script>
        localStorage.visits = Number(localStorage.visits ?? 0) + 1;
        document.title = `Home, visit ${localStorage.visits}`;
    </script>"""
    home = page(body=count_visits + LINK.replace("<a ", "<a target=_blank "))
    site = serve({"/": home, "/later": page(title="A later page")}, https=True)
    profiles = Path(tempfile.mkdtemp())
    navlab.environment |= {"NAVLAB_UPSTREAM_CA": trust_sites(tmp_path)}
    navlab.load(study_source({"a": site.url}, ("site", "links"), questions=4, start="home", within="treatment"))
    navlab.serve()
    ticket = navlab.json("preview", "study", "--site", "a", "--treatment", "site")
    navlab.environment |= screen.environment | {"TMPDIR": str(profiles), "HOME": str(tmp_path)}
    seat = navlab.start("seat", ticket["url"], "--browser", program(name))
    eventually(lambda: starts() == 1 and screen.windows("Home, visit 1"))
    (first_profile,) = profiles.glob("navlab-seat-*")
    screen.xdotool("mousemove", "900", "400", "sleep", "1", "click", "1")
    eventually(lambda: screen.windows("A later page"))

    question_window = Client(ticket)
    question_window.send(answer="right")
    eventually(lambda: starts() == 2 and screen.windows("Home, visit 2"))
    time.sleep(3)  # A tab that is out of sight waits its turn.
    screen.xdotool("windowactivate", "--sync", screen.windows("Home, visit 2")[0], "key", "ctrl+w")
    eventually(lambda: not screen.windows("Home, visit|A later page|^Study"))
    eventually(lambda: screen.windows("Question 2 of 2"))  # It learns of the answer when it next asks.

    question_window.send(answer="right")
    question_window.send()
    eventually(lambda: not first_profile.exists() and screen.windows("Instructions") and screen.windows("^Study"))
    question_window.send()
    eventually(lambda: starts() == 3 and screen.windows("Home, visit 1"))
    seat.terminate()
    assert seat.wait() == 0 and not list(profiles.glob("navlab-seat-*"))


@pytest.mark.parametrize("name", ["chromium", "firefox-esr"])
def test_a_pdf_is_a_view_once_it_is_looked_at_and_a_pause_covers_it(serve, navlab, screen, tmp_path, name):
    def shows(colour):
        shown = ImageGrab.grab(xdisplay=screen.environment["DISPLAY"]).convert("RGB").getpixel((950, 600))
        return math.dist(shown, ImageColor.getrgb(colour)) < 20

    def check_cover(colour):
        eventually(lambda: shows(colour))
        pause(navlab)
        eventually(lambda: not shows(colour))
        resume(navlab)
        eventually(lambda: shows(colour))

    def logged():
        events = navlab.sql("SELECT url FROM studies_event WHERE kind IN ('start', 'link') ORDER BY at")
        return [url.removeprefix(site.url) for (url,) in events]

    file = io.BytesIO()
    Image.new("RGB", (600, 900), "blue").save(file, "PDF")
    pdf = reply(body=file.getvalue(), kind="application/pdf", X_Frame_Options="DENY")
    is_firefox = name == "firefox-esr"
    mark = "download" if is_firefox else "rel=noreferrer"
    home = page(body=f"<a href=/fees.pdf {mark} style='position: fixed; inset: 0; background: red'></a>")
    # Only Chromium takes the order to cover a page that forbids scripts.
    policy = "script-src 'none'" if is_firefox else "sandbox allow-popups allow-popups-to-escape-sandbox"
    pages = {"/": reply(body=home, Content_Security_Policy=policy), "/fees.pdf": pdf}
    site = serve(pages, https=True)
    navlab.environment |= {"NAVLAB_UPSTREAM_CA": trust_sites(tmp_path)}
    navlab.load(study_source({"a": site.url}))
    navlab.serve()
    url = navlab.json("preview", "study", "--site", "a", "--treatment", "site")["url"]
    navlab.environment |= screen.environment | {"TMPDIR": tempfile.mkdtemp(), "HOME": str(tmp_path)}
    seat = navlab.start("seat", url, "--browser", program(name))

    check_cover("red")
    screen.xdotool("mousemove", "950", "600", "click", "2")  # The link opens in a background tab.
    eventually(lambda: site.paths.count("/fees.pdf") == 2 and logged() == ["/"])
    screen.xdotool("key", "ctrl+Tab")
    check_cover("blue")
    eventually(lambda: logged() == ["/", "/fees.pdf"])
    if is_firefox:  # It would save the page that holds the PDF.
        screen.xdotool("key", "ctrl+w")
        eventually(lambda: shows("red"))
        screen.xdotool("click", "1")
        eventually(lambda: shows("blue"))
    seat.terminate()
    assert seat.wait() == 0
