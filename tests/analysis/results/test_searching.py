from analysis.results import searching


def test_the_use_of_search_is_as_planted(planted):
    use = searching.search_use(searching.use_by_person(planted)).set_index(["search", "treatment", "site"])
    assert use.loc["Web search", "web", "fast"][["n", "used", "share"]].tolist() == [8, 0.5, 0.25]


def test_the_sources_of_answers_are_as_planted(planted):
    sources = searching.answer_sources(searching.sources_by_person(planted)).set_index(["site", "source"])["share"]
    assert sources["fast"].to_dict() == {"The site": 0.75, "government": 0.25, "Elsewhere": 0}
