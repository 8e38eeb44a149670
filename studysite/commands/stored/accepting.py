"""`navlab identities --accept`: adding one proposed host to a crawl or to a study."""

from argparse import ArgumentParser, Namespace

from crawler.errors import UserError
from crawler.identities.borders import SAME_OWNER
from crawler.spec import parse_start
from studysite.commands import crawl as crawl_command
from studysite.commands.arguments.crawl import add_arguments as add_crawl_arguments
from studysite.crawls.storage import all_crawl_names, open_crawl
from studysite.runtime.terminal import note, print_json, say
from studysite.studies.borders import add_to_group, why_crawl_cannot_grow
from studysite.studies.lifecycle import find_study, removal_note


def accept(options: Namespace) -> None:
    """Add the host to the study that the options name, or else to the crawl."""
    if options.study:
        _add_to_study(options)
    else:
        _add_to_crawl(options)


def _add_to_study(options: Namespace) -> None:
    if options.source in all_crawl_names():
        with open_crawl(options.source) as crawl:
            url = crawl.spec.url
    else:
        url = parse_start(options.source).url
    group = options.group or SAME_OWNER
    dropped = add_to_group(find_study(options.study), url, options.accept, group)
    if options.json:
        print_json({"study": options.study, "group": group, "host": options.accept})
    else:
        say(f"Added {options.accept} to the host group “{group}” of the study {options.study}.")
    note("If you keep the study in a file, add the host to its `host_groups` too, or loading that will undo this.")
    if dropped:
        note(removal_note(dropped))


def _add_to_crawl(options: Namespace) -> None:
    if options.source not in all_crawl_names():
        raise UserError("--accept adds a host to a crawl, or with --study to a study. Give a crawl's name or a study.")
    with open_crawl(options.source) as crawl:
        if reason := why_crawl_cannot_grow(crawl):
            raise UserError(reason)
        url = crawl.spec.url
    parser = ArgumentParser()
    add_crawl_arguments(parser)
    resuming = parser.parse_args([url, "--name", options.source, "--resume", f"--domain={options.accept}"])
    resuming.json = options.json
    crawl_command.run(resuming)
