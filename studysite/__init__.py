"""The study platform: command line, web interfaces and proxy."""
