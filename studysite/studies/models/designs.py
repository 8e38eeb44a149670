"""A study, its designs, and the lab sessions and codes that it is run with."""

import secrets

from django.db import models

from studysite.design.loading import parse
from studysite.design.schema import Design


class Cohort(models.TextChoices):
    """Each is balanced and analysed by itself."""

    REAL = "real"
    PILOT = "pilot"
    SIMULATED = "simulated"


def new_digest_key() -> str:
    """A random key for a study's digests of masked values."""
    return secrets.token_hex(32)


class Study(models.Model):
    """A study, under its name. Its `version` is the design in force, and is None while it is only a draft."""

    name = models.CharField(max_length=64, unique=True)
    version = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    draft = models.TextField(blank=True)  # edits in the console that do not yet make a valid study
    set_aside_draft = models.TextField(blank=True)  # such edits, as they were when the design froze
    # For `masking.secret_digest`. It is kept here, so that it reaches every machine and every backup.
    digest_key = models.CharField(max_length=64, default=new_digest_key)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def design(self) -> Design:
        """The design that the text describes."""
        assert self.version is not None
        return self.version.design

    @property
    def source(self) -> str:
        """The latest text of the study file: the draft, or else the version in force."""
        return self.draft or (self.version.source if self.version else "")

    @property
    def snapshot_crawls(self) -> list[str]:
        """The names of the crawls from whose snapshots its frozen sites are served."""
        return list(dict.fromkeys(site.crawl for site in self.design.sites.values() if site.frozen and site.crawl))

    @property
    def is_frozen(self) -> bool:
        """Whether a real participant has consented, so that only keys and crawls may change."""
        return self.participants.filter(cohort=Cohort.REAL).exists()


class Version(models.Model):
    """A study file as it was loaded. It is never changed, so it also keeps each consent text."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    source = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "number"], name="one_version_a_number")]

    @property
    def design(self) -> Design:
        """The design that the text describes."""
        return parse(self.source)


class LabSession(models.Model):
    """A group of participants who take part together."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="sessions")
    name = models.CharField(max_length=100)
    holds_start = models.BooleanField(default=False)  # people wait until the proctor starts them
    is_paused = models.BooleanField(default=False)
    stand_in = models.TextField(blank=True)  # the site that a rehearsal browses in place of the study's
    pages_checked = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="one_session_a_name")]


def code_text(letters: str) -> str:
    """Return a code as it is shown, in groups of four letters."""
    return "-".join([letters[start : start + 4] for start in range(0, len(letters), 4)])


class Code(models.Model):
    """An anonymous sign-in code. It admits one participant."""

    session = models.ForeignKey(LabSession, models.CASCADE, related_name="codes")
    letters = models.CharField(max_length=20, unique=True)
    cohort = models.CharField(max_length=10, choices=Cohort)
    is_preview = models.BooleanField(default=False)  # a researcher's look at one cell, which needs no proxy

    def __str__(self) -> str:
        return code_text(self.letters)


class PageText(models.Model):
    """An answer page's text as it was on one occasion."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="page_texts")
    url = models.TextField()
    occasion = models.CharField(max_length=120)
    text = models.TextField()
    has_changed = models.BooleanField()
    taken_at = models.DateTimeField(auto_now_add=True)
