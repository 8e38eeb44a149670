"""From a table of posts, or a site, to its roles."""

from collections.abc import Callable
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.graph.filing import filed_sections
from analysis.graph.formats import is_link_list
from analysis.graph.formats.linklist_layout import is_header
from analysis.graph.page_kinds import page_kinds
from analysis.graph.sitegraph import SiteGraph
from analysis.graph.sources import load_graph, named_crawl
from analysis.progress import Progress, no_progress
from analysis.role_options import HARTIGAN, WINDOW_DAYS, check_options
from analysis.roles import centralities, names, windows
from analysis.roles.clusters import Clusters, cluster
from analysis.roles.found import NO_ROLE, Roles
from analysis.roles.measures import MEASURES, exchanges
from analysis.roles.pages import main_other_sections, page_measures
from analysis.roles.posts import Posts, names_posts, read_posts
from analysis.tables import MAX_ROWS_ABOVE_HEADER, read_rows
from crawler.errors import UserError


def roles(
    source: Any,
    window: int = WINDOW_DAYS,
    clusters: int | str = HARTIGAN,
    seed: int = 0,
    on_progress: Progress = no_progress,
) -> Roles:
    """Return the roles of a forum's members or of a site's pages, after Anokhin, Lanagan and Velcin (2012).

    `source` is the path of a table of posts, or anything that `analysis.graph.structure` takes. `window` is in days,
    and means nothing for a site. `clusters` is the number of roles, or the rule for it: "hartigan" or "paper".
    `on_progress` is called with the days that have been measured, and their total. A mistake raises UserError.

    >>> import networkx as nx
    >>> found = roles(nx.bfs_tree(nx.star_graph(4), 0))
    >>> found.members[["member", "role", "kind", "degree"]].head(2)
      member  role  kind  degree
    0      0     1   hub       4
    1      1     2  leaf       1
    """
    check_options(window, clusters, seed)
    if crawl := named_crawl(source):
        with crawl:
            return _of_site(load_graph(crawl), clusters, seed)
    if isinstance(source, str | PathLike) and not _holds_graph(Path(source)):
        return _of_forum(read_posts(Path(source)), window, clusters, seed, on_progress)
    return _of_site(load_graph(source), clusters, seed)


def _holds_graph(path: Path) -> bool:
    """A table is a list of links only if its header says so. Posts under unknown headings must not pass for one."""
    if not is_link_list(path):
        return True
    rows = read_rows(path, lambda keys: names_posts(keys) or is_header(keys))
    for row in islice(rows, MAX_ROWS_ABOVE_HEADER):
        keys = row.column_keys
        if names_posts(keys):
            return False
        if is_header(keys):
            return True
    return False


def _of_forum(posts: Posts, window: int, clusters: int | str, seed: int, on_progress: Progress) -> Roles:
    history = windows.observations(posts, window, on_progress)
    found = cluster(history, clusters, seed)
    history["role"] = found.labels
    network = exchanges(len(posts.members), windows.replies_among(posts))
    parts = [
        pd.DataFrame({"member": posts.members}),
        _principal_roles(history, len(posts.members)),
        windows.whole_period(posts),
        centralities.centralities(network, seed),
    ]
    members = pd.concat(parts, axis="columns")
    remarks = list(posts.remarks)
    if centralities.is_sampled(network):
        remarks.append(f"Betweenness and closeness are estimated from the paths of {centralities.SAMPLE} members.")

    history = history.sort_values("member", kind="stable", ignore_index=True)
    history["member"] = pd.Categorical.from_codes(history["member"], posts.members)
    table = _role_table(found, members, partial(names.member_words, days=window), names.SILENT_MEMBERS)
    return Roles(table, members, history[["member", "day", "role", *MEASURES]], found.hartigan, found.rule, remarks)


def _principal_roles(history: pd.DataFrame, members: int) -> pd.DataFrame:
    """Each member's most frequent `role`, the more prominent on a tie, and its `share` of their `active_days`.

    Their `best_role` is the most prominent one that they ever had.
    """
    days = np.zeros((members, history["role"].max() + 1), np.int64)
    np.add.at(days, (history["member"].to_numpy(), history["role"].to_numpy()), 1)
    active_days = days.sum(axis=1)
    share = days.max(axis=1) / np.maximum(active_days, 1)
    columns = {"role": days.argmax(axis=1), "share": share, "best_role": (days > 0).argmax(axis=1)}
    return pd.DataFrame(columns | {"active_days": active_days})


def _of_site(graph: SiteGraph, clusters: int | str, seed: int) -> Roles:
    measures = page_measures(graph)
    is_linked = measures["degree"] > 0
    if not is_linked.any():
        raise UserError("No page links to another outside its menus, header and footer, so there are no roles to find.")
    found = cluster(measures[is_linked], clusters, seed)
    pages = pd.DataFrame({"member": graph.labels, "title": graph.titles or ""})
    pages["section"] = filed_sections(graph) or ""
    pages["document"] = False if graph.is_document is None else graph.is_document
    pages["role"] = NO_ROLE
    pages.loc[is_linked, "role"] = found.labels
    members = pd.concat([pages, page_kinds(graph), measures], axis="columns")
    members["other_section"] = main_other_sections(graph)
    remarks = list(graph.remarks)
    if graph.content_links is None:
        remarks.append("The file does not say which links are in menus, so all of them count.")
    if pages["section"].nunique() == 1:
        remarks.append("The addresses put all pages in one section, so none is a bridge, and every entropy is 0.")
    table = _role_table(found, members, names.page_words, names.UNLINKED_PAGES)
    return Roles(table, members, None, found.hartigan, found.rule, remarks)


def _role_table(
    found: Clusters, members: pd.DataFrame, describe: Callable[[names.Centre], names.Words], no_role: names.Words
) -> pd.DataFrame:
    """A row for each cluster, and then one for any members who were in none."""
    centres = found.centres.to_dict("index")
    words = {role: describe(centre) for role, centre in centres.items()}
    words = names.told_apart(words, found.centres, found.scaled_centres)
    sizes = members["role"].value_counts()
    if NO_ROLE in sizes:
        words[NO_ROLE] = no_role
    table = pd.DataFrame(words.values(), pd.Index(words, name="role"))
    table["size"] = sizes.reindex(table.index, fill_value=0)
    table["observations"] = pd.Series(found.labels).value_counts().reindex(table.index, fill_value=0)
    table[MEASURES] = found.centres.reindex(table.index, fill_value=0)
    return table.join(found.scaled_centres.add_prefix("scaled_").reindex(table.index, fill_value=0)).reset_index()
