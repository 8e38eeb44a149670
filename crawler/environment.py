"""The settings that a user may change. Each is an environment variable, and docs/commands.md lists them.

This is the only module that reads them. It reads on every call, so nothing depends on the order of imports.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

_DEFAULT_SITE_TIMEOUT = 30
_DEFAULT_LEASE_SECONDS = 30
_WINDOWS_PROGRAM_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")


def _read(name: str) -> str | None:
    """Return a variable's value. One that is set but empty counts as unset."""
    return os.environ.get(name) or None


@contextmanager
def _set_meanwhile(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


def home() -> Path | None:
    """Return the data folder that NAVLAB_HOME names, as an absolute path, or None for the platform's own."""
    named = _read("NAVLAB_HOME")
    if named is None:
        return None
    return Path(named).expanduser().absolute()


def database_url() -> str | None:
    """Return DATABASE_URL, or None if the database is the SQLite file in the data folder."""
    return _read("DATABASE_URL")


def shared_storage() -> str | None:
    """Return the folder or `s3://BUCKET/PREFIX` that all machines share (NAVLAB_STORAGE), or None."""
    return _read("NAVLAB_STORAGE")


def public_url() -> str | None:
    """Return the server's address behind a reverse proxy (NAVLAB_PUBLIC_URL) with no final slash, or None."""
    url = _read("NAVLAB_PUBLIC_URL")
    if url is None:
        return None
    return url.rstrip("/")


def gateway_url() -> str | None:
    """Return where remote participants arrive (NAVLAB_GATEWAY_URL), in lower case with no final slash, or None."""
    url = _read("NAVLAB_GATEWAY_URL")
    if url is None:
        return None
    return url.strip().lower().rstrip("/")


def proxy_host() -> str | None:
    """Return the address that navlab's proxy listens on (NAVLAB_PROXY_HOST), or None for the server's own."""
    return _read("NAVLAB_PROXY_HOST")


def private_hosts() -> list[str]:
    """Return each `host:port` at a private address that participants may reach (NAVLAB_PRIVATE_HOSTS)."""
    listed = _read("NAVLAB_PRIVATE_HOSTS") or ""
    return [host for host in listed.split(",") if host.strip()]


def with_private_hosts(hosts: Iterable[str]) -> dict[str, str]:
    """Return a copy of the environment for a child process, in which `hosts` are among the private hosts too."""
    return {**os.environ, "NAVLAB_PRIVATE_HOSTS": ",".join([*private_hosts(), *hosts])}


def upstream_ca() -> str | None:
    """Return the path of a PEM file of further authorities to trust (NAVLAB_UPSTREAM_CA), or None."""
    return _read("NAVLAB_UPSTREAM_CA")


def site_timeout() -> float:
    """Return the seconds that a page may take to arrive before it is a fault (NAVLAB_SITE_TIMEOUT)."""
    return float(_read("NAVLAB_SITE_TIMEOUT") or _DEFAULT_SITE_TIMEOUT)


def network_proxies() -> dict[str, str]:
    """Return http_proxy, https_proxy, all_proxy and no_proxy in a new dict, as "http", "https", "all" and "no"."""
    # urllib.request brings in the e-mail and HTTP packages, which would slow the start of every command.
    from urllib.request import getproxies_environment

    return getproxies_environment()


def downloader_middlewares() -> list[str]:
    """Return the entries of NAVLAB_DOWNLOADER_MIDDLEWARES, each `module.Class` or `module.Class=ORDER`."""
    listed = _read("NAVLAB_DOWNLOADER_MIDDLEWARES") or ""
    return [entry.strip() for entry in listed.split(",") if entry.strip()]


def browser() -> str | None:
    """Return the program for seats and PDFs (NAVLAB_BROWSER), or None if navlab is to look for one."""
    return _read("NAVLAB_BROWSER")


def takes_screenshots() -> bool:
    """Return whether reports and the console may open a site's pages to picture them: NAVLAB_SCREENSHOTS is not off."""
    return (_read("NAVLAB_SCREENSHOTS") or "").lower() not in ("off", "no", "false", "0")


def scent() -> str | None:
    """Return NAVLAB_SCENT: `words`, or a folder that holds the model of meaning. None leaves the choice to navlab."""
    return _read("NAVLAB_SCENT")


@contextmanager
def scent_by_words() -> Iterator[None]:
    """Within this, no model of meaning is used or fetched, so results are the same on every machine."""
    with _set_meanwhile("NAVLAB_SCENT", "words"):
        yield


@contextmanager
def no_trusted_roots() -> Iterator[None]:
    """Within this, a new TLS context is spared the reading of the machine's file of root certificates."""
    with _set_meanwhile("SSL_CERT_FILE", os.devnull):
        yield


def refuse_telemetry() -> None:
    """Stop ONNX Runtime and the model hub's client from reporting to their makers. They read this on import."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def windows_program_folders() -> list[str]:
    """Return the folders in which Windows installs programs. Other systems have none."""
    return [os.environ[name] for name in _WINDOWS_PROGRAM_FOLDERS if name in os.environ]


def lease_seconds() -> float:
    """Return the seconds until a silent worker's job goes to another worker (NAVLAB_LEASE_SECONDS)."""
    return float(_read("NAVLAB_LEASE_SECONDS") or _DEFAULT_LEASE_SECONDS)
