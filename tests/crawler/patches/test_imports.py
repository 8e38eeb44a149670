import json
import subprocess
import sys

import pytest

from crawler.patches import imports
from crawler.patches.imports import POSTPONED, unused_modules_postponed
from tests.support.sites import trust_sites

STARTING = """
import json, sys
from crawler.patches.imports import unused_modules_postponed
with unused_modules_postponed():
    import crawler.engine.run
loaded = list(sys.modules)
from crawler.engine.sitemaps import parse_sitemap
print(json.dumps([loaded, parse_sitemap(b"<urlset><url><loc>/a</loc></url></urlset>").pages]))
"""
COUNTING_ROOTS = """
import json, ssl
from crawler.patches.imports import unused_modules_postponed
with unused_modules_postponed():
    from aiohttp.connector import _SSL_CONTEXT_VERIFIED
print(json.dumps([len(context.get_ca_certs()) for context in (_SSL_CONTEXT_VERIFIED, ssl.create_default_context())]))
"""


@pytest.mark.slow
def test_the_engine_starts_without_the_unused_parts_of_its_libraries_which_still_work():
    loaded, listed = json.loads(subprocess.check_output([sys.executable, "-c", STARTING]))
    assert {"scrapy", "aiohttp", "warcio"} <= set(loaded)
    assert not {*POSTPONED, "OpenSSL", "cryptography", "h2", "lxml", "twisted.internet.base"} & set(loaded)
    assert listed == ["/a"]


@pytest.mark.slow
def test_only_aiohttps_unused_context_goes_without_the_machines_roots(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", trust_sites(tmp_path))
    assert json.loads(subprocess.check_output([sys.executable, "-c", COUNTING_ROOTS])) == [0, 1]


def test_a_users_middleware_gets_whole_libraries(monkeypatch):
    monkeypatch.setenv("NAVLAB_DOWNLOADER_MIDDLEWARES", "mine.Middleware")
    monkeypatch.setattr(imports, "POSTPONED", {"graphlib": ["TopologicalSorter"]})
    monkeypatch.delitem(sys.modules, "graphlib", raising=False)
    with unused_modules_postponed():
        from graphlib import TopologicalSorter
    assert isinstance(TopologicalSorter, type)


def test_a_postponed_module_is_imported_when_it_is_used(monkeypatch):
    monkeypatch.setattr(imports, "POSTPONED", {"colorsys": ["rgb_to_hsv"], "json": []})
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    with unused_modules_postponed():
        import colorsys
        from colorsys import rgb_to_hsv

        assert sys.modules["json"] is json
    assert "colorsys" not in sys.modules and sys.modules["json"] is json
    assert rgb_to_hsv(1, 0, 0) == (0, 1, 1)
    assert colorsys.hsv_to_rgb is sys.modules["colorsys"].hsv_to_rgb
