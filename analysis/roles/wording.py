"""What was found about roles, in sentences and in tables of text, for the command and the console alike."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from analysis.graph.page_kinds import BRIDGE, HUB, KINDS, LEAF, MEANINGS, PLURALS
from analysis.role_options import MAX_CHOSEN
from analysis.roles.centralities import CENTRALITIES
from analysis.roles.clusters import HARTIGAN_LIMIT
from analysis.roles.found import LEADERS, NO_ROLE, Roles
from analysis.titles import shared_ending
from analysis.words import capitalised, counted, joined, percent

_LARGE_SECTION = 10  # pages


class Listing(NamedTuple):
    """A table of text. The first `words` columns hold words, and the others numbers."""

    title: str
    note: str
    header: list[str]
    rows: list[list[str]]
    words: int = 1
    pages: list[int] | None = None  # the number of the page that each row's first cell names


def section_names(found: Roles) -> Callable[[str], str]:
    """Return a function that shortens a section's address by what it shares with the home page's."""
    home = found.members["section"].iloc[0]
    if not home:
        return lambda section: "Whole site"
    return lambda section: "Top level" if section == home else section.removeprefix(home)


def rule_words(found: Roles) -> str:
    """Return a sentence on how the number of roles was chosen."""
    roles = counted(int((found.roles["role"] != NO_ROLE).sum()), "role")
    return {
        "hartigan": f"Hartigan's rule chose {roles}: it adds one as long as his index is {HARTIGAN_LIMIT} or more.",
        "limit": (
            f"Hartigan's rule, which adds roles until his index falls below {HARTIGAN_LIMIT}, asked for more than "
            f"{MAX_CHOSEN}. So the limit of {roles} was used."
        ),
        "paper": f"The paper's rule chose {roles}: from two upwards, Hartigan's index is highest there.",
        "given": f"You asked for {roles}.",
    }[found.rule]


def plain_words(found: Roles) -> list[str]:
    """Return the main findings, as sentences."""
    sentences = _site_words(found) if found.is_site else _forum_words(found)
    return [*sentences, *found.remarks]


def _site_words(found: Roles) -> Iterator[str]:
    sections = found.sections
    assert sections is not None
    kinds = joined(counted(int(sections[kind].sum()), kind, PLURALS[kind]) for kind in KINDS)
    yield f"By the links in their content, the site's {counted(len(found.members), 'page')} are {kinds}."
    yield from MEANINGS.values()
    short = section_names(found)
    # A folder of downloads needs no hub.
    web_pages = sections["section"].map((~found.members["document"]).groupby(found.members["section"]).sum())
    without_hub = sections.loc[(web_pages >= _LARGE_SECTION) & (sections[HUB] == 0), "section"]
    if len(without_hub) and len(sections) > 1:
        named = joined(map(short, without_hub), most=5)
        yield f"Of the sections with {_LARGE_SECTION} pages or more, these have no hub: {named}."
    targets = found.members.loc[found.members["kind"] == BRIDGE, "other_section"].value_counts()
    if len(targets) and targets.iloc[0] > max(targets.sum() / 2, 1):
        yield f"Of the {targets.sum():,} bridges, {targets.iloc[0]:,} lead mainly to {short(targets.index[0])}."


def _forum_words(found: Roles) -> Iterator[str]:
    assert found.history is not None and found.comparison is not None
    days = found.history["day"]
    members = counted(len(found.members), "member")
    yield f"{members} took part, with roles from {days.min():%Y-%m-%d} to {days.max():%Y-%m-%d}."
    top = found.roles[found.roles["role"].isin(found.top_roles)]
    size = int(top["size"].sum())
    numbers = joined(map(str, top["role"]))
    yield f"The top role is number {numbers}." if len(top) == 1 else f"The top roles are numbers {numbers}."
    yield f"A top role is the usual one of {counted(size, 'member')}, or {percent(size / len(found.members))}."
    by_rank = found.comparison.iloc[0]
    yield (
        f"They include {by_rank['usually']} of the {by_rank['leaders']} members with the highest PageRank, of whom "
        f"{by_rank['ever']} had a top role at some time. Chance would give {by_rank['usually_by_chance']:.1f} and "
        f"{by_rank['ever_by_chance']:.1f}."
    )


def listings(found: Roles) -> list[Listing]:
    """Return the tables that sum up the roles. Those with no rows are left out."""
    if found.is_site:
        tables = [_hubs(found), _bridges(found), _leaves(found), _roles(found, "Pages")]
    else:
        tables = [_roles(found, "Members"), _leaders(found), _comparison(found)]
    return [table for table in tables if table.rows]


def _roles(found: Roles, members: str) -> Listing:
    note = "A member's role is the one that they had on most days. Role 1 has the highest degree."
    if found.is_site:
        note = "Pages whose four measures are alike share a role. Role 1 has the highest degree."
    rows = [[f"{role.role}. {role.name}", role.description, f"{role.size:,}"] for role in found.roles.itertuples()]
    return Listing("Roles", note, ["Role", "Its centre", members], rows, words=2)


def _leaders(found: Roles) -> Listing:
    ranks = found.members[list(CENTRALITIES)].rank(ascending=False, method="min").astype(int)
    rows = []
    for member in found.members.nlargest(LEADERS, "pagerank").itertuples():
        roles = [str(member.role), percent(member.share), str(member.best_role)]
        rows.append([member.member, *roles, *(f"{rank:,}" for rank in ranks.loc[member.Index])])
    header = ["Member", "Usual role", "Share of active days", "Best role", *CENTRALITIES.values()]
    return Listing("Members with the highest PageRank", "The last four columns are ranks.", header, rows)


def _comparison(found: Roles) -> Listing:
    assert found.comparison is not None
    rows = []
    for row in found.comparison.itertuples():
        usually = [str(row.usually), f"{row.usually_by_chance:.1f}"]
        rows.append([CENTRALITIES[row.centrality], *usually, str(row.ever), f"{row.ever_by_chance:.1f}"])
    note = f"How many of each centrality's {found.comparison['leaders'].iloc[0]} leaders are in a top role."
    return Listing(
        "Top roles against centralities", note, ["Centrality", "Usually", "By chance", "Ever", "By chance"], rows
    )


def _page_listing(found: Roles, kind: str, places: dict[str, str], links: str, heading: str) -> Listing:
    """List the leading pages of a kind, with the sections in the columns `places` and the number in `links`."""
    pages = found.leading_pages(kind)
    note = f"Those with the most {heading.lower()}."
    first = pages.head(LEADERS)
    if kind == BRIDGE:
        # Otherwise the parts of an alphabetical index fill the list.
        first = pages.drop_duplicates(list(places)).head(LEADERS)
        note = "The strongest between each pair of sections."
    short = section_names(found)
    rows = [
        [title, *(short(page[place]) for place in places), f"{page[links]:,}"]
        for title, page in zip(_titles(found, first), first.to_dict("records"), strict=True)
    ]
    title = f"{capitalised(PLURALS[kind])}: {len(pages):,}"
    return Listing(title, note, ["Page", *places.values(), heading], rows, 1 + len(places), first.index.tolist())


def _titles(found: Roles, pages: pd.DataFrame) -> pd.Series:
    """Pages go by their titles, less the site's name. One whose title is missing or shared shows its address."""
    ending = shared_ending(found.members["title"].tolist())
    titles = pages["title"].str.removesuffix(ending)
    is_shared = found.members["title"].duplicated(keep=False)[pages.index]
    with_paths = titles + " (" + pages["member"].str.replace(r"^https?://[^/]+", "", regex=True) + ")"
    return titles.mask(is_shared, with_paths).mask(titles == "", pages["member"])


def _hubs(found: Roles) -> Listing:
    return _page_listing(found, HUB, {"section": "Section"}, "links_within", "Links within their section")


def _bridges(found: Roles) -> Listing:
    places = {"section": "From", "other_section": "Mainly to"}
    return _page_listing(found, BRIDGE, places, "links_across", "Links to other sections")


def _leaves(found: Roles) -> Listing:
    return _page_listing(found, LEAF, {"section": "Section"}, "catalytic_power", "Links in")
