"""A study's frozen sites in its export: what is said of them, and the archives themselves."""

import shutil
from pathlib import Path

from analysis.site_plans import SnapshotPlan
from crawler.crawl import Crawl
from crawler.errors import UserError
from crawler.snapshot.reading import Snapshot
from crawler.snapshot.wacz import write_wacz
from studysite.crawls.storage import fetch_with_snapshot
from studysite.design.sites import Site
from studysite.studies.kept import KeptResources
from studysite.studies.models import Study
from studysite.studies.site_search import searches_live

FOLDER = "snapshots"
_ABOUT = """\
These are the study's sites as its participants saw them, in the format WACZ. Each holds its crawl's snapshot,
and the resources that were fetched once during the study. The pages remain their owners' work.

To run the same study on the same sites, go to the folder above this one, and run:

{imports}
  navlab study load design.yaml
"""


def snapshot_plan(study: Study, site: Site, crawl: Crawl) -> SnapshotPlan | None:
    """Return what a frozen site was served from, or None if its crawl has no snapshot."""
    with Snapshot(crawl.path) as snapshot:
        contents = snapshot.contents()
    if contents is None:
        return None
    lacked = KeptResources(study.name, crawl.name).lacked()
    return SnapshotPlan(
        files=contents.files,
        first_taken=contents.first_taken.date(),
        last_taken=contents.last_taken.date(),
        resources_kept=len(lacked.kept),
        resources_not_kept=len(lacked.not_kept),
        has_live_search=searches_live(study.design, site, crawl),
    )


def write_snapshots(study: Study, folder: Path) -> list[str]:
    """Write a WACZ of each frozen site into this new folder, and return the crawls that lay behind a password.

    Raises UserError if the study freezes no site, or if a snapshot is missing.
    """
    names = study.snapshot_crawls
    if not names:
        raise UserError(f"No site of {study.name} is frozen, so there is no snapshot to include.")
    folder.mkdir()
    closed = []
    for name in names:
        with Crawl(fetch_with_snapshot(name)) as crawl:
            write_wacz(crawl, folder / f"{name}.wacz", KeptResources(study.name, name).all())
            if crawl.signs_in:
                closed.append(name)
    imports = "\n".join(f"  navlab import {FOLDER}/{name}.wacz --name {name}" for name in names)
    (folder / "README.txt").write_text(_ABOUT.format(imports=imports), encoding="utf-8")
    return closed


def add_to_export(written: Path, export: Path) -> None:
    """Move what `write_snapshots` has written into an export's folder."""
    (export / FOLDER).mkdir(exist_ok=True)
    for path in written.iterdir():
        shutil.move(path, export / FOLDER / path.name)
