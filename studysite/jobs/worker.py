"""A worker: django-tasks-db's own loop, once for each slot."""

import gc
import logging
import os
import secrets
import threading
import time
from contextlib import suppress
from typing import Any

from django.db import DatabaseError, InterfaceError, connection
from django.dispatch import receiver
from django_tasks import TaskResult
from django_tasks.signals import task_finished
from django_tasks_db.management.commands.db_worker import Worker

from studysite.crawls.storage import check_storage
from studysite.jobs.kinds import ANALYSIS_QUEUE, CRAWL_QUEUE
from studysite.jobs.leases import BEAT_SECONDS
from studysite.jobs.recovery import recover
from studysite.runtime.scratch import erase_abandoned

_POLL_SECONDS = 0.5
_RECONNECT_SECONDS = 2
_LOWEST_PRIORITY = 19
_log = logging.getLogger(__name__)


def start_worker(crawls: int) -> None:
    """Start threads that run up to `crawls` crawls and one other job at a time, until the process ends.

    The process takes the lowest priority, so that a lab session always comes first.
    """
    check_storage()
    os.nice(_LOWEST_PRIORITY)
    threading.Thread(target=_keep_recovering, daemon=True).start()
    threading.Thread(target=_keep_working, args=[ANALYSIS_QUEUE], daemon=True).start()
    for _ in range(crawls):
        threading.Thread(target=_keep_working, args=[CRAWL_QUEUE], daemon=True).start()


def task_loop(queue: str) -> Worker:
    """Return the library's loop over the tasks of one queue.

    The `db_worker` command would be the usual way to it. But that sets signal handlers, which only a main thread may
    do, so each slot would cost a process.
    """
    return Worker(
        queue_names=[queue],
        excluded_queue_names=[],
        interval=_POLL_SECONDS,
        worker_id=secrets.token_hex(8),
        batch=False,
        startup_delay=False,
        max_tasks=None,
        backend_name="default",
    )


@receiver(task_finished)
def _free_memory(task_result: TaskResult[Any], **_: object) -> None:
    """An analysis can leave a large site's tables in reference cycles, which an idle worker would seldom collect."""
    if task_result.task.queue_name == ANALYSIS_QUEUE:
        gc.collect()


def _keep_working(queue: str) -> None:
    loop = task_loop(queue)
    while True:
        try:
            loop.run()
        except (DatabaseError, InterfaceError):
            _log.exception("The database cannot be reached")
            connection.close()
            time.sleep(_RECONNECT_SECONDS)


def _keep_recovering() -> None:
    while True:
        with suppress(DatabaseError):
            recover()
        connection.close()
        erase_abandoned()
        time.sleep(BEAT_SECONDS)
