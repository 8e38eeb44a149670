"""The gateway's addresses: its own, and a label below it for each study, block and real origin.

A label says nothing of the host that it stands for, since certificates make it public. Each block has its own, so a
browser begins each with an empty cache, no storage and no visited links.
"""

import hmac
from collections.abc import Iterable
from urllib.parse import urlsplit

from django.conf import settings

from crawler.errors import UserError
from crawler.web.urls import origin_of
from studysite.design.schema import Design
from studysite.runtime.gateway import gateway_host, label_in
from studysite.studies.models import Label, Server, Study

CHECK_LABEL = "check"  # It serves no site, but tells whether a browser could run one.
MAX_LABELS = 200  # for one study, since each needs a certificate
_USUAL_PORT = 8000
_NAME_LENGTH = 20


def gateway_url() -> str:
    """Return the address at which remote participants arrive, with no final slash."""
    if settings.GATEWAY_URL:
        return str(settings.GATEWAY_URL)
    server_port = Server.objects.values_list("port", flat=True).first()
    return f"http://{gateway_host()}:{server_port or _USUAL_PORT}"


def label_url(name: str, gateway: str) -> str:
    """Return the origin of the label with this name, below the `gateway_url`.

    >>> label_url("check", "https://study.example.org")
    'https://check.study.example.org'
    """
    parts = urlsplit(gateway)
    return f"{parts.scheme}://{name}.{parts.netloc}"


def label_name(digest_key: str, origin: str, block: int) -> str:
    """Return the name of an origin's label, in this block of the study that has this key."""
    digest = hmac.new(digest_key.encode(), f"label {block} {origin}".encode(), "sha256").hexdigest()
    return f"s{digest[:_NAME_LENGTH]}"


def label_for(study: Study, url: str, block: int = 1) -> Label:
    """Return the label of a resolved address's origin, which is made if it is new.

    Raises UserError if the study has MAX_LABELS already.
    """
    origin = origin_of(url)
    name = label_name(study.digest_key, origin, block)
    if known := study.labels.filter(name=name).first():
        return known
    if study.labels.count() >= MAX_LABELS:
        raise UserError(f"The gateway serves at most {MAX_LABELS} hosts for one study.")
    return study.labels.get_or_create(name=name, defaults={"origin": origin, "block": block})[0]


def _homes(design: Design) -> Iterable[str]:
    return [site.home for site in design.sites.values() if site.home]


def hosts_of(study: Study) -> list[str]:
    """Return every host name that the study's participants are known to need, and so needs a certificate."""
    design = study.design
    origins = {*map(origin_of, _homes(design)), *study.labels.values_list("origin", flat=True)}
    if not origins:
        return [gateway_host()]
    names = [CHECK_LABEL]
    for block in range(1, design.block_count + 1):
        names += [label_for(study, origin, block).name for origin in sorted(origins)]
    return [gateway_host(), *(f"{name}.{gateway_host()}" for name in names)]


def is_known_host(host: str) -> bool:
    """Tell whether the gateway serves anything under this name."""
    if host.lower() == gateway_host():
        return True
    name = label_in(host)
    if name is None:
        return False
    return name == CHECK_LABEL or Label.objects.filter(name=name).exists()
