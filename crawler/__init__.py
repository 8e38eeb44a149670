"""Capture a website's link graph. Needs no Django."""

__version__ = "0.1.0"
