"""The child of `crawler.child`. Its input's first line gives credentials and limits, and the input's end stops it."""

import json
import os
import select
import sys
import threading
from pathlib import Path

from crawler.collector import importing_engine
from crawler.errors import UserError
from crawler.patches.imports import unused_modules_postponed
from crawler.spec import CrawlSpec


def _hears_from_parent(timeout: float) -> bool:
    readable, _, _ = select.select([sys.stdin], [], [], timeout)
    return bool(readable and os.read(sys.stdin.fileno(), 4096))


def main() -> None:
    """Run the crawl whose file the first argument names. A UserError becomes the exit message."""
    with importing_engine(), unused_modules_postponed():
        from crawler.engine.run import run

    orders = json.loads(sys.stdin.readline())
    spec = CrawlSpec(**orders["spec"]) if orders["spec"] else None
    stop = threading.Event()

    def stop_with_parent() -> None:
        while _hears_from_parent(orders["silence"]):
            continue
        stop.set()

    threading.Thread(target=stop_with_parent, daemon=True).start()
    try:
        run(Path(sys.argv[1]), spec, orders["credentials"], stop=stop)
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
