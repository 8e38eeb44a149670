import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from crawler.home import data_folder
from studysite.backup.archive import unpack
from studysite.database import open_database
from studysite.terminal import progress, say


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path)


def run(options: Namespace) -> None:
    with tempfile.TemporaryDirectory(dir=data_folder(), prefix="restoring-") as folder, progress("Restoring"):
        unpack(options.file, Path(folder))
        open_database()
        from studysite.backup.whole import contents, restore

        restore(Path(folder))
    say(f"Restored {contents() or 'an empty installation'}.")
