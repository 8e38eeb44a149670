"""Simulating a study's participants on the crawls of its sites."""

import random
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack

from analysis.cell import Cell
from analysis.progress import Progress, no_progress
from crawler.crawl import Crawl
from crawler.errors import UserError
from studysite.browsing.policy import Rules
from studysite.crawls.storage import open_crawl
from studysite.design.schema import Design
from studysite.simulation.altered import Fates
from studysite.simulation.taking_part import take_part
from studysite.simulation.world import World
from studysite.studies.clock import lab_is_in_use, moment
from studysite.studies.codes import MAX_CODES, issue_codes
from studysite.studies.lifecycle import SIMULATE, drop_simulated
from studysite.studies.models import Code, Cohort, Study
from studysite.studies.pages import SitePages, site_pages

SESSION_SIZE = 12
_GIVES_WAY_SECONDS = 0.25


def simulate(
    study: Study,
    participants: int,
    seed: int | None = None,
    on_progress: Progress = no_progress,
    outside_crawls: Sequence[str] = (),
) -> int:
    """Replace the study's simulated cohort with one of this size, and return the size of the one that it replaced.

    Without a `seed`, the design's is used. `outside_crawls` name other sites that a web search may lead to.
    """
    design = study.design
    if not 1 <= participants <= MAX_CODES:
        raise UserError(f"The number of participants must be between 1 and {MAX_CODES:,}.")
    if seed is None:
        seed = design.seed
    with ExitStack() as stack:
        pages = {name: stack.enter_context(site_pages(site)) for name, site in design.sites.items()}
        crawls = _usable_crawls(design, pages)
        others = [stack.enter_context(open_crawl(name)) for name in outside_crawls]
        world = World(design, crawls, others)
        for name in crawls:
            _apply_treatments(world, study, name, pages[name])
        replaced = drop_simulated(study)
        began = moment().plus(-design.time_limit * design.block_count)
        for number, code in enumerate(_codes(study, participants)):
            if number == 0 and not design.has_only_sorts:
                # It goes with its session, when another simulation or a rehearsal replaces this one.
                study.actions.create(session=code.session, who="navlab", kind=SIMULATE, detail=world.model.credit)
            take_part(code, world, pages, random.Random(f"{seed} {number}"), began)
            on_progress(number + 1, participants)
            if lab_is_in_use():  # SQLite has one writer at a time, and real answers must get their turn.
                time.sleep(_GIVES_WAY_SECONDS)
    return replaced


def _codes(study: Study, participants: int) -> Iterator[Code]:
    """Yield a code for each participant. A lab session's are issued when its turn comes."""
    for number, before in enumerate(range(0, participants, SESSION_SIZE), 1):
        yield from issue_codes(study, f"simulated {number}", min(SESSION_SIZE, participants - before), Cohort.SIMULATED)


def _apply_treatments(world: World, study: Study, site: str, known: SitePages) -> None:
    """The site's pages are loaded only if a treatment hides part of them."""
    cells = [cell for cell in study.design.cells if cell.site == site]
    selectors = {cell: list(Rules.of(study.design, cell).changes.hidden) for cell in cells}
    fates: dict[Cell, dict[str, Fates]] = {}
    if hiding_cells := [cell for cell in cells if selectors[cell]]:
        # Imported here, since the proxy is slow to load.
        from studysite.simulation.hiding import fates_on, load_site

        loaded = load_site(study, site, known)
        for cell in hiding_cells:
            fates[cell] = {url: fates_on(page, selectors[cell], known) for url, page in loaded.items()}
    for cell in cells:
        world.treat(cell, known.page_of, fates.get(cell, {}))


def _usable_crawls(design: Design, pages: Mapping[str, SitePages]) -> dict[str, Crawl]:
    """Return each website's crawl. Raises UserError for one that has none, or that has no answer pages."""
    crawls = {}
    for name, site in design.websites.items():
        crawl = pages[name].crawl
        if not crawl:
            command = f"navlab crawl {site.home} --name {site.crawl or 'NAME'}"
            raise UserError(f"The site {name} has no finished crawl. Run: {command}")
        if not any(task.pages for task in design.tasks[name].values()) and not design.has_only_sorts:
            raise UserError(
                f"No question gives answer `pages` for {name}, so a simulated participant cannot arrive anywhere."
            )
        crawls[name] = crawl
    return crawls
