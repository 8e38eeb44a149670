"""What runs in each process of `form_pool`. It imports no model, since it is the first thing that one loads."""

import gc
import multiprocessing
import os
import threading
from importlib import import_module
from typing import Any

from django.conf import settings

from crawler.collector import tune_for_service
from studysite.asgi import wsgi_adapter


def prepare() -> None:
    """Load the pages, and make this process end when the server does, even if that is killed."""
    threading.Thread(target=_exit_with_server, daemon=True).start()
    tune_for_service()
    import_module(settings.GATEWAY_URLCONF)
    gc.freeze()


def _exit_with_server() -> None:
    server = multiprocessing.parent_process()
    assert server is not None
    server.join()
    os._exit(0)


def answer(environment: dict[str, Any]) -> list[Any]:
    """Answer the request in this WSGI environment, and return the ASGI messages of the response."""
    messages: list[Any] = []
    wsgi_adapter.run_app(environment, messages.append)
    return messages
