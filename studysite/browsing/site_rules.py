"""Making the rules under which a site's real pages are served, to a participant or to navlab's own checks."""

from dataclasses import replace

from crawler.web.sign_in import SignIn
from studysite.browsing.policy import Rules
from studysite.design.schema import Design
from studysite.design.treatments import Treatment
from studysite.studies.pages import site_pages


def site_rules(
    design: Design,
    site: str,
    treatment: Treatment,
    sign_in: SignIn | None,
    published_hosts: tuple[str, ...] | None = None,
) -> Rules:
    """Return the rules of the design's site of this name, under this treatment.

    A rename also reaches the links that the site's crawl knows to redirect to its target.
    """
    rules = Rules(design, design.sites[site], treatment, sign_in, published_hosts)
    if not rules.changes.renames or not rules.site.crawl:
        return rules
    with site_pages(rules.site) as known:
        if known.crawl is None:
            return replace(rules, awaits_crawl=True)
        aliases = {}
        for link in rules.changes.renames:
            if page := known.find(link.target):
                aliases[link.target] = known.crawl.aliases(page)
    return replace(rules, aliases=aliases)
