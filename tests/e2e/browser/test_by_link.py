"""Taking part by a link, in a real browser. The tests share one server, and each has a study of its own."""

import re
from decimal import Decimal
from itertools import count
from types import SimpleNamespace

import pytest
from django.utils import translation
from playwright.sync_api import expect

from tests.e2e.browser.framed import PHONE
from tests.support.commands import Navlab, eventually
from tests.support.panels import Prolific, Sona
from tests.support.remote import take_place
from tests.support.sites import Site
from tests.support.studies import study_source

SCREENING = [{"id": "resident", "text": "Do you live here?", "choices": ["No", "Yes"], "admit": "Yes"}]
SOFA = "You have an old sofa that is too big for the bin, and no car. Find the page on which you book its collection."
TITLES = {"/": "Home", "/waste": "Waste", "/waste/bulky": "Bulky items", "/parking": "Parking"}
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""
_numbers = count()


def council(request):
    links = "".join(f"<li style='margin: 1em'><a href='{path}'>{title}</a>" for path, title in TITLES.items())
    title = TITLES.get(request.path)
    head = f"<meta name=viewport content='width=device-width'><title>{title}</title>"
    return title and f"<!doctype html><html lang=en>{head}<main><h1>{title}</h1><ul>{links}</ul></main>"


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("links")
    with Navlab(folder / "home", folder) as navlab, Site(council) as site:
        navlab.serve()
        yield SimpleNamespace(navlab=navlab, site=site)


@pytest.fixture
def study(served):
    """Loads a study of the council's site, and makes a link with two places."""

    def make(questions=None, treatments=("site",), **design):
        name = f"study{next(_numbers)}"
        asked = [find("sofa", SOFA), choose("fee")] if questions is None else questions
        served.navlab.load(study_source({"a": f"{served.site.url}/"}, treatments, asked, name=name, **design))
        link = served.navlab.json("link", name, "--name", "open", "--places", 2, "--confirm", served.site.host)

        def rows(columns, table="participant"):
            query = f"""SELECT {columns} FROM studies_participant participant
                JOIN studies_study study ON study.id = participant.study_id AND study.name = ?"""
            if table == "trial":
                query += """ JOIN studies_block block ON block.participant_id = participant.id
                    JOIN studies_trial trial ON trial.block_id = block.id"""
            return served.navlab.sql(f"{query} ORDER BY {table}.id", name)

        return SimpleNamespace(name=name, url=link["url"], panel_url=link["panel_url"], rows=rows)

    return make


def find(name, text="Find bulky items."):
    return {"id": name, "text": text, "kind": "page", "answers": {"a": {"pages": ["/waste/bulky"]}}}


def choose(name):
    return {"id": name, "text": "What is the fee?", "choices": ["£20", "£40"], "answers": {"a": {"correct": "£40"}}}


def button(page, name):
    return page.get_by_role("button", name=translation.gettext(name), exact=True)


def expect_site(page, title):
    expect(page.frame_locator("#site iframe").locator("h1")).to_have_text(title)


def follow(page, title):
    page.frame_locator("#site iframe").get_by_role("link", name=title).click()
    expect_site(page, title)


def go_back_past_the_start(page):
    """Press Back on the site's first page, and wait until the study has undone that."""
    page.evaluate("""() => new Promise((resolve) => {
        addEventListener("popstate", ({state}) => state.navlab === "site" && resolve());
        history.back();
    })""")


def seconds_shown(page):
    minutes, seconds = page.inner_text("#clock").split(":")
    return 60 * int(minutes) + int(seconds)


@pytest.mark.parametrize(("language", "width"), [("en", 390), ("de", 320)])
def test_a_whole_study_on_a_phone(study, browser, axe, language, width):
    made = study(language=language, screening=SCREENING, questionnaire=[{"use": "seq"}, {"use": "umux_lite"}])
    page = browser(**PHONE | {"viewport": {"width": width, "height": 664}})

    def press(name):
        """Check the page on which this button appears, and tap it."""
        expect(button(page, name)).to_be_visible()
        assert axe(page) == []
        assert page.evaluate("[document.documentElement.lang, document.documentElement.scrollWidth]") == [
            language,
            width,
        ]
        button(page, name).tap()

    def rate(step):
        page.wait_for_selector(f"body[data-step^={step}]")
        for group in page.locator("fieldset").all():
            group.get_by_role("radio").last.check()
        press("Continue")

    with translation.override(language):
        page.goto(made.url)
        page.get_by_label("Yes").check()
        for name in ("Continue", "I agree to take part", "Start"):
            press(name)
        expect(page.locator("#question")).to_have_text(SOFA)
        # The question, and with it the clock, waited for the site.
        assert page.frame_locator("#site iframe").locator("h1").all_inner_texts() == ["Home"]
        follow(page, "Waste")
        follow(page, "Bulky items")
        expect(page.locator("#fold")).to_have_attribute("aria-expanded", "false")
        assert page.locator("#page").bounding_box()["height"] < 664 / 4
        expect(button(page, "I found it here")).to_be_in_viewport(ratio=1)
        press("I found it here")
        rate("ease")
        page.get_by_label("£40").check()
        press("Submit answer")
        rate("ease")
        rate("after")
        expect(page.get_by_text(translation.gettext("Everything is saved, and you have finished."))).to_be_visible()
    assert axe(page) == []
    assert made.rows("outcome, ease", "trial") == [("correct", 7), ("correct", 7)]
    assert made.rows("status, device, window_width, window_height") == [("finished", "phone", width, 664)]


def test_by_keyboard_alone(study, browser, axe):
    made = study()
    page = browser(viewport={"width": 1400, "height": 800})

    def tab_to(target):
        expect(target).to_be_attached()
        for _ in range(20):
            if target.evaluate("(node) => document.hasFocus() && node === document.activeElement"):
                expect(target).to_be_in_viewport()
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    def reach(target, key="Enter"):
        tab_to(target)
        page.keyboard.press(key)

    page.goto(made.url)
    reach(button(page, "I agree to take part"))
    reach(button(page, "Start"))
    expect(page.locator("#question")).to_be_focused()
    tab_to(page.frame_locator("#site iframe").get_by_role("link", name="Bulky items"))
    # Chromium never tells its driver of a key that is released just as a frame's page is replaced.
    page.keyboard.down("Enter")
    expect_site(page, "Bulky items")
    page.keyboard.up("Enter")
    assert axe(page) == []
    reach(button(page, "Back to the question"))
    reach(button(page, "I found it here"))
    reach(page.get_by_label("£20"), "ArrowDown")
    reach(button(page, "Submit answer"))
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    assert made.rows("outcome", "trial") == [("correct",), ("correct",)]


def test_every_interruption_leads_back_to_the_same_place(served, study, browser):
    made = study()
    page = browser(**PHONE)
    context = page.context
    take_place(page, made.url)
    follow(page, "Waste")
    page.evaluate("history.back()")
    expect_site(page, "Home")
    go_back_past_the_start(page)
    follow(page, "Parking")
    page.reload()
    expect_site(page, "Parking")

    follow(page, "Bulky items")
    other = context.new_page()
    page.close(run_before_unload=True)
    other.wait_for_timeout(1500)  # The time for which the tab stays closed.
    page = other
    page.goto(made.url)
    expect_site(page, "Bulky items")
    button(page, "I found it here").tap()

    page.get_by_label("£40").check()
    served.navlab.kill(served.navlab.server)
    button(page, "Submit answer").tap()
    expect(page.locator("#offline")).to_be_visible()
    expect(page.get_by_label("£40")).to_be_checked()
    assert made.rows("status") == [("running",)]
    served.navlab.serve()
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    assert made.rows("outcome, hidden_seconds >= 1", "trial") == [("correct", True), ("correct", None)]
    page.goto(made.url)
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    assert made.rows("status") == [("finished",)]


def test_a_phone_that_sleeps_and_loses_its_connection(study, browser):
    made = study([choose("fee") | {"time_limit": "10m"}, find("sofa")], time_limit="20m")
    page = browser(**PHONE)
    take_place(page, made.url)
    follow(page, "Waste")
    session = page.context.new_cdp_session(page)
    page.evaluate(SET_HIDDEN, True)
    page.context.set_offline(True)
    before = seconds_shown(page)
    session.send("Page.setWebLifecycleState", {"state": "frozen"})
    page.wait_for_timeout(3000)  # The time for which no timer runs.
    session.send("Page.setWebLifecycleState", {"state": "active"})
    page.evaluate(SET_HIDDEN, False)
    expect(page.locator("#offline")).to_be_visible()
    eventually(lambda: seconds_shown(page) >= before + 3, 2)

    page.frame_locator("#site iframe").get_by_role("link", name="Parking").click()
    page.context.set_offline(False)
    expect(page.locator("#offline")).to_be_hidden()
    expect(page.frame_locator("#site iframe").locator("h1")).to_have_text(re.compile("Waste|Parking"))
    button(page, "Answer").tap()
    page.get_by_label("£40").check()
    button(page, "Submit answer").tap()
    expect(page.locator("#question")).to_have_text("Find bulky items.")
    hidden, seconds = made.rows("hidden_seconds, seconds", "trial")[0]
    assert 3 <= hidden < seconds


def test_a_browser_without_workers_is_told_before_consent_and_takes_no_place(study, browser, axe):
    made = study()
    page = browser(**PHONE)
    page.add_init_script("delete Navigator.prototype.serviceWorker")  # As in many apps' browsers on an iPhone.
    page.goto(made.url)
    expect(page.get_by_role("heading")).to_have_text("Please use another browser")
    assert axe(page) == [] and page.input_value("#address") == made.url
    assert made.rows("status") == []
    take_place(page.context.new_page(), made.url)


def test_each_block_and_question_starts_clean(served, study, browser):
    questions = [find(f"q{number}") for number in range(4)]
    made = study(questions, ("site", "links"), within=["treatment"], start="home", questionnaire=[{"use": "seq"}])
    page = browser()
    take_place(page, made.url)
    visit = """() => {
        const found = [document.cookie, localStorage.been ?? "", sessionStorage.been ?? ""];
        document.cookie = "been=yes; path=/";
        localStorage.been = sessionStorage.been = "yes";
        return found;
    }"""
    hosts = []
    for position in range(4):
        if position == 2:
            page.wait_for_selector("body[data-step^=block]")
            button(page, "Continue").click()
            button(page, "Start").click()
        page.wait_for_selector(f"body[data-step=question-{position + 1}]")
        expect_site(page, "Home")
        # Back must not lead to the last question's answer.
        go_back_past_the_start(page)
        follow(page, "Parking")
        site = page.frame_locator("#site iframe").locator("h1")
        assert site.evaluate(visit) == (["been=yes", "yes", "yes"] if position % 2 else ["", "", ""])
        hosts.append(site.evaluate("location.host"))
        follow(page, "Bulky items")
        button(page, "I found it here").click()
        page.wait_for_selector("body[data-step^=ease]")
        if position == 0:
            page.reload()
        page.get_by_role("radio").last.check()
        button(page, "Continue").click()
    expect(page.get_by_text("Everything is saved")).to_be_visible()
    assert hosts[0] == hosts[1] != hosts[2] == hosts[3]
    data = served.navlab.export(made.name)
    assert list(data.trials["outcome"]) == ["correct"] * 4 and set(data.blocks["treatment"]) == {"site", "links"}
    paths = data.views["url"].str.removeprefix(served.site.url).groupby(data.views["trial"]).agg(list)
    assert list(paths) == [["/", "/parking", "/waste/bulky"]] * 4


def come_from(page, panel, participant):
    page.goto(f"{panel.url}/open?participant={participant}")
    page.get_by_role("link", name="Open study").click()


def go_back(page, title):
    page.click("#way-back")
    expect(page).to_have_title(title)


def test_from_prolific_and_back_with_each_code(served, study, serve, browser):
    codes = {
        ending: f"C{ending[:3].upper()}1" for ending in ("completion", "screened_out", "no_consent", "wrong_device")
    }
    prolific = Prolific({code: ending for ending, code in codes.items()})
    panel = serve(prolific)
    recruitment = {f"{ending}_code": code for ending, code in codes.items()}
    recruitment |= {"platform": "prolific", "return_url": f"{panel.url}/submissions/complete?cc={{code}}"}
    made = study([choose("one"), choose("two")], recruitment=recruitment, screening=SCREENING, devices="phones")
    prolific.study_url = made.panel_url + "&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    ids = {ending: f"5a9d64f5f6dfdd0001eaa73{number}" for number, ending in enumerate(codes)}
    computer = browser()
    come_from(computer, panel, ids["wrong_device"])
    go_back(computer, "Submitted")

    phone = browser(**PHONE)
    for ending, reply in (("screened_out", "No"), ("no_consent", "Yes"), ("completion", "Yes")):
        come_from(phone, panel, ids[ending])
        phone.get_by_label(reply).check()
        button(phone, "Continue").tap()
        if ending == "no_consent":
            button(phone, "I do not agree").tap()
        if ending != "completion":
            go_back(phone, "Submitted")
    for name in ("I agree to take part", "Start", "Skip"):
        button(phone, name).tap()
    phone.wait_for_selector("body[data-step=question-2]")

    second_phone = browser(**PHONE)
    come_from(second_phone, panel, ids["completion"])
    second_phone.get_by_label("£40").check()
    button(second_phone, "Submit answer").tap()
    go_back(second_phone, "Submitted")
    assert prolific.submissions == {participant: ending for ending, participant in ids.items()}
    listed = served.navlab("link", made.name, "--name", "open", "--bonuses")
    assert prolific.bonuses(listed) == {ids["completion"]: Decimal("0.10")}
    assert [asked for asked in served.site.asked if "5a9d64f5" in str(asked)] == []


def test_sona_grants_credit_on_completion(study, serve, browser):
    sona = Sona()
    panel = serve(sona)
    made = study([choose("fee")], recruitment={"platform": "sona", "completion_url": panel.url + sona.COMPLETION_PATH})
    sona.study_url = made.panel_url
    page = browser()
    come_from(page, panel, "12")
    button(page, "I do not agree").click()
    expect(page.get_by_text("You have chosen not to take part")).to_be_visible()
    expect(page.locator("#way-back")).to_have_count(0)
    come_from(page, panel, "1234567")
    for name in ("I agree to take part", "Start", "Skip"):
        button(page, name).click()
    go_back(page, "Credit granted")
    assert sona.has_credit == {"12": False, "1234567": True}


def test_the_tutorial_leads_from_an_address_to_a_link_without_leaving_the_console(navlab, served, browser, axe):
    navlab.serve()  # Only a new installation asks what its user wants to learn.
    page = browser()

    def choose_link(name):
        page.get_by_role("link", name=name, exact=True).first.click()

    page.goto(re.search(r"\S+/console/setup\S+", navlab.server.output())[0])
    page.locator("main input[type=text]").fill("rita")
    for box in page.locator("[type=password]").all():
        box.fill("a long enough password")
    button(page, "Create the account").click()
    choose_link("Crawl the site")
    expect(page.get_by_label("Trap budgets")).to_be_hidden()
    page.get_by_label("Home page").fill(served.site.url)
    page.get_by_label("Seconds between requests").fill("0")
    button(page, "Start the crawl").click()

    choose_link("Design a study of this site")
    page.fill("[name=name]", "The tutorial")
    button(page, "Create").click()
    choose_link("q1")
    expect(page.get_by_label("Correct answer")).to_be_hidden()
    page.get_by_label("Answer pages").fill("/parking")
    assert axe(page) == []
    button(page, "Save, and add another").click()
    expect(page.get_by_label("Id", exact=True)).to_have_value("q2")
    page.get_by_label("Question", exact=True).fill("Find the home page.")
    page.get_by_label("Answer pages").fill("/")
    button(page, "Save").click()
    expect(page.get_by_text("This design can be used.")).to_be_visible()

    choose_link("Overview")
    overview = page.url
    button(page, "Take the study yourself").click()
    for name in ("I agree to take part", "Start"):
        button(page, name).click()
    follow(page, "Parking")

    page.goto(overview)
    choose_link("Links")
    page.fill("[name=name]", "Newsletter")
    page.fill("[name=places]", "40")
    assert axe(page) == []
    button(page, "Make the link").click()
    take_place(page.context.new_page(), page.input_value("#address"))
    expect(page.locator("#funnel")).to_contain_text(re.compile(r"Answering now\s+1"))
    assert axe(page) == []
