"""Pajek networks. A vertex is its number; its label only names it."""

import re
from pathlib import Path

import numpy as np

from analysis import tables
from analysis.graph.formats.builder import GraphBuilder
from analysis.graph.sitegraph import SiteGraph, check_size
from crawler.crawl import Crawl
from crawler.errors import UserError

# A run of lines that hold just two numbers, as most of a large file's do; or else one line.
_PIECE = re.compile(r"((?: *[0-9]{1,9} +[0-9]{1,9} *\r?\n){20,10000}+)|[^\r\n]*(?:\r\n?|\n|$)")
_LABEL = re.compile(r'"(.*?)"(?=\s|$)|"(.*)|(\S+)')
_LINK_SECTIONS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")


def write(crawl: Crawl, path: Path) -> None:
    pages = crawl.pages()
    with path.open("w", encoding="utf-8") as file:
        file.write(f"*Vertices {len(pages)}\n")
        for page in pages:
            # Pajek has no escapes, and its readers disagree about these two characters.
            label = page.url.replace("\\", "%5C").replace('"', "%22")
            file.write(f'{page.number + 1} "{label}" 0.5 0.5 {"box" if page.kind == "document" else "ellipse"}\n')
        file.write("*Arcs\n")
        file.writelines(f"{link.source + 1} {link.target + 1} 1 l {link.region}\n" for link in crawl.links())


def read(path: Path) -> SiteGraph:
    reader, number = _Reader(), 0
    for piece in _PIECE.finditer(tables.read_text(path)):
        if piece[1] and reader.take_plain_arcs(piece[1]):
            number += piece[1].count("\n")
            continue
        texts = [line.strip() for line in (piece[1].splitlines() if piece[1] else [piece[0]])]
        for text in texts:
            number += 1
            try:
                if text and text[0] not in "%#" and not reader.take(text):
                    return reader.builder.build()
            except ValueError as error:
                raise UserError(f"{path}, line {number}: {error}, found: {text[:60]}") from None
    if reader.pages is None:
        raise UserError(f"{path} has no *Vertices line, so it is not a Pajek network.")
    return reader.builder.build()


class _Reader:
    def __init__(self) -> None:
        self.builder = GraphBuilder()
        self.pages: int | None = None
        self._first_mode = 0
        self._section = ""
        self._cell = 0

    def take(self, text: str) -> bool:
        """Returns False where a project file goes on to its partitions or its next network."""
        words = text.split()
        if text[0] == "*":
            return self._begin(words)
        if self._section in ("*arcs", "*edges"):
            if len(words) < 2:
                raise ValueError("expected two vertex numbers")
            region = words[words.index("l") + 1].strip('"') if "l" in words[2:-1] else None
            self.builder.link(self._vertex(words[0]), self._vertex(words[1]), region, self._section == "*edges")
        elif self._section in ("*arcslist", "*edgeslist"):
            source = self._vertex(words[0])
            for word in words[1:]:
                self.builder.link(source, self._vertex(word.lstrip("-")), both_ways=self._section == "*edgeslist")
        elif self._section == "*matrix":
            self._take_cells(words)
        elif self._section == "*vertices":
            number = self._vertex(words[0])
            if label := _LABEL.match(text[len(words[0]) :].lstrip()):
                name = label[label.lastindex or 0]
                is_document = name.startswith("http") and words[-1] == "box"
                self.builder.describe(number, {"label": name, "kind": "document" if is_document else None})
        return True

    def take_plain_arcs(self, lines: str) -> bool:
        """All at once, or not at all."""
        ends = np.fromstring(lines.strip(), np.int32, sep=" ") - 1
        if self._section != "*arcs" or ends.min() < 0 or ends.max() >= (self.pages or 0):
            return False
        self.builder.links(ends[::2].tolist(), ends[1::2].tolist())
        return True

    def _begin(self, words: list[str]) -> bool:
        self._section, self._cell = words[0].lower().partition(":")[0], 0
        if self._section in _LINK_SECTIONS:
            if self.pages is None:
                raise ValueError("expected *Vertices first")
        elif self.pages is not None:
            if self._section not in ("*network", "*vertices", "*partition", "*vector", "*permutation", "*cluster"):
                raise ValueError("expected *Arcs, *Edges, *Arcslist, *Edgeslist or *Matrix")
            return False
        elif self._section == "*vertices":
            if len(words) < 2 or not words[1].isdecimal():
                raise ValueError("expected the number of vertices")
            self.pages = int(words[1])
            self._first_mode = int(words[2]) if len(words) > 2 and words[2].isdecimal() else 0
            check_size(self.pages)
            for number in range(1, self.pages + 1):
                self.builder.page(number)
        return True

    def _take_cells(self, words: list[str]) -> None:
        """A two-mode matrix has a row for each vertex of the first mode and a column for each of the second."""
        assert self.pages is not None
        columns = self.pages - self._first_mode
        if self._cell + len(words) > (self._first_mode or self.pages) * columns:
            raise ValueError("expected the matrix to end")
        for word in words:
            if word != "0" and not re.fullmatch(r"[-+]?\d*[.,]?\d+(?:e[-+]?\d+)?", word, re.I):
                raise ValueError("expected numbers")
            if word != "0" and float(word.replace(",", ".")):
                row, column = divmod(self._cell, columns)
                self.builder.link(row, self._first_mode + column, both_ways=bool(self._first_mode))
            self._cell += 1

    def _vertex(self, word: str) -> int:
        if not word.isdecimal() or not 1 <= (number := int(word)) <= (self.pages or 0):
            raise ValueError(f"expected vertex numbers from 1 to {self.pages}")
        return number - 1
