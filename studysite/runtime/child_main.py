"""How a `Child` starts: `python -m studysite.runtime.child_main MODULE ARGUMENT...`.

The module runs as `__main__` with the database open, so it can import models at its top.
"""

import runpy
import sys

from crawler.collector import tune_for_service
from studysite.runtime.children import exit_with_parent
from studysite.runtime.database import open_database

if __name__ == "__main__":
    exit_with_parent()
    tune_for_service()
    open_database()
    sys.argv = sys.argv[1:]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
