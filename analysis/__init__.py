"""Figures from crawls and from study data. Needs neither Django nor Scrapy, so it works in a notebook."""
