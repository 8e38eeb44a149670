"""GraphML and GEXF."""

import re
from pathlib import Path
from xml.parsers import expat
from xml.sax.saxutils import escape

from analysis.graph.formats.builder import GraphBuilder
from analysis.graph.sitegraph import SiteGraph
from crawler.crawl import Crawl, Page, PageLink
from crawler.errors import UserError

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_PAGE_FIELDS = {"url": "string", "title": "string", "kind": "string", "depth": "long"}
_LINK_FIELDS = {"text": "string", "rel": "string", "region": "string"}
_MOST_NESTING = 100


def _text(value: object) -> str:
    return escape(_NOT_XML.sub("\ufffd", str(value)), {'"': "&quot;"})


def _values(item: Page | PageLink, template: str) -> str:
    fields = _PAGE_FIELDS if isinstance(item, Page) else _LINK_FIELDS
    return "".join(template.format(name, _text(value)) for name in fields if (value := getattr(item, name)) != "")


def write_graphml(crawl: Crawl, path: Path) -> None:
    data = '<data key="{}">{}</data>'
    pages = crawl.pages()
    ids = [_text(page.url) for page in pages]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, fields in (("node", _PAGE_FIELDS), ("edge", _LINK_FIELDS)):
            for name, kind in fields.items():
                file.write(f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n')
        file.write('<graph edgedefault="directed">\n')
        file.writelines(f'<node id="{ids[page.number]}">{_values(page, data)}</node>\n' for page in pages)
        for link in crawl.links():
            file.write(f'<edge source="{ids[link.source]}" target="{ids[link.target]}">{_values(link, data)}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def write_gexf(crawl: Crawl, path: Path) -> None:
    def values(item: Page | PageLink) -> str:
        inner = _values(item, '<attvalue for="{}" value="{}"/>')
        return f"<attvalues>{inner}</attvalues>"

    pages = crawl.pages()
    ids = [_text(page.url) for page in pages]
    with path.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write('<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">\n<graph defaultedgetype="directed">\n')
        for owner, fields in (("node", _PAGE_FIELDS), ("edge", _LINK_FIELDS)):
            declared = (f'<attribute id="{name}" title="{name}" type="{kind}"/>' for name, kind in fields.items())
            file.write(f'<attributes class="{owner}">{"".join(declared)}</attributes>\n')
        file.write("<nodes>\n")
        for id, page in zip(ids, pages, strict=True):
            file.write(f'<node id="{id}" label="{id}">{values(page)}</node>\n')
        file.write("</nodes>\n<edges>\n")
        for number, link in enumerate(crawl.links()):
            ends = f'source="{ids[link.source]}" target="{ids[link.target]}"'
            file.write(f'<edge id="{number}" {ends}>{values(link)}</edge>\n')
        file.write("</edges>\n</graph>\n</gexf>\n")


def read(path: Path) -> SiteGraph:
    reader = _Reader()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.text
    parser.EntityDeclHandler = _refuse_entities
    try:
        with path.open("rb") as file:
            parser.ParseFile(file)
    except expat.ExpatError as error:
        raise UserError(f"{path} is not well-formed XML: {error}.") from None
    except (ValueError, LookupError) as error:
        problem = f"expected the attribute {error}" if isinstance(error, KeyError) else error
        raise UserError(f"{path}, line {parser.CurrentLineNumber}: {problem}.") from None
    return reader.builder.build()


def _refuse_entities(*_: object) -> None:
    raise ValueError("entity declarations are not read")


class _Reader:
    """The two formats differ in little but names, so one reader takes both."""

    def __init__(self) -> None:
        self.builder = GraphBuilder()
        self._depth = 0
        self._both_ways: list[bool] = []
        self._names: dict[tuple[str, str], str] = {}
        self._declaring = "node"
        self._open: list[tuple[str, dict[str, str], dict[str, str]]] = []
        self._field: str | None = None

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(" ")[2]
        self._depth += 1
        if self._depth == 1 and tag not in ("graphml", "gexf"):
            raise ValueError(f"expected GraphML or GEXF, found <{tag}>")
        if self._depth > _MOST_NESTING:
            raise ValueError(f"elements are nested more than {_MOST_NESTING} deep")
        if tag in ("node", "edge"):
            if tag == "node":
                self.builder.page(attributes["id"])
            self._open.append((tag, attributes, {"label": attributes.get("label", "")}))
        elif tag in ("data", "attvalue") and self._open:
            key = attributes.get("key") or attributes.get("for") or attributes["id"]
            owner, _, data = self._open[-1]
            field = self._names.get((owner, key)) or self._names.get(("all", key), key)
            data[field] = attributes.get("value", "")
            self._field = field
        elif tag == "graph":
            self._both_ways.append((attributes.get("edgedefault") or attributes.get("defaultedgetype")) != "directed")
        elif tag == "attributes":
            self._declaring = attributes.get("class", "node")
        elif tag == "key":
            self._names[attributes.get("for", "all"), attributes["id"]] = attributes.get("attr.name", "").lower()
        elif tag == "attribute":
            self._names[self._declaring, attributes["id"]] = attributes.get("title", "").lower()
        elif tag == "hyperedge":
            raise ValueError("a hyperedge is not a link between two pages")

    def text(self, text: str) -> None:
        if self._field is not None:
            self._open[-1][2][self._field] += text

    def end(self, name: str) -> None:
        tag = name.rpartition(" ")[2]
        self._depth -= 1
        self._field = None
        if tag == "graph":
            self._both_ways.pop()
        elif tag in ("node", "edge"):
            _, attributes, data = self._open.pop()
            page = self.builder.page
            if tag == "node":
                self.builder.describe(page(attributes["id"]), data)
            else:
                own = attributes.get("directed") or attributes.get("type")
                both_ways = own not in ("true", "1", "directed") if own else self._both_ways[-1]
                self.builder.link(page(attributes["source"]), page(attributes["target"]), data.get("region"), both_ways)
