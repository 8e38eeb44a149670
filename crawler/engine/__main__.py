"""The child of `crawler.child`. Its input's first line gives credentials and limits, and the input's end stops it."""

import json
import os
import sys
import threading
from pathlib import Path

from crawler.engine.run import run
from crawler.errors import UserError
from crawler.spec import CrawlSpec


def main() -> None:
    credentials, spec = json.loads(sys.stdin.readline())
    stop = threading.Event()

    def stop_with_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    threading.Thread(target=stop_with_parent, daemon=True).start()
    try:
        run(Path(sys.argv[1]), spec and CrawlSpec(**spec), credentials, stop=stop)
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
