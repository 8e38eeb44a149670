"""Surveys of real and of generated sites, and four workers beside one."""

import os
import subprocess
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from benchmarks.common import MANUALS, NAVLAB, WORK, Cost, navlab, nginx, result
from benchmarks.generated import site_folder
from tests.support.postgres import Postgres

# Debian's python3.11-doc, postgresql-doc-15, openjdk-17-doc, rust-doc, apache2-doc, sqlite3-doc, python-django-doc,
# cmake-doc, python-flask-doc, git-doc and sphinx-doc.
REAL = MANUALS | {
    "Apache": "/usr/share/doc/apache2-doc/manual/en",
    "SQLite": "/usr/share/doc/sqlite3",
    "Django": "/usr/share/doc/python-django-doc/html",
    "CMake": "/usr/share/doc/cmake-data/html",
    "Flask": "/usr/share/doc/python-flask-doc/html",
    "Git": "/usr/share/doc/git-doc",
    "Sphinx": "/usr/share/doc/sphinx-doc/html",
}


def survey(name: str, folders: dict[str, str | Path], *options: object, **settings: str) -> Cost:
    with tempfile.TemporaryDirectory() as home, nginx(*folders.values()) as urls:
        Path(home, "sites.csv").write_text("\n".join(["name,url", *map("{},{}".format, folders, urls)]))
        command = "survey", f"{home}/sites.csv", "--name", name, "-o", WORK / f"{name}.html", "--json", *options
        return navlab(*command, env=os.environ | {"NAVLAB_HOME": home} | settings)


def showcase() -> None:
    for site in survey("debian", REAL, "--delay", 0, "--crawls", 2).json["sites"]:
        figure = (
            f"{site['pages']:,} pages, {site['average_distance']:.2f} clicks, {site['reachable_pairs']:.0%} reachable"
        )
        result(
            f"{site.get('rank', '–')}. {site['site']}",
            f"{figure}, {site.get('relative', 0):.0%} of usual, {site['status']}",
        )
    sizes = [round(20 * 50 ** (number / 199)) for number in range(200)]
    folders = {f"site {seed}": site_folder(pages, pages * (7 + seed % 5), seed) for seed, pages in enumerate(sizes)}
    run = survey("generated", dict(folders), "--delay", 0, "--crawls", 4)
    assert sorted(site["pages"] for site in run.json["sites"]) == sizes
    statuses = Counter(site["status"] for site in run.json["sites"])
    result(f"200 generated sites, {sum(sizes):,} pages", f"{dict(statuses)} in {run.wall:.0f} s")


def workers() -> None:
    folders: dict[str, str | Path] = {f"site {seed}": site_folder(100, 800, seed) for seed in range(8)}
    seconds = {}
    with Postgres() as postgres:
        for count in (1, 4):
            with ExitStack() as stack:
                folder = stack.enter_context(tempfile.TemporaryDirectory())
                shared = {"DATABASE_URL": postgres.new_database(), "NAVLAB_STORAGE": f"{folder}/shared"}
                for number in range(count):
                    own = os.environ | shared | {"NAVLAB_HOME": f"{folder}/{number}"}
                    worker = subprocess.Popen([*NAVLAB, "worker", "--crawls", "1"], env=own, stdout=subprocess.PIPE)
                    stack.enter_context(worker)
                    stack.callback(worker.terminate)
                    worker.stdout.readline()
                run = survey("paced", folders, "--delay", 0.2, "--crawls", 0, **shared)
                assert [site["pages"] for site in run.json["sites"]] == [100] * 8
                seconds[count] = run.wall
    figure = f"{seconds[4]:.0f} s against {seconds[1]:.0f} s, {seconds[1] / seconds[4]:.2f} times faster"
    result("Four workers against one, on 8 rate-limited sites", figure, "3", seconds[1] >= 3 * seconds[4])


if __name__ == "__main__":
    showcase()
    workers()
