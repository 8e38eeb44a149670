"""A whole lab day in the console, from an empty installation to the payment sheet."""

import asyncio
import re

from playwright.sync_api import expect

from tests.support.sites import page

PAGES = {
    "/": page("/fees", "/contact", title="Home"),
    "/fees": page(title="Fees", body="<p>The fee is 10 euros.</p>"),
    "/contact": page(title="Contact us"),
}


def fill(window, button, **fields):
    for label, value in fields.items():
        window.get_by_label(label.replace("_", " "), exact=True).fill(value)
    window.get_by_role("button", name=button, exact=True).click()


def follow(window, *links):
    for link in links:
        window.get_by_role("link", name=link, exact=True).first.click()


def test_a_lab_day_in_the_console_alone(serve, navlab, browser, tmp_path, axe):
    site, console = serve(PAGES), browser()
    console.on("dialog", lambda dialog: dialog.accept())
    navlab.serve()
    console.goto(re.search(r"http\S+setup\S+", navlab.server.output())[0])
    fill(console, "Create the account", User_name="rita", Password="a long password", The_same_again="a long password")
    follow(console, "Accounts")
    fill(console, "Add", User_name="pat", Password="another password")

    follow(console, "Crawls", "New crawl")
    fill(console, "Start the crawl", Home_page=site.url, Name="ours", Seconds_between_requests="0")
    expect(console.get_by_text("complete", exact=True)).to_be_visible()
    with console.expect_download() as download:
        follow(console, "Pajek")
    assert download.value.path().read_text().startswith("*Vertices 3")

    follow(console, "Studies", "New study")
    console.get_by_label("A benchmark").check()
    fill(console, "Create", Name="ours")
    follow(console, "site")
    console.get_by_label("Crawl", exact=True).select_option("ours")
    fill(console, "Save", Home_page=site.url)
    follow(console, "q1")
    console.get_by_label("Search the crawl").fill("contact")
    console.get_by_role("button", name="Contact us").click()
    assert axe(console) == []
    fill(console, "Save")
    (tmp_path / "more.csv").write_text("Question;Choices;Answer;Pages\nWhat is the fee?;5|10;10;/fees\n")
    console.get_by_text("Import questions").click()
    console.get_by_label("Questions file").set_input_files(tmp_path / "more.csv")
    fill(console, "Show what will be imported")
    fill(console, "Import")
    for item in ("SEQ", "SUS", "comments"):
        fill(console, f"Remove {item}")
        fill(console, re.compile("^Remove the"))
    follow(console, "Edit the settings")
    console.get_by_label("Order of the questions").select_option("fixed")
    settings = {"Currency": "EUR", "For taking part": "7,50", "For each correct answer": "0.10"}
    fill(console, "Save", **settings | {"The lab's time zone": "asia/tokyo"})
    follow(console, "Preflight")
    fill(console, "Run the preflight")
    expect(console.get_by_text("No fault was found")).to_be_visible()
    fill(console, "Sign out")

    fill(console, "Sign in", Username="pat", Password="another password")
    follow(console, "How well people find things on our site")
    console.get_by_label("Start everyone together").check()
    fill(console, "Issue the codes", Lab_session="Monday", Number_of_codes="3")
    follow(console, "Code cards")
    codes = console.locator(".cards code").all_inner_texts()
    follow(console, "Back to the monitor")

    def sit(code, *buttons):
        seat = browser(navlab.url)
        seat.get_by_label("code").fill(code)
        for button in ("Continue", *buttons):
            seat.get_by_role("button", name=button).click()
        return seat

    first, second = (sit(code, "I agree", "Start") for code in codes[:2])
    expect(first.get_by_role("heading", name="Please wait")).to_be_visible()
    fill(console, "Start everyone (2 ready)")
    expect(first.get_by_text("Question 1 of 2")).to_be_visible()
    first.context.new_page().goto(f"{site.url}/contact")
    expect(console.get_by_role("row", name="P001").first).to_contain_text(
        re.compile(r"Question 1 of 2\s+29:\d\d\s+(–|Home)")
    )
    assert "Contact us" not in console.content()  # It is an answer page, and this is a proctor.
    assert axe(console) == []
    fill(console, "Pause the room")
    expect(second.get_by_role("heading", name="Paused")).to_be_visible()
    fill(console, "Resume the room")
    follow(console, "P002")
    fill(console, "Add time", Add_minutes="5")
    fill(console, "Move to another seat")
    expect(second.get_by_role("heading", name="This seat is closed")).to_be_visible()
    second = sit(codes[1])
    expect(second.locator("#allowed")).to_have_text("35:00")
    fill(console, "End now", **{"A note, or a reason": "Had to leave"})
    expect(console.get_by_role("row", name="Had to leave")).to_contain_text(re.compile(r"JST\s*pat\s*end"))
    expect(second.locator("#payment")).to_have_text("7.50 EUR")
    fill(first, "Submit answer")
    first.get_by_label("10").check()
    fill(first, "Submit answer")
    expect(first.locator("#payment")).to_have_text("7.70 EUR")

    follow(console, "Monday", "Payment sheet")
    console.get_by_role("row", name=codes[0]).get_by_role("button", name="Mark as paid").click()
    expect(console.locator("tfoot td.n")).to_have_text(["15.20", "7.70", "7.50"])


def test_a_survey_and_its_sortable_league_table(serve, navlab, browser):
    sites = [serve(lambda request, size=size: page(*(f"/{to or ''}" for to in range(size)))) for size in (9, 100, 20)]
    navlab("user", "add", "rita", input="a long password\n")
    console = browser()
    console.goto(navlab.serve() + "/console/surveys/")
    fill(console, "Sign in", Username="rita", Password="a long password")
    listed = {"Sites, one a line": "\n".join(site.host for site in sites)}
    fill(console, "Start the survey", Name="ours", Seconds_between_requests="0", **listed)
    expect(console.get_by_role("button", name="Resume what is unfinished")).to_be_visible(timeout=90_000)
    follow(console, "Open the league table")
    for order in (["9", "20", "100"], ["100", "20", "9"]):
        fill(console, re.compile("^Pages"))
        expect(console.locator("td:nth-child(3)")).to_have_text(order)


def test_a_crawl_is_watched_stopped_and_resumed(serve, navlab, browser):
    async def respond(request):
        await asyncio.sleep(pause)
        return page(*(f"/{number}" for number in range(300)))

    pause, site, console = 0.5, serve(respond), browser()
    navlab("user", "add", "rita", input="a long password\n")
    console.goto(navlab.serve() + "/console/new-crawl")
    fill(console, "Sign in", Username="rita", Password="a long password")
    fill(console, "Start the crawl", Home_page=site.url, Name="ours", Seconds_between_requests="0")
    expect(console.locator(".stats")).to_contain_text(re.compile(r"[1-9]\d* pages fetched"))
    fill(console, "Stop")
    expect(console.get_by_text("The crawl was stopped")).to_be_visible()
    pause = 0
    fill(console, "Resume")
    expect(console.locator(".stats")).to_contain_text("301 HTML pages")
    follow(console, "Structure")
    expect(
        console.get_by_text("Every page can reach every other").or_(console.get_by_text("leaves out 1 page"))
    ).to_be_visible()
    expect(console.locator("figure svg")).to_have_count(4)
