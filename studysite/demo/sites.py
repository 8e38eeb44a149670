"""The same facts in three structures, and a forum that talks about them."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field

from studysite.demo.facts import facts_of, slug, source

Link = tuple[str, str]  # address and text
_NEWS = (
    "Minister welcomes plan for people who {}",
    "Consultation: should it be easier to {}?",
    "Record numbers {} this year",
    "Speech on the right to {}",
    "Archived guidance on how to {}",
    "Survey finds that few know how to {}",
    "New posters explain why to {}",
    "Committee minutes: cost of helping people {}",
)


@dataclass
class Page:
    title: str
    text: str = ""
    links: list[Link] = field(default_factory=list)
    has_menu: bool = True


@dataclass
class Site:
    name: str
    colour: str
    menu: list[Link] = field(default_factory=list)
    pages: dict[str, Page] = field(default_factory=dict)
    fact_pages: dict[tuple[str, str], str] = field(default_factory=dict)  # by service and aspect

    def add(self, path: str, title: str, text: str = "", links: Iterable[Link] = (), has_menu: bool = True) -> Link:
        self.pages[path] = Page(title, text, list(links), has_menu)
        return path, title

    def add_list(self, folder: str, title: str, links: list[Link], each: int) -> Link:
        """A list in pages that lead only to the next."""
        starts = range(0, len(links), each)
        for number, start in enumerate(starts, 1):
            onward = [(f"{folder}page-{number + 1}", "Next page")] * (number < len(starts))
            self.add(f"{folder}page-{number}", f"{title}, page {number}", links=links[start : start + each] + onward)
        return f"{folder}page-1", title


def _services() -> list[str]:
    return [service for area in source()["areas"] for service in area["services"]]


def _lower(service: str) -> str:
    return service[0].lower() + service[1:]


def organised() -> Site:
    """By the citizen's task, in everyday words, with everything three clicks from home."""
    site = Site("Arden", "#1d6b4f")
    for area in source()["areas"]:
        folder, services = f"/{slug(area['name'])}/", []
        for service in area["services"]:
            base = f"{folder}{slug(service)}/"
            parts = [(base + fact.aspect, fact.title) for fact in facts_of(service)]
            for fact, (path, _) in zip(facts_of(service), parts, strict=True):
                site.add(path, f"{service}: {_lower(fact.title)}", fact.sentence, [(base, service), *parts])
                site.fact_pages[service, fact.aspect] = path
            services.append(site.add(base, service, "Choose what you need to know.", parts))
        site.menu.append(site.add(folder, area["name"], links=services))
    summaries = [f"{area['name']}: {', '.join(map(_lower, area['services'][:3]))}…" for area in source()["areas"]]
    site.add(
        "/",
        "Public services",
        "What do you need to do?",
        [(path, text) for (path, _), text in zip(site.menu, summaries, strict=True)],
    )
    return site


def deep() -> Site:
    """By the government's own chart, in its own words, with each service as a chain of steps."""
    site = Site("Borvia", "#6b2d3c")
    divisions = []
    for area in source()["areas"]:
        folder, services = f"/{slug(area['office'].removeprefix('Division of '))}/", []
        for service in area["services"]:
            facts = facts_of(service)
            paths = [f"{folder}{slug(service)}/part-{number}" for number in range(1, len(facts) + 1)]
            for number, (fact, path) in enumerate(zip(facts, paths, strict=True), 1):
                onward = [(following, f"Continue: {_lower(service)}") for following in paths[number : number + 1]]
                site.add(path, f"{service}, part {number}", f"{fact.title}. {fact.sentence}", onward)
                site.fact_pages[service, fact.aspect] = path
            services.append((paths[0], service))
        catalogue = site.add(f"{folder}procedures", f"Procedures: {_lower(area['name'])}", links=services)
        mandate = site.add(f"{folder}mandate", "Mandate", f"The {area['office']} acts under the Administration Act.")
        divisions.append(site.add(folder, area["office"], links=[mandate, catalogue]))
    directorates = []
    for name, start in (("A", 0), ("B", 4)):
        remit = "; ".join(area["name"].lower() for area in source()["areas"][start : start + 4])
        path, title = site.add(
            f"/directorate-{name.lower()}/", f"Directorate {name}", links=divisions[start : start + 4]
        )
        directorates.append((path, f"{title} ({remit})"))
    site.menu = [
        site.add("/ministry/", "The Ministry", "The Ministry was founded by decree."),
        site.add("/structure/", "Structure and functions", links=directorates),
    ]
    site.add("/", "Ministry of Citizen Affairs", "Welcome to the official portal.", site.menu)
    return site


def sprawling() -> Site:
    """Grown by accretion: the services drown in news that uses the same words."""
    site, chance = Site("Caldera", "#34458c"), random.Random(2006)
    news = {
        service: [
            (f"/news/{slug(headline)}", headline) for form in _NEWS for headline in [form.format(_lower(service))]
        ]
        for service in _services()
    }
    everything = [story for stories in news.values() for story in stories]
    chance.shuffle(everything)
    services = []
    for number, (service, stories) in enumerate(news.items(), 100):
        parts = []
        for fact in facts_of(service):
            path = site.fact_pages[service, fact.aspect] = f"/info/{number}-{fact.aspect}"
            site.add(path, f"Information sheet: {_lower(service)}", f"{fact.title}. {fact.sentence}", has_menu=False)
            parts.append((path, fact.title))
        services.append(
            site.add(f"/services/{number}", service, links=stories[:4] + parts + chance.sample(everything, 8))
        )
        for path, headline in stories:
            related = (
                chance.sample(stories, 2) + chance.sample(everything, 12) + services[-1:] * (chance.random() < 0.3)
            )
            site.add(path, headline, "The press office has more on this story.", related)
    chance.shuffle(services)
    site.menu = [
        site.add_list("/news/", "Newsroom", everything, 40),
        site.add_list("/services/", "Miscellaneous", services, 10),
    ]
    site.add("/", "Government portal", "The latest from your government.", everything[:70] + services[:4])
    return site


def forum(homes: dict[str, str]) -> Site:
    """`homes` gives each country's home page."""
    site = Site("Townsfolk forum", "#7a5a14")
    threads = [
        site.add(
            f"/thread/{slug(country)}-{slug(service)}",
            f"Has anyone tried to {_lower(service)} in {country}?",
            "I forget the details. Ask the government.",
            [(home, country)],
        )
        for service in _services()[::2]
        for country, home in homes.items()
    ]
    site.add("/", "Recent threads", links=threads)
    return site
