"""Who may work on a job. The queue hands out a task once; a lease lets another worker take over from a dead one."""

from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, F, QuerySet
from django.db.models.functions import Now

from studysite.crawls.files import discard
from studysite.crawls.models import Crawl
from studysite.jobs.kinds import KINDS, Crawling
from studysite.jobs.models import Job, JobState
from studysite.jobs.results import Output, save_result

LEASE_SECONDS: float = settings.LEASE_SECONDS
BEAT_SECONDS = LEASE_SECONDS / 6


class Lease:
    """One attempt's hold on a job. Every write names the attempt, so one that was taken over changes nothing."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.subject = KINDS[job.kind](**job.subject)

    @classmethod
    def claim(cls, number: int) -> "Lease | None":
        """Begin a new attempt at the job with this id, and return its lease. Return None if it is not queued."""
        with transaction.atomic():
            queued = Job.objects.filter(pk=number, state=JobState.QUEUED)
            if not queued.update(state=JobState.RUNNING, attempt=F("attempt") + 1, beat_at=Now()):
                return None
            return cls(Job.objects.get(pk=number))

    @property
    def should_stop(self) -> bool:
        """Whether someone has asked the job to stop, or the lease is lost."""
        return not self._own_job().filter(stop_asked=False).exists()

    def renew(self) -> bool:
        """Extend the lease, and return whether it is still held."""
        return self._write()

    def report(self, progress: dict[str, Any]) -> None:
        """Record how far the job has come, and extend the lease."""
        self._write(progress=progress)

    def update(self, rows: QuerySet[Any], **fields: Any) -> bool:
        """Set fields of other rows if the lease is still held, and return whether any row changed.

        This is one statement and no transaction, so a worker that freezes here holds no lock against a take-over.
        """
        return self.renew() and rows.filter(Exists(self._own_job())).update(**fields) > 0

    def finish(self, output: Output | None = None) -> bool:
        """End the job, with `output` as its result. If the lease is lost, discard the output and return False."""
        with transaction.atomic():
            if self._end(JobState.DONE):
                save_result(self.subject, output)
                return True
        if output:
            discard(output.file)
        return False

    def fail(self, error: str) -> None:
        """End the job with a message for the user, if the lease is still held."""
        with transaction.atomic():
            self._end(JobState.FAILED, error)

    def _end(self, state: JobState, error: str = "") -> bool:
        if not self._write(state=state, error=error):
            return False
        if isinstance(self.subject, Crawling):
            Crawl.objects.filter(name=self.subject.crawl).update(is_busy=False)
        return True

    def _own_job(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=JobState.RUNNING)

    def _write(self, **fields: Any) -> bool:
        return self._own_job().update(beat_at=Now(), **fields) > 0
