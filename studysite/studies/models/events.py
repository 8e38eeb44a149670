"""The raw log of a participant's browsing."""

from django.db import models

from studysite.studies.models.participants import Participant


class Event(models.Model):
    """Something that happened in the site window, as it was reported.

    `studysite.browsing.events` defines the values of `kind`, `blocked`, `fault` and `search`, and
    `studysite.browsing.page_views` turns events into views.
    """

    class Reporter(models.TextChoices):
        """Who reported an event."""

        SERVER = "server"  # navlab itself, as it served a page or noticed a fault
        RECORDER = "recorder"  # the script in the participant's page
        SIMULATION = "simulation"

    class Clock(models.TextChoices):
        """The kinds of event by which the server notes that a clock stood still before the next question opened."""

        STOP = "stop"
        RESUME = "resume"

    participant = models.ForeignKey(Participant, models.CASCADE, related_name="events", db_index=False)
    reporter = models.CharField(max_length=10, choices=Reporter)
    key = models.CharField(max_length=32)  # chosen by the sender, so that sending twice stores once
    at = models.DateTimeField()
    kind = models.CharField(max_length=10)
    url = models.TextField()
    digest = models.CharField(max_length=32, blank=True)  # of what was masked in the address; never exported
    title = models.TextField(blank=True)
    referrer = models.TextField(blank=True)  # the page before
    target = models.TextField(blank=True)  # where a link leads that was pressed, or that a treatment added
    link_text = models.TextField(blank=True)
    link_region = models.CharField(max_length=10, blank=True)  # one of crawler.regions.REGIONS
    link_place = models.JSONField(null=True, blank=True)  # its selector, x, y, width and height, and window_width
    tab = models.CharField(max_length=32, blank=True)  # one for each origin in a tab; empty where it is not known
    entry = models.CharField(max_length=40, blank=True)  # the place in the tab's history
    opens_tab = models.BooleanField(default=False)
    blocked = models.CharField(max_length=16, blank=True)
    fault = models.CharField(max_length=16, blank=True)
    search = models.CharField(max_length=4, blank=True)
    query = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["participant", "key"], name="one_event_a_key")]
        indexes = [models.Index(fields=["participant", "at"])]
