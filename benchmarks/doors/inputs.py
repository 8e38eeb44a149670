"""The inputs of each size: an installation with crawls and studies, and files. They are made once, and kept."""

import itertools
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import pandas as pd

from benchmarks.common import NAVLAB, WORK, free_ports, navlab, nginx
from benchmarks.generated import site_folder
from benchmarks.roles import forum_file
from crawler.crawl import Crawl

_LINKS_A_PAGE = 15
_PAGES_A_BROKEN_TARGET = 10
_QUESTIONS = 10
_SUBJECTS = ("bins", "parking", "schools", "housing", "libraries", "roads")


class Size(NamedTuple):
    """How much there is of each kind of input."""

    name: str
    pages: int
    people: int
    sorters: int  # and people in the tree test
    cards: int
    tree_levels: int
    rows: int  # of a table


SIZES = {
    "small": Size("small", pages=100, people=30, sorters=30, cards=30, tree_levels=2, rows=1000),
    "large": Size("large", pages=10_000, people=2000, sorters=400, cards=100, tree_levels=4, rows=100_000),
}


class Inputs(NamedTuple):
    """A folder of files, with an installation in its `home`, and the address of the site that was crawled."""

    size: Size
    folder: Path
    url: str

    @property
    def options(self) -> dict[str, Any]:
        """Those of `subprocess`, for a command that works on these inputs."""
        settings = {"NAVLAB_HOME": str(self.folder / "home"), "PYTHONPATH": str(WORK.parents[1])}
        return {"cwd": self.folder, "env": {"NAVLAB_SCENT": "words"} | os.environ | settings}

    def navlab(self, *arguments: object) -> None:
        """Run a command on them."""
        navlab(*arguments, stderr=subprocess.DEVNULL, **self.options)


def in_django(module: str, *arguments: str) -> list[str]:
    """Return the command that sets Django up, and then calls the `main` of a module of this package."""
    call = f"from benchmarks.doors.{module} import main; main(*{arguments!r})"
    return [*NAVLAB, "shell", "--no-imports", "--verbosity", "0", "--command", call]


@contextmanager
def inputs_of(size: Size) -> Iterator[Inputs]:
    """Serve the site, and yield a copy of the inputs that may be spoilt."""
    kept = WORK / "doors" / size.name
    port_file = kept / "port"  # It is written last, so it marks finished inputs.
    is_made = port_file.exists()
    ports = [int(port_file.read_text())] if is_made else free_ports(1)
    site = site_folder(size.pages, _LINKS_A_PAGE * size.pages, seed=1974, broken=size.pages // _PAGES_A_BROKEN_TARGET)
    with nginx(site, ports=ports) as (url,), tempfile.TemporaryDirectory() as scratch:
        if not is_made:
            shutil.rmtree(kept, ignore_errors=True)
            kept.mkdir(parents=True)
            _make(Inputs(size, kept, url))
            port_file.write_text(str(ports[0]))
        yield Inputs(size, Path(shutil.copytree(kept, Path(scratch, "inputs"))), url)


def _make(inputs: Inputs) -> None:
    size = inputs.size
    _write_tables(inputs)
    inputs.navlab("crawl", inputs.url, "--name", "site", "--delay", 0, "--snapshot")
    inputs.navlab("crawl", inputs.url, "--name", "part", "--delay", 0, "--max-pages", size.pages // 2)
    inputs.navlab("survey", "sites.csv", "--name", "survey", "--delay", 0, "--max-pages", size.pages // 10)
    lab = _lab_study(inputs)
    for design in (lab, lab | {"name": "draft"}, _tree_study(inputs), _sort_study(size)):
        (inputs.folder / f"{design['name']}.yaml").write_text(json.dumps(design))
        inputs.navlab("study", "load", f"{design['name']}.yaml")
    for study, people in {"lab": size.people, "tree": size.sorters, "sort": size.sorters, "draft": 10}.items():
        inputs.navlab("simulate", study, "--participants", people)
        inputs.navlab("export", study, "-o", f"{study}-export")
    subprocess.run(in_django("room"), check=True, **inputs.options)
    inputs.navlab("graph", "site", "-o", "links.csv")
    inputs.navlab("backup", "-o", "kept.zip")


def _write_tables(inputs: Inputs) -> None:
    rng = np.random.default_rng(1974)
    rows = inputs.size.rows
    scores = {"site": rng.choice(list("ABC"), rows), "arm": rng.choice(list("xy"), rows), "score": rng.random(rows)}
    pd.DataFrame(scores).to_csv(inputs.folder / "scores.csv", index=False)
    popular = (rows // 20 * rng.random(rows) ** 2).astype(int)
    favourites = pd.DataFrame({"user": rng.integers(rows // 25, size=rows), "item": popular})
    favourites.drop_duplicates().to_csv(inputs.folder / "favourites.csv", index=False)
    favourites.drop_duplicates().set_axis(["list", "member"], axis=1)[: rows // 10].to_csv(
        inputs.folder / "lists.csv", index=False
    )
    shutil.copy(forum_file(rows), inputs.folder / "forum.csv")
    posts = pd.read_csv(inputs.folder / "forum.csv")
    replies = posts.merge(posts, left_on="parent", right_on="post", suffixes=("", "_above"))
    mails = replies[["author", "author_above", "time"]].set_axis(["source", "target", "time"], axis=1)
    mails.to_csv(inputs.folder / "mails.csv", index=False)
    (inputs.folder / "sites.csv").write_text(f"{inputs.url}\n")


def _lab_study(inputs: Inputs) -> dict[str, Any]:
    with mock.patch.dict(os.environ, inputs.options["env"]), Crawl.named("site") as crawl:
        answers = crawl.pages()[7 :: inputs.size.pages // _QUESTIONS]
    return {
        "name": "lab",
        "time_limit": "1h",
        "start": "home",
        "payment": {"flat": "5.00", "per_correct": "0.10"},
        "recruitment": {"platform": "prolific", "completion_code": "DONE"},  # Payments cost more with a panel.
        "sites": {"a": {"home": inputs.url, "crawl": "site", "search": "none"}},
        "treatments": {"site": {"browse": "site"}, "again": {"browse": "site"}},
        "questions": [
            {
                "id": f"q{number}",
                "text": f"What is the number of {page.title}?",
                "answers": {"a": {"correct": page.title.split()[-1], "pages": [page.url]}},
            }
            for number, page in enumerate(answers)
        ],
    }


def _tree_study(inputs: Inputs) -> dict[str, Any]:
    levels = inputs.size.tree_levels
    items = sorted(path for depth in range(levels) for path in itertools.product(_SUBJECTS, repeat=depth + 1))
    outline = "".join(f"{'  ' * (len(path) - 1)}{' '.join(path)}\n" for path in items)
    (inputs.folder / "tree.txt").write_text(outline)
    leaves = [path for path in items if len(path) == levels]
    questions = []
    for number, path in enumerate(leaves[:: len(leaves) // _QUESTIONS][:_QUESTIONS]):
        answer = " > ".join(" ".join(path[:depth]) for depth in range(1, levels + 1))
        text = f"Find {' and '.join(path)}."
        questions.append({"id": f"q{number}", "text": text, "kind": "page", "answers": {"a": {"pages": [answer]}}})
    return {"name": "tree", "time_limit": "1h", "sites": {"a": {"tree": outline}}, "questions": questions}


def _sort_study(size: Size) -> dict[str, Any]:
    cards = [f"{_SUBJECTS[number % len(_SUBJECTS)]} leaflet {number}" for number in range(size.cards)]
    return {"name": "sort", "questions": [{"id": "cards", "text": "Group these.", "kind": "sort", "cards": cards}]}
