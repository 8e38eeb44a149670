"""What keeps a site the same for the length of a study, or shows that it was not."""

from django.db import models

from studysite.studies.models.designs import Study


class KeptResource(models.Model):
    """Something that a frozen site's pages asked for, and that its snapshot lacks. It is tied to no participant."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="kept_resources", db_index=False)
    crawl = models.CharField(max_length=64)
    key = models.CharField(max_length=64)  # a digest of its address, without what only defeats caches
    url = models.TextField()
    status = models.PositiveSmallIntegerField(null=True)  # null for as long as it could not be fetched or kept
    headers = models.JSONField(default=list)
    body = models.BinaryField(default=b"")
    size = models.PositiveIntegerField(default=0)
    asked_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "crawl", "key"], name="one_resource_a_key")]


class WatchedPage(models.Model):
    """The links of a live page on the way to an answer, as they were last seen."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="watched_pages")
    site = models.CharField(max_length=64)
    url = models.TextField()
    links = models.JSONField(null=True)  # each a `preflight.seen_links.SeenLink`; null while the page is gone
    seen_at = models.DateTimeField()


class LinkChange(models.Model):
    """A change to a live site's links, which was made between two checks."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="link_changes")
    site = models.CharField(max_length=64)
    description = models.TextField()
    unchanged_at = models.DateTimeField()
    found_at = models.DateTimeField()


class PageScreenshot(models.Model):
    """A page as a new visitor saw it, or a failed try at that. It shows nothing of any participant's."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="screenshots", db_index=False)
    key = models.CharField(max_length=64)  # a digest of the cohort, the page and all in the design that alters it
    image = models.BinaryField(default=b"")  # a JPEG; empty if the page could not be shown
    links = models.JSONField(default=list)  # each an `analysis.screenshots.LinkBox`
    taken_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_screenshot_a_key")]
