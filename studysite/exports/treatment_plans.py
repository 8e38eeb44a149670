"""What an export says about each of its study's treatments."""

from collections import defaultdict
from typing import Any

from analysis.plan import (
    HidePlan,
    RenamePlan,
    TreatmentPlan,
)
from crawler.web.urls import resolve_page
from studysite.design.schema import Design
from studysite.design.treatments import RenamedLink, Treatment
from studysite.studies.pages import SitePages


def _fixed_links(design: Design, arm: Treatment, pages: dict[str, SitePages]) -> dict[str, list[tuple[str, str]]]:
    """Return the source and target page of each link that `arm` adds, by site. One on every page has no source."""
    if arm.add is None or arm.add.recommender is not None:
        return {}
    links = defaultdict(list)
    for link in arm.add.links:
        home = design.sites[link.site].home
        source = pages[link.site].page_of(resolve_page(link.source, home) or "")
        target = pages[link.site].page_of(resolve_page(link.target, home) or "")
        links[link.site].append((source if link.source else "", target))
    return links


def _rename_plan(design: Design, link: RenamedLink, pages: dict[str, SitePages]) -> RenamePlan:
    target = pages[link.site].page_of(resolve_page(link.target, design.sites[link.site].home) or "")
    return RenamePlan(site=link.site, target=target, text=link.text, was=link.was)


def treatment_plan(design: Design, arm: Treatment, pages: dict[str, SitePages]) -> TreatmentPlan:
    """Return what `arm` allows, adds and changes. `pages` spells the addresses of each site."""
    common: dict[str, Any] = {
        "title": arm.title,
        "browse": arm.browse,
        "search": arm.search,
        "renames": [_rename_plan(design, link, pages) for link in arm.change.rename],
        "hides": [HidePlan(site=element.site, selector=element.selector) for element in arm.change.hide],
    }
    if arm.add is None:
        return TreatmentPlan(**common)
    return TreatmentPlan(
        **common,
        adds=True,
        links=_fixed_links(design, arm, pages),
        link_texts=[] if arm.add.recommender else [link.text for link in arm.add.links],
        recommender=arm.add.recommender,
        learnt_from=list(arm.add.learnt_from),
    )
