"""The forms that start a crawl, and the crawler's messages in those forms' words."""

import re
from dataclasses import asdict, replace
from typing import Any

from django import forms

from crawler.errors import UserError
from crawler.spec import MAX_PAGES, CrawlSpec
from crawler.web.urls import split
from studysite.console.fields import hosts_field, hosts_in, name_field, typed_start
from studysite.crawls.storage import all_crawl_names
from studysite.jobs.crawls import name_for_another_run

_ANY_SITE = CrawlSpec("https://example.org/")
_OPTION = re.compile(r"(?<!\S)--([a-z]+(?:-[a-z]+)?)\b")
_MAX_HOST_IN_NAME = 48  # It leaves room for the date of another run.
_USUAL_FIELDS = ("url", "name", "delay", "snapshot")
_PHRASES = {
    "Continue it with --resume": "Resume it",
    "left out by --exclude": "excluded under --exclude",
    "with --render auto": "with another choice for --render",
    "--resume tries": "resuming tries",
    "add: --domain": "add to --domain:",
    "`navlab list` shows": "The page Crawls shows",
}


def in_form_words(message: str) -> str:
    """Return a message of the crawler's, with each option of the command line named as the form names it."""

    def label(option: re.Match[str]) -> str:
        name = "domains" if option[1] == "domain" else option[1].replace("-", "_")
        field = CrawlForm.base_fields.get(name)
        return f"“{field.label}”" if field else option[0]

    for phrase, replacement in _PHRASES.items():
        message = message.replace(phrase, replacement)
    return _OPTION.sub(label, message)


def _free_name_for(url: str) -> str:
    """Return a name that no crawl has, made from the host of this address."""
    words = re.findall(r"[a-z0-9][a-z0-9.]*", split(url).host.removeprefix("www."))
    name = "-".join(words)[:_MAX_HOST_IN_NAME] or "site"
    is_taken = name in map(str.lower, all_crawl_names())
    return name_for_another_run(name) if is_taken else name


class LimitsForm(forms.Form):
    """The limits of a crawl. A field that has the name of one in CrawlSpec is checked by CrawlSpec's own rule."""

    delay = forms.FloatField(
        label="Seconds between requests",
        initial=1,
        help_text="At 1, a thousand pages take 17 minutes. 0 is for your own site, and allows parallel requests.",
    )
    depth = forms.IntegerField(label="Most clicks from home", initial=_ANY_SITE.depth)
    max_pages = forms.IntegerField(label="Most pages", initial=MAX_PAGES)
    # Django takes fields out of the class, so this hides no method.
    render = forms.TypedChoiceField(  # type: ignore[assignment]
        label="Run scripts in a browser",
        choices={"auto": "Where links need them", "always": "On every page", "never": "Never"},
        initial="auto",
        required=False,
        empty_value=None,
        help_text="This is slower, and needs Chromium, Chrome or Edge on the machine that crawls.",
    )
    contact = forms.CharField(
        label="Contact", required=False, help_text="An e-mail address or URL, for the site's owner to see."
    )

    def limits(self) -> dict[str, Any]:
        """Return the values that were given for fields of a CrawlSpec, by the fields' names."""
        given = {name: self.cleaned_data.get(name) for name in asdict(_ANY_SITE)}
        return {name: value for name, value in given.items() if value is not None}

    def clean(self) -> dict[str, Any] | None:
        """Check each limit by itself, so that its error stands beside its own field."""
        for name, value in self.limits().items():
            try:
                replace(_ANY_SITE, **{name: value}).check_exclusions()
            except UserError as error:
                self.add_error(name, in_form_words(str(error)))
        return self.cleaned_data


class CrawlForm(LimitsForm):
    """A new crawl or, with `resumed`, new limits for the crawl of that name.

    `like` gives the values to begin with, and `signs_in` makes a password necessary.
    Once the form is valid, `credentials` is "user:password", or None.
    """

    url = forms.CharField(label="Home page", help_text="Such as https://www.example.org/.")
    name = name_field("If this is left empty, the crawl is named after the site.", required=False)
    domains = hosts_field()
    exclude = forms.CharField(
        label="Leave out",
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="Regular expressions for URLs, one a line.",
    )
    order = forms.ChoiceField(
        label="Order", initial="breadth", choices={"breadth": "Nearest home first", "focused": "Best-linked first"}
    )
    trap_factor = forms.FloatField(
        label="Trap budgets", initial=1, help_text="Endless calendars and filters are cut off. 2 allows twice as much."
    )
    max_megabytes = forms.FloatField(label="Most megabytes of a page", initial=_ANY_SITE.max_megabytes, required=False)
    timeout = forms.FloatField(label="Most seconds for a page", initial=_ANY_SITE.timeout, required=False)
    snapshot = forms.BooleanField(
        label="Keep a snapshot", required=False, help_text="A copy of the site, on which a study can run."
    )
    max_gigabytes = forms.FloatField(
        label="Most gigabytes of a snapshot", initial=_ANY_SITE.max_gigabytes, required=False
    )
    user = forms.CharField(label="User name", required=False, help_text="Only for a site behind basic auth.")
    password = forms.CharField(
        required=False, strip=False, widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True)
    )
    field_order = [*_USUAL_FIELDS, "domains", "exclude"]

    def __init__(
        self,
        data: Any,
        initial: dict[str, Any],
        like: CrawlSpec | None = None,
        resumed: str = "",
        signs_in: bool = False,
    ) -> None:
        if like:
            lists = {"domains": "\n".join(like.domains), "exclude": "\n".join(like.exclude)}
            initial = initial | asdict(like) | lists
        if resumed:
            initial = initial | {"name": resumed}
        super().__init__(data, initial=initial)
        self.like = like or _ANY_SITE
        self.resumed = resumed
        self.signs_in = signs_in
        self.credentials: str | None = None
        self.fields["url"].disabled = bool(resumed)
        self.fields["name"].disabled = bool(resumed)

    @property
    def usual_fields(self) -> list[forms.BoundField]:
        """The fields that most crawls need."""
        return [self[name] for name in _USUAL_FIELDS]

    @property
    def rare_fields(self) -> list[forms.BoundField]:
        """The other fields, which the page folds away."""
        return [field for field in self if field.name not in _USUAL_FIELDS]

    @property
    def shows_rare_fields(self) -> bool:
        """Whether they are unfolded: when they come from an earlier crawl, or one was changed or is wrong."""
        if self.like is not _ANY_SITE:
            return True
        return self.is_bound and any(field.errors or field.name in self.changed_data for field in self.rare_fields)

    def spec(self) -> CrawlSpec:
        """Return the crawl that a valid form describes."""
        return replace(self.like, **self.limits())

    def clean_url(self) -> str:
        """Return the home page's whole address. A user name and password in it become the credentials."""
        url, self.credentials = typed_start(self.cleaned_data["url"])
        return url

    def clean_name(self) -> str:
        """Return the name, or by default one made from the address. A new crawl may not ask for one that is taken."""
        name: str = self.cleaned_data["name"]
        if not name and "url" in self.cleaned_data:
            return _free_name_for(self.cleaned_data["url"])
        if not self.resumed and name in all_crawl_names():
            raise forms.ValidationError(f"A crawl named {name} exists. Choose another name.")
        return name

    def clean_domains(self) -> tuple[str, ...]:
        """Return the hosts, which may be separated by lines, spaces or commas."""
        return tuple(hosts_in(self.cleaned_data["domains"]))

    def clean_exclude(self) -> tuple[str, ...]:
        """Return the pattern of each line that is not blank."""
        return tuple(line.strip() for line in self.cleaned_data["exclude"].splitlines() if line.strip())

    def clean(self) -> dict[str, Any] | None:
        """Make the credentials from the user name and the password, and check the limits."""
        user = self.cleaned_data.get("user", "")
        password = self.cleaned_data.get("password", "")
        if user:
            self.credentials = f"{user}:{password}"
        elif password:
            self.add_error("user", "Give the user name that goes with the password.")
        elif self.signs_in and not self.credentials:
            self.add_error("user", "This crawl signs in, and its password is not stored. Give both again.")
        return super().clean()
