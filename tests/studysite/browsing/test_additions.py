from studysite.browsing.additions import Addition, Additions
from studysite.design.sites import Site
from studysite.design.treatments import AddedLink

HOME = "https://a.org/"
LINKS = [
    AddedLink(site="a", source="/", target="/tax", text="Tax", weight=2),
    AddedLink(site="a", source="/bins", target="/tax", text="Tax", weight=2),
    AddedLink(site="a", source="/bins", target="/jobs", text="Jobs", weight=3),
    AddedLink(site="a", target="/help", text="Help"),
    AddedLink(site="a", target="/find", text="Search"),
]


def additions(is_panel=False):
    return Additions(Site(home=HOME), LINKS, is_panel, is_allowed=lambda url: url != f"{HOME}find")


def texts(links):
    return [link.text for link in links]


def test_a_page_gets_its_own_links_and_those_for_every_page_but_none_that_is_refused():
    assert additions().on(f"{HOME}index.html") == [Addition(f"{HOME}tax", "Tax"), Addition(f"{HOME}help", "Help")]


def test_no_link_is_added_to_its_own_target_or_to_another_site():
    assert additions().on(f"{HOME}help") == []
    assert additions().on("https://b.example/") == []


def test_only_a_panel_adds_up_the_pages_seen_and_leaves_them_out():
    seen = [HOME, f"{HOME}help"]
    assert texts(additions().on(f"{HOME}bins", seen)) == ["Jobs", "Tax", "Help"]
    assert texts(additions(is_panel=True).on(f"{HOME}bins", seen)) == ["Tax", "Jobs"]


def test_every_fixed_link_is_shown_since_shortest_paths_count_them_all():
    links = [AddedLink(site="a", target=f"/{number}", text=str(number)) for number in range(12)]
    assert len(Additions(Site(home=HOME), links, False, is_allowed=lambda url: True).on(HOME)) == 12
