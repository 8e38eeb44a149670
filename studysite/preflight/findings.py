from typing import NamedTuple


class Finding(NamedTuple):
    level: str  # ok, note or fault
    subject: str
    message: str
