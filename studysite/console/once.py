"""Applying each of the console's forms once, however often it arrives.

Django masks the CSRF token anew for each page, so the token names the page that a form came from. The same form from
the same page is a repeat: it waits for the first, and gets the same redirect and messages. A form that was answered
with a page was refused or only previewed, so it is simply handled again.

The second half of a double click can also land on the page that the first half brought. That page is told to ignore
clicks for a moment: see `.after-form` in console.css.
"""

import hashlib
import json
import time
from datetime import timedelta
from typing import TypedDict

from django.conf import settings
from django.contrib import messages
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from studysite.console.access import back
from studysite.runtime.gateway import is_gateway
from studysite.runtime.middleware import View
from studysite.studies.models import Submission

_KEPT_FOR = timedelta(days=1)
_DOUBLE_CLICK_SECONDS = 10  # Generous, for a slow server or network.
_MAX_WAIT_SECONDS = 30
_POLL_SECONDS = 0.1
_AFTER_FORM_COOKIE = f"{settings.COOKIE_PREFIX}navlab_after_form"
_AFTER_FORM_SECONDS = 2
_REPEATED_COOKIE = f"{settings.COOKIE_PREFIX}navlab_repeated"  # It holds the digest of the form.


class Message(TypedDict):
    """A message that a form's answer showed."""

    level: int
    text: str


class Outcome(TypedDict):
    """How a form was answered."""

    location: str
    messages: list[Message]
    user: int | None  # who was signed in afterwards
    new_session: str | None  # if the form began one, as signing in does
    at: float


def apply_once(respond: View) -> View:
    """The middleware that answers a repeated form as it answered the first. It needs sessions, users and messages."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        request.follows_form = request.method == "POST" or _AFTER_FORM_COOKIE in request.COOKIES  # type: ignore[attr-defined]
        if request.method == "GET" and request.COOKIES.get(_REPEATED_COOKIE, "").isalnum() and _is_console(request):
            return _respond_after_repeat(request, respond)
        if request.method != "POST" or not _is_console(request):
            return respond(request)
        token = request.POST.get("csrfmiddlewaretoken")
        if not token:
            return respond(request)
        response = _respond_once(request, token, respond)
        _set_cookie(response, _AFTER_FORM_COOKIE, "1", _AFTER_FORM_SECONDS)
        return response

    return middleware


def _is_console(request: HttpRequest) -> bool:
    # The gateway's name has no console, and a process that serves only that name need not load one.
    return not is_gateway(request) and request.path.startswith(reverse("console:home", settings.ROOT_URLCONF))


def _set_cookie(response: HttpResponseBase, name: str, value: str, seconds: int) -> None:
    response.set_cookie(name, value, seconds, secure=settings.SESSION_COOKIE_SECURE, httponly=True, samesite="Lax")


def _digest(value: object) -> str:
    """Return a keyed digest of a JSON value. It is keyed because a form may hold a password."""
    return salted_hmac(__name__, json.dumps(value), algorithm="sha256").hexdigest()


def _form_digest(request: HttpRequest) -> str:
    files = []
    for field in request.FILES:
        for upload in request.FILES.getlist(field):
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append([field, upload.name, content.hexdigest()])
    return _digest([request.get_full_path(), sorted(request.POST.lists()), files])


def _respond_once(request: HttpRequest, token: str, respond: View) -> HttpResponseBase:
    digest = _form_digest(request)
    deadline = time.monotonic() + _MAX_WAIT_SECONDS
    while time.monotonic() < deadline:
        submission, is_first = Submission.objects.get_or_create(digest=digest, defaults={"page": _digest(token)})
        if is_first:
            return _respond_first(request, submission, respond)
        if submission.outcome is None:
            time.sleep(_POLL_SECONDS)
        elif response := _repeat(request, token, submission.outcome):
            _set_cookie(response, _REPEATED_COOKIE, digest, _DOUBLE_CLICK_SECONDS)
            return response
        else:
            submission.delete()
    messages.warning(
        request,
        "This form was sent before, and that is still at work or was cut short. See whether it took effect "
        "before you send it again.",
    )
    return back(request)


def _respond_first(request: HttpRequest, submission: Submission, respond: View) -> HttpResponseBase:
    old_session = request.session.session_key
    response = respond(request)  # Django turns any exception into a response before it gets here.
    if not isinstance(response, HttpResponseRedirect) or not request.user.is_authenticated:
        submission.delete()
        return response
    new_session = None
    if request.session.session_key != old_session:
        request.session.save()  # A repeat may come before the session's middleware has saved it.
        new_session = request.session.session_key
    said = _take_messages(request)
    _add_messages(request, said)
    submission.outcome = Outcome(
        location=response.url, messages=said, user=request.user.pk, new_session=new_session, at=time.time()
    )
    submission.save()
    # Someone who pauses, resumes and pauses from one page means the second pause.
    Submission.objects.filter(page=submission.page, outcome__isnull=False).exclude(pk=submission.pk).delete()
    Submission.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()
    return response


def _repeat(request: HttpRequest, token: str, outcome: Outcome) -> HttpResponseBase | None:
    """Return the first answer again, or None if this request is not a repeat after all."""
    is_double_click = time.time() - outcome["at"] < _DOUBLE_CLICK_SECONDS
    if not is_double_click and len(token) != CSRF_TOKEN_LENGTH:
        return None  # A script that sends the cookie itself as its token has no pages.
    if is_double_click and outcome["new_session"]:
        # The browser dropped the first answer, and perhaps its cookie with it.
        request.session = SessionStore(outcome["new_session"])
        request.session.modified = True
    if request.user.pk != outcome["user"]:
        return None
    if not is_double_click:
        messages.info(request, "This form had been sent before, so nothing was done a second time.")
    return HttpResponseRedirect(outcome["location"])


def _respond_after_repeat(request: HttpRequest, respond: View) -> HttpResponseBase:
    """Show the form's messages. The page of the first click, which the browser dropped, may take them at any moment."""
    submission = Submission.objects.filter(digest=request.COOKIES[_REPEATED_COOKIE]).first()
    if submission and submission.outcome and submission.outcome["user"] == request.user.pk:
        unread = _take_messages(request)
        messages.get_messages(request).used = False  # type: ignore[union-attr]
        _add_messages(request, [message for message in submission.outcome["messages"] if message not in unread])
    response = respond(request)
    response.delete_cookie(_REPEATED_COOKIE)
    return response


def _take_messages(request: HttpRequest) -> list[Message]:
    return [Message(level=message.level, text=str(message)) for message in messages.get_messages(request)]


def _add_messages(request: HttpRequest, added: list[Message]) -> None:
    for message in added:
        messages.add_message(request, message["level"], message["text"])
