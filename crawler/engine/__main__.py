"""The child of `crawler.child`. Its input's first line gives credentials and limits, and the input's end stops it."""

import json
import os
import select
import sys
import threading
from pathlib import Path

from crawler.engine.run import run
from crawler.errors import UserError
from crawler.spec import CrawlSpec


def main() -> None:
    credentials, spec, silence = json.loads(sys.stdin.readline())
    stop = threading.Event()

    def stop_with_parent() -> None:
        while select.select([sys.stdin], [], [], silence)[0] and os.read(sys.stdin.fileno(), 4096):
            continue
        stop.set()

    threading.Thread(target=stop_with_parent, daemon=True).start()
    try:
        run(Path(sys.argv[1]), spec and CrawlSpec(**spec), credentials, stop=stop)
    except UserError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
