import openpyxl
from playwright.sync_api import expect

from tests.support.remote import take_place
from tests.support.trees import TREE_STUDY

PHONE = {"viewport": {"width": 320, "height": 600}, "has_touch": True, "is_mobile": True}
WITHIN = TREE_STUDY.replace("time_limit: 10m", "time_limit: 10m\nwithin: [site]")
WAYS = {"today": ["Services", "Chargeable"], "proposal": ["Parking"]}
SHADED_BUTTONS = """[...document.querySelectorAll("button")]
    .filter((button) => getComputedStyle(button).filter !== "none")
    .map((button) => button.textContent)"""


def expect_at(page, label):
    expect(page.locator("#tree-here")).to_contain_text(label)


def test_a_tree_test_by_link_on_a_phone_and_in_the_lab_by_keyboard(navlab, browser, axe):
    navlab.load(WITHIN)
    navlab.serve()

    phone = browser(**PHONE)
    take_place(phone, navlab.json("link", "menus", "--name", "panel")["url"])
    for block in (1, 2):
        expect_at(phone, "Top of the menu")
        site = "today" if phone.get_by_role("button", name="Council").count() else "proposal"
        expect(phone.get_by_role("button", name="I would find it here")).to_have_count(0)
        for label in [*WAYS[site], "Permits"]:
            phone.get_by_role("button", name=label).tap()
            expect_at(phone, label)
            assert phone.evaluate(SHADED_BUTTONS) == []
        phone.reload()
        expect_at(phone, "Permits")
        if site == "today":
            for label in ("Chargeable", "Services"):
                phone.evaluate("history.back()")
                expect_at(phone, label)
                phone.wait_for_function("() => history.state")
            for label in ("Chargeable", "Permits"):
                phone.get_by_role("button", name=label).tap()
                expect_at(phone, label)
        assert axe(phone) == [] and phone.evaluate("document.documentElement.scrollWidth") <= 320
        phone.get_by_role("button", name="I would find it here").tap()
        if block == 1:
            phone.get_by_role("button", name="Continue").tap()
            phone.get_by_role("button", name="Start").tap()
    expect(phone.get_by_role("heading", name="Thank you")).to_be_visible()

    lab = browser()
    lab.goto(navlab.url)
    lab.get_by_label("code").fill(navlab.codes("menus")[0])
    for button in ("Continue", "I agree"):
        lab.get_by_role("button", name=button).click()
    expect(lab.get_by_role("heading", name="Instructions")).to_be_visible()
    lab.get_by_role("button", name="Start").click()
    expect_at(lab, "Top of the menu")
    first = lab.locator(".level button").first.inner_text()
    lab.locator(".level button").first.focus()
    lab.keyboard.press("Enter")
    expect_at(lab, first)
    expect(lab.locator("#tree-here")).to_be_focused()
    lab.keyboard.press("Shift+Tab")
    lab.keyboard.press("Enter")
    expect_at(lab, "Top of the menu")
    # The second click lands on the next level, and must not count.
    lab.locator(".level button").first.dblclick(delay=120)
    expect_at(lab, first)
    lab.get_by_role("button", name="Skip").click()
    expect(lab.locator(".tree")).to_have_count(0)

    navlab("export", "menus", "-o", "out")
    rows = (navlab.folder / "out/tree_tests.csv").read_text().splitlines()[1:]
    assert sum("direct success" in row for row in rows) == 1 and sum("direct failure" in row for row in rows) == 1
    assert sum("indirect" in row for row in rows) == 2
    assert any("indirect skip" in row and f",{first} < (top) > {first}," in row for row in rows)


def test_a_researcher_imports_a_spreadsheet_moves_a_branch_picks_an_answer_and_sees_the_forecast(
    navlab, browser, axe, tmp_path
):
    navlab.load(TREE_STUDY)
    navlab("user", "add", "ada", input="a long password\n")
    page = browser()
    page.goto(f"{navlab.serve()}/console/studies/menus/design/")
    page.get_by_label("name").fill("ada")
    page.get_by_label("Password").fill("a long password")
    page.keyboard.press("Enter")
    page.wait_for_url("**/design/")
    page.get_by_role("link", name="proposal").click()

    book = openpyxl.Workbook()
    rows = [["Our new menu"], [], ["Level 1", "Level 2", "Notes"], ["Parking", "Permits", "new"], [None, 2027]]
    for row in [*rows, ["Bins and recycling", "Bulky items"]]:
        book.active.append([None, *row])
    book.save(tmp_path / "menu.xlsx")
    page.get_by_label("A file").set_input_files(tmp_path / "menu.xlsx")
    page.get_by_role("button", name="Put it in the editor").click()
    outline = page.locator("[data-outline]")
    expect(outline).to_have_value("Parking\n  Permits\n  2027\nBins and recycling\n  Bulky items\n")
    outline.press("Control+Home")
    page.get_by_role("button", name="Move down").click()
    expect(outline).to_have_value("Bins and recycling\n  Bulky items\nParking\n  Permits\n  2027\n")
    assert axe(page) == []
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The tree has 5 items.")).to_be_visible()

    page.get_by_role("link", name="permit").click()
    page.get_by_role("checkbox", name="2027").check()
    assert axe(page) == []
    page.get_by_role("button", name="Save", exact=True).click()
    page.get_by_role("link", name="Forecast").click()
    expect(page.locator(".forecast .right", has_text="2027")).to_be_visible()
    assert axe(page) == []
    page.set_viewport_size(PHONE["viewport"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
