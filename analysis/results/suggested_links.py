"""The links that are worth adding to each site."""

import pandas as pd

from analysis.links import Suggestions, suggest
from analysis.links.walked import suggest_from_paths
from analysis.results.study import Results


def on_unaltered_site(results: Results, site: str) -> pd.DataFrame:
    """Return the attempts on `site` as it is: in treatments that added no links, and renamed and hid nothing there."""
    plan = results.data.plan
    altered = [name for name, arm in plan.treatments.items() if arm.adds or plan.alters(name, site)]
    attempts = results.attempts
    return attempts[(attempts["site"] == site) & ~attempts["treatment"].isin(altered)]


def suggested_links(results: Results) -> dict[str, Suggestions]:
    """Return the suggestions for each crawled site: from the participants' paths, or else from its structure."""
    by_site = {}
    for site, graph in results.data.graphs.items():
        suggestions = suggest_from_paths(on_unaltered_site(results, site), graph)
        if suggestions.links.empty:
            suggestions = suggest(graph)
        by_site[site] = suggestions
    return by_site
