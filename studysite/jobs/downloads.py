"""Reports and exports, made in the background and kept until the data changes."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage

from analysis.replication import write_export
from analysis.report import build_report
from crawler.home import data_folder
from studysite.jobs.leases import Lease
from studysite.jobs.printing import write_report
from studysite.studies.catalogue import find_study, reports_folder
from studysite.studies.freshness import data_stamp
from studysite.studies.models import Study
from studysite.studies.shelf import upload
from studysite.studies.tables import dataset


def make(study: Study, cohort: str, suffix: str) -> dict[str, Any]:
    """`suffix` is html, pdf or zip."""
    assert study.version is not None
    stamp, data = data_stamp(study, cohort), dataset(study, cohort)
    with tempfile.TemporaryDirectory(dir=data_folder("work")) as folder:
        path = Path(folder) / f"{study.name}-{cohort}.{suffix}"
        if suffix == "zip":
            write_export(data, study.version.source, path.with_suffix(""))
            shutil.make_archive(str(path.with_suffix("")), "zip", folder, path.stem)
        else:
            write_report(build_report(data), path)
        return {"file": upload(path, reports_folder(study)), "stamp": stamp}


def prepare(lease: Lease) -> dict[str, Any]:
    name, cohort, suffix = lease.job.subject.split("/")
    study = find_study(name)
    withdrawn = study.participants.filter(status="withdrawn")
    before, result = withdrawn.count(), make(study, cohort, suffix)
    # Someone who withdrew meanwhile must not live on in this file.
    is_kept = withdrawn.count() == before and lease.write(result=result)
    if unused := lease.job.result.get("file") if is_kept else result["file"]:
        default_storage.delete(unused)
    return result
