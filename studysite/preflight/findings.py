"""What the preflight reports."""

from typing import NamedTuple


class Finding(NamedTuple):
    """One line of the preflight's report."""

    level: str  # ok, note or fault
    subject: str  # the name of a site, of the study or of the gateway, or the address of a search engine
    message: str
    picture: bytes = b""  # a JPEG of a page: directly on the left, and through the gateway on the right

    def in_words(self) -> dict[str, str]:
        """Return all but the picture, ready for JSON."""
        return {"level": self.level, "subject": self.subject, "message": self.message}
