"""Making a rename reach the links that lead to its target by a redirect."""

from dataclasses import replace

from studysite.browsing.policy import Rules
from studysite.studies.pages import site_pages


def with_aliases(rules: Rules) -> Rules:
    """Return the rules, with every address that the site's crawl knows to lead to a renamed link's target."""
    if not rules.changes.renames:
        return rules
    aliases = {}
    with site_pages(rules.site) as known:
        for link in rules.changes.renames:
            if known.crawl and (page := known.find(link.target)):
                aliases[link.target] = known.crawl.aliases(page)
    return replace(rules, aliases=aliases)
