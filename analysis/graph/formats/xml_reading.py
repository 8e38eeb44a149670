"""Reading GraphML and GEXF."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from xml.parsers import expat

from analysis.graph.formats.builder import GraphBuilder
from analysis.graph.formats.xml_writing import PARTIAL
from analysis.graph.sitegraph import SiteGraph
from crawler.errors import UserError

_MAX_NESTING = 100


def read(path: Path) -> SiteGraph:
    """Return the graph in a GraphML or a GEXF file. Raises UserError with the line that is wrong."""
    reader = _Reader()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.buffer_text = True
    parser.StartElementHandler = reader.start
    parser.EndElementHandler = reader.end
    parser.CharacterDataHandler = reader.text
    parser.EntityDeclHandler = _refuse_entities
    try:
        with path.open("rb") as file:
            parser.ParseFile(file)
    except expat.ExpatError as error:
        raise UserError(f"{path} is not well-formed XML: {error}.") from None
    except KeyError as error:
        raise UserError(f"{path}, line {parser.CurrentLineNumber}: expected the attribute {error}.") from None
    except (ValueError, LookupError) as error:
        raise UserError(f"{path}, line {parser.CurrentLineNumber}: {error}.") from None
    graph = reader.builder.build()
    if reader.description.startswith(PARTIAL):
        return replace(graph, remarks=[f"{PARTIAL} Its file cannot say which, so measure the crawl itself if you can."])
    return graph


def _refuse_entities(*_: object) -> None:
    raise ValueError("entity declarations are not read")


@dataclass
class _Element:
    """A node or an edge that is being read."""

    tag: str
    attributes: dict[str, str]
    data: dict[str, str]
    drawn_label: str = ""
    holds_a_graph: bool = False
    arrows: dict[str, str] = field(default_factory=dict)


class _Reader:
    """The two formats differ in little but names, so one reader takes both."""

    def __init__(self) -> None:
        self.builder = GraphBuilder()
        self.description = ""  # of the whole graph
        self._is_in_description = False
        self._depth = 0
        self._both_ways: list[bool] = []  # the default of each graph that is open
        self._names: dict[tuple[str, str], str] = {}  # each field's name, by the tag that it is for and its id
        self._declaring = "node"
        self._open: list[_Element] = []
        self._field: str | None = None
        self._is_in_label = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        namespace, _, tag = name.rpartition(" ")
        self._depth += 1
        if self._depth == 1 and tag not in ("graphml", "gexf"):
            raise ValueError(f"expected GraphML or GEXF, found <{tag}>")
        if self._depth > _MAX_NESTING:
            raise ValueError(f"elements are nested more than {_MAX_NESTING} deep")
        if tag in ("node", "edge"):
            if tag == "node" and "yfiles.foldertype" not in attributes:
                self.builder.page(attributes["id"])
            self._open.append(_Element(tag, attributes, {"label": attributes.get("label", "")}))
        elif tag in ("data", "attvalue") and self._open:
            self._start_value(attributes)
        elif tag == "graph":
            edge_type = attributes.get("edgedefault") or attributes.get("defaultedgetype")
            self._both_ways.append(edge_type != "directed")
            if self._open:
                self._open[-1].holds_a_graph = True
        elif tag == "attributes":
            self._declaring = attributes.get("class", "node")
        elif tag == "key":
            field_name = attributes.get("attr.name") or attributes["id"]
            self._names[attributes.get("for", "all"), attributes["id"]] = field_name.lower()
        elif tag == "attribute":
            self._names[self._declaring, attributes["id"]] = attributes.get("title", "").lower()
        elif tag in ("desc", "description") and not self._open:
            self._is_in_description = True
        elif tag == "hyperedge":
            raise ValueError("a hyperedge is not a link between two pages")
        elif "yworks.com" in namespace and self._open:
            self._start_drawing(tag, attributes)

    def _start_value(self, attributes: dict[str, str]) -> None:
        key = attributes.get("key") or attributes.get("for") or attributes["id"]
        element = self._open[-1]
        self._field = self._names.get((element.tag, key)) or self._names.get(("all", key), key)
        element.data[self._field] = attributes.get("value", "")

    def _start_drawing(self, tag: str, attributes: dict[str, str]) -> None:
        """yEd keeps a node's label and an edge's arrowheads in its own elements. The first label is the name."""
        element = self._open[-1]
        if tag in ("NodeLabel", "Label", "Label.Text") and not element.drawn_label.strip():
            element.drawn_label = attributes.get("Text", "")
            self._is_in_label = True
        elif tag == "Arrows":
            element.arrows = attributes

    def text(self, text: str) -> None:
        if self._is_in_label:
            self._open[-1].drawn_label += text
        elif self._field is not None:
            self._open[-1].data[self._field] += text
        elif self._is_in_description:
            self.description += text

    def end(self, name: str) -> None:
        tag = name.rpartition(" ")[2]
        self._depth -= 1
        self._field = None
        self._is_in_label = False
        self._is_in_description = False
        if tag == "graph":
            self._both_ways.pop()
        elif tag == "node":
            self._add_node(self._open.pop())
        elif tag == "edge":
            self._add_edge(self._open.pop())

    def _add_node(self, node: _Element) -> None:
        if node.drawn_label and not node.data["label"]:
            node.data["label"] = " ".join(node.drawn_label.split())
        if node.holds_a_graph and "yfiles.foldertype" in node.attributes:
            self.builder.describe_if_linked(node.attributes["id"], node.data)  # yEd's box around other nodes
        else:
            self.builder.describe(self.builder.page(node.attributes["id"]), node.data)

    def _add_edge(self, edge: _Element) -> None:
        source = self.builder.page(edge.attributes["source"])
        target = self.builder.page(edge.attributes["target"])
        direction = edge.attributes.get("directed") or edge.attributes.get("type")
        both_ways = direction not in ("true", "1", "directed") if direction else self._both_ways[-1]
        if edge.arrows.get("source", "none") != "none":
            # yEd drew an arrowhead at the source, so the link runs backwards.
            both_ways = edge.arrows.get("target", "none") != "none"
            self.builder.link(target, source, edge.data.get("region"), both_ways)
        else:
            self.builder.link(source, target, edge.data.get("region"), both_ways)
