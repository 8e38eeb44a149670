import sys
from argparse import ArgumentParser, Namespace

from crawler.errors import UserError
from studysite.database import open_database
from studysite.terminal import note, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("kind", choices=("crawl", "study"))
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("--confirm", metavar="NAME", help="the name again, where deleting would lose real data")


def _confirm(options: Namespace, loss: str | None) -> None:
    if loss is None or options.confirm == options.name:
        return
    if not sys.stdin.isatty():
        raise UserError(f"This would delete {loss}. To go ahead, add: --confirm {options.name}")
    note(f"This will delete {loss}. To go ahead, type its name:")
    if sys.stdin.readline().strip() != options.name:
        raise UserError("Nothing was deleted.")


def run(options: Namespace) -> None:
    open_database()
    from studysite.studies import catalogue
    from studysite.studies.shelf import all_crawl_names, remove_crawl

    if options.kind == "crawl":
        _confirm(options, catalogue.crawl_loss(options.name) if options.name in all_crawl_names() else None)
        remove_crawl(options.name)
    else:
        study = catalogue.find_study(options.name, or_draft=True)
        _confirm(options, catalogue.study_loss(study))
        catalogue.delete_study(study)
    say(f"Deleted the {options.kind} {options.name}.")
