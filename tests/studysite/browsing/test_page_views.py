"""Events to views, without a browser."""

from datetime import UTC, datetime, timedelta

from studysite.browsing.logged import LoggedEvent
from studysite.browsing.page_views import views_of

COVERED = {"blocked": "covered"}


def views(*steps, columns=("url", "how")):
    """Each step is a kind, a page and any other fields. They come five seconds apart, unless `after` says otherwise."""
    at = datetime(2026, 1, 1, tzinfo=UTC)
    events = []
    for kind, url, *more in steps:
        fields = {"tab": "one", "after": 5} | (more[0] if more else {})
        at += timedelta(seconds=fields.pop("after"))
        events.append(LoggedEvent(kind=kind, url=url, at=at, **fields))
    rows = [vars(view.event) | vars(view) for view in views_of(events)]
    return [tuple(row[column] for column in columns) for row in rows]


def test_a_link_that_waited_for_the_clock_is_still_a_link():
    steps = [("start", "/"), ("link", "/a", COVERED), ("reload", "/a", COVERED), ("reload", "/a"), ("reload", "/a")]
    assert views(*steps) == [("/", "start"), ("/a", "link"), ("/a", "reload")]


def test_pages_passed_under_the_cover_were_not_seen():
    walk = [("start", "/"), ("link", "/a"), ("link", "/b"), ("history", "/a", COVERED)]
    seen = [("/", "start"), ("/a", "link"), ("/b", "link")]
    assert views(*walk) == seen
    assert views(*walk, ("history", "/b", COVERED), ("uncover", "/b")) == seen
    assert views(*walk, ("history", "/", COVERED), ("uncover", "/")) == [*seen, ("/", "back")]


def test_a_tab_that_showed_nothing_has_no_number():
    unseen = ("typed", "/a", COVERED | {"tab": "two", "opens_tab": True})
    steps = [("start", "/"), unseen, ("link", "/b", {"tab": "three", "opens_tab": True})]
    assert views(*steps, columns=("url", "tab")) == [("/", 1), ("/b", 2)]


def test_a_late_title_reaches_only_its_own_page():
    steps = [("route", "/a", {"title": "Home"}), ("title", "/a", {"title": "A"}), ("title", "/b", {"title": "B"})]
    assert views(*steps, columns=("url", "title")) == [("/a", "A")]


def test_a_page_that_moves_on_by_itself_at_once_is_no_view():
    assert views(("start", "/"), ("settle", "/#/home", {"after": 0.2})) == [("/#/home", "start")]
    assert views(("start", "/"), ("settle", "/next")) == [("/", "start"), ("/next", "route")]


def test_routes_that_differ_only_in_a_masked_value_are_two_views():
    steps = [("route", "/?pin=***", {"digest": digest}) for digest in "aab"]
    assert views(*steps, columns=("digest",)) == [("a",), ("b",)]


def test_a_late_fault_marks_its_view_and_adds_none():
    fault = {"tab": "", "fault": "delayed"}
    marked = [("/", ""), ("/a", "delayed"), ("/b", "")]
    for steps in (
        [("link", "/a"), ("fault", "/a", fault), ("link", "/b")],
        [("link", "/a"), ("link", "/b"), ("fault", "/a", fault)],
        [("fault", "/a", fault), ("link", "/a", {"after": 0.1}), ("link", "/b")],
        [("next_fault", "", fault), ("link", "/a"), ("link", "/b")],
    ):
        assert views(("start", "/"), *steps, columns=("url", "fault")) == marked


def hows(*steps):
    return [how for _, how in views(*steps)]


def test_a_move_through_history_gets_its_direction():
    walk = [("start", "/"), ("link", "/a"), ("route", "/b"), ("within", "/a"), ("history", "/"), ("history", "/a")]
    assert hows(*walk) == ["start", "link", "route", "back", "back", "forward"]


def test_a_link_discards_the_history_ahead():
    walk = [("start", "/"), ("link", "/a"), ("history", "/"), ("link", "/b"), ("history", "/"), ("history", "/a")]
    assert hows(*walk)[-1] == "back"


def test_keys_of_entries_tell_two_visits_to_one_address_apart():
    walk = [("start", "/", {"entry": "1"}), ("link", "/a", {"entry": "2"}), ("link", "/", {"entry": "3"})]
    walk.append(("history", "/a", {"entry": "2"}))
    assert hows(*walk, ("history", "/", {"entry": "1"}))[-1] == "back"
    assert hows(*walk, ("history", "/", {"entry": "3"}))[-1] == "forward"


def test_an_arrival_without_a_referrer_is_a_link_only_after_a_click():
    assert hows(("start", "/"), ("click", "/"), ("typed", "/a")) == ["start", "link"]
    assert hows(("start", "/"), ("leave", "/"), ("typed", "/a")) == ["start", "typed"]


def test_a_page_that_redirects_at_once_is_replaced_unless_it_was_clicked_on():
    arrival = ("redirect", "/b", {"after": 0.5})
    assert views(("typed", "/a"), arrival) == [("/b", "typed")]
    assert views(("typed", "/a"), ("click", "/a", {"after": 0.5}), arrival) == [("/a", "typed"), ("/b", "link")]


def test_a_new_tab_comes_from_its_referrer_and_each_tab_from_its_own_last_page():
    opened = ("link", "/b", {"tab": "two", "opens_tab": True, "referrer": "/"})
    steps = [("start", "/"), ("link", "/a"), opened, ("link", "/c")]
    assert views(*steps, columns=("tab", "source")) == [(1, ""), (1, "/"), (2, "/"), (1, "/a")]


def test_another_origin_in_the_same_tab_is_no_new_tab():
    assert views(("start", "/"), ("link", "/a", {"tab": "other origin"}), columns=("tab",)) == [(1,), (1,)]


def test_words_typed_into_a_box_are_one_search_until_they_are_other_words():
    steps = [("lookup", "/", {"search": "site", "query": query}) for query in ("bi", "bins", "tax")]
    assert views(*steps, columns=("how", "query")) == [("search", "bins"), ("search", "tax")]


def test_a_page_of_results_stands_for_the_words_that_led_to_it():
    search = {"search": "site", "query": "bins"}
    steps = [("start", "/"), ("lookup", "/", search), ("link", "/find", search)]
    assert views(*steps) == [("/", "start"), ("/find", "search")]


def test_added_links_are_no_views():
    assert views(("start", "/"), ("offered", "/", {"target": "/a"}), ("taken", "/", {"target": "/a"})) == [
        ("/", "start")
    ]
