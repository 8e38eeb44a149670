import gc
import weakref

import pytest
from django_tasks_db.models import DBTaskResult

from studysite.jobs import queue
from studysite.jobs.kinds import ANALYSIS_QUEUE, Crawling, Preflight
from studysite.jobs.queue import find_job, submit
from studysite.jobs.recovery import recover
from studysite.jobs.worker import task_loop


@pytest.mark.django_db(transaction=True)
def test_the_librarys_loop_runs_the_tasks_of_its_own_queue():
    """That loop is no documented part of django-tasks-db, so this fails if an upgrade changes it."""
    submit(Crawling("ours"))
    submit(Preflight("missing"))
    loop = task_loop(ANALYSIS_QUEUE)
    loop.batch = True
    loop.run()
    assert "no study named missing" in find_job(Preflight("missing")).error
    recover()
    assert [str(task.pk) for task in DBTaskResult.objects.all()] == [find_job(Crawling("ours")).task]


class Tables:
    def __init__(self):
        self.itself = self


@pytest.mark.django_db(transaction=True)
def test_what_an_analysis_leaves_in_reference_cycles_is_freed_as_it_ends(monkeypatch):
    left = []
    monkeypatch.setattr(queue, "run", lambda lease: left.append(weakref.ref(Tables())))
    submit(Preflight("any"))
    loop = task_loop(ANALYSIS_QUEUE)
    loop.batch = True
    gc.disable()
    try:
        loop.run()
        assert [tables() for tables in left] == [None]
    finally:
        gc.enable()
