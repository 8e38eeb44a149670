"""The whole preflight: the checks for any study, and then those for remote participants."""

import asyncio
from collections.abc import Iterator
from itertools import chain

from analysis.progress import Steps, no_steps
from analysis.words import joined
from crawler.errors import UserError
from studysite.preflight.alterations import check_alterations
from studysite.preflight.answers import answer_pages
from studysite.preflight.checks import preflight
from studysite.preflight.deployment import check_public_names
from studysite.preflight.findings import Finding
from studysite.preflight.frozen import check_snapshots
from studysite.preflight.loading import delay_for
from studysite.preflight.rules import plain_rules
from studysite.studies.allowances import allowed_for, note_crawls
from studysite.studies.exposure import is_gateway_public, unconfirmed
from studysite.studies.links import lab_only_treatments
from studysite.studies.models import Link, Study
from studysite.studies.pages import site_pages


def _has_link(study: Study) -> bool:
    return Link.objects.filter(session__study=study, is_preview=False).exists()


def _check_in_browser(study: Study, name: str, grave: str, step: Steps) -> Iterator[Finding]:
    # Imported here, since Playwright takes long to load.
    from studysite.preflight.browser.comparing import compare_pages
    from studysite.preflight.browser.verdict import Verdict

    design = study.design
    site = design.sites[name]
    tasks = design.tasks[name].values()
    urls = [url for url in dict.fromkeys([site.home, *answer_pages(tasks)]) if url in site.scope]
    rules = plain_rules(study, name)
    with site_pages(site) as known:
        delay = delay_for(known)
    try:
        with step(f"Loading {name} in a browser") as on_progress:
            pages = asyncio.run(compare_pages(study, rules, urls, delay, on_progress))
    except UserError as error:
        yield Finding(grave, name, f"It is not known whether this site can be studied remotely. {error}")
        return
    yield from Verdict(name, site, tasks, pages, grave).findings()


def _check_remote(study: Study, step: Steps) -> Iterator[Finding]:
    """What rules out a remote study is a fault only for a study that is meant to be one."""
    design = study.design
    has_link = _has_link(study)
    grave = "fault" if has_link or is_gateway_public() or design.recruitment else "note"
    if whole_web := lab_only_treatments(design):
        message = f"This study cannot be run remotely, since {joined(whole_web)} lets people browse the whole web."
        yield Finding("fault" if has_link else "note", study.name, message)
        return

    note_crawls(study)
    for name in design.websites:
        yield from _check_in_browser(study, name, grave, step)
    if hosts := allowed_for(study).hosts.hosts:
        yield Finding("ok", study.name, f"Besides the sites, the gateway may load resources from {joined(hosts)}.")
    for exposure in unconfirmed(study):
        message = f"A link would show {exposure}. That needs a confirmation, under Access in the console."
        yield Finding("fault" if has_link else "note", study.name, message)
    yield from check_public_names(study)


def _awaited(findings: Iterator[Finding], step: Steps) -> Iterator[Finding]:
    """Show progress between the findings, so that each can be printed as it comes."""
    while True:
        with step("Checking the sites"):
            finding = next(findings, None)
        if finding is None:
            return
        yield finding


def whole_preflight(study: Study, is_lab_only: bool = False, step: Steps = no_steps) -> Iterator[Finding]:
    """Yield each finding once, as it comes. `step` is as `runtime.terminal.progress`.

    Unless `is_lab_only`, this also lets the gateway reach the hosts of the sites' resources, and has a reverse proxy
    obtain the study's certificates.
    """
    said = set()
    for finding in _awaited(chain(preflight(study), check_alterations(study)), step):
        said.add(finding)
        yield finding
    if not is_lab_only:
        yield from (finding for finding in _check_remote(study, step) if finding not in said)
    yield from check_snapshots(study, step)
