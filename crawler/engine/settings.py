"""Which of Scrapy's parts a crawl runs, in which order, and the middlewares that a user adds to them."""

from pathlib import Path

from scrapy.downloadermiddlewares.defaultheaders import DefaultHeadersMiddleware
from scrapy.settings import Settings
from scrapy.utils.misc import load_object

from crawler import environment
from crawler.engine.handlers.archive import ArchiveHandler
from crawler.engine.handlers.browser import BrowserHandler
from crawler.engine.handlers.http import HttpHandler
from crawler.engine.middlewares.archive import ArchiveMiddleware
from crawler.engine.middlewares.cookies import CookiesMiddleware
from crawler.engine.middlewares.pacing import PacingMiddleware
from crawler.engine.middlewares.proxy import ProxyMiddleware
from crawler.engine.middlewares.replay import ArchivedIsAllowedMiddleware, NoPacingMiddleware
from crawler.engine.middlewares.retry import RetryMiddleware
from crawler.engine.middlewares.robots import RobotsMiddleware
from crawler.engine.middlewares.sign_in import SignInMiddleware
from crawler.errors import UserError
from crawler.spec import CrawlSpec

HANDLERS = {"http": BrowserHandler, "https": BrowserHandler}
# A request passes them from the lowest order to the highest, and its response the other way.
MIDDLEWARES: dict[type, int] = {
    RobotsMiddleware: 100,
    SignInMiddleware: 300,
    DefaultHeadersMiddleware: 400,
    RetryMiddleware: 550,
    CookiesMiddleware: 700,
    ProxyMiddleware: 750,
    ArchiveMiddleware: 900,
    PacingMiddleware: 1000,
}
DEFAULT_USER_ORDER = 500
MAX_USER_ORDER = MIDDLEWARES[PacingMiddleware] - 1
_HOOKS = ("process_request", "process_response", "process_exception")
_MAX_REQUESTS = 64


def scrapy_settings(spec: CrawlSpec, credentials: str | None, added: dict[type, int]) -> Settings:
    """Return Scrapy's settings for one crawl. `credentials` is `user:password`, and `added` is `user_middlewares()`."""
    settings = Settings()
    # The _BASE lists are replaced whole, so that a component which a later Scrapy turns on stays off.
    for name in ("EXTENSIONS", "SPIDER_MIDDLEWARES", "DOWNLOADER_MIDDLEWARES", "DOWNLOAD_HANDLERS"):
        settings[f"{name}_BASE"] = {}
    settings.update(
        {
            "NAVLAB_SPEC": spec,
            "NAVLAB_CREDENTIALS": credentials,
            "NAVLAB_FETCHER": HttpHandler,
            "NAVLAB_HAS_USERS_MIDDLEWARES": bool(added),
            "TWISTED_REACTOR_ENABLED": False,
            "DOWNLOAD_HANDLERS": HANDLERS,
            "DOWNLOADER_MIDDLEWARES": MIDDLEWARES | added,
            "DEFAULT_REQUEST_HEADERS": {
                "User-Agent": spec.user_agent,
                "Accept": "text/html,application/xhtml+xml,*/*;q=0.8",
            },
            "DOWNLOAD_MAXSIZE": spec.max_bytes,
            "CONCURRENT_REQUESTS": _MAX_REQUESTS,
            "CONCURRENT_REQUESTS_PER_DOMAIN": _MAX_REQUESTS,
            "LOG_ENABLED": False,
            "LOG_VERSIONS": [],
        }
    )
    return settings


def answer_from_archive(settings: Settings, crawl_file: Path) -> None:
    """Change a crawl's settings so that every request is answered from the snapshot that its file holds already."""
    settings["NAVLAB_ARCHIVE"] = crawl_file
    settings["NAVLAB_FETCHER"] = ArchiveHandler
    replaced = {ArchivedIsAllowedMiddleware: 50, PacingMiddleware: None, NoPacingMiddleware: 1000}
    settings["DOWNLOADER_MIDDLEWARES"].update(replaced)


def user_middlewares() -> dict[type, int]:
    """Import the classes that NAVLAB_DOWNLOADER_MIDDLEWARES names, and return each with its order.

    Raises UserError for an entry that cannot be used.
    """
    middlewares: dict[type, int] = {}
    for entry in environment.downloader_middlewares():
        path, has_order, order = entry.partition("=")
        middleware = _load_middleware(path.strip())
        if middleware in MIDDLEWARES or middleware in middlewares:
            raise _unusable(entry, "is in use already")
        if not has_order:
            middlewares[middleware] = DEFAULT_USER_ORDER
        elif order.strip().isdecimal() and int(order) <= MAX_USER_ORDER:
            middlewares[middleware] = int(order)
        else:
            raise _unusable(entry, f"needs a whole number from 0 to {MAX_USER_ORDER} for its order")
    return middlewares


def _load_middleware(path: str) -> type:
    if "." not in path or not all(name.isidentifier() for name in path.split(".")):
        raise _unusable(path, "is not of the form module.Class or module.Class=ORDER")
    try:
        middleware = load_object(path)
    except ModuleNotFoundError as error:
        raise _unusable(path, f"cannot be imported: {error}. Install it, or put its folder in PYTHONPATH") from error
    except Exception as error:  # Importing runs the user's code, which may raise anything.
        raise _unusable(path, f"cannot be imported: {error}") from error
    if not isinstance(middleware, type) or not any(hasattr(middleware, hook) for hook in _HOOKS):
        raise _unusable(path, f"is not a class with any of the methods {', '.join(_HOOKS)}")
    return middleware


def _unusable(entry: str, problem: str) -> UserError:
    return UserError(f"NAVLAB_DOWNLOADER_MIDDLEWARES names {entry}, which {problem}.")
