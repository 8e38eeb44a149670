"""Checks against the live sites, as jobs."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager

from analysis.progress import Progress, no_progress
from studysite.jobs.kinds import PageCheck, Preflight, Watch
from studysite.jobs.leases import Lease
from studysite.jobs.results import Output
from studysite.preflight.rechecking import check_live_sites
from studysite.preflight.whole import whole_preflight
from studysite.studies.lifecycle import find_study


def preflight(lease: Lease, subject: Preflight) -> Output:
    """Run a study's preflight, without the part for remote participants if the job's argument `is_lab_only` says so.

    The output holds its `findings`, and the id of the `version` that was checked.
    """
    study = find_study(subject.study)
    is_lab_only = lease.job.arguments.get("is_lab_only", False)
    findings: list[dict[str, str]] = []

    @contextmanager
    def step(label: str) -> Iterator[Progress]:
        lease.report({"step": label, "done": len(findings)})
        yield no_progress  # Pages are counted inside an event loop, where Django cannot write.

    for finding in whole_preflight(study, is_lab_only, step):
        findings.append(finding.in_words() | {"picture": b64encode(finding.picture).decode()})
    return Output({"version": study.version_id, "findings": findings})


def keep_pages(lease: Lease, subject: PageCheck | Watch) -> Output:
    """Keep a study's answer pages, and the links on the way. The output's `changes` are `check_live_sites`'s."""
    changes = check_live_sites(find_study(subject.study), lease.job.arguments["occasion"])
    return Output({"changes": changes})
