"""Crawls that other machines made. Their files travel through Django's storage, and are copied here on first use."""

import secrets
import shutil
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage
from django.db.models import Q

from crawler import store
from crawler.crawl import Crawl, delete_crawl
from crawler.errors import UserError
from crawler.home import crawl_names, crawl_path, data_folder
from studysite.studies.models import Job


def all_crawl_names() -> list[str]:
    return sorted({*crawl_names(), *Job.objects.filter(kind="crawl").values_list("subject", flat=True)})


def figures_file(path: Path) -> Path:
    return path.with_suffix(".figures")


def upload(path: Path, folder: str) -> str:
    """Under a name of its own, so that nothing stored is ever overwritten."""
    with path.open("rb") as file:
        return default_storage.save(f"{folder}/{secrets.token_hex(8)}{path.suffix}", File(file))


def download(stored_name: str, path: Path) -> None:
    draft = path.with_name(f"{path.name}.copy")
    with default_storage.open(stored_name) as source, draft.open("wb") as target:
        shutil.copyfileobj(source, target)
    for leftover in ("-wal", "-shm"):
        path.with_name(path.name + leftover).unlink(missing_ok=True)
    draft.replace(path)


def fetch_crawl(name: str) -> Path:
    """Bring this machine's copy up to date with the last one stored, if any is."""
    path = crawl_path(name)
    for job in Job.objects.filter(kind__in=("crawl", "figures"), subject=name, result__has_key="file"):
        local = path if job.kind == "crawl" else figures_file(path)
        origin = local.with_name(f"{local.name}.origin")
        if local.exists() and (job.is_active or origin.exists() and origin.read_text() == job.result["file"]):
            continue
        data_folder("crawls")
        path.parent.mkdir(exist_ok=True)
        with store.writer_lock(path, wait=600):
            download(job.result["file"], local)
            origin.write_text(job.result["file"])
    return path


def open_crawl(name: str) -> Crawl:
    return Crawl(fetch_crawl(name))


def remove_crawl(name: str) -> None:
    own = Q(kind__in=("crawl", "figures"), subject=name)
    jobs = list(Job.objects.filter(own | Q(kind__in=("graph", "comparison"), subject__startswith=f"{name}/")))
    jobs = [job for job in jobs if job.subject.partition("/")[0] == name]  # SQLite's match ignores letter case.
    if any(job.kind == "crawl" and job.state == "running" for job in jobs):
        raise UserError(f"The crawl {name} is running. Stop it first.")
    if crawl_path(name).exists() or not jobs:
        delete_crawl(name)
    for job in jobs:
        if job.result.get("file"):
            default_storage.delete(job.result["file"])
        job.delete()
