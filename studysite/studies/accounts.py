"""Researchers design and export. Proctors only run the room."""

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError

from crawler.errors import UserError

ROLES = ("researcher", "proctor")
DEMO_ACCOUNT = "demo"
_LINKS_LAST = 12 * 3600


def role_of(user: User) -> str:
    return ROLES[not user.is_staff]


def set_password(user: User, password: str) -> None:
    from axes.utils import reset

    try:
        user.full_clean(exclude=["password"])
        validate_password(password)
    except ValidationError as error:
        raise UserError(" ".join(error.messages)) from error
    user.set_password(password)
    user.save()
    reset(username=user.username)


def add_account(name: str, password: str, role: str) -> User:
    user = User(username=name, is_staff=role == "researcher")
    set_password(user, password)
    return user


def needs_first_account() -> bool:
    return not User.objects.filter(is_staff=True).exclude(username=DEMO_ACCOUNT).exists()


def link_key(purpose: str) -> str:
    """For the links that `serve` and `demo` print. Whoever can read that terminal owns the installation."""
    return signing.TimestampSigner(salt=f"link {purpose}").sign("key")


def is_link_key(key: str, purpose: str) -> bool:
    try:
        signing.TimestampSigner(salt=f"link {purpose}").unsign(key, max_age=_LINKS_LAST)
    except signing.BadSignature:
        return False
    return True
