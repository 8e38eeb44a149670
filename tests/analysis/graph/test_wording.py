from analysis.graph.wording import figure_text, plain_words


def test_rounding_keeps_the_sentences_and_figures_true():
    figures = {"pages": 1000, "links": 9000, "average_distance": 2, "diameter": 5, "bow_tie": {"lscc": 1000}}
    sentences = plain_words(figures | {"home_reachability": [0.001, 0.1, 0.5, 0.997, 1]})
    assert sentences[0].startswith("99.7% of the 1,000 pages are within 3 clicks")
    assert figure_text("reachable_pairs", 0.9996) == "99.96%"
    assert [figure_text("stratum", value) for value in (0, 1e-5, 0.9999, 1)] == ["0.000", "< 0.001", "> 0.999", "1.000"]


def test_the_most_clicks_are_not_claimed_for_pages_that_no_path_joins():
    figures = {"pages": 4, "links": 2, "average_distance": 1, "diameter": 1, "bow_tie": {"lscc": 2}}
    sentences = plain_words(figures | {"home_reachability": [0.25, 0.5]})
    assert sentences[1].startswith("Where links allow it, going from one page to another takes 1.0 clicks")
    assert plain_words(figures | {"home_reachability": [0.25]})[0] == "The home page leads to none of the other pages."
