"""The only part of navlab that imports Scrapy. Run one crawl in one process."""
