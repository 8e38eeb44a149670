"""The rules for what a treatment adds, renames and hides."""

from collections.abc import Iterator

from crawler.web.urls import identity, resolve, resolve_page
from studysite.design.schema import Design
from studysite.design.treatments import AddedLink, RenamedLink
from studysite.questions.findings import Finding, Place


def mistakes(design: Design) -> Iterator[Finding]:
    """Yield a finding for each change that names no website, or no page, or that another contradicts."""
    for name, treatment in design.treatments.items():
        if treatment.add:
            yield from _in_additions(design, treatment.add.links, ("treatments", name, "add", "links"))
        place = ("treatments", name, "change")
        for index, element in enumerate(treatment.change.hide):
            yield from _in_site(design, element.site, (*place, "hide", index))
        yield from _in_renames(design, treatment.change.rename, (*place, "rename"))


def _in_site(design: Design, site: str, place: Place) -> Iterator[Finding]:
    if site in design.trees:
        yield Finding((*place, "site"), f"the tree {site} cannot be changed; compare it with another tree")
    elif site not in design.sites:
        yield Finding((*place, "site"), f"expected one of the sites: {', '.join(design.websites)}")


def _in_additions(design: Design, links: tuple[AddedLink, ...], place: Place) -> Iterator[Finding]:
    for index, link in enumerate(links):
        site = design.websites.get(link.site)
        if site is None:
            yield from _in_site(design, link.site, (*place, index))
        elif not (resolve(link.source, site.home) and resolve(link.target, site.home)):
            yield Finding((*place, index), "expected paths or web addresses")


def _in_renames(design: Design, links: tuple[RenamedLink, ...], place: Place) -> Iterator[Finding]:
    renamed = set()
    for index, link in enumerate(links):
        if link.site not in design.websites:
            yield from _in_site(design, link.site, (*place, index))
            continue
        target = resolve_page(link.target, design.sites[link.site].home)
        if target is None:
            yield Finding((*place, index, "target"), f"expected a path or a web address, found {link.target!r}")
            continue
        which = (link.site, identity(target).rstrip("/"), link.was.strip().lower())
        if which in renamed:
            yield Finding((*place, index, "target"), f"the links to {link.target} are renamed already")
        renamed.add(which)
