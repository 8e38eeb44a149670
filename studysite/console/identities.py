"""The page of an owner's other addresses, from a crawl or from an address, and accepting the hosts that it proposes."""

import json
from dataclasses import dataclass
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from crawler.errors import UserError
from crawler.spec import CrawlSpec
from studysite.console.access import researchers
from studysite.console.crawl_labels import open_graph, state_of
from studysite.console.fields import typed_start
from studysite.console.files import csv_download, download
from studysite.console.forms import chosen_action, valid_input
from studysite.console.identity_picture import picture_of
from studysite.console.paging import paged
from studysite.crawls.storage import open_crawl
from studysite.jobs.crawls import add_domain, coming_spec
from studysite.jobs.kinds import AddressIdentities, CrawlIdentities, Subject
from studysite.jobs.queue import find_job, submit
from studysite.jobs.results import find_result
from studysite.studies.borders import add_to_group, group_of, sites_at, why_crawl_cannot_grow
from studysite.studies.lifecycle import find_study, removal_note
from studysite.studies.models import Study

_ACTIONS = ("read", "follow", "crawl", "group")
_COLUMNS = {
    "identities.csv": ["url", "by", "also_by", "confirmed", "status", "found_on"],
    "contacts.csv": ["url", "by", "relation", "found_on"],
    "hosts.csv": ["host", "proposed", "status", "group", "evidence"],
}


class AddressForm(forms.Form):
    """The address to start from."""

    url = forms.CharField(label="Address of a site or a profile", max_length=2000)

    def clean_url(self) -> str:
        """Return the whole address. It is stored with the job, so it may hold no password."""
        start = typed_start(self.cleaned_data["url"])
        if start.credentials:
            raise forms.ValidationError(
                "For an account, give the address of its page. "
                "For a site behind a password, start from a crawl that keeps a snapshot."
            )
        return start.url


class _AcceptForm(forms.Form):
    host = forms.CharField()
    study = forms.CharField()
    group = forms.CharField(max_length=100)


class _DownloadForm(forms.Form):
    file = forms.ChoiceField(choices={name: name for name in (*_COLUMNS, "identities.json", "identities.svg")})


@dataclass(frozen=True)
class _InStudy:
    """Where a proposed host stands in a study. `group` is None until it has been accepted there."""

    study: Study
    group: str | None


@researchers
def of_crawl(request: HttpRequest, name: str) -> HttpResponseBase:
    """Show what the last search from a crawl found, start another, or accept one of its proposals."""
    subject = CrawlIdentities(name)
    if request.method == "POST":
        action = chosen_action(request, _ACTIONS)
        if action == "crawl":
            _add_to_crawl(request, subject)
        elif action == "group":
            _add_to_group(request, subject)
        else:
            with open_graph(name):
                submit(subject, follow=action == "follow")
        return redirect("console:crawl-identities", name)
    with open_crawl(name) as crawl:
        context = {"spec": coming_spec(crawl), "cannot_grow": why_crawl_cannot_grow(crawl), "stamp": crawl.ended_at}
    return _page(request, subject, context | {"crawl": state_of(name), "base": "console/crawl_base.html"})


@researchers
def of_address(request: HttpRequest) -> HttpResponseBase:
    """Show what this user's last search from an address found, start another, or accept one of its proposals."""
    assert request.user.pk is not None
    subject = AddressIdentities(request.user.pk)
    job = find_job(subject)
    form = AddressForm(initial={"url": job.arguments["url"]} if job else None)
    if request.method == "POST":
        action = chosen_action(request, ("read", "follow", "group"))
        if action == "group":
            _add_to_group(request, subject)
            return redirect("console:identities")
        form = AddressForm(request.POST)
        if form.is_valid():
            submit(subject, url=form.cleaned_data["url"], follow=action == "follow")
            return redirect("console:identities")
    return _page(request, subject, {"form": form, "base": "console/identities_base.html"})


def _page(request: HttpRequest, subject: Subject, context: dict[str, Any]) -> HttpResponseBase:
    result = find_result(subject)
    context["job"] = find_job(subject)
    if result:
        found = result.content
        if file := valid_input(_DownloadForm(request.GET), "file"):
            return _download(file, found)
        context |= {
            "found": found,
            "is_outdated": result.stamp != context.get("stamp"),
            "picture": picture_of(found),
            "proposals": _with_standing(found, context.get("spec")),
            "listed": paged(request, found["contacts"]),
        }
    return render(request, "console/identities.html", context)


def _with_standing(found: dict[str, Any], spec: CrawlSpec | None) -> list[dict[str, Any]]:
    """Return each proposal, with whether it `is_crawled` and where it stands in the `studies` of the site."""
    studies = Study.objects.select_related("version").exclude(version=None).order_by("name")
    sites = {study: at_url for study in studies if (at_url := sites_at(study, found["url"]))}
    proposals = []
    for proposal in found["proposals"]:
        host = proposal["host"]
        standing = []
        for study, at_url in sites.items():
            groups = [group_of(site, host) for site in at_url.values()]
            standing.append(_InStudy(study, groups[0] if all(groups) else None))
        is_crawled = spec is not None and f"http://{host}/" in spec.scope
        proposals.append(proposal | {"is_crawled": is_crawled, "studies": standing})
    return proposals


def _proposed_host(request: HttpRequest, subject: Subject) -> str:
    """Return the host that the form names. Raises UserError unless the last search proposed it."""
    result = find_result(subject)
    host: str = valid_input(_AcceptForm(request.POST), "host")
    if result is None or host not in [proposal["host"] for proposal in result.content["proposals"]]:
        raise UserError("That host is no longer among the proposals, so nothing was changed.")
    return host


def _add_to_crawl(request: HttpRequest, subject: CrawlIdentities) -> None:
    host = _proposed_host(request, subject)
    with open_crawl(subject.crawl) as crawl:
        if reason := why_crawl_cannot_grow(crawl):
            raise UserError(reason)
    add_domain(subject.crawl, host)
    messages.success(
        request,
        f"The crawl now takes in {host}, and goes on to fetch it. "
        "For participants to browse it too, add it to the site’s other hosts in the study.",
    )


def _add_to_group(request: HttpRequest, subject: Subject) -> None:
    host = _proposed_host(request, subject)
    form = _AcceptForm(request.POST)
    if not form.is_valid():
        raise UserError("Give the host group a name of up to 100 characters.")
    result = find_result(subject)
    assert result is not None
    study = find_study(form.cleaned_data["study"])
    group = form.cleaned_data["group"]
    dropped = add_to_group(study, result.content["url"], host, group)
    messages.success(request, f"Added {host} to the host group “{group}” of the study {study.name}.")
    if dropped:
        messages.warning(request, removal_note(dropped))


def _download(file: str, found: dict[str, Any]) -> HttpResponseBase:
    if file == "identities.json":
        return download(file, json.dumps(found, indent=1), "application/json")
    if file == "identities.svg":
        svg = render_to_string("console/_identity_picture.html", {"picture": picture_of(found)})
        return download(file, svg, "image/svg+xml")
    hosts = [each | {"proposed": bool(each["group"])} for each in found["proposals"] + found["other_hosts"]]
    records = {"identities.csv": found["identities"], "contacts.csv": found["contacts"], "hosts.csv": hosts}[file]
    columns = _COLUMNS[file]
    return csv_download(file, columns, ([_cell(record[column]) for column in columns] for record in records))


def _cell(value: object) -> object:
    return " ".join(value) if isinstance(value, list) else value
