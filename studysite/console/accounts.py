"""Signing in, and managing accounts."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from crawler.errors import UserError
from studysite.console.access import posted, researchers
from studysite.studies import accounts
from studysite.studies.models import Study

_BACKEND = "django.contrib.auth.backends.ModelBackend"


def _expired(request: HttpRequest) -> HttpResponse:
    reason = "This link no longer works. Sign in, or start navlab again for a new link."
    return render(request, "console/refusal.html", {"reason": reason}, status=403)


def set_up(request: HttpRequest) -> HttpResponse:
    """The first account, for whoever has the link that `navlab serve` printed."""
    if not (accounts.needs_first_account() and accounts.is_link_key(request.GET.get("key", ""), "setup")):
        return _expired(request)
    error = None
    if request.method == "POST":
        try:
            if request.POST.get("password", "") != request.POST.get("again"):
                raise UserError("The two passwords differ.")
            user = accounts.add_account(posted(request, "username"), request.POST.get("password", ""), "researcher")
        except UserError as refusal:
            error = refusal
        else:
            login(request, user, _BACKEND)
            return redirect("console:home")
    return render(request, "console/set_up.html", {"error": error})


def enter_demo(request: HttpRequest) -> HttpResponse:
    user = User.objects.filter(username=accounts.DEMO_ACCOUNT).first()
    if user is None or not accounts.is_link_key(request.GET.get("key", ""), user.password):
        return _expired(request)
    login(request, user, _BACKEND)
    return redirect("console:study", "demo") if Study.objects.filter(name="demo").exists() else redirect("console:home")


@researchers
def manage(request: HttpRequest) -> HttpResponseBase:
    if request.method != "POST":
        users = [(user, accounts.role_of(user)) for user in User.objects.order_by("username")]
        return render(request, "console/accounts.html", {"users": users, "roles": accounts.ROLES})
    name, password, action = posted(request, "username"), request.POST.get("password", ""), posted(request, "action")
    if action == "add":
        accounts.add_account(name, password, posted(request, "role"))
        messages.success(request, f"Added {name}.")
        return redirect("console:accounts")
    user = get_object_or_404(User, username=name)
    if action == "password":
        accounts.set_password(user, password)
        if user == request.user:
            update_session_auth_hash(request, user)
        messages.success(request, f"Changed the password of {name}.")
    elif user == request.user:
        raise UserError("You cannot remove your own account.")
    else:
        user.delete()
        messages.success(request, f"Removed {name}.")
    return redirect("console:accounts")
