"""What a treatment renames and hides on a site's pages. Pure. The page's scripts carry it out: see changes.js."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

from crawler.web.urls import DROPPED_PARAMETER, FOLDER_ENDINGS, PATH_SESSION, resolve_page
from studysite.design.sites import Site
from studysite.design.treatments import Change, RenamedLink

# What page_keys.js needs to tell the spellings of a page as the rest of navlab does.
SPELLINGS = {
    "droppedParameter": DROPPED_PARAMETER.pattern,
    "pathSession": PATH_SESSION.pattern,
    "folderEndings": sorted(FOLDER_ENDINGS, key=len, reverse=True),
}


@dataclass(frozen=True)
class Changes:
    """One treatment's changes to one site. Each rename's `target` is a whole address. It is false if there are none."""

    renames: Sequence[RenamedLink] = ()
    hidden: Sequence[str] = ()
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)  # other addresses that lead to each target

    @classmethod
    def of(cls, change: Change, name: str, site: Site, aliases: Mapping[str, Sequence[str]]) -> Self:
        """Return the part of a treatment's `change` that is about the site with this name."""
        renames = [
            link.model_copy(update={"target": resolve_page(link.target, site.home)})
            for link in change.rename
            if link.site == name
        ]
        return cls(renames, [element.selector for element in change.hide if element.site == name], aliases)

    def __bool__(self) -> bool:
        return bool(self.renames or self.hidden)

    @cached_property
    def orders(self) -> str:
        """The JSON that changes.js reads."""
        renames = [link.model_dump(exclude={"site"}) for link in self.renames]
        targets = {link.target for link in self.renames}
        renames += [
            rename | {"target": alias}
            for rename in renames
            for alias in self.aliases.get(rename["target"], ())
            if alias not in targets
        ]
        return json.dumps({"renames": renames, "hidden": self.hidden}, separators=(",", ":"))
