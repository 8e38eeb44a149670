"""How well links can be predicted, on links that the features never saw."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from analysis.graph import SiteGraph, load_graph
from analysis.graph.matching import shared_numbers
from analysis.graph.sitegraph import adjacency
from analysis.links import ranking
from analysis.links.features import INDIRECT_FEATURES
from analysis.links.ranking import Examples, LinkSplit, Scores
from analysis.stats.logistic import auc
from crawler.errors import UserError

NON_LINKS = 20  # for each link in the test
_MIN_LINKS = 10


class _Splits(NamedTuple):
    training: LinkSplit
    test: LinkSplit


def evaluate_prediction(*sources: Any, seed: int = 0) -> pd.DataFrame:
    """Return the AUC and the precision at k of each method, given one to three of what `structure` takes.

    With one, a tenth of its links is hidden for the test. With more, which go earliest first, the test is on the links
    that the last one added. Training is on the links that the second of three added, or else on a tenth hidden from
    what the test sees. Only content links count, where they are known: menus would be predicted for nothing.
    """
    if not 1 <= len(sources) <= 3:
        raise UserError("Link prediction is tested on one crawl, or on two or three from different times.")
    rng = np.random.default_rng(seed)
    splits = _splits([load_graph(source) for source in sources], rng)
    fewest = min(splits.training.new.nnz, splits.test.new.nnz)
    if fewest < _MIN_LINKS:
        raise UserError(f"There are only {fewest} links to predict or to learn from, and {_MIN_LINKS} are needed.")
    training = ranking.examples(splits.training, NON_LINKS, rng)
    test = ranking.examples(splits.test, NON_LINKS, rng)
    if training.is_link.all() or test.is_link.all():
        raise UserError("Every page links to every other, so there is nothing to predict.")

    links = int(test.is_link.sum())
    rows = []
    for method, scores in _scores_by_method(training, test.features).items():
        area = auc(scores[test.is_link], scores[~test.is_link])
        precision = ranking.precision_at(scores, test.is_link, links)
        rows.append({"method": method, "auc": area, "k": links, "precision_at_k": precision})
    return pd.DataFrame(rows)


def _splits(graphs: list[SiteGraph], rng: np.random.Generator) -> _Splits:
    if len(graphs) == 3:
        return _Splits(training=_growth(graphs[0], graphs[1]), test=_growth(graphs[1], graphs[2]))
    if len(graphs) == 2:
        test = _growth(graphs[0], graphs[1])
        return _Splits(training=ranking.hide(test.seen, rng), test=test)
    test = ranking.hide(graphs[0].content_or_all_links, rng)
    return _Splits(training=ranking.hide(test.seen, rng), test=test)


def _growth(before: SiteGraph, after: SiteGraph) -> LinkSplit:
    """The earlier graph's links, and those that the later one added between the same pages."""
    _, numbers = shared_numbers(before, after)
    later_sources, later_targets = after.content_or_all_links.nonzero()
    sources = numbers[later_sources]
    targets = numbers[later_targets]
    joins_old_pages = (sources < len(before)) & (targets < len(before))
    later_links = adjacency(len(before), sources[joins_old_pages], targets[joins_old_pages])
    return LinkSplit(seen=before.content_or_all_links, new=later_links > before.links)


def _scores_by_method(training: Examples, features: pd.DataFrame) -> dict[str, Scores]:
    direct = Examples(training.features.drop(columns=INDIRECT_FEATURES), training.is_link)
    weights = ranking.voting_weights(training)
    return {
        "Chance": np.zeros(len(features)),
        "Common neighbours": features["common_neighbours"].to_numpy(),
        "Model, direct features": ranking.logistic_model(direct).log_odds(features),
        "Model, all features": ranking.logistic_model(training).log_odds(features),
        "Supervised Borda": ranking.borda(features, weights),
        "Supervised local Kemeny": ranking.local_kemeny(features, weights),
    }
