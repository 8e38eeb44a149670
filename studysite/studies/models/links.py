"""Links for remote participants, and the people who arrive by them."""

import secrets

from django.db import models

from studysite.studies.models.designs import Code, Cohort, LabSession


def new_key() -> str:
    """A random name for a link, of 80 bits. It has letters and digits only, so that no mail program cuts it short."""
    return secrets.token_hex(10)


class Refusal(models.TextChoices):
    """Why someone who arrived has no place. Only being screened out is final."""

    BROWSER = "browser", "Their browser cannot run the site"
    DEVICE = "device", "Wrong device"
    SCREENED_OUT = "screened_out", "Screened out"
    NO_CONSENT = "no_consent", "Did not consent"
    FULL = "full", "No place was free"


class Link(models.Model):
    """The way into a study from anywhere. Its people make up one lab session, whose name it goes by."""

    session = models.OneToOneField(LabSession, models.CASCADE, related_name="link")
    key = models.CharField(max_length=32, unique=True, default=new_key)
    cohort = models.CharField(max_length=10, choices=Cohort)
    is_personal = models.BooleanField(default=False)  # only its arrivals' own keys open it
    uses_panel = models.BooleanField(default=False)  # people come from the study's `recruitment`, and return there
    is_preview = models.BooleanField(default=False)  # for researchers to take their own study
    places = models.PositiveIntegerField(null=True)  # null for no limit
    closes_at = models.DateTimeField(null=True)
    is_closed = models.BooleanField(default=False)  # by hand

    @property
    def name(self) -> str:
        """The name of its lab session."""
        return self.session.name


class Arrival(models.Model):
    """Someone who opened a link in a browser, or was sent a personal one. At consent they get a code.

    Each browser that they use is a `Seat`.
    """

    link = models.ForeignKey(Link, models.CASCADE, related_name="arrivals")
    key = models.CharField(max_length=32, unique=True, null=True)  # of a personal link
    # What admits a person once: a keyed digest of their panel id, or else of their browser's cookie.
    identity = models.CharField(max_length=64, unique=True, null=True)
    panel_id = models.CharField(max_length=100, blank=True)  # kept from consent on, for payment; never exported
    code = models.OneToOneField(Code, models.CASCADE, null=True, related_name="arrival")
    arrived_at = models.DateTimeField(null=True)  # or when they passed screening; null for an unopened personal link
    refusal = models.CharField(max_length=12, choices=Refusal, blank=True)
    # The answers that admitted them, by the question's id. They are emptied if no consent follows.
    screening = models.JSONField(null=True)
