"""A list of sites, as a spreadsheet or as plain text."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from analysis.tables import Row, column_key, is_missing, listed, read_columns, read_rows
from crawler.errors import UserError
from crawler.scope import parse_host
from crawler.spec import parse_start
from crawler.urls import identity, shown

MOST_SITES = 10_000
_ADDRESS = re.compile(r"https?://\S+|(?:(?:\*\.)?[\w-]+(?:\.[\w-]+)+|localhost)(?::\d+)?(?:[/?]\S*)?", re.I)
_FOR_URL = ("url", "address", "webaddress", "home", "homepage", "website", "link", "host", "domain", "site")
_SYNONYMS = dict.fromkeys(("title", "label", "organisation", "organization", "sitename"), "name")
_SYNONYMS |= dict.fromkeys(("extradomains", "otherdomains", "hosts", "extrahosts"), "domains")
_SYNONYMS |= dict.fromkeys(("groups", "category", "sector", "country"), "group")


class ListedSite(NamedTuple):
    url: str
    name: str
    domains: list[str]
    group: str


def _is_header(keys: list[str]) -> bool:
    return any(key in _FOR_URL for key in keys)


def _below_header(path: Path) -> list[Row] | None:
    for row in islice(read_rows(path, _is_header), 50):
        if any(map(_ADDRESS.fullmatch, row.cells)):
            break
        keys = list(map(column_key, row.cells))
        if heading := next((key for key in _FOR_URL if key in keys), None):
            # Beside a column of addresses, `site` holds names and `domain` more hosts.
            synonyms = _SYNONYMS | {"site": "name", "domain": "domains"} | {heading: "url"}
            return read_columns(path, ["url"], ["name", "domains", "group"], synonyms)
    return None


def _without_header(path: Path) -> Iterator[Row]:
    """The first address in a row is the site and any others its domains. Rows above the first site are a title."""
    has_begun = False
    for row in read_rows(path, _is_header):
        addresses = [cell for cell in row.cells if _ADDRESS.fullmatch(cell)]
        # Before a full address, something like Booking.com is the site's name.
        addresses = addresses[next((place for place, cell in enumerate(addresses) if "://" in cell), 0) :]
        words = [cell for cell in row.cells if cell and cell not in addresses]
        if row.cells[0].startswith("#") or not (addresses or has_begun):
            continue
        if len(words) > 1 and addresses and path.suffix.lower() in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
            raise UserError(
                f"{path}, line {row.line}: cannot tell what these are: {listed(words)}. "
                "Add a header with url and any of name, domains and group."
            )
        has_begun = True
        name = " ".join(words).partition("#")[0].strip()
        yield Row(row.line, [addresses[0] if addresses else "", name, " ".join(addresses[1:]), ""])


def read_sites(path: Path) -> list[ListedSite]:
    """A site that is listed twice counts once, with all of its domains."""
    sites: dict[str, ListedSite] = {}
    for row in _below_header(path) or _without_header(path):
        typed, name, hosts, group = row.cells
        name, hosts = ("" if is_missing(cell) else cell for cell in (name, hosts))  # A group NA may be a place.
        try:
            if not _ADDRESS.fullmatch(typed):
                raise UserError(f"expected a web address or a host name, found {(typed or name)[:60]!r}.")
            url, credentials = parse_start(typed)
            if credentials:
                raise UserError("a survey takes no passwords. Crawl that site with `navlab crawl`.")
            domains = list(map(parse_host, re.findall(r"[^\s,;|]+", hosts)))
        except UserError as error:
            raise UserError(f"{path}, line {row.line}: {error}") from None
        known = sites.get(identity(url), ListedSite(url, "", [], ""))
        merged = list(dict.fromkeys(known.domains + domains))
        sites[identity(url)] = ListedSite(known.url, known.name or name, merged, known.group or group)
        if len(sites) > MOST_SITES:
            break
    if not 0 < len(sites) <= MOST_SITES:
        raise UserError(f"{path} must list between 1 and {MOST_SITES:,} sites, one on each row.")
    return [site._replace(name=site.name or shown(site.url).partition("//")[2].rstrip("/")) for site in sites.values()]
