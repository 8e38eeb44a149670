"""Filling in a site from its crawl."""

from crawler.errors import UserError
from studysite.crawls.storage import open_crawl
from studysite.design.editing import Editor, part
from studysite.design.references import members
from studysite.preflight.search_proposals import rules_for


def take_home_page(editor: Editor, site: str) -> None:
    """Give a site that has a crawl, but no home page, the address at which the crawl started."""
    name = part(editor.data, "sites", site, "crawl")
    if name and not part(editor.data, "sites", site, "home"):
        with open_crawl(name) as crawl:
            editor.put(("sites", site, "home"), crawl.spec.url)


def fill_first_website(editor: Editor, crawl: str) -> None:
    """Give a template's first site this crawl and its home page, unless it is a tree or there is none."""
    sites = members(editor.data, "sites")
    if not sites or "tree" in sites[0].value:
        return
    editor.put(("sites", sites[0].key, "crawl"), crawl)
    take_home_page(editor, sites[0].key)


def propose_search_rules(editor: Editor, site: str) -> str:
    """Write search rules for a site, from the search forms in its crawl. Return what the researcher should be told."""
    name = part(editor.data, "sites", site, "crawl")
    if not name:
        raise UserError("Search rules are proposed from the site's crawl. Choose one first.")
    with open_crawl(name) as crawl:
        crawl.require_graph()
        forms = crawl.search_forms()
        leading_away = crawl.search_forms(in_page=False)
    if not forms:
        return "The crawl holds no search form. If the site has no search, tick the last box below."
    in_page = [form for form in forms if form not in leading_away]
    editor.put(("sites", site, "search"), rules_for(forms, in_page))
    return "The search rules below come from the crawl's forms. A preflight checks them against the live site."
