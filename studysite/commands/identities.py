"""`navlab identities`: find an owner's other addresses and contacts, and the hosts that may belong to a site."""

import re
import shlex
from argparse import Namespace

from crawler import environment
from crawler.errors import UserError
from crawler.folders import NAME_PATTERN, crawl_names
from crawler.identities import Findings, identities
from crawler.identities.findings import OtherHost
from crawler.identities.searching import PAGES_OF_A_LIST
from studysite.commands.loading import import_with_database
from studysite.runtime.terminal import note, print_json, print_table, progress, say

_MAX_ROWS = 30


def run(options: Namespace) -> None:
    """Print what was found or, with --accept, add one host to the crawl or to a study."""
    if (options.study and not options.accept) or (options.group and not options.study):
        raise UserError("--study goes with --accept, and --group with --study.")
    if environment.shared_storage() and re.fullmatch(NAME_PATTERN, options.source):
        import_with_database("stored.crawls").fetch_snapshot(options.source)
    if options.accept:
        import_with_database("stored.accepting").accept(options)
        return
    with progress("Requests") as show:
        found = identities(
            options.source,
            options.follow,
            delay=options.delay,
            max_pages=PAGES_OF_A_LIST if options.max_pages is None else options.max_pages,
            contact=options.contact,
            on_progress=lambda requests: show(requests, requests + 1),
        )
    if options.json:
        print_json(found.to_json())
    else:
        _describe(found, options.source)
    for problem in found.problems[:_MAX_ROWS]:
        note(f"{problem.url}: {problem.problem}.")
    if len(found.problems) > _MAX_ROWS:
        note(f"--json lists all {len(found.problems):,} problems.")


def _describe(found: Findings, source: str) -> None:
    rows = [[each.url, ", ".join([each.by, *each.also_by]), each.status, each.found_on] for each in found.identities]
    _print_some(f"Other addresses of {found.url}", ["Address", "By", "Result", "Found on"], rows)
    rows = [[each.url, each.by, each.relation, each.found_on] for each in found.contacts]
    _print_some("Contacts", ["Address", "By", "Relation", "Found on"], rows)
    for proposal in found.proposals:
        _describe_proposal(proposal, source if source in crawl_names() else None, found.url)
    if found.other_hosts:
        rows = [[each.host, each.status, " ".join(each.evidence)] for each in found.other_hosts]
        _print_some("Hosts that are not proposed", ["Host", "Result", "Evidence"], rows)
    if not found.followed and (found.identities or found.other_hosts):
        say("No other host was contacted. Add --follow to see which point back, and which may belong to the site.")


def _print_some(title: str, header: list[str], rows: list[list[str]]) -> None:
    if not rows:
        say(f"{title}: none found.\n")
    elif len(rows) > _MAX_ROWS:
        print_table(f"{title}: {_MAX_ROWS} of {len(rows):,}, which --json lists", header, rows[:_MAX_ROWS])
    else:
        print_table(title, header, rows)


def _describe_proposal(proposal: OtherHost, crawl: str | None, url: str) -> None:
    say(f"{proposal.host} may belong to the site.")
    for sentence in proposal.evidence:
        say(f"  {sentence}")
    command = ["navlab", "identities", crawl or url, "--accept", proposal.host]
    if crawl and proposal.is_linked:
        say(f"  To crawl it too: {shlex.join(command)}")
    say(f"  To put it in a study's host group: {shlex.join([*command, '--group', proposal.group])} --study STUDY\n")
