"""The `navlab` command. A command's module is imported only when it runs, so a crawl never loads Django."""

import argparse
import io
import os
import sys
from importlib import import_module
from typing import NamedTuple, NoReturn

from crawler import __version__, collector
from crawler.errors import UserError
from studysite.commands.loading import import_with_database


class Command(NamedTuple):
    """A command, whose `run` is in `commands/NAME.py` and whose arguments are in `commands/arguments/NAME.py`."""

    purpose: str
    needs_database: bool = False  # If so, the database is opened before the command's module is imported.
    any_encoding: bool = False


# By what people come to do, with the main path first.
GROUPS = {
    "From a site's address to a report": {
        "demo": Command("run a simulated study on three generated sites, and open the console", needs_database=True),
        "serve": Command("start the console, and all that participants need", needs_database=True),
        "crawl": Command("capture a site's link graph"),
        "study": Command("check or load a study file", needs_database=True),
        "preflight": Command("check a study against the live sites", needs_database=True),
        "link": Command("make a link for remote participants", needs_database=True),
        "report": Command("write a study's report"),
        "cure": Command("make a follow-up study that tries changes for the report's problems", needs_database=True),
    },
    "Plan and try a study": {
        "power": Command("work out how many participants a study needs"),
        "plan": Command("write a study's analysis plan, for pre-registration", needs_database=True),
        "tree": Command("draft a tree of a site's hierarchy from its crawl"),
        "forecast": Command("show the links that people should take, and their rivals", needs_database=True),
        "preview": Command("start a pilot participant in one cell", needs_database=True),
        "simulate": Command("run simulated participants through a study", needs_database=True),
        "password": Command("store the password of a study's site that is behind basic auth", needs_database=True),
    },
    "Run a lab day": {
        "codes": Command("issue sign-in codes for a lab session", needs_database=True),
        "seat": Command("open a participant's browser"),
        "rehearse": Command("test a running server with scripted seats", needs_database=True),
    },
    "Look at a site, without participants": {
        "structure": Command("measure a crawl or a link list"),
        "suggest": Command("suggest links that would save clicks"),
        "graph": Command("export a crawl's link graph"),
        "snapshot": Command("write a crawl's snapshot as a WACZ file"),
        "import": Command("make a crawl from a web archive or a link list"),
    },
    "Work with results": {
        "export": Command("write a study's data as tidy tables", needs_database=True),
        "analyse": Command("report on results that another tool collected"),
        "compare": Command("test the differences between groups in any table"),
    },
    "Specialist tools": {
        "survey": Command("crawl and rank a list of sites", needs_database=True),
        "communities": Command("find which pages or people belong together, and how that changes"),
        "roles": Command("find a site's hubs, bridges and leaves, or the roles in a forum"),
        "identities": Command("find a site's other addresses and contacts, and the hosts that may belong to it"),
        "recommend": Command("evaluate recommenders on favourites and contacts"),
    },
    "Look after an installation": {
        "list": Command("list the crawls, the studies and the surveys", needs_database=True),
        "user": Command("add an account, or change its password", needs_database=True),
        "delete": Command("delete a crawl, a study or a survey", needs_database=True),
        "worker": Command("take on background work", needs_database=True),
        # A backup is the way out of a database with the wrong encoding.
        "backup": Command("write everything to one file", needs_database=True, any_encoding=True),
        "restore": Command("bring a backup into an empty installation"),
    },
}
COMMANDS = {name: command for group in GROUPS.values() for name, command in group.items()}
_SERVICES = ("demo", "serve", "seat", "worker")  # These run until they are stopped.
# For maintainers and deployments; left out of the help.
_DJANGO_COMMANDS = ("check", "makemigrations", "migrate", "shell", "showmigrations")


class _Parser(argparse.ArgumentParser):
    """Reports a mistake in one line, without the usage."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See `{self.prog} --help`.\n")


def _list_of_commands() -> str:
    """argparse cannot put commands under headings."""
    width = max(map(len, COMMANDS))
    lines = []
    for heading, group in GROUPS.items():
        lines += ["", f"{heading}:"]
        lines += [f"  {name:{width}}  {command.purpose}" for name, command in group.items()]
    return "\n".join(lines)


def _parser(chosen: str | None) -> _Parser:
    """Return a parser that lists every command, and knows the arguments of the chosen one."""
    parser = _Parser(
        prog="navlab",
        usage="navlab COMMAND [options]",
        description=f"Can people find things on this website, and if not, why?\n{_list_of_commands()}",
        epilog="To begin, run `navlab demo` or `navlab serve`. `navlab COMMAND --help` lists a command's options.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"navlab {__version__}")
    subparsers = parser.add_subparsers(prog="navlab", metavar="COMMAND", help=argparse.SUPPRESS)
    for name, command in COMMANDS.items():
        description = f"{command.purpose[0].upper()}{command.purpose[1:]}."
        subparser = subparsers.add_parser(name, description=description)
        if name == chosen:
            import_module(f"studysite.commands.arguments.{name}").add_arguments(subparser)
            subparser.set_defaults(command=name)
    return parser


def _run_command(name: str, options: argparse.Namespace) -> None:
    command = COMMANDS[name]
    if command.needs_database:
        module = import_with_database(name, command.any_encoding)
    else:
        module = import_module(f"studysite.commands.{name}")
    module.run(options)


def _run_django_command(arguments: list[str]) -> None:
    # Imported here for the start-up time of the commands that need no Django.
    from django.core.management import execute_from_command_line

    os.environ["DJANGO_SETTINGS_MODULE"] = "studysite.settings"
    execute_from_command_line(["navlab", *arguments])


def _run(arguments: list[str]) -> None:
    chosen = arguments[0] if arguments else None
    if chosen in _SERVICES:
        collector.tune_for_service()
    else:
        collector.tune_for_one_job()
    if chosen in _DJANGO_COMMANDS:
        _run_django_command(arguments)
        return
    parser = _parser(chosen)
    options = parser.parse_args(arguments)
    if "command" in options:
        _run_command(options.command, options)
    else:
        parser.print_help()


def _describe_os_error(error: OSError) -> str:
    reason = str(error.strerror or error)
    if error.filename:
        return f"{error.filename}: {reason}"
    return reason


def _exit_if_database_failed(error: Exception) -> None:
    # Imported here for the start-up time of the commands that need no Django.
    from django.db import InterfaceError, OperationalError

    from studysite.runtime.database import first_line

    if isinstance(error, OperationalError | InterfaceError):
        sys.exit(f"navlab: The database failed: {first_line(error)}. Run the command again once it works.")


def main() -> None:
    """Run the command that the process's arguments name, and turn an expected failure into a one-line message."""
    # No matrix here is large enough to repay the threads that BLAS would spin up.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A title may hold what the terminal cannot show.
    try:
        _run(sys.argv[1:])
        sys.stdout.flush()
    except UserError as error:
        sys.exit(f"navlab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, which must not fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        sys.exit(f"navlab: {_describe_os_error(error)}.")
    except Exception as error:
        _exit_if_database_failed(error)
        raise
