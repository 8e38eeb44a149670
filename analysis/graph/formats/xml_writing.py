"""Writing a crawl as GraphML or GEXF."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

from crawler.coverage import omissions
from crawler.crawl import Crawl, Page, PageLink

PARTIAL = "The crawl may have missed pages."
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_PAGE_FIELDS = {"url": "string", "title": "string", "kind": "string", "depth": "long"}
_LINK_FIELDS = {"text": "string", "rel": "string", "region": "string"}
_FIELDS = {"node": _PAGE_FIELDS, "edge": _LINK_FIELDS}


def _text(value: object) -> str:
    return escape(_NOT_XML.sub("\ufffd", str(value)), {'"': "&quot;"})


def _values(item: Page | PageLink, template: str) -> str:
    fields = _PAGE_FIELDS if isinstance(item, Page) else _LINK_FIELDS
    elements = []
    for name in fields:
        value = getattr(item, name)
        if value != "":
            elements.append(template.format(name, _text(value)))
    return "".join(elements)


def _caveat(crawl: Crawl) -> str:
    """What the file says of a crawl that holds only part of its site, as XML text."""
    messages = [gap.message for gap in omissions(crawl.require_graph())]
    if not messages:
        return ""
    return _text(" ".join([PARTIAL, *messages]))


def write_graphml(crawl: Crawl, path: Path) -> None:
    """Write a crawl's pages and links as GraphML. The file says so if the crawl may have missed pages."""
    data = '<data key="{}">{}</data>'
    pages = crawl.pages()
    ids = [_text(page.url) for page in pages]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, fields in _FIELDS.items():
            for name, kind in fields.items():
                file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        if caveat := _caveat(crawl):
            file.write(f"<desc>{caveat}</desc>\n")
        file.writelines(f'<node id="{ids[page.number]}">{_values(page, data)}</node>\n' for page in pages)
        for link in crawl.links():
            file.write(f'<edge source="{ids[link.source]}" target="{ids[link.target]}">{_values(link, data)}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def write_gexf(crawl: Crawl, path: Path) -> None:
    """Write a crawl's pages and links as GEXF 1.2. The file says so if the crawl may have missed pages."""

    def values(item: Page | PageLink) -> str:
        inner = _values(item, '<attvalue for="{}" value="{}"/>')
        return f"<attvalues>{inner}</attvalues>"

    pages = crawl.pages()
    ids = [_text(page.url) for page in pages]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n')
        if caveat := _caveat(crawl):
            file.write(f"<meta><description>{caveat}</description></meta>\n")
        file.write('<graph defaultedgetype="directed">\n')
        for owner, fields in _FIELDS.items():
            declared = (f'<attribute id="{name}" title="{name}" type="{kind}"/>' for name, kind in fields.items())
            file.write(f'<attributes class="{owner}">{"".join(declared)}</attributes>\n')
        file.write("<nodes>\n")
        for node_id, page in zip(ids, pages, strict=True):
            file.write(f'<node id="{node_id}" label="{node_id}">{values(page)}</node>\n')
        file.write("</nodes>\n<edges>\n")
        for number, link in enumerate(crawl.links()):
            ends = f'source="{ids[link.source]}" target="{ids[link.target]}"'
            file.write(f'<edge id="{number}" {ends}>{values(link)}</edge>\n')
        file.write("</edges>\n</graph>\n</gexf>\n")
