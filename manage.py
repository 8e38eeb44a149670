#!/usr/bin/env python
"""The `navlab` command, run from a checkout."""

from studysite.cli import main

if __name__ == "__main__":
    main()
