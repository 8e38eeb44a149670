"""Related pages. The users are trials, and a trial's favourites are the pages that it dwelt on or cited."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from analysis.columns import ANSWERED, TRIAL
from analysis.dataset import Dataset
from analysis.graph import SiteGraph
from analysis.recommend import algorithms
from analysis.recommend.algorithms import Matrix, Scorer
from analysis.recommend.favourites import as_matrix, content_matrix
from analysis.scent.terms import WORD
from crawler.errors import UserError

DWELL_SECONDS = 10
MAX_PAGES = 400
_KEPT_FOR_A_PAGE = 5
_KEPT_FOR_ALL_PAGES = 20
_MIN_SCORE = 1e-6
_IMPERSONAL = ("POP", "RTS")
# Each takes a matrix of trials and the pages that they liked, and one of pages and the words of their titles.
RECOMMENDERS: dict[str, Callable[[Matrix, Matrix], Scorer]] = {
    "II": lambda liked, words: algorithms.item_item(liked),
    "UU": lambda liked, words: algorithms.user_user(liked),
    "EASE": lambda liked, words: algorithms.ease(liked, penalty=10),
    "CB": lambda liked, words: algorithms.content_based(words),
    "POP": lambda liked, words: algorithms.popular(liked),
    "RTS": lambda liked, words: algorithms.random_top_seller(liked),
}


def favourites(data: Dataset, site: str, trials: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each `trial` among these on one site, and each crawled `page` that it dwelt on or cited.

    The answer key plays no part.
    """
    views = data.views
    is_plain_view = (views["blocked"] == "") & (views["fault"] == "") & (views["search"] == "")
    dwelt = views[is_plain_view & (views["seconds"] >= DWELL_SECONDS)]
    answered = data.trials[data.trials["outcome"].isin(ANSWERED)]
    cited = answered.rename(columns={"evidence_page": "page"})
    columns = ["participant", "question", "page"]
    liked = pd.concat([dwelt[columns], cited[columns]])

    liked = liked.merge(trials[TRIAL], on=TRIAL)
    liked = liked[liked["page"].isin(data.graphs[site].numbers)]
    liked = liked.assign(trial=liked["participant"] + " " + liked["question"])
    return liked[["trial", "page"]].drop_duplicates()


def related_pages(data: Dataset, site: str, trials: pd.DataFrame, recommender: str) -> pd.DataFrame:
    """Return what one of RECOMMENDERS suggests to someone who has seen one page, as `source`, `target` and `weight`.

    It learns from these trials on one site. The source is empty where the recommender ignores what was seen.
    """
    liked = favourites(data, site, trials)
    graph = data.graphs[site]
    pages = liked["page"].value_counts(sort=True).index[:MAX_PAGES]
    if len(pages) < 2:
        raise UserError(f"Nobody dwelt on enough pages of {site} for a recommender to learn from.")
    train = as_matrix(liked.values, pd.Index(liked["trial"].unique()), pages)
    score = RECOMMENDERS[recommender](train, _title_words(graph, pages))

    if recommender in _IMPERSONAL:
        sources = [""]
        known = np.zeros((1, len(pages)), np.float32)
        kept = _KEPT_FOR_ALL_PAGES
    else:
        sources = list(pages)
        known = np.eye(len(pages), dtype=np.float32)
        kept = _KEPT_FOR_A_PAGE
    new_users = np.full(len(known), -1)
    scores = np.where(known, 0, score(Matrix(known), new_users))
    rows = []
    for source, weights in zip(sources, scores, strict=True):
        for column in np.argsort(-weights, kind="stable")[:kept]:
            if weights[column] > _MIN_SCORE:
                rows.append((source, pages[column], float(weights[column])))
    return pd.DataFrame(rows, columns=["source", "target", "weight"])


def _title_words(graph: SiteGraph, pages: pd.Index) -> Matrix:
    titles = graph.titles or graph.labels
    pairs = []
    for page in pages:
        title = titles[graph.numbers[page]].casefold()
        pairs += [(page, word) for word in WORD.findall(title)]
    return content_matrix(pairs, pages)
