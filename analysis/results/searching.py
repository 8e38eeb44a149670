"""How people searched, and where they found their answers (Petříček 2007, tables 6.5 to 6.7)."""

import pandas as pd

from analysis.columns import ANSWERED
from analysis.plan import SitePlan
from analysis.results.study import Results, in_design_order
from analysis.results.success import repeats_of
from analysis.stats.cells import summarise
from analysis.stats.comparison import repeated_contrasts
from analysis.stats.pairs import adjust, contrasts
from analysis.stats.shares import correlation, fisher_pairs, mcnemar_pairs
from crawler.web.scope import Scope
from crawler.web.urls import resolve

_CELL = ["treatment", "site"]
_PERSON = [*_CELL, "participant"]
_TEST_COLUMNS = ["test", "a", "b", "diff", "p"]
_SEARCHES = {"web_search": "Web search", "site_search": "Site search"}
THE_SITE = "The site"
ELSEWHERE = "Elsewhere"


def use_by_person(results: Results) -> pd.DataFrame:
    """Return, for each participant and search open to them, the share of scored questions on which they used it."""
    plan = results.data.plan
    scored = results.attempts.loc[results.attempts["scored"], [*_PERSON, *_SEARCHES]]
    # A search that a script makes is hidden from the crawl, but not from those who used it.
    with_search = {name for name, site in plan.sites.items() if site.has_search}
    with_search.update(results.attempts.loc[results.attempts["site_search"], "site"])
    shares = scored.groupby(_PERSON)[list(_SEARCHES)].mean().rename(columns=_SEARCHES).reset_index()
    use = shares.melt(_PERSON, var_name="search", value_name="share")

    def is_open(treatment: str, site: str, search: str) -> bool:
        if treatment not in plan.treatments or site not in plan.sites:
            return False
        arm = plan.treatments[treatment]
        if search == "Web search":
            return arm.browse == "web"
        return arm.search and site in with_search

    available = [is_open(*row) for row in use[[*_CELL, "search"]].itertuples(index=False)]
    return in_design_order(use.assign(used=use["share"] > 0).loc[available], results)


def search_use(use: pd.DataFrame) -> pd.DataFrame:
    """Return, for each search and cell of `use_by_person`, the share who used it and their mean share of questions."""
    cells = use.groupby(["search", *_CELL], sort=False)
    table = cells.agg(n=("used", "size"), used=("used", "mean"), share=("share", "mean"), sd=("share", "std"))
    return table.reset_index().sort_values("search", kind="stable", ascending=False)


def _use_between_sites(people: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Return the tests of who `used` a search, among the `people` of one treatment."""
    if "site" in results.data.within:
        return mcnemar_pairs(people, "used", "site", "participant").assign(test="McNemar")
    return fisher_pairs(people, "used", "site").assign(test="Fisher")


def _shares_between_sites(people: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Return the t-tests of the `share` of the `people` of one treatment. They are paired if all met each site."""
    cells = summarise(people, "share", {"site": list(people["site"].unique())})
    if "site" not in results.data.within:
        return contrasts(cells)[_TEST_COLUMNS]
    repeats = repeats_of(results.data)._replace(within=["site"])
    blocks = people.merge(results.data.blocks[[*_PERSON, *repeats.adjust_for]], on=_PERSON)
    return repeated_contrasts(blocks, "share", ["site"], cells, "bonferroni", repeats)[_TEST_COLUMNS]


def _one_family(parts: list[pd.DataFrame], results: Results) -> pd.DataFrame:
    """Join tables of tests, and adjust their p-values together."""
    columns = ["treatment", "measure", *_TEST_COLUMNS]
    filled = [part[columns] for part in parts if len(part)]
    tests = pd.concat(filled, ignore_index=True) if filled else pd.DataFrame(columns=columns)
    return tests.assign(p_adjusted=adjust(tests["p"], results.data.plan.correction))


def search_tests(use: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Return the tests between sites of who used each search, and on what share of the questions."""
    parts = []
    for (treatment, search), people in use.groupby(["treatment", "search"], sort=False):
        used = _use_between_sites(people, results)
        share = _shares_between_sites(people, results)
        parts.append(used.assign(treatment=treatment, measure=f"{search}: used at all"))
        parts.append(share.assign(treatment=treatment, measure=f"{search}: share of questions"))
    return _one_family(parts, results)


def _source_scopes(site: SitePlan) -> dict[str, Scope]:
    """Return the hosts of each named source of answers, the site itself first."""
    groups = {THE_SITE: site.hosts} | site.host_groups
    return {name: Scope(hosts) for name, hosts in groups.items()}


def _source_of(page: str, scopes: dict[str, Scope]) -> str:
    """Return the name of the first source that holds `page`."""
    if url := resolve(page):
        for name, scope in scopes.items():
            if url in scope:
                return name
    return ELSEWHERE


def _cited_on_web(results: Results) -> pd.DataFrame:
    """Return the scored answers that cite a page, in the treatments that allow the whole web."""
    attempts = results.attempts
    on_web = [name for name, treatment in results.data.plan.treatments.items() if treatment.browse == "web"]
    return attempts[
        attempts["scored"]
        & attempts["outcome"].isin(ANSWERED)
        & attempts["treatment"].isin(on_web)
        & (attempts["evidence_page"] != "")
    ]


def sources_by_person(results: Results) -> pd.DataFrame:
    """Return, for each participant on the whole web, the share of their cited answers that came from each source."""
    by_site = {name: _source_scopes(site) for name, site in results.data.plan.sites.items()}
    cited = _cited_on_web(results)
    pages = list(zip(cited["site"].tolist(), cited["evidence_page"].tolist(), strict=True))
    source_of = {(site, page): _source_of(page, by_site.get(site, {})) for site, page in set(pages)}
    names = [*dict.fromkeys(name for scopes in by_site.values() for name in scopes), ELSEWHERE]
    marks = cited[_PERSON].copy()
    for name in names:
        # The prefix keeps a group named "site" from replacing that column.
        marks[f"from {name}"] = [source_of[page] == name for page in pages]
    shares = marks.groupby(_PERSON).mean().reset_index().melt(_PERSON, var_name="source", value_name="share")
    shares["source"] = shares["source"].str.removeprefix("from ")
    is_named = [row.source == ELSEWHERE or row.source in by_site.get(row.site, {}) for row in shares.itertuples()]
    return in_design_order(shares.loc[is_named], results)


def answer_sources(sources: pd.DataFrame) -> pd.DataFrame:
    """Return, for each whole-web cell, its participants' mean share from each of the `sources_by_person`."""
    return sources.groupby([*_CELL, "source"], sort=False)["share"].agg(n="size", share="mean", sd="std").reset_index()


def source_tests(sources: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Return the t-tests between sites of the share of answers from each source."""
    parts = [
        _shares_between_sites(people, results).assign(treatment=treatment, measure=source)
        for (treatment, source), people in sources.groupby(["treatment", "source"], sort=False)
    ]
    return _one_family(parts, results)


def search_against_speed(use: pd.DataFrame, results: Results) -> pd.DataFrame:
    """Return each cell's correlation between its people's share of questions searched and their success rate."""
    rated = use.merge(results.data.analysed_blocks[[*_PERSON, "success_rate"]], on=_PERSON)
    rows = []
    for (search, treatment, site), people in rated.groupby(["search", *_CELL], sort=False):
        if found := correlation(people["share"], people["success_rate"]):
            rows.append({"search": search, "treatment": treatment, "site": site} | found)
    return pd.DataFrame(rows, columns=["search", *_CELL, "n", "r", "low", "high"])


def clicks_taken(results: Results) -> pd.DataFrame:
    """Return the clicks and seconds that a correct answer took: each participant's mean, averaged over the cell."""
    right = results.attempts[results.attempts["scored"] & (results.attempts["outcome"] == "correct")]
    people = (
        right[[*_PERSON, "clicks", "shortest", "seconds"]]
        .astype({"clicks": float})
        .groupby(_PERSON)
        .mean()
        .groupby(_CELL)
    )
    table = people.agg(
        n=("seconds", "size"), clicks=("clicks", "mean"), shortest=("shortest", "mean"), seconds=("seconds", "mean")
    )
    return in_design_order(table.reset_index(), results)
