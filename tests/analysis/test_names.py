from analysis.names import SiteFacts, TreatmentFacts, question_title, site_titles, treatment_labels


def test_a_site_goes_by_its_title_its_own_name_or_its_name_in_words():
    pages = ["Welcome", "Bins | Lowmoor", "Roads | Lowmoor", "Schools | Lowmoor"]
    assert site_titles({"now": SiteFacts("", pages), "b": SiteFacts("The beta", [])}) == {
        "now": "Lowmoor",
        "b": "The beta",
    }
    twins = {"live": SiteFacts("", pages), "new_menu": SiteFacts("", pages)}
    assert site_titles(twins) == {"live": "Live", "new_menu": "New menu"}


def test_no_two_treatments_share_a_heading():
    plain = TreatmentFacts("", "site", True, False, False)
    arms = {"a": plain, "b": plain, "c": plain._replace(adds=True), "d": plain._replace(browse="web", title="A")}
    headings = [label.heading for label in treatment_labels(arms).values()]
    assert headings == ["A (a)", "B", "With added links", "A (d)"]


def test_a_word_with_vowel_signs_is_left_out_of_a_title_whole():
    assert question_title("", ["दिल्ली का कार्यालय", "मुंबई का कार्यालय"]) == "… का कार्यालय"
