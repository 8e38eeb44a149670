from types import SimpleNamespace

import pandas as pd

from analysis.recommend.pages import _title_words


def test_titles_that_share_only_letters_share_no_words():
    graph = SimpleNamespace(titles=["पानी बिल", "पुनः बाल", "पानी"], labels=[], numbers={"/a": 0, "/b": 1, "/c": 2})
    words = _title_words(graph, pd.Index(graph.numbers))
    assert (words @ words.T).toarray()[0].tolist() == [2, 0, 1]
