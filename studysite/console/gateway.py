"""What the gateway may reach for a study's remote participants."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from crawler.errors import UserError
from crawler.web.analytics import is_analytics
from crawler.web.scope import parse_host
from crawler.web.urls import resolve
from studysite.console.access import researchers, study_named
from studysite.console.forms import as_field_error, chosen_action
from studysite.studies import allowances
from studysite.studies.models import Allowance, Study


class _HostForm(forms.Form):
    host = forms.CharField(
        label="Another host",
        max_length=allowances.MAX_TARGET,
        help_text="Such as cdn.example.org, or *.example.org for all of its sub-domains.",
    )

    def clean_host(self) -> str:
        typed: str = self.cleaned_data["host"]
        scheme, separator, rest = typed.partition("://")
        # People paste the whole address of the resource that was missing.
        host_part = scheme + separator + rest.partition("/")[0] if separator else typed.partition("/")[0]
        with as_field_error():
            host = parse_host(host_part)
        if host.startswith("*.") and "." not in host.removeprefix("*."):
            raise forms.ValidationError("That would open a whole top-level domain. Name a domain within it.")
        if is_analytics(f"https://{host.removeprefix('*.')}/"):
            raise forms.ValidationError("That is an analytics service, which the gateway always leaves out.")
        return host


class _PostForm(forms.Form):
    address = forms.CharField(
        label="Another address",
        max_length=allowances.MAX_TARGET,
        help_text="Such as example.org/bins/lookup. A * at the end stands for any ending.",
    )

    def __init__(self, study: Study, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._sites = list(study.design.websites.values())

    def clean_address(self) -> str:
        typed: str = self.cleaned_data["address"]
        if typed.startswith("/") and len(self._sites) == 1:
            url = resolve(typed, self._sites[0].home)
        else:
            url = resolve(typed if "://" in typed else f"https://{typed}")
        if url is None or not any(url in site.scope for site in self._sites):
            raise forms.ValidationError("Give an address on one of the study's sites, with its host.")
        target = allowances.post_target(url)
        if "*" in target.removesuffix("*") or len(target) > allowances.MAX_TARGET:
            raise forms.ValidationError("Give a shorter address, with a * only at its end.")
        return target


class _ChoiceForm(forms.Form):
    def __init__(self, study: Study, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.fields["allowance"] = forms.ModelChoiceField(study.allowances.all())


def _decide(request: HttpRequest, study: Study, kind: str, target: str, is_allowed: bool) -> HttpResponseBase:
    allowances.decide(study, kind, target, is_allowed, request.user.get_username())
    verdict = "allowed" if is_allowed else "refused"
    messages.success(request, f"{target} is now {verdict}.")
    return redirect("console:gateway", study.name)


@researchers
def allowed(request: HttpRequest, name: str) -> HttpResponseBase:
    """List the hosts of resources and the addresses of forms, and let the researcher allow or refuse each."""
    study = study_named(name)
    host_form = _HostForm()
    post_form = _PostForm(study)
    action = chosen_action(request, ("host", "post", "allow", "refuse")) if request.method == "POST" else None
    if action == "host":
        host_form = _HostForm(request.POST)
        if host_form.is_valid():
            return _decide(request, study, Allowance.Kind.HOST, host_form.cleaned_data["host"], is_allowed=True)
    elif action == "post":
        post_form = _PostForm(study, request.POST)
        if post_form.is_valid():
            return _decide(request, study, Allowance.Kind.POST, post_form.cleaned_data["address"], is_allowed=True)
    elif action:
        choice = _ChoiceForm(study, request.POST)
        if not choice.is_valid():
            raise UserError("That entry is not on this study's list, so nothing was changed.")
        chosen = choice.cleaned_data["allowance"]
        return _decide(request, study, chosen.kind, chosen.target, is_allowed=action == "allow")

    allowances.note_crawls(study)
    listed = list(study.allowances.order_by("target"))
    context = {
        "study": study,
        "own_hosts": [host for site in study.design.websites.values() for host in site.scope.hosts],
        "hosts": [each for each in listed if each.kind == Allowance.Kind.HOST],
        "posts": [each for each in listed if each.kind == Allowance.Kind.POST],
        "host_form": host_form,
        "post_form": post_form,
    }
    return render(request, "console/gateway.html", context)
