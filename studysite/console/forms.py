"""The inputs that many of the console's pages share."""

from collections.abc import Container, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from crawler.errors import UserError


class _FlagInput(forms.HiddenInput):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> bool:
        return name in data


class FlagField(forms.BooleanField):
    """A switch in a page's address, such as `?csv`. It is on whenever it is there, whatever its value."""

    widget = _FlagInput

    def __init__(self) -> None:
        super().__init__(required=False)


class _DownloadForm(forms.Form):
    csv = FlagField()
    save = FlagField()


class _ActionForm(forms.Form):
    action = forms.CharField(required=False)


@contextmanager
def as_field_error() -> Iterator[None]:
    """While a form cleans a field, turn a UserError into that field's error."""
    try:
        yield
    except UserError as error:
        raise forms.ValidationError(str(error)) from None


def valid_input(form: forms.Form, name: str) -> Any:
    """Return the cleaned value of one field of a bound form, or None if that field is not valid."""
    form.is_valid()
    return form.cleaned_data.get(name)


def wants_csv(request: HttpRequest) -> bool:
    """Return whether the address asks for the page's list as a CSV file, with `?csv`."""
    return bool(valid_input(_DownloadForm(request.GET), "csv"))


def wants_to_save(request: HttpRequest) -> bool:
    """Return whether the address asks for a download in place of the page, with `?save`."""
    return bool(valid_input(_DownloadForm(request.GET), "save"))


def form_data(request: HttpRequest) -> QueryDict | None:
    """Return what to bind a form to: the posted data, or None if the page is only being opened."""
    if request.method != "POST":
        return None
    return request.POST


def chosen_action(request: HttpRequest, known: Container[str]) -> str:
    """Return the value of the `action` button that was pressed. Raises UserError unless it is among `known`."""
    action: str | None = valid_input(_ActionForm(request.POST), "action")
    if action is None or action not in known:
        raise UserError("This page has no such action, so nothing was changed.")
    return action
